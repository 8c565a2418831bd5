//! Reading past the sectors that a disk can't read.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ReadAt};

/// The unit in which disks and the page cache fail.
const SECTOR: usize = 4096;

/// Reads zeros for each bad sector. No checksum or tag accepts them, so they count as damage.
pub(crate) struct ZeroBadSectors<'a, S> {
    pub source: S,
    /// Set when a bad sector is met.
    pub has_failed: Option<&'a AtomicBool>,
}

impl<S> ZeroBadSectors<'_, S> {
    pub(crate) fn new(source: S) -> Self {
        Self { source, has_failed: None }
    }
}

impl<S: ReadAt> ReadAt for ZeroBadSectors<'_, S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut result = self.source.read_at(buffer, offset);
        let len = buffer.len().min(SECTOR - (offset % SECTOR as u64) as usize);
        // A large read may have failed for a sector further on.
        if len < buffer.len() && result.as_ref().is_err_and(is_bad_sector) {
            result = self.source.read_at(&mut buffer[..len], offset);
        }
        if !result.as_ref().is_err_and(is_bad_sector) {
            return result;
        }
        // A disk that has died fails past its end too, and must not be read for ever.
        let len = self.size()?.saturating_sub(offset).min(len as u64) as usize;
        buffer[..len].fill(0);
        self.has_failed.inspect(|flag| flag.store(true, Ordering::Relaxed));
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        self.source.size()
    }
}

/// Whether the system itself failed the read, as with `EIO` or a file system's wrong checksum. A
/// lost connection is no such thing: it says nothing about the sector, and is passed on.
fn is_bad_sector(error: &io::Error) -> bool {
    use io::ErrorKind::*;

    if let Some(Error::Read(cause)) = Error::inside(error).map(Error::cause) {
        return is_bad_sector(cause);
    }
    let is_temporary = matches!(error.kind(), Interrupted | WouldBlock | TimedOut);
    let is_network = matches!(
        error.kind(),
        ConnectionRefused
            | ConnectionReset
            | ConnectionAborted
            | NotConnected
            | BrokenPipe
            | HostUnreachable
            | NetworkUnreachable
            | NetworkDown
            | StaleNetworkFileHandle
    );
    error.raw_os_error().is_some() && !is_temporary && !is_network
}
