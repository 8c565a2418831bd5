//! Keeping one's turn at a file while it is replaced.
//!
//! Some shares can't replace an open file, so it is closed first, and that ends its lock. Until the
//! new file has the name, a mark on their folder stands in for the lock.

use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::naming::folder_of;
use super::os;

const POLL: Duration = Duration::from_millis(5);

/// Tells others that a file is about to be replaced, until this is dropped.
#[derive(Debug)]
pub struct Handover {
    _folder: Option<File>,
}

impl Handover {
    /// Call this while the file at `path` is still locked.
    pub fn begin(path: &Path) -> Self {
        let folder = File::open(folder_of(path)).ok();
        Self { _folder: folder.inspect(|folder| os::set_mark(folder, number_of(path))) }
    }

    /// Waits until nobody is replacing the file at `path`, which the caller has locked.
    pub fn wait(path: &Path) {
        let Ok(folder) = File::open(folder_of(path)) else { return };
        while os::is_marked(&folder, number_of(path)) {
            thread::sleep(POLL);
        }
    }
}

/// Two names that share a number only wait for each other.
fn number_of(path: &Path) -> u32 {
    crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes())
}
