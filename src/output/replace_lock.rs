//! Keeping other runs away from a locked file while it is replaced.
//!
//! Some network shares can't replace an open file, so it is closed first, which releases its lock.
//! Until the new file has the name, a lock on one byte of their folder is held instead.

use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::new_file::folder_of;
use super::os;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Tells other runs that a file is about to be replaced, until this is dropped.
#[derive(Debug)]
pub struct ReplaceLock {
    _folder: Option<File>,
}

impl ReplaceLock {
    /// Call this while the file at `path` is still locked.
    pub fn acquire(path: &Path) -> Self {
        let folder = File::open(folder_of(path)).ok();
        if let Some(folder) = &folder {
            os::lock_byte(folder, byte_for(path));
        }
        Self { _folder: folder }
    }

    /// Waits until nobody is replacing the file at `path`, which the caller has locked.
    pub fn wait(path: &Path) {
        let Ok(folder) = File::open(folder_of(path)) else { return };
        while os::is_byte_locked(&folder, byte_for(path)) {
            thread::sleep(POLL_INTERVAL);
        }
    }
}

/// Which byte to lock for this name. A collision costs only a needless wait.
fn byte_for(path: &Path) -> u32 {
    crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes())
}
