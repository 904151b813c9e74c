//! A text file, read in one call and written back in the encoding that it had.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::path::real_path;
use super::stamp::Stamp;
use crate::limits::{MAX_INPUT_BYTES, OverLimit};

#[derive(Clone)]
pub struct TextFile {
    pub text: String,
    pub encoding: Encoding,
}

impl TextFile {
    /// Whether the file at `path` holds just this. That is quicker to tell than to read it as text.
    pub fn is_saved_at(&self, path: &Path) -> bool {
        let bytes = self.encoding.encode(&self.text);
        fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() == bytes.len() as u64)
            && fs::read(path).is_ok_and(|saved| saved == *bytes)
    }
}

/// How a file's text becomes its bytes. The default is UTF-8 with no byte order mark.
#[derive(Clone)]
pub struct Encoding {
    scheme: &'static encoding_rs::Encoding,
    byte_order_mark: Vec<u8>,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { scheme: UTF_8, byte_order_mark: Vec::new() }
    }
}

impl Encoding {
    pub fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        if self.byte_order_mark.is_empty() {
            return text.as_bytes().into();
        }
        let mut bytes = self.byte_order_mark.clone();
        // encoding_rs decodes UTF-16 but does not encode it.
        if self.scheme == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.scheme == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(text.as_bytes());
        }
        bytes.into()
    }
}

/// Reads a file in UTF-8, or in UTF-16 with its byte order mark.
pub fn read_text(path: &Path) -> io::Result<TextFile> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device would block Pi, or never end.
    if !metadata.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if metadata.len() > MAX_INPUT_BYTES as u64 {
        return Err(io::Error::new(ErrorKind::InvalidData, format!("it {}", OverLimit::Bytes)));
    }
    let bytes = fs::read(path)?;
    let (text, scheme, malformed) = UTF_8.decode(&bytes);
    let first_fault = if malformed {
        text.find(['\0', char::REPLACEMENT_CHARACTER])
    } else {
        memchr::memchr(0, text.as_bytes())
    };
    if let Some(at) = first_fault {
        let line = text[..at].matches('\n').count() + 1;
        let reason = format!("line {line} is not UTF-8 text; save the file as UTF-8");
        return Err(io::Error::new(ErrorKind::InvalidData, reason));
    }

    let mark_length = encoding_rs::Encoding::for_bom(&bytes).map_or(0, |(_, length)| length);
    let encoding = Encoding { scheme, byte_order_mark: bytes[..mark_length].to_vec() };
    Ok(TextFile { text: text.into_owned(), encoding })
}

/// Writes all of `bytes` or leaves the old file whole. The file keeps its mode, and a link to it stays a link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes)?.commit()
}

/// The same, unless someone has saved the file since it had `stamp`. False if they have.
pub fn replace_if_unchanged(path: &Path, bytes: &[u8], stamp: Stamp) -> io::Result<bool> {
    let file = staged(path, bytes)?;
    // Waiting for the disk is most of a write, so the file is looked at after that.
    file.sync_all()?;
    if Stamp::of(path)? != stamp {
        return Ok(false);
    }
    file.commit()?;
    Ok(true)
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<AtomicWriteFile> {
    let target = real_path(path);
    // Renaming over a file takes no notice of its own permissions.
    if fs::metadata(&target).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut file = AtomicWriteFile::open(&target)?;
    file.write_all(bytes)?;
    Ok(file)
}
