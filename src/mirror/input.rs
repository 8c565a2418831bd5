//! What shows that something in a mirror's source has changed.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::entries::os;

/// A file or a symlink, as it was when it was listed.
#[derive(Clone, Copy, Debug)]
pub struct InputState {
    pub size: u64,
    pub modified: Option<SystemTime>,
    pub is_executable: bool,
    /// `None` if the next write might leave it the same.
    pub(super) revision: Option<Revision>,
}

/// Three numbers that a write or a rename changes, even if the size and the time are put back.
type Revision = [i64; 3];

impl InputState {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            is_executable: metadata.is_file() && os::mode(metadata) & 0o100 != 0,
            revision: revision(metadata),
        }
    }
}

/// The plaintext that stands for a symlink in a mirror.
pub fn link_target(link: &Path) -> io::Result<Vec<u8>> {
    os::to_stored(&fs::read_link(link)?)
}

/// The nanoseconds since the start of 1970, which are negative before that.
pub(super) fn nanoseconds(time: SystemTime) -> i128 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos().cast_signed(),
        Err(before) => -before.duration().as_nanos().cast_signed(),
    }
}

/// The inode and its change time. The device is left out, since its number may differ at each boot.
#[cfg(unix)]
fn revision(metadata: &Metadata) -> Option<Revision> {
    use std::os::unix::fs::MetadataExt;

    // Some disks count in steps of up to two seconds. A write within the same step wouldn't show.
    if metadata.ctime_nsec() == 0 {
        let now = nanoseconds(SystemTime::now()) / 1_000_000_000;
        if now.abs_diff(metadata.ctime().into()) <= 2 {
            return None;
        }
    }
    Some([metadata.ino().cast_signed(), metadata.ctime(), metadata.ctime_nsec()])
}

/// The standard library gives no change time or file number here, only the time of creation.
#[cfg(windows)]
fn revision(metadata: &Metadata) -> Option<Revision> {
    use std::os::windows::fs::MetadataExt;

    Some([metadata.creation_time().cast_signed(), 0, 0])
}
