//! Between one line of Markdown and the plain text that it shows.

use std::borrow::Cow;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::Dialect;
use crate::marks::{TICKS, is_drawn_box};

/// In front of the text, this keeps `1.` or `#` from being read as the start of a block.
const LEAD: &str = "x ";

pub fn plain_text(markdown: &str) -> Cow<'_, str> {
    if !markdown.contains(['\\', '*', '_', '[', '<', '&']) {
        return markdown.into();
    }
    let source = [LEAD, markdown].concat();
    let mut text = String::new();
    // What to write when each open emphasis or link ends.
    let mut closers: Vec<String> = Vec::new();
    for (event, range) in Parser::new(&source).into_offset_iter() {
        match event {
            Event::Text(part) => text.push_str(&part),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            // `Vec<String>` parses as HTML, and backticks read well in a terminal.
            Event::InlineHtml(_) | Event::Code(_) => text.push_str(&source[range]),
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                let length = if tag == Tag::Strong { 2 } else { 1 };
                let mark = kept_emphasis(&source, range.start, length);
                text.push_str(mark);
                closers.push(mark.into());
            }
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                let shows_address = matches!(link_type, LinkType::Autolink | LinkType::Email);
                closers.push(if shows_address { String::new() } else { format!(" ({dest_url})") });
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                text.extend(closers.pop());
            }
            _ => {}
        }
    }
    text.get(LEAD.len()..).unwrap_or_default().to_owned().into()
}

/// The marks of emphasis go, but not those of `__init__`, `src/*.rs` or `2*3*4`.
fn kept_emphasis(source: &str, start: usize, length: usize) -> &str {
    let (mark, inside) = source[start..].split_at(length);
    let is_within_word = source[..start].ends_with(|c: char| c.is_alphanumeric() || c == '/');
    if mark == "__" || is_within_word || inside.starts_with(['.', '/']) { mark } else { "" }
}

/// A backslash cannot escape these, and as they are they would be read as marks.
fn is_mark_sign(c: char) -> bool {
    TICKS.contains(&c) || is_drawn_box(c)
}

/// `text` as it is where that reads back the same, so that `[P]`, `[[Note]]` and `#tag` stay as typed.
pub fn as_typed(text: &str, dialect: Dialect) -> Cow<'_, str> {
    let is_html = |event: Event| matches!(event, Event::InlineHtml(_));
    // The editor's text is never rendered.
    let would_render =
        dialect != Dialect::Editor && text.contains('<') && Parser::new(&[LEAD, text].concat()).any(is_html);
    let reads_back = !text.contains("~~") && !text.contains("<!--") && !text.starts_with('=');
    if reads_back && !would_render && plain_text(text) == text {
        return text.into();
    }
    let escaped = escaped(text);
    let with_tags =
        escaped.replace("\\[", "[").replace("\\](", "]\\(").replace("\\]", "]").replace("\\#", "#");
    if plain_text(&with_tags) == text { with_tags.into() } else { escaped.into() }
}

/// Markdown that shows as `text` in any viewer, and reads back as it.
pub fn escaped(text: &str) -> String {
    let is_code_only = !text.contains(['\\', '*', '_', '[', ']', '<', '>', '&', '#', '~', '|', '$']);
    let mut markdown = String::with_capacity(text.len());
    let mut previous = ' ';
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let is_within_word =
            previous.is_alphanumeric() && chars.peek().is_some_and(|next| next.is_alphanumeric());
        let needs_escape = match c {
            '_' => !is_within_word,
            '`' => !is_code_only || text.contains(is_mark_sign) || text.starts_with('='),
            '=' => markdown.is_empty(),
            _ => "\\*[]<>&#~|$".contains(c),
        };
        if needs_escape {
            markdown.push('\\');
        }
        if is_mark_sign(c) {
            markdown += &format!("&#x{:x};", u32::from(c));
        } else {
            markdown.push(c);
        }
        previous = c;
    }
    markdown
}
