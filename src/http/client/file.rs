//! One version of a remote file, from which every reply must come.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::download::{Answer, Download, Version};
use super::origin::{BUSY_TIMEOUT, Origin, READ_TIMEOUT};
use super::setback::{Setback, retry};

/// The least that a request asks for: enough for most headers.
pub(super) const MIN_REQUEST: u64 = 4096;
/// How long a failed request is tried again, once the server has sent some of the file.
const RETRY_TIME: Duration = Duration::from_secs(60);

pub(super) struct File {
    pub origin: Origin,
    version: Version,
    /// Whether a request can start anywhere. A file of a few bytes can just be fetched again.
    pub has_ranges: bool,
    /// Whether the last read failed. If so, the next doesn't wait for the server all over again.
    has_failed: AtomicBool,
}

impl File {
    /// Asks for the file's first `len` bytes, and returns their download too unless it is empty.
    pub(super) fn open(origin: Origin, len: u64) -> Result<(Self, Option<Download>), Setback> {
        let ask = |range: Option<Range<u64>>| {
            retry(Duration::ZERO, |_| Answer::new(origin.get(range.as_ref(), READ_TIMEOUT)?, 0))
        };
        let has_failed = AtomicBool::new(false);
        // A range that reaches past the end should be cut short, but some servers refuse it.
        let answer = match ask(Some(0..len))? {
            Answer::Unsatisfiable(Some(0)) => {
                let version = Version::empty();
                return Ok((Self { origin, version, has_ranges: true, has_failed }, None));
            }
            Answer::Unsatisfiable(Some(size)) if size < len => ask(Some(0..size))?,
            Answer::Unsatisfiable(_) => ask(None)?,
            bytes => bytes,
        };
        let Answer::Bytes(first) = answer else { return Err(refused()) };

        // This is a whole file of just the size that was asked for, or a part that isn't marked as
        // one. Asking for a byte more tells which.
        if !first.is_partial
            && (len == MIN_REQUEST && first.left.end == len)
            && matches!(ask(Some(0..len + 1))?, Answer::Bytes(more) if more.left != first.left)
        {
            return Err(unmarked());
        }
        let has_ranges = first.is_partial || first.left.end <= MIN_REQUEST;
        Ok((Self { origin, version: first.version.clone(), has_ranges, has_failed }, Some(first)))
    }

    /// Finds out whether the server takes a second request while the first is open. It doesn't if
    /// the URL works only once, or if it serves one connection at a time.
    ///
    /// The reply also settles whether it has ranges, since a server that has may answer an
    /// open-ended request from 0 with a plain 200.
    pub(super) fn takes_second_request(&mut self) -> Result<bool, Setback> {
        let Some(size) = self.size().filter(|&size| size > MIN_REQUEST) else { return Ok(true) };
        let range = MIN_REQUEST..size.min(2 * MIN_REQUEST);
        let Ok(reply) = self.origin.get(Some(&range), BUSY_TIMEOUT) else { return Ok(false) };
        let mut download = match Answer::new(reply, range.start)? {
            Answer::Bytes(download) => download,
            Answer::Unsatisfiable(now) => return Err(unsatisfiable(now, size)),
        };
        if !download.is_partial && download.left.end == range.end - range.start {
            return Err(unmarked());
        }
        self.check_version(&download)?;
        self.has_ranges = download.is_partial;
        // A connection can be used again only if its reply is read to the end.
        _ = self.has_ranges && download.skip_to(download.left.end.min(range.end)).is_ok();
        Ok(true)
    }

    /// Calls `attempt` as [`retry`] does, for as long as a server that has worked deserves.
    pub(super) fn retry<T>(
        &self,
        attempt: impl FnMut(usize) -> Result<T, Setback>,
    ) -> Result<T, Setback> {
        let limit = if self.has_failed.load(Relaxed) { Duration::ZERO } else { RETRY_TIME };
        let outcome = retry(limit, attempt);
        self.has_failed.store(outcome.is_err(), Relaxed);
        outcome
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.version.size
    }

    /// Asks once for `len` bytes at `offset`, which is before the end if that is known. It returns
    /// `None` if the end wasn't known, and is there.
    pub(super) fn request(&self, offset: u64, len: u64) -> Result<Option<Download>, Setback> {
        let end = offset.saturating_add(len).min(self.size().unwrap_or(u64::MAX));
        let ask = |end| Answer::new(self.origin.get(Some(&(offset..end)), READ_TIMEOUT)?, offset);
        let mut download = match (ask(end)?, self.size()) {
            (Answer::Bytes(download), _) => download,
            (Answer::Unsatisfiable(now), Some(size)) => return Err(unsatisfiable(now, size)),
            (Answer::Unsatisfiable(Some(size)), None) if size < offset => return Err(changed()),
            (Answer::Unsatisfiable(Some(size)), None) if size == offset => return Ok(None),
            // A server that refuses any range past the end may yet have bytes before that.
            (Answer::Unsatisfiable(size), None) => match (ask(size.unwrap_or(offset + 1))?, size) {
                (Answer::Bytes(download), Some(_)) => download,
                (Answer::Unsatisfiable(_), None) => return Ok(None),
                _ => return Err(refused()),
            },
        };
        self.check_version(&download)?;
        // Without ranges, the only way to resume is to start again and skip.
        if !download.is_partial && self.has_ranges && offset > MIN_REQUEST {
            return Err(Setback::permanent("the server has stopped honouring range requests"));
        }
        if download.skip_to(offset)? { Ok(Some(download)) } else { Err(changed()) }
    }

    fn check_version(&self, download: &Download) -> Result<(), Setback> {
        // A page that a server sends in place of the file often states nothing to contradict.
        let has_lost_size =
            !download.is_partial && download.version.size.is_none() && self.size().is_some();
        if download.version.contradicts(&self.version) || has_lost_size {
            return Err(changed());
        }
        Ok(())
    }
}

fn changed() -> Setback {
    Setback::permanent("the file changed on the server while it was being read")
}

/// Why a range within a file of `size` bytes was refused, by a reply that gives its size as `now`.
fn unsatisfiable(now: Option<u64>, size: u64) -> Setback {
    if now.is_some_and(|now| now != size) { changed() } else { refused() }
}

fn unmarked() -> Setback {
    Setback::permanent("the server sends parts without a Content-Range")
}

fn refused() -> Setback {
    Setback::permanent("the server refuses a range that lies within the file")
}
