//! Keeps two sessions from reading and rewriting one file at the same time.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use super::path::real_path;

const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// It is released when it is dropped, or when the process dies.
pub struct WriteLock(#[expect(dead_code, reason = "it is only held")] Option<File>);

impl WriteLock {
    /// Where the system has no locks to give, the write goes ahead without one.
    pub fn take(path: &Path) -> io::Result<Self> {
        let Ok(handle) = handle_for(&real_path(path)) else { return Ok(Self(None)) };
        let start = Instant::now();
        while let Err(TryLockError::WouldBlock) = handle.try_lock() {
            if start.elapsed() > LONGEST_WAIT {
                return Err(io::Error::new(ErrorKind::TimedOut, "another program keeps it locked"));
            }
            thread::sleep(Duration::from_millis(1));
        }
        Ok(Self(Some(handle)))
    }
}

/// The file itself is replaced by each write, so its folder is locked.
#[cfg(unix)]
fn handle_for(path: &Path) -> io::Result<File> {
    File::open(path.parent().unwrap_or(path))
}

/// Windows cannot lock a folder.
#[cfg(not(unix))]
fn handle_for(_: &Path) -> io::Result<File> {
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(std::env::temp_dir().join("pi-todo-native.lock"))
}
