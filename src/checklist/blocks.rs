//! Each line of a CommonMark text, with what the parser says that it is part of.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::marks::{after_bullet, read_checkbox};

/// What a line is part of, where that keeps it from being a task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Text,
    /// The first line of a heading of this level.
    Heading(usize),
    /// Front matter, a comment, or the rest of a heading.
    Hidden,
    Code,
    /// A code fence that is never closed, which is seldom meant.
    OpenFence,
}

pub struct SourceLine<'a> {
    /// From 1.
    pub number: usize,
    pub start: usize,
    /// Without its line end.
    pub text: &'a str,
    /// Where the next line starts.
    pub end: usize,
    pub zone: Zone,
    /// The list item that starts on this line.
    pub item: Option<Range<usize>>,
}

impl SourceLine<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    /// Where the text starts, past any indent, quote marks and bullet.
    pub fn content_start(&self) -> usize {
        let from = self.item.as_ref().map_or(0, |item| item.start.saturating_sub(self.start));
        let text = self.text.get(from..).unwrap_or_default();
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let content = after_bullet(text).unwrap_or(text).trim_start();
        self.start + self.text.len() - content.len()
    }

    pub fn content(&self) -> &str {
        &self.text[self.content_start() - self.start..]
    }

    /// Whether its text starts with a box. Without a bullet, `[x]: …` defines a link.
    pub fn has_box(&self) -> bool {
        let defines_link = self.text.trim_start().starts_with('[') && self.text.contains("]: ");
        !defines_link && read_checkbox(self.content()).is_some()
    }
}

pub fn lines(source: &str) -> Vec<SourceLine<'_>> {
    let mut lines = split(source);
    // The parser does not take a lone CR for a line end everywhere. The offsets stay the same.
    let mut parsed = source.to_owned();
    for line in lines.iter().filter(|line| source[..line.end].ends_with('\r')) {
        parsed.replace_range(line.end - 1..line.end, "\n");
    }
    let body = front_matter_end(&parsed, &lines);
    mark(&mut lines, 0..body, Zone::Hidden);

    let mut depth = 0;
    for (event, range) in Parser::new(&parsed[body..]).into_offset_iter() {
        let range = range.start + body..range.end + body;
        let written = &parsed[range.clone()];
        match event {
            Event::Start(Tag::Item) => {
                depth += 1;
                // With tabs, the parser can count the end of the line before as the item's indent.
                let start = range.end - written.trim_start().len();
                let at = line_at(&lines, start);
                lines[at].item = Some(start..range.end);
            }
            Event::End(TagEnd::Item) => depth -= 1,
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                // A rule under lines of boxes makes a heading of them, which no one means.
                let first = line_at(&lines, range.start);
                if written.starts_with('#') || !lines[first].has_box() {
                    mark(&mut lines, range, Zone::Hidden);
                    lines[first].zone = Zone::Heading(level as usize);
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                let last_line = written.trim_end().rsplit_once('\n').map_or("", |(_, last)| last);
                let is_closed = last_line.ends_with("```") || last_line.ends_with("~~~");
                mark(&mut lines, range, if is_closed { Zone::Code } else { Zone::OpenFence });
            }
            Event::Start(Tag::HtmlBlock) if written.trim_start().starts_with("<!--") => {
                mark(&mut lines, range, if written.contains("-->") { Zone::Hidden } else { Zone::OpenFence });
            }
            _ => {}
        }
    }
    lines
}

fn split(source: &str) -> Vec<SourceLine<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    while start < source.len() {
        let rest = &source[start..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line_end = if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        let end = source.len().min(start + length + line_end);
        lines.push(SourceLine {
            number: lines.len() + 1,
            start,
            text: &rest[..length],
            end,
            zone: Zone::Text,
            item: None,
        });
        start = end;
    }
    lines
}

fn line_at(lines: &[SourceLine], offset: usize) -> usize {
    lines.partition_point(|line| line.end <= offset).min(lines.len() - 1)
}

fn mark(lines: &mut [SourceLine], range: Range<usize>, zone: Zone) {
    let first = lines.partition_point(|line| line.end <= range.start);
    for line in lines[first..].iter_mut().take_while(|line| line.start < range.end) {
        line.zone = zone;
    }
}

/// The parser would also take any later pair of rules for front matter, and drop what is between.
fn front_matter_end(source: &str, lines: &[SourceLine]) -> usize {
    if !source.starts_with("---") && !source.starts_with("+++") {
        return 0;
    }
    let options =
        Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let Some((Event::Start(Tag::MetadataBlock(_)), range)) =
        Parser::new_ext(source, options).into_offset_iter().next()
    else {
        return 0;
    };
    let has_tasks = lines.iter().take_while(|line| line.start < range.end).any(SourceLine::has_box);
    if has_tasks { 0 } else { range.end }
}
