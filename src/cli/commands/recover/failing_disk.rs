//! For `recover`, what can't be read is damage like any other.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::ReadAt;

/// The unit in which disks and the page cache fail.
const BLOCK: u64 = 4096;

/// Reads zeros where its source fails, which no tag accepts, and notes that it did.
pub struct FailingDisk<'a, S> {
    pub source: S,
    pub has_failed: &'a AtomicBool,
}

impl<S: ReadAt> ReadAt for FailingDisk<'_, S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = buffer.len().min((BLOCK - offset % BLOCK) as usize);
        // A large read may have failed for a block further on.
        let whole = self.source.read_at(buffer, offset);
        match whole.or_else(|_| self.source.read_at(&mut buffer[..len], offset)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                self.has_failed.store(true, Ordering::Relaxed);
                buffer[..len].fill(0);
                Ok(len)
            }
            result => result,
        }
    }

    fn size(&self) -> io::Result<u64> {
        self.source.size()
    }
}
