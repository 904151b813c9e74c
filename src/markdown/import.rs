//! Adds a checklist to the plan, by the same road and the same rules as a call.

use std::collections::{BTreeMap, BTreeSet};

use super::Problem;
use super::parse::{Node, parse};
use crate::files::line_at;
use crate::plan::{Draft, Line, Status, TaskId};
use crate::refusal::Refusal;
use crate::reply::Audience;
use crate::request::{Group, NewTask, Values, Write, bounded_line, bounded_text, lower};

pub fn import(source: &str, draft: &mut Draft) -> Result<(), Problem> {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let at = |node: &Node, reason: String| Problem { line: Some(line_at(&source, node.offset)), reason };
    let refused = |node: &Node, refusal: Refusal| at(node, refusal.text(Audience::Person));

    let mut nodes = parse(&source)?;
    nodes.retain(|node| node.is_heading || node.blocks.len() > 1 || !node.title().is_empty());
    // Ids are handed out in order, so each item's is known before it is added.
    let ids = (draft.last_id + 1..).map_while(TaskId::new);
    let items: BTreeMap<_, _> = ids.zip(nodes.iter().filter(|node| !node.is_heading)).collect();
    let mut tagged = BTreeMap::new();
    for (&id, node) in &items {
        if let Some(own) =
            node.tag.as_ref().and_then(|tag| tag.id).filter(|&own| tagged.insert(own, id).is_some())
        {
            return Err(at(node, format!("An earlier item has the id {} too.", own.get())));
        }
    }

    let mut groups = vec![Group { phase: Some(Line::default()), tasks: Vec::new() }];
    let mut keep_empty = false;
    for (node, name) in nodes.iter().zip(names(&nodes)) {
        if node.is_heading {
            groups.pop_if(|group| group.tasks.is_empty() && !keep_empty);
            let name = bounded_line(&name)
                .map_err(|fault| refused(node, Refusal::from(fault).within("The heading")))?;
            groups.push(Group { phase: Some(name), tasks: Vec::new() });
            keep_empty = node.tag.is_some();
        } else if let Some(group) = groups.last_mut() {
            group.tasks.push(task(node, &name, &tagged).map_err(|reason| at(node, reason))?);
        }
    }
    groups.pop_if(|group| group.tasks.is_empty() && !keep_empty);
    if groups.is_empty() {
        return Err(Problem {
            line: None,
            reason: "It has no list items, such as \"- [ ] Write the tests\".".into(),
        });
    }

    // The rules are checked here as well, while the line of each task is known.
    let outcome = lower(Write { groups, ..Write::default() }, draft).and_then(|()| {
        let delta = draft.settle();
        Ok(draft.check(&delta)?)
    });
    outcome.map_err(|refusal| {
        let culprit = match &refusal {
            Refusal::Rule { violation, .. } => violation.tasks().iter().rev().find_map(|id| items.get(id)),
            _ => None,
        };
        let line = culprit.map(|node| line_at(&source, node.offset));
        Problem { line, reason: refusal.text(Audience::Person) }
    })
}

/// Each node's title. Where namesakes differ only in what they are nested in, that is put in front.
fn names(nodes: &[Node]) -> Vec<String> {
    let mut section = 0;
    let mut key = |(position, node): (usize, &'_ Node)| {
        section = if node.is_heading { position + 1 } else { section };
        ((!node.is_heading).then_some(section), node.title().to_owned())
    };
    let keys: Vec<_> = nodes.iter().enumerate().map(&mut key).collect();
    let mut parents: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (key, node) in keys.iter().zip(nodes) {
        parents.entry(key).or_default().insert(&node.parent);
    }
    let name = |(key, node): (_, &Node)| match parents[&key].len() {
        2.. if !node.parent.is_empty() => format!("{}: {}", node.parent, node.title()),
        _ => node.title().to_owned(),
    };
    keys.iter().zip(nodes).map(name).collect()
}

fn task(node: &Node, name: &str, tagged: &BTreeMap<TaskId, TaskId>) -> Result<NewTask, String> {
    let over = |what: &'static str| move |fault| Refusal::from(fault).within(what).text(Audience::Person);
    let subject = bounded_line(name).map_err(over("The item"))?.non_empty().ok_or("The item has no text.")?;
    let later: Vec<_> = node.blocks.iter().skip(1).map(|block| block.trim_end()).collect();
    let mut values = Values {
        status: node.checkbox.filter(|&status| status != Status::Pending),
        description: bounded_text(&later.join("\n\n")).map_err(over("The description"))?.non_empty(),
        ..Values::default()
    };
    if let Some(tag) = &node.tag {
        let label =
            |text: &Option<Line>| text.as_deref().map(bounded_line).transpose().map_err(over("The comment"));
        let blocker = |own: &TaskId| {
            tagged
                .get(own)
                .map(|&id| id.into())
                .ok_or_else(|| format!("No item has the id {} that this one is blocked by.", own.get()))
        };
        values.blocked_by = tag.blocked_by.iter().map(blocker).collect::<Result<_, _>>()?;
        values.active_form = label(&tag.active_form)?;
        values.owner = label(&tag.owner)?;
        values.metadata = Some(tag.metadata.clone());
    }
    Ok(NewTask { subject, id: None, values })
}
