//! The two promises of a followed file, over random histories: it decides what is to be done, and only its boxes are written.

use pi_todo_native::plan::{Plan, Task};
use pi_todo_native::session::Mode;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::import::imported;
use crate::properties::{assert_well_formed, call, command};
use crate::support::{Todo, restore_from, seeded};

const FIRST: &str = "# Garden\n\n- [ ] Weed\n## Front\n- [x] 1. Dig the bed\n  - [ ] Test\n  - [ ] Rake\n- [ ] 2. Sow\n  \
                     - [ ] Test\n## Back\n- [x] Water\n- [ ] Water\n";
const WORDS: [&str; 6] = ["Dig the bed", "Dig the beds", "Rake", "Sow", "Test", "Water"];
const CONFLICT: &str = "<<<<<<< HEAD\n";

#[derive(Clone, Copy, Debug)]
enum FileEdit {
    Tick,
    Untick,
    Strike,
    Reword,
    Annotate,
    Renumber,
    Move,
    Nest,
    Unnest,
    Remove,
    Insert,
    NewHeading,
    Revert,
}

#[derive(Clone, Debug)]
enum Step {
    /// Edits that are saved together, each with two random choices.
    Save {
        edits: Vec<(FileEdit, Index, Index)>,
        by_model: bool,
    },
    /// A command for the task of one of the items.
    OnItem(&'static str, Index),
    /// The model completes the task of an item, or adds a sub-task to it.
    ModelOnItem {
        completes: bool,
        item: Index,
    },
    /// A command while the file has a conflict, which is then resolved.
    WhileBroken(&'static str, Index),
    Restart,
    Call(Value),
    Command(String),
}

/// The steps that reword, move and drop no task in the plan.
fn plain_step() -> impl Strategy<Value = Step> {
    use FileEdit::*;
    let edits =
        [Tick, Untick, Strike, Reword, Annotate, Renumber, Move, Move, Nest, Unnest, Remove, Insert, Insert];
    let edit = (select([&edits[..], &[NewHeading, Revert]].concat()), any::<Index>(), any::<Index>());
    let verb = || select(&["done", "done", "reopen", "start", "wait"][..]);
    prop_oneof![
        8 => (vec(edit, 1..4), any::<bool>()).prop_map(|(edits, by_model)| Step::Save { edits, by_model }),
        3 => (verb(), any::<Index>()).prop_map(|(verb, item)| Step::OnItem(verb, item)),
        2 => any::<(bool, Index)>().prop_map(|(completes, item)| Step::ModelOnItem { completes, item }),
        1 => (verb(), any::<Index>()).prop_map(|(verb, item)| Step::WhileBroken(verb, item)),
        1 => Just(Step::Restart),
    ]
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        6 => plain_step(),
        3 => call("Rake|Sow|Front|Back").prop_map(Step::Call),
        3 => prop_oneof![command(), "undo|undo|import"].prop_map(Step::Command),
    ]
}

/// A line with a box, taken apart into its indent, its mark and its text.
fn item_in(line: &str) -> Option<(usize, &str, &str)> {
    let (indent, rest) = line.split_once("- [")?;
    Some((indent.len(), &rest[..1], &rest[3..]))
}

/// `versions` are the texts that the file has had.
fn edited(text: &str, (edit, first, second): (FileEdit, Index, Index), versions: &[String]) -> String {
    let mut lines = Vec::from_iter(text.lines().map(String::from));
    // The title and the first item stay, so that the file is never out of step.
    let (at, to) = (3 + first.index(lines.len() - 2), 3 + second.index(lines.len() - 2));
    let (word, line) = (second.get(&WORDS), lines.get(at).cloned().unwrap_or_default());
    let boxed = |indent: usize, mark: &str, text: &str| format!("{}- [{mark}] {text}", " ".repeat(indent));
    match (edit, item_in(&line)) {
        (FileEdit::Revert, _) => return first.get(versions).clone(),
        (FileEdit::Insert, _) => lines.insert(at, boxed(0, " ", word)),
        (FileEdit::NewHeading, _) if !text.contains(&format!("## {word}\n")) => {
            lines.insert(at, format!("## {word}"))
        }
        (FileEdit::Remove, _) if at < lines.len() => drop(lines.remove(at)),
        (FileEdit::Move, _) if at < lines.len() => {
            lines.remove(at);
            lines.insert(to.min(lines.len()), line);
        }
        (_, Some((indent, mark, text))) => {
            let words = text.trim_start_matches(|c: char| !c.is_alphabetic());
            lines[at] = match edit {
                FileEdit::Tick => boxed(indent, "x", text),
                FileEdit::Untick => boxed(indent, " ", text),
                FileEdit::Strike => boxed(indent, "-", text),
                FileEdit::Reword => boxed(indent, mark, word),
                FileEdit::Annotate => boxed(indent, mark, &format!("{text} (a1b{to})")),
                FileEdit::Renumber => boxed(indent, mark, &format!("{to}. {words}")),
                FileEdit::Nest => boxed(4.min(indent + 2), mark, text),
                FileEdit::Unnest => boxed(indent.saturating_sub(2), mark, text),
                _ => line.clone(),
            };
        }
        _ => {}
    }
    lines.join("\n") + "\n"
}

/// Each open item as `heading/parent/text`, read the slow and obvious way.
fn open_items(text: &str) -> Vec<String> {
    let (mut open, mut heading, mut above) = (Vec::new(), "", Vec::new());
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("## ") {
            (heading, above) = (name, Vec::new());
        } else if let Some((indent, mark, text)) = item_in(line) {
            above.retain(|&(outer, _)| outer < indent);
            above.push((indent, text));
            let path = Vec::from_iter(above.iter().map(|&(_, text)| text)).join("/");
            open.extend((mark == " ").then(|| format!("{heading}/{path}")));
        }
    }
    open
}

