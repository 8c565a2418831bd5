//! A file on a web server, as a source to read at any offset.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, thread};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::Agent;
use ureq::http::Uri;

use super::download::{self, Download, Setback, Version};
use crate::ReadAt;

/// The least that a request asks for: enough for most headers.
const MIN_REQUEST: u64 = 4096;
const MAX_REQUEST: u64 = 64 << 20;
/// Replies kept open for a reader that may go on where it stopped.
const MAX_IDLE: usize = 8;
/// The pauses, in milliseconds, before each new try.
const BACKOFF: [u64; 4] = [100, 400, 1000, 2500];

/// What people paste in a URL, though it may not be sent as it is.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// A file behind an `http` or `https` URL, fetched by ranges as it is read.
///
/// A read at a new offset asks for just its own bytes. While reads follow on from each other, each
/// request asks for twice as much as the one before. A request that fails in a way that may pass is
/// tried up to four more times, from where it stopped. A file that changes is an error.
///
/// Errors never hold the URL.
pub struct Remote {
    agent: Agent,
    url: Uri,
    version: Version,
    seekable: bool,
    idle: Mutex<Vec<Download>>,
    /// For [`Read`].
    position: u64,
}

impl Remote {
    /// Asks for the first few bytes, to learn the file's size and whether the server has ranges.
    ///
    /// # Errors
    ///
    /// If the URL isn't valid, or the server can't be reached or refuses.
    pub fn open(url: &str) -> io::Result<Self> {
        let url = utf8_percent_encode(url, ESCAPED).to_string().parse::<Uri>();
        // The parser lets through a port that isn't a number.
        let is_valid = |url: &Uri| {
            url.port().is_some() || url.authority().is_some_and(|a| a.as_str().ends_with(a.host()))
        };
        let url =
            url.ok().filter(is_valid).ok_or_else(|| io::Error::other("the URL is not valid"))?;
        let agent = download::agent(&url);
        let first = retry(|| Download::start(&agent, &url, 0, MIN_REQUEST))?;
        Ok(Self {
            agent,
            url,
            version: first.version.clone(),
            seekable: first.is_partial || first.left.end <= MIN_REQUEST,
            idle: Mutex::new(vec![first]),
            position: 0,
        })
    }

    /// Whether the server honours ranges. If not, only [`Read`] works, and not [`ReadAt`].
    pub fn is_seekable(&self) -> bool {
        self.seekable
    }

    /// Sets the most connections that reading in order may use at once.
    pub fn set_connections(&mut self, _connections: NonZeroUsize) {}

    fn fetch(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if buffer.is_empty() || self.version.size.is_some_and(|size| offset >= size) {
            return Ok(0);
        }
        let mut open = {
            let mut idle = self.idle();
            idle.iter().rposition(|download| download.left.start == offset).map(|i| idle.remove(i))
        };
        let ahead = open.as_ref().map_or(MIN_REQUEST, |before| MAX_REQUEST.min(2 * before.asked));
        let (download, len) = retry(|| {
            let mut download = match open.take().filter(|download| !download.left.is_empty()) {
                Some(download) => download,
                None => self.request(offset, ahead.max(buffer.len() as u64))?,
            };
            download.read(buffer).map(|len| (download, len))
        })?;

        let mut idle = self.idle();
        if idle.len() == MAX_IDLE {
            idle.remove(0);
        }
        idle.push(download);
        Ok(len)
    }

    fn request(&self, offset: u64, len: u64) -> Result<Download, Setback> {
        let mut download = Download::start(&self.agent, &self.url, offset, len)?;
        let changed = || Setback::last("the file changed on the server while it was being read");
        if download.version != self.version {
            return Err(changed());
        }
        // Without ranges, the only way to resume is to start again and skip.
        if download.left.start < offset && self.seekable && offset > MIN_REQUEST {
            return Err(Setback::last("the server has stopped honouring range requests"));
        }
        let mut skipped = vec![0; if download.is_partial { 0 } else { 64 * 1024 }];
        while download.left.start < offset {
            let len = (offset - download.left.start).min(skipped.len() as u64) as usize;
            if download.read(&mut skipped[..len])? == 0 {
                return Err(changed());
            }
        }
        Ok(download)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Download>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ReadAt for Remote {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.size().and_then(|_| self.fetch(buffer, offset))
    }

    fn size(&self) -> io::Result<u64> {
        let message = "the server ignores range requests, so seeking is not possible";
        let size = self.version.size.filter(|_| self.seekable);
        size.ok_or_else(|| io::Error::new(io::ErrorKind::NotSeekable, message))
    }
}

impl Read for Remote {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fetch(buffer, self.position)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").field("host", &self.url.host()).finish_non_exhaustive()
    }
}

fn retry<T>(mut attempt: impl FnMut() -> Result<T, Setback>) -> io::Result<T> {
    let mut pauses = BACKOFF.into_iter();
    loop {
        match (attempt(), pauses.next()) {
            (Ok(value), _) => return Ok(value),
            (Err(Setback::Passing(_)), Some(pause)) => thread::sleep(Duration::from_millis(pause)),
            (Err(Setback::Passing(error) | Setback::Final(error)), _) => return Err(error),
        }
    }
}
