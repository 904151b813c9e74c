//! Finds the headings and list items of a CommonMark file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag as Block, TagEnd};

use super::{BOXES, Problem, TAG_END, TAG_START, Tag};
use crate::files::line_at;
use crate::plan::{MAX_TASKS, Status, Violation};
use crate::refusal::Refusal;
use crate::reply::{Audience, clip};

/// A heading or a list item.
#[derive(Default)]
pub struct Node {
    pub is_heading: bool,
    pub offset: usize,
    /// What its box says, if it has one.
    pub checkbox: Option<Status>,
    /// The first paragraph, then each later block.
    pub blocks: Vec<String>,
    pub tag: Option<Tag>,
    /// The title of the item that it is nested in, or of the heading that it is under.
    pub parent: String,
}

impl Node {
    /// The first paragraph, without its box.
    pub fn title(&self) -> &str {
        let text = self.blocks.first().map_or("", String::as_str);
        text.split_once(']').filter(|_| self.checkbox.is_some()).map_or(text, |(_, rest)| rest).trim()
    }
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    nodes: Vec<Node>,
    items: usize,
    /// The nodes that the parser is inside, the innermost last.
    open: Vec<usize>,
    /// The headings that are in force, with their titles.
    outline: Vec<(HeadingLevel, String)>,
    /// What to write when each open emphasis or link ends.
    closers: Vec<String>,
    /// Whether the next text begins a block, and whether it begins a line.
    new_block: bool,
    new_line: bool,
    in_code: bool,
    in_comment: bool,
}

pub fn parse(source: &str) -> Result<Vec<Node>, Problem> {
    let start = front_matter(source);
    let mut reader = Reader { source, ..Reader::default() };
    for (event, range) in Parser::new(&source[start..]).into_offset_iter() {
        reader.read(event, range.start + start..range.end + start)?;
    }
    Ok(reader.nodes)
}

/// Where front matter ends. The parser would also take any later pair of rules for it, and drop what is between.
fn front_matter(source: &str) -> usize {
    if !source.starts_with(['-', '+']) {
        return 0;
    }
    let options =
        Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    match Parser::new_ext(source, options).into_offset_iter().next() {
        Some((Event::Start(Block::MetadataBlock(_)), range))
            if !source[range.clone()].lines().any(looks_like_task) =>
        {
            range.end
        }
        _ => 0,
    }
}

