//! One session file, read from its end and only as far as is needed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;
use serde::Deserialize;

use super::head::Head;
use super::lines::ReverseLines;
use crate::journal::{Flaw, PLAN_ENTRY, Stored};

const MAX_HEADER_BYTES: u64 = 64 << 10;

pub struct SessionFile {
    /// The folder that Pi worked in.
    pub cwd: PathBuf,
    /// The session that this one was cloned or forked from.
    pub(super) parent: Option<PathBuf>,
    reader: ReverseLines,
    /// The entries that have been read, the last line of the file first.
    pub(super) lines: Vec<EntryLine>,
    tool_name: Finder<'static>,
}

#[derive(Default)]
pub(super) struct EntryLine {
    pub id: Option<String>,
    pub parent: Parent,
    pub is_message: bool,
    pub is_cut: bool,
    pub content: Content,
}

#[derive(Default, PartialEq)]
pub(super) enum Parent {
    #[default]
    Unreadable,
    None,
    Id(String),
}

#[derive(Default)]
pub(super) enum Content {
    #[default]
    Other,
    /// Empty where the line is cut before the end of its `data`.
    Plan(String),
    /// A whole line that may hold another extension's plan. It is parsed only if it turns out to be needed.
    MaybeSnapshot(String),
}

impl SessionFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        #[derive(Deserialize)]
        #[serde(tag = "type", rename_all = "lowercase")]
        enum Header {
            Session {
                #[serde(default)]
                cwd: PathBuf,
                #[serde(rename = "parentSession")]
                parent: Option<PathBuf>,
            },
        }
        let not_a_session = || io::Error::new(ErrorKind::InvalidData, "it is not a Pi session");
        // Opening a pipe would block.
        if !path.metadata()?.is_file() {
            return Err(not_a_session());
        }
        let file = File::open(path)?;
        let mut first_line = Vec::new();
        BufReader::with_capacity(512, (&file).take(MAX_HEADER_BYTES)).read_until(b'\n', &mut first_line)?;
        let Header::Session { cwd, parent } =
            serde_json::from_slice(&first_line).map_err(|_| not_a_session())?;
        Ok(Self {
            cwd,
            parent,
            reader: ReverseLines::new(file)?,
            lines: Vec::new(),
            tool_name: Finder::new(r#""todo""#),
        })
    }

    /// What is left of a change that was cut off at the end of the file. No later entry points to it.
    pub fn lost_end(&mut self) -> Vec<Stored> {
        for at in 0.. {
            match self.line(at) {
                Some(EntryLine { is_cut: true, content: Content::Plan(data), .. }) => {
                    return vec![Stored::Gap(Flaw::CutLine), Stored::Entry(data.clone())];
                }
                Some(EntryLine { is_cut: true, .. }) => {}
                Some(EntryLine { is_message: false, content: Content::Other, .. }) => {}
                _ => break,
            }
        }
        Vec::new()
    }

    pub(super) fn read_all(&mut self) {
        while self.line(self.lines.len()).is_some() {}
    }

    pub(super) fn line(&mut self, at: usize) -> Option<&EntryLine> {
        while self.lines.len() <= at {
            let text = self.reader.previous()?.trim_ascii();
            let head = Head::read(text);
            if !text.is_empty() && head.kind != "session" {
                self.lines.push(EntryLine::new(text, head, &self.tool_name));
            }
        }
        self.lines.get(at)
    }
}

impl EntryLine {
    fn new(text: &[u8], head: Head, tool_name: &Finder) -> Self {
        let mut content = Content::Other;
        if head.custom_type == PLAN_ENTRY && head.kind == "custom" {
            content = Content::Plan(head.data.map(|data| data.get().to_owned()).unwrap_or_default());
        } else if head.kind == "message" && tool_name.find(text).is_some() {
            let text = String::from_utf8_lossy(text);
            if text.contains(r#""details""#) && (text.contains(r#""tasks""#) || text.contains(r#""state""#)) {
                content = Content::MaybeSnapshot(text.into_owned());
            }
        }
        let parent = match head.parent_id {
            Some(Some(id)) => Parent::Id(id.into_owned()),
            Some(None) => Parent::None,
            None => Parent::Unreadable,
        };
        let is_cut = parent == Parent::Unreadable || !text.ends_with(b"}");
        Self { id: head.id.map(Into::into), parent, is_message: head.kind == "message", is_cut, content }
    }
}
