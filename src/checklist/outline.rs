//! The headings of a text, and how namesakes under them are told apart.

use std::collections::{BTreeSet, HashMap};

use super::blocks::{SourceLine, Zone};
use super::inline::plain_text;
use super::tag::Tag;
use super::{ChecklistError, Dialect, Item, Section};
use crate::json::digest;
use crate::limits::{MAX_LINE_CHARS, bounded_line};
use crate::text::without_number;
use crate::text::{Line, clip, fold};

/// The headings under which boxes only show what the marks mean.
const LEGENDS: [&str; 6] =
    ["legend", "key", "status legend", "status key", "task legend", "task status legend"];

/// The headings of a text. Section 0 is what comes before the first.
pub struct Outline {
    pub sections: Vec<Section>,
    /// For each section, the name of the heading that it is under.
    parents: Vec<Line>,
}

impl Outline {
    pub fn of(lines: &[SourceLine]) -> Result<Self, ChecklistError> {
        let top = Section { name: Line::default(), level: 0, heading: 0..0, is_declared: false };
        let mut sections = vec![top];
        for (at, line) in lines.iter().enumerate() {
            let Zone::Heading(level) = line.zone else { continue };
            let (markdown, tag) =
                Tag::split_off(line.text).map_err(|reason| ChecklistError::at(line.number, reason))?;
            let name = bounded_line(&plain_text(heading_text(markdown)));
            let name =
                name.map_err(|limit| ChecklistError::at(line.number, format!("The heading {limit}.")))?;
            let is_underlined = !line.text.trim_start_matches([' ', '>']).starts_with('#');
            let last_line = if is_underlined { lines.get(at + 1).unwrap_or(line) } else { line };
            sections.push(Section {
                name,
                level,
                heading: line.start..last_line.end,
                is_declared: tag.is_some(),
            });
        }
        let titles = sections.iter().filter(|section| section.level == 1).count();
        if titles == 1 && sections[1].level == 1 {
            sections[1].name = Line::default();
        }

        let mut parents = Vec::new();
        let mut open: Vec<&Section> = Vec::new();
        for section in &sections {
            open.retain(|outer| outer.level < section.level);
            parents.push(open.last().map(|outer| outer.name.clone()).unwrap_or_default());
            open.push(section);
        }
        Ok(Self { sections, parents })
    }

    pub fn is_legend(&self, section: usize) -> bool {
        !self.sections[section].is_declared && is_legend_name(&self.sections[section].name)
    }

    /// Headings of one name under different parents are different phases.
    pub fn tell_namesakes_apart(&mut self, items: &[Item]) {
        let used: BTreeSet<usize> = items.iter().map(|item| item.section).collect();
        let named = used.iter().map(|&at| (self.sections[at].name.clone(), &self.parents[at]));
        for (&at, is_shared) in used.iter().zip(differ_in_parent(named.collect())) {
            if is_shared {
                self.sections[at].name = with_parent(&self.parents[at], &self.sections[at].name);
            }
        }
    }

    /// `parents` has the text of the item that each is nested in.
    pub fn tell_items_apart(&self, items: &mut [Item], parents: &[Line], dialect: Dialect) {
        let keys =
            items.iter().zip(parents).map(|(item, parent)| ((item.section, item.text.clone()), parent));
        let needs_parent = differ_in_parent(keys.collect());
        let mut previous = 0;
        let mut repeats: HashMap<(u64, u64), usize> = HashMap::new();
        for ((item, parent), needs_parent) in items.iter_mut().zip(parents).zip(needs_parent) {
            if needs_parent && dialect != Dialect::Editor {
                item.subject = with_parent(parent, &item.text);
            }
            let heading = &self.sections[item.section].name;
            if !heading.is_empty() || !parent.is_empty() {
                item.under = digest(&format!("{heading}\n{parent}"));
                let under_words = digest(&format!("{}\n{}", without_number(heading), without_number(parent)));
                item.under_words = if under_words == item.under { 0 } else { under_words };
            }
            let words = digest(without_number(&item.text));
            item.after = previous;
            previous = words;
            let earlier = repeats.entry((words, item.under)).or_default();
            item.repeat = *earlier;
            *earlier += 1;
        }
    }
}

pub fn is_legend_name(name: &str) -> bool {
    LEGENDS.contains(&fold(name.trim_matches(|c: char| !c.is_alphanumeric())).as_str())
}

fn heading_text(line: &str) -> &str {
    let text = line.trim_start_matches([' ', '>']).trim_start_matches('#').trim();
    match text.trim_end_matches('#') {
        shorter if shorter.is_empty() || shorter.ends_with(' ') => shorter,
        _ => text,
    }
}

/// For each key, whether its parent is needed to tell it from a namesake.
fn differ_in_parent<K: std::hash::Hash + Eq>(keys: Vec<(K, &Line)>) -> Vec<bool> {
    let mut only_parent: HashMap<&K, Option<&Line>> = HashMap::new();
    for (key, parent) in &keys {
        let only = only_parent.entry(key).or_insert(Some(parent));
        if *only != Some(parent) {
            *only = None;
        }
    }
    keys.iter().map(|(key, parent)| !parent.is_empty() && only_parent[key].is_none()).collect()
}

fn with_parent(parent: &Line, name: &Line) -> Line {
    Line::new(&clip(&format!("{}: {name}", clip(parent, 100)), MAX_LINE_CHARS - 1))
}
