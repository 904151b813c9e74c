//! Telling that a file has not changed without reading it.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A file system's clock moves in steps of up to this much, or of two seconds if it keeps no fractions.
const FINE_STEP: Duration = Duration::from_millis(50);
const COARSE_STEP: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    length: u64,
    identity: u64,
    modified: SystemTime,
    /// On Unix, a time that no program can set back.
    changed: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        let modified = metadata.modified()?;
        let (identity, changed) = inode_and_change_time(&metadata).unwrap_or((0, modified));
        Ok(Self { length: metadata.len(), identity, modified, changed })
    }

    /// Whether any later change will give another stamp. One within the same step of the clock might not.
    pub fn is_settled(&self) -> bool {
        let has_fraction = self.changed.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() != 0);
        self.changed.elapsed().is_ok_and(|age| age > if has_fraction { FINE_STEP } else { COARSE_STEP })
    }
}

#[cfg(unix)]
fn inode_and_change_time(metadata: &Metadata) -> Option<(u64, SystemTime)> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch =
        Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    Some((metadata.ino(), UNIX_EPOCH.checked_add(since_epoch)?))
}

#[cfg(not(unix))]
fn inode_and_change_time(_: &Metadata) -> Option<(u64, SystemTime)> {
    None
}
