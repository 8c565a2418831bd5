//! One version of a remote file, from which every reply must come.

use std::ops::Range;
use std::sync::Arc;

use super::connections::{BUSY_TIMEOUT, READ_TIMEOUT};
use super::download::{Download, FileVersion, RangeReply};
use super::origin::Origin;
use super::retry::{RequestError, Retries};

/// The least that a request asks for: enough for most headers.
pub(super) const MIN_REQUEST: u64 = 4096;

/// A remote file, and the version of it that the first reply had.
pub(super) struct RemoteFile {
    origin: Box<dyn Origin>,
    version: FileVersion,
    /// Whether a request can start anywhere. It is true of a tiny file on any server, since all of
    /// that can be fetched again.
    pub has_ranges: bool,
    /// Whether each request is for just one read, because the caller reads ahead by itself.
    pub is_exact: bool,
    /// All the objects of a bucket share theirs.
    pub retries: Arc<Retries>,
}

impl RemoteFile {
    /// Asks for the file's first `len` bytes, and returns their download too unless it is empty.
    pub(super) fn open(
        origin: Box<dyn Origin>,
        retries: Arc<Retries>,
        len: u64,
    ) -> Result<(Self, Option<Download>), RequestError> {
        let ask = |range: Option<Range<u64>>| {
            retries.run(|_| RangeReply::new(origin.get(range.as_ref(), READ_TIMEOUT)?, 0))
        };
        // A range that reaches past the end should be cut short, but some servers refuse it.
        let answer = match ask(Some(0..len))? {
            RangeReply::Unsatisfiable(Some(0)) => {
                let version = FileVersion::empty();
                return Ok((
                    Self { origin, version, has_ranges: true, is_exact: false, retries },
                    None,
                ));
            }
            RangeReply::Unsatisfiable(Some(size)) if size < len => ask(Some(0..size))?,
            RangeReply::Unsatisfiable(_) => ask(None)?,
            bytes => bytes,
        };
        let RangeReply::Bytes(first) = answer else { return Err(range_refused()) };

        // This is a whole file of just the size that was asked for, or a part that isn't marked as
        // one. Asking for a byte more tells which.
        let is_ambiguous = !first.is_partial && len == MIN_REQUEST && first.left.end == len;
        if is_ambiguous
            && let RangeReply::Bytes(more) = ask(Some(0..len + 1))?
            && more.left != first.left
        {
            return Err(unmarked_part());
        }
        let has_ranges = first.is_partial || first.left.end <= MIN_REQUEST;
        Ok((
            Self { origin, version: first.version.clone(), has_ranges, is_exact: false, retries },
            Some(first),
        ))
    }

    /// Finds out whether the server takes a second request while the first is open. It doesn't if
    /// the URL works only once, or if it serves one connection at a time.
    ///
    /// The reply also settles whether it has ranges, since a server that has may answer an
    /// open-ended request from 0 with a plain 200.
    pub(super) fn takes_second_request(&mut self) -> Result<bool, RequestError> {
        let Some(size) = self.size().filter(|&size| size > MIN_REQUEST) else { return Ok(true) };
        let range = MIN_REQUEST..size.min(2 * MIN_REQUEST);
        let Ok(reply) = self.origin.get(Some(&range), BUSY_TIMEOUT) else { return Ok(false) };
        let mut download = match RangeReply::new(reply, range.start)? {
            RangeReply::Bytes(download) => download,
            RangeReply::Unsatisfiable(now) => return Err(unsatisfiable(now, size)),
        };
        if !download.is_partial && download.left.end == range.end - range.start {
            return Err(unmarked_part());
        }
        self.check_version(&download)?;
        self.has_ranges = download.is_partial;
        // A connection can be used again only if its reply is read to the end.
        if self.has_ranges {
            _ = download.skip_to(download.left.end.min(range.end));
        }
        Ok(true)
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.version.size
    }

    /// Asks once for `len` bytes at `offset`. If the file's size is known, `offset` must be less.
    /// If not, `None` means that the file ends at `offset`.
    pub(super) fn request(&self, offset: u64, len: u64) -> Result<Option<Download>, RequestError> {
        let end = offset.saturating_add(len).min(self.size().unwrap_or(u64::MAX));
        let ask =
            |end| RangeReply::new(self.origin.get(Some(&(offset..end)), READ_TIMEOUT)?, offset);
        let mut download = match (ask(end)?, self.size()) {
            (RangeReply::Bytes(download), _) => download,
            (RangeReply::Unsatisfiable(now), Some(size)) => return Err(unsatisfiable(now, size)),
            (RangeReply::Unsatisfiable(Some(size)), None) if size < offset => {
                return Err(file_changed());
            }
            (RangeReply::Unsatisfiable(Some(size)), None) if size == offset => return Ok(None),
            // A server that refuses any range past the end may yet have bytes before that.
            (RangeReply::Unsatisfiable(Some(size)), None) => match ask(size)? {
                RangeReply::Bytes(download) => download,
                RangeReply::Unsatisfiable(_) => return Err(range_refused()),
            },
            // It has given no size, so the file ends here only if even one byte is refused.
            (RangeReply::Unsatisfiable(None), None) => match ask(offset + 1)? {
                RangeReply::Bytes(_) => return Err(range_refused()),
                RangeReply::Unsatisfiable(_) => return Ok(None),
            },
        };
        self.check_version(&download)?;
        // Without ranges, the only way to resume is to start again and skip.
        if !download.is_partial && self.has_ranges && offset > MIN_REQUEST {
            return Err(RequestError::permanent("the server has stopped honouring range requests"));
        }
        if !download.skip_to(offset)? {
            return Err(file_changed());
        }
        Ok(Some(download))
    }

    fn check_version(&self, download: &Download) -> Result<(), RequestError> {
        // An error page that is sent in place of the file may have no size or tag to compare.
        let has_lost_size =
            !download.is_partial && download.version.size.is_none() && self.size().is_some();
        if download.version.contradicts(&self.version) || has_lost_size {
            return Err(file_changed());
        }
        Ok(())
    }
}

fn file_changed() -> RequestError {
    RequestError::permanent("the file changed on the server while it was being read")
}

/// Why a range within a file of `size` bytes was refused, by a reply that gives its size as `now`.
fn unsatisfiable(now: Option<u64>, size: u64) -> RequestError {
    if now.is_some_and(|now| now != size) { file_changed() } else { range_refused() }
}

fn unmarked_part() -> RequestError {
    RequestError::permanent("the server sends parts without a Content-Range")
}

fn range_refused() -> RequestError {
    RequestError::permanent("the server refuses a range that lies within the file")
}
