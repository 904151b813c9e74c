//! The headings of a text, and the phases that they name.

use super::blocks::{SourceLine, Zone};
use super::inline::plain_text;
use super::tag::Tag;
use super::{ChecklistError, Dialect, Item, Section};
use crate::limits::{MAX_LINE_CHARS, bounded_line};
use crate::plan::HEADING_GAP;
use crate::text::{Line, clip, fold};

/// The headings under which boxes only show what the marks mean.
const LEGENDS: [&str; 6] =
    ["legend", "key", "status legend", "status key", "task legend", "task status legend"];

/// The headings of a text. The first stands for what comes before any.
pub struct Outline(Vec<HeadingLine>);

#[derive(Default)]
struct HeadingLine {
    /// Empty for a file's only title.
    text: Line,
    level: usize,
    start: usize,
    is_declared: bool,
}

impl Outline {
    pub fn of(lines: &[SourceLine], dialect: Dialect) -> Result<Self, ChecklistError> {
        let mut headings = vec![HeadingLine::default()];
        for line in lines {
            let Zone::Heading(level) = line.zone else { continue };
            let (markdown, tag) =
                Tag::split_off(line.text).map_err(|reason| ChecklistError::at(line.number, reason))?;
            let text = bounded_line(&plain_text(heading_text(markdown)));
            let text =
                text.map_err(|limit| ChecklistError::at(line.number, format!("The heading {limit}.")))?;
            let is_declared = tag.is_some() || (dialect == Dialect::Editor && !text.is_empty());
            headings.push(HeadingLine { text, level, start: line.start, is_declared });
        }
        let titles = headings.iter().filter(|heading| heading.level == 1).count();
        if titles == 1 && headings[1].level == 1 {
            headings[1] = HeadingLine { text: Line::default(), is_declared: false, ..headings[1] };
        }
        Ok(Self(headings))
    }

    pub fn is_legend(&self, section: usize) -> bool {
        !self.0[section].is_declared && is_legend_name(&self.0[section].text)
    }

    /// A phase is named by its headings, less the outer ones that all tasks share. It always keeps its own.
    pub fn sections(&self, items: &[Item]) -> Vec<Section> {
        let mut paths: Vec<Vec<usize>> = Vec::new();
        let mut path: Vec<usize> = Vec::new();
        for (at, heading) in self.0.iter().enumerate() {
            path.retain(|&outer| self.0[outer].level < heading.level);
            path.extend(Some(at).filter(|_| !heading.text.is_empty()));
            paths.push(path.clone());
        }
        let mut shared: Option<&[usize]> = None;
        for path in items.iter().map(|item| &paths[item.section]) {
            let outer = &path[..path.len().saturating_sub(1)];
            let length = shared.unwrap_or(outer).iter().zip(outer).take_while(|(a, b)| a == b).count();
            shared = Some(&outer[..length]);
        }
        let section = |(heading, path): (&HeadingLine, &Vec<usize>)| {
            let own =
                path.strip_prefix(shared.unwrap_or_default()).filter(|own| !own.is_empty()).unwrap_or(path);
            let name = own.iter().map(|&at| &*self.0[at].text).collect::<Vec<_>>().join(HEADING_GAP);
            Section {
                phase: Line::new(&clip(&name, MAX_LINE_CHARS - usize::from(own.len() > 1))),
                level: heading.level,
                outer_level: own.first().map_or(0, |&at| self.0[at].level),
                start: heading.start,
                is_declared: heading.is_declared,
            }
        };
        self.0.iter().zip(&paths).map(section).collect()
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
