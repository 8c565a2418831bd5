//! Sources with bad sectors.

use std::error::Error;
use std::{io, iter};

use super::page::PAGE;
use crate::ReadAt;

/// Reads zeros for each sector that the system can't read, which makes it a bad page.
pub(super) struct Disk<S>(pub S);

impl<S: ReadAt> ReadAt for Disk<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut result = self.0.read_at(buffer, offset);
        let len = buffer.len().min(PAGE - (offset % PAGE as u64) as usize);
        // A large read may have failed for a sector further on.
        if len < buffer.len() && result.as_ref().is_err_and(is_bad_sector) {
            result = self.0.read_at(&mut buffer[..len], offset);
        }
        if !result.as_ref().is_err_and(is_bad_sector) {
            return result;
        }
        // A disk that has died fails past its end too, and must not be read for ever.
        let len = self.size()?.saturating_sub(offset).min(len as u64) as usize;
        buffer[..len].fill(0);
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }
}

/// Whether the system itself failed the read, as with `EIO` or a file system's wrong checksum. A
/// lost connection is no such thing: it says nothing about the page, and is passed on.
fn is_bad_sector(error: &io::Error) -> bool {
    use io::ErrorKind::*;
    let inner = error.get_ref().map(|inner| inner as &(dyn Error + 'static));
    let causes = iter::successors(inner, |&cause| cause.source());
    iter::once(error).chain(causes.filter_map(|cause| cause.downcast_ref())).any(|error| {
        let is_passing = matches!(error.kind(), Interrupted | WouldBlock | TimedOut);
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
        error.raw_os_error().is_some() && !is_passing && !is_network
    })
}