/// The same for the open tasks that have come from the file.
fn open_tasks(plan: &Plan) -> Vec<String> {
    let path = |task: &Task| {
        let names =
            plan.parents(task).fold(task.subject.to_string(), |path, up| format!("{}/{path}", up.subject));
        format!("{}/{names}", plan.phase(task.phase).name)
    };
    plan.tasks().filter(|task| task.status.is_open() && plan.is_linked(task.id)).map(path).collect()
}

/// Takes a step, and checks that the tool wrote nothing but boxes and that the session holds the plan.
fn take(step: Step, todo: &mut Todo, versions: &mut Vec<String>) {
    let mut text = todo.read("TODO.md");
    let items = todo.plan().followed().next().map(|link| link.present().to_vec()).unwrap_or_default();
    let id_of = |item: Index| if items.is_empty() { 1 } else { item.get(&items).task.get() };
    match step {
        Step::Save { edits, by_model } => {
            text = edits.into_iter().fold(text, |text, edit| edited(&text, edit, versions));
            if by_model {
                todo.model_writes("TODO.md", &text)
            } else {
                todo.save(&text)
            }
            assert!(by_model || todo.read("TODO.md") == text, "The person's edit was overruled:\n{text}");
        }
        // A struck item is left alone, since to reopen its task is an edit that no box records.
        Step::OnItem(_, item) | Step::WhileBroken(_, item)
            if !items.is_empty() && item.get(&items).status.is_dropped() => {}
        Step::OnItem(verb, item) => drop(todo.ask(&format!("{verb} #{}", id_of(item)))),
        Step::ModelOnItem { completes: true, item } => {
            drop(todo.call(&json!({ "done": [id_of(item)] }).to_string()))
        }
        Step::ModelOnItem { item, .. } => {
            drop(todo.call(&json!({ "subject": "Extra", "parent": id_of(item) }).to_string()))
        }
        Step::WhileBroken(verb, item) => {
            todo.save(&format!("{CONFLICT}{text}"));
            todo.ask(&format!("{verb} #{}", id_of(item)));
            assert_eq!(todo.read("TODO.md"), format!("{CONFLICT}{text}"));
            todo.save(&text);
        }
        Step::Restart => {
            todo.restart(Mode::Rpc);
            assert_eq!(todo.read("TODO.md"), text);
        }
        Step::Call(call) => drop(todo.call(&call.to_string())),
        Step::Command(line) => drop(todo.ask(&line)),
    }
    let written = todo.read("TODO.md");
    assert_eq!(written.len(), text.len());
    for (at, _) in written.bytes().zip(text.bytes()).enumerate().filter(|(_, (new, old))| new != old) {
        assert!(["[ ]", "[x]"].contains(&&written[at - 1..at + 2]), "{text}\n{written}");
    }
    versions.push(written);
    todo.request();
    assert_well_formed(todo.plan());
    let restored = restore_from(&todo.saved());
    assert_eq!((&restored.plan, restored.flaws.len()), (todo.plan(), 0));
}

proptest! {
    // Each tick waits for the disk, so there are fewer cases.
    #![proptest_config(ProptestConfig { cases: seeded().cases / 4, ..seeded() })]

    #[test]
    fn the_open_tasks_are_the_files_open_items(steps in vec(plain_step(), 1..25)) {
        let (mut todo, mut versions) = (imported(FIRST), vec![FIRST.to_owned()]);
        for step in steps {
            take(step, &mut todo, &mut versions);
            let last_two = &versions[versions.len() - 2..];
            prop_assert_eq!(open_tasks(todo.plan()), open_items(&last_two[1]), "{}", last_two.join("\n"));
        }
    }

    #[test]
    fn whatever_is_done_in_the_plan_each_box_says_whether_its_task_is_completed(steps in vec(any_step(), 1..25)) {
        let (mut todo, mut versions) = (imported(FIRST), vec![FIRST.to_owned()]);
        for step in steps {
            take(step, &mut todo, &mut versions);
            let (text, plan) = (todo.read("TODO.md"), todo.plan());
            let Some(link) = plan.followed().next() else { continue };
            let items = Vec::from_iter(text.lines().filter_map(item_in));
            let last_two = versions[versions.len() - 2..].join("\n");
            prop_assert!(link.present().iter().map(|seen| &*seen.subject).eq(items.iter().map(|item| item.2)), "{}", last_two);
            for (seen, (_, mark, _)) in link.present().iter().zip(items) {
                let status = plan[seen.task].status;
                prop_assert!(status.is_dropped() || status.is_open() == (mark != "x"), "{}\n{}", seen.task, last_two);
            }
        }
    }
}
