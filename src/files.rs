//! Reading the files that people edit.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::request::MAX_CALL_BYTES;

/// The text of a file in UTF-8, or in UTF-16 with its byte order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    let invalid = |reason: String| io::Error::new(ErrorKind::InvalidData, reason);
    let metadata = fs::metadata(path)?;
    // A pipe or a device would block Pi, or never end.
    if !metadata.is_file() {
        return Err(invalid("it is not a regular file".into()));
    }
    if metadata.len() > MAX_CALL_BYTES as u64 {
        return Err(invalid(format!("it is over the limit of {} MiB", MAX_CALL_BYTES >> 20)));
    }
    let bytes = fs::read(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        Some(at) => {
            Err(invalid(format!("line {} is not UTF-8 text; save the file as UTF-8", line_at(&text, at))))
        }
        None => Ok(text.into_owned()),
    }
}

/// The number, from 1, of the line that holds this byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