impl Reader<'_> {
    fn read(&mut self, event: Event, range: Range<usize>) -> Result<(), Problem> {
        let written = &self.source[range.clone()];
        match event {
            Event::Start(Block::Heading { level, .. }) if self.open.is_empty() => {
                self.outline.retain(|(outer, _)| *outer < level);
                self.begin(true, range.start)?;
            }
            Event::Start(Block::Item) => self.begin(false, range.start)?,
            Event::End(TagEnd::Heading(level)) if self.node().is_some_and(|node| node.is_heading) => {
                let title = self.open_title();
                self.outline.push((level, title));
                self.end();
            }
            Event::End(TagEnd::Item) => self.end(),
            Event::Start(Block::Paragraph | Block::Heading { .. }) => {
                (self.new_block, self.new_line) = (true, true)
            }
            Event::Start(Block::CodeBlock(kind)) => {
                let closed = written.trim_end().ends_with(['`', '~']) && written.trim_end().contains('\n');
                if kind == CodeBlockKind::Indented || !closed {
                    self.refuse_hidden_task(range)?;
                }
                (self.in_code, self.new_block) = (true, true);
            }
            Event::End(TagEnd::CodeBlock) => (self.in_code, self.new_block) = (false, true),
            Event::Start(Block::HtmlBlock) if written.trim_start().starts_with("<!--") => {
                self.in_comment = true
            }
            Event::End(TagEnd::HtmlBlock) => self.in_comment = false,
            Event::Start(Block::HtmlBlock) => {
                self.new_block = true;
                self.refuse_hidden_task(range)?;
            }
            Event::Text(text) if self.in_code => self.push(&text),
            Event::Text(text) => self.inline(&text, range.start)?,
            Event::Html(html) | Event::InlineHtml(html)
                if html.starts_with(TAG_START) && html.contains('{') =>
            {
                self.tag(&html, range.start)?;
            }
            Event::Html(_) if self.in_comment => {}
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            // `Vec<String>` parses as HTML, and backticks read well in a terminal.
            Event::Html(_) | Event::InlineHtml(_) | Event::Code(_) => self.inline(written, range.start)?,
            Event::SoftBreak | Event::HardBreak => {
                self.push("\n");
                self.new_line = true;
            }
            Event::Start(Block::Emphasis) => self.emphasis(1, range)?,
            Event::Start(Block::Strong) => self.emphasis(2, range)?,
            Event::Start(
                Block::Link { link_type, dest_url, .. } | Block::Image { link_type, dest_url, .. },
            ) => {
                let (opener, closer) = match link_type {
                    LinkType::Autolink | LinkType::Email => ("", String::new()),
                    LinkType::Shortcut => ("[", "]".into()),
                    _ => ("", format!(" ({dest_url})")),
                };
                self.inline(opener, range.start)?;
                self.closers.push(closer);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                let closer = self.closers.pop().unwrap_or_default();
                self.push(&closer);
            }
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, is_heading: bool, offset: usize) -> Result<(), Problem> {
        self.items += usize::from(!is_heading);
        if self.items > MAX_TASKS {
            return Err(self.problem(offset, &Refusal::from(Violation::TooManyTasks).text(Audience::Person)));
        }
        // A heading with nothing under it was prose.
        self.nodes.pop_if(|last| is_heading && last.is_heading && last.tag.is_none());
        let parent = match self.outline.last() {
            Some((_, title)) if is_heading => title.clone(),
            _ => self.open_title(),
        };
        self.open.push(self.nodes.len());
        self.nodes.push(Node { is_heading, offset, parent, ..Node::default() });
        (self.new_block, self.new_line) = (true, true);
        Ok(())
    }

    fn end(&mut self) {
        self.open.pop();
        (self.new_block, self.new_line) = (true, true);
    }

    fn node(&mut self) -> Option<&mut Node> {
        self.open.last().map(|&index| &mut self.nodes[index])
    }

    fn open_title(&mut self) -> String {
        self.node().map(|node| clip(node.title(), 100).into()).unwrap_or_default()
    }

    fn inline(&mut self, text: &str, offset: usize) -> Result<(), Problem> {
        if std::mem::take(&mut self.new_line) {
            // The source is asked, not the text, since an escaped bracket is no box.
            let escaped = self.source[..offset].ends_with('\\');
            let line = self.source[offset..].lines().next().filter(|_| !escaped).unwrap_or_default();
            match self.node() {
                Some(node) if node.is_heading => {}
                Some(node) if node.blocks.is_empty() => node.checkbox = checkbox(line),
                _ if looks_like_task(line) => return Err(self.problem(offset, NOT_AN_ITEM)),
                _ => {}
            }
        }
        self.push(text);
        Ok(())
    }

    fn push(&mut self, text: &str) {
        let new_block = std::mem::take(&mut self.new_block);
        let Some(node) = self.node() else { return };
        match node.blocks.last_mut() {
            Some(block) if !new_block => block.push_str(text),
            _ => node.blocks.push(text.into()),
        }
    }

    /// Drops the marks of emphasis, but not those of `__init__`, `src/*.rs` or `2*3*4`.
    fn emphasis(&mut self, length: usize, range: Range<usize>) -> Result<(), Problem> {
        let (mark, inside) = self.source[range.clone()].split_at_checked(length).unwrap_or_default();
        let within_word = self.source[..range.start].ends_with(|c: char| c.is_alphanumeric() || c == '/');
        let is_text = mark == "__" || within_word || inside.starts_with(['.', '/']);
        let kept = if is_text { mark } else { "" };
        self.closers.push(kept.into());
        self.inline(kept, range.start)
    }

    fn tag(&mut self, html: &str, offset: usize) -> Result<(), Problem> {
        let json = html.trim_end().trim_start_matches(TAG_START).trim_end_matches(TAG_END.trim_start());
        let tag = serde_json::from_str(json)
            .map_err(|_| self.problem(offset, "The todo comment cannot be read."))?;
        if let Some(node) = self.node() {
            node.tag = Some(tag);
        }
        Ok(())
    }

    /// A box that the parser took for code or HTML would be lost without a word.
    fn refuse_hidden_task(&self, range: Range<usize>) -> Result<(), Problem> {
        let mut offset = range.start;
        for line in self.source[range].split_inclusive('\n') {
            if looks_like_task(line) {
                return Err(self.problem(offset, NOT_AN_ITEM));
            }
            offset += line.len();
        }
        Ok(())
    }

    fn problem(&self, offset: usize, reason: &str) -> Problem {
        Problem { line: Some(line_at(self.source, offset)), reason: reason.into() }
    }
}

const NOT_AN_ITEM: &str = "This looks like a task, but Markdown does not read it as a list item. Start the line \
                           with \"- \", and check its indent and any code fence or HTML above it.";

fn checkbox(line: &str) -> Option<Status> {
    let (inside, after) = line.strip_prefix('[')?.split_once(']')?;
    let found = BOXES.iter().find(|(mark, _)| mark.trim() == inside.trim())?;
    (!after.starts_with('(') && (!inside.is_empty() || after.starts_with(' '))).then_some(found.1)
}

fn looks_like_task(line: &str) -> bool {
    let is_bullet = |c: char| c.is_whitespace() || c.is_ascii_digit() || "-*+.)•–—".contains(c);
    checkbox(line.trim_start_matches(is_bullet)).is_some()
}
