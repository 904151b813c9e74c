//! Each line of a CommonMark text, with what the parser says that it is part of.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::marks::{after_bullet, read_any_checkbox, read_checkbox};

/// What a line is part of, where that keeps it from being a task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Text,
    /// The first line of a heading of this level.
    Heading(usize),
    /// Front matter, a comment, or the rest of a heading.
    Hidden,
    Code,
    /// A code fence or a comment that starts on this line and is never closed, which is seldom meant.
    Unclosed(usize),
}

/// A line or, so that they take no room, a run of blank ones.
pub struct SourceLine<'a> {
    /// From 1.
    pub number: usize,
    pub count: usize,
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

    /// How far it is indented as one sees it, not counting quote marks.
    pub fn column(&self) -> usize {
        let text = self.text.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let prefix = &self.text[..self.text.len() - text.len()];
        let indent =
            prefix.rsplit_once('>').map_or(prefix, |(_, rest)| rest.strip_prefix(' ').unwrap_or(rest));
        indent.chars().fold(0, |column, c| if c == '\t' { column / 4 * 4 + 4 } else { column + 1 })
    }

    /// Where the text starts, past any indent, quote marks and bullet.
    pub fn content_start(&self) -> usize {
        let from = self.item.as_ref().map_or(0, |item| item.start.saturating_sub(self.start));
        let text = self.text.get(from..).unwrap_or_default();
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let starts_emphasis = text
            .strip_prefix('*')
            .is_some_and(|rest| rest.starts_with(|c: char| c == '*' || c.is_alphabetic()));
        let content = after_bullet(text).filter(|_| !starts_emphasis).unwrap_or(text).trim_start();
        self.start + self.text.len() - content.len()
    }

    pub fn content(&self) -> &str {
        &self.text[self.content_start() - self.start..]
    }

    /// Whether its text starts with a box. Without a bullet, `[x]: …` defines a link.
    pub fn has_box(&self) -> bool {
        let defines_link = self.text.trim_start().starts_with('[') && self.text.contains("]: ");
        let read = if self.item.is_some() { read_any_checkbox } else { read_checkbox };
        !defines_link && read(self.content()).is_some()
    }
}

pub fn lines(source: &str) -> Vec<SourceLine<'_>> {
    let mut lines = split(source);
    // The parser takes no no-break space for a space, nor everywhere a lone CR for a line end. The offsets stay the same.
    let mut parsed = source.replace('\u{a0}', "  ");
    for at in memchr::memchr_iter(b'\r', source.as_bytes()).filter(|&at| !source[at..].starts_with("\r\n")) {
        parsed.replace_range(at..=at, "\n");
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
                let opening = written.trim_start();
                let sign = if opening.starts_with('~') { '~' } else { '`' };
                let fence = &opening[..opening.len() - opening.trim_start_matches(sign).len()];
                let unclosed = Zone::Unclosed(lines[line_at(&lines, range.start)].number);
                mark(&mut lines, range, if last_line.ends_with(fence) { Zone::Code } else { unclosed });
            }
            Event::Start(Tag::HtmlBlock) if written.trim_start().starts_with("<!--") => {
                let unclosed = Zone::Unclosed(lines[line_at(&lines, range.start)].number);
                mark(&mut lines, range, if written.contains("-->") { Zone::Hidden } else { unclosed });
            }
            _ => {}
        }
    }
    lines
}

fn split(source: &str) -> Vec<SourceLine<'_>> {
    let mut lines: Vec<SourceLine> = Vec::new();
    let (mut start, mut number) = (0, 1);
    while start < source.len() {
        let rest = &source[start..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line_end = if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        let end = source.len().min(start + length + line_end);
        let line =
            SourceLine { number, count: 1, start, text: &rest[..length], end, zone: Zone::Text, item: None };
        match lines.last_mut() {
            Some(run) if line.is_blank() && run.is_blank() => (run.count, run.end) = (run.count + 1, end),
            _ => lines.push(line),
        }
        (start, number) = (end, number + 1);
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
