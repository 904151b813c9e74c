//! The lines of a file from its end, so that a long session costs only the part that is needed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

const FIRST_CHUNK_BYTES: usize = 8 << 10;
const USUAL_CHUNK_BYTES: usize = 64 << 10;

pub struct ReverseLines {
    file: File,
    /// How much of the file lies before the buffer.
    unread: u64,
    buffer: Vec<u8>,
    /// How much of the buffer has not been handed out.
    filled: usize,
}

impl ReverseLines {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { unread: file.metadata()?.len(), file, buffer: Vec::new(), filled: 0 })
    }

    /// `None` at the start of the file, or where the rest cannot be read.
    pub fn previous(&mut self) -> Option<&[u8]> {
        loop {
            let end = self.filled;
            match memchr::memrchr(b'\n', &self.buffer[..end]) {
                Some(at) => {
                    self.filled = at;
                    return Some(&self.buffer[at + 1..end]);
                }
                None if self.unread > 0 => self.read_more().ok()?,
                None if end > 0 => {
                    self.filled = 0;
                    return Some(&self.buffer[..end]);
                }
                None => return None,
            }
        }
    }

    /// Chunks grow with a long line, so that it is not copied again and again.
    fn read_more(&mut self) -> io::Result<()> {
        let usual = if self.buffer.is_empty() { FIRST_CHUNK_BYTES } else { USUAL_CHUNK_BYTES };
        let size = self.unread.min(usual.max(self.filled) as u64) as usize;
        self.unread -= size as u64;
        if self.buffer.len() < size + self.filled {
            self.buffer.resize(size + self.filled, 0);
        }
        self.buffer.copy_within(..self.filled, size);
        self.filled += size;
        self.file.seek(SeekFrom::Start(self.unread))?;
        self.file.read_exact(&mut self.buffer[..size])
    }
}
