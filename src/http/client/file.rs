//! One version of a remote file, from which every reply must come.

use std::ops::Range;

use super::download::{Answer, Download, Version};
use super::origin::Origin;
use super::setback::{Setback, retry};

/// The least that a request asks for: enough for most headers.
pub(super) const MIN_REQUEST: u64 = 4096;

pub(super) struct File {
    pub origin: Origin,
    version: Version,
    /// Whether a request can start anywhere. A file of a few bytes can just be fetched again.
    pub has_ranges: bool,
}

impl File {
    /// Asks for the file's first few bytes, and returns their download too unless it is empty.
    pub(super) fn open(origin: Origin) -> Result<(Self, Option<Download>), Setback> {
        let ask = |range: Option<Range<u64>>| retry(|| Answer::new(origin.get(range.as_ref())?, 0));
        // A range that reaches past the end should be cut short, but some servers refuse it.
        let answer = match ask(Some(0..MIN_REQUEST))? {
            Answer::Unsatisfiable(Some(0)) => {
                return Ok((Self { origin, version: Version::empty(), has_ranges: true }, None));
            }
            Answer::Unsatisfiable(Some(size)) if size < MIN_REQUEST => ask(Some(0..size))?,
            Answer::Unsatisfiable(_) => ask(None)?,
            bytes => bytes,
        };
        let Answer::Bytes(first) = answer else { return Err(refused()) };

        // This is a whole file of just the size that was asked for, or a part that isn't marked as
        // one. Asking for a byte more tells which.
        if !first.is_partial
            && first.left.end == MIN_REQUEST
            && matches!(ask(Some(0..MIN_REQUEST + 1))?, Answer::Bytes(more) if more.left != first.left)
        {
            return Err(Setback::permanent("the server sends parts without a Content-Range"));
        }
        let has_ranges = first.is_partial || first.left.end <= MIN_REQUEST;
        Ok((Self { origin, version: first.version.clone(), has_ranges }, Some(first)))
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.version.size
    }

    /// Asks once for `len` bytes at `offset`, which is before the end if that is known. It returns
    /// `None` if the end wasn't known, and is there.
    pub(super) fn request(&self, offset: u64, len: u64) -> Result<Option<Download>, Setback> {
        let end = offset.saturating_add(len).min(self.size().unwrap_or(u64::MAX));
        let ask = |end| Answer::new(self.origin.get(Some(&(offset..end)))?, offset);
        let mut download = match (ask(end)?, self.size()) {
            (Answer::Bytes(download), _) => download,
            (Answer::Unsatisfiable(now), Some(size)) => {
                return Err(if now.is_some_and(|now| now != size) { changed() } else { refused() });
            }
            (Answer::Unsatisfiable(Some(size)), None) if size < offset => return Err(changed()),
            (Answer::Unsatisfiable(Some(size)), None) if size == offset => return Ok(None),
            // A server that refuses any range past the end may yet have bytes before that.
            (Answer::Unsatisfiable(size), None) => match (ask(size.unwrap_or(offset + 1))?, size) {
                (Answer::Bytes(download), Some(_)) => download,
                (Answer::Unsatisfiable(_), None) => return Ok(None),
                _ => return Err(refused()),
            },
        };
        // A page that a server sends in place of the file often states nothing to contradict.
        let has_lost_size =
            !download.is_partial && download.version.size.is_none() && self.size().is_some();
        if download.version.contradicts(&self.version) || has_lost_size {
            return Err(changed());
        }
        // Without ranges, the only way to resume is to start again and skip.
        if !download.is_partial && self.has_ranges && offset > MIN_REQUEST {
            return Err(Setback::permanent("the server has stopped honouring range requests"));
        }
        if download.skip_to(offset)? { Ok(Some(download)) } else { Err(changed()) }
    }
}

fn changed() -> Setback {
    Setback::permanent("the file changed on the server while it was being read")
}

fn refused() -> Setback {
    Setback::permanent("the server refuses a range that lies within the file")
}
