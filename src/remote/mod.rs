//! Reading a file from a web server, by byte ranges. Each module here uses only those above it.
//!
//! | module | job |
//! |---|---|
//! | `retry` | why a request failed, and when to try again |
//! | `url`, `proxy` | where a request goes |
//! | `connections` | sending it |
//! | `origin` | asking a URL for a range, through redirects |
//! | `download` | the checks on one reply |
//! | `file` | the checks between replies |
//! | `read_ahead` | fetching what comes next, on several connections |
//! | `read_stream` | reads that follow on from each other |
//! | `store` | objects in a bucket, which are read in the same way, and also listed and written |

mod connections;
mod download;
mod file;
mod origin;
mod proxy;
mod read_ahead;
mod read_stream;
mod retry;
#[cfg(feature = "s3")]
pub(crate) mod store;
mod url;

use std::fmt;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use self::connections::{MAX_CONNECTIONS, READ_TIMEOUT};
use self::download::Download;
use self::file::{MIN_REQUEST, RemoteFile};
use self::origin::{Origin, UrlOrigin};
use self::read_ahead::ConnectionLimit;
use self::read_stream::ReadStream;
use self::url::Url;
use crate::sync::lock;
use crate::{ReadAt, Source};

const DEFAULT_CONNECTIONS: usize = 8;
/// How many streams are kept for readers that may go on where they stopped.
const MAX_IDLE: usize = 8;

/// A file behind an `http` or `https` URL, fetched by ranges as it is read.
///
/// A read at a new offset asks for just its own bytes. While reads follow on from each other, each
/// request asks for twice as much as the one before, and if the server still keeps the reader
/// waiting, [several connections](Self::set_connections) fetch what comes next. A request that
/// fails in a way that may pass is tried again for up to a minute, from where it stopped. A file that
/// changes is an error.
///
/// If the server ignores ranges or doesn't state the file's size, only [`Read`] works, and not
/// [`ReadAt`].
///
/// Proxies are taken from the environment, by curl's rules. Errors never hold the URL.
pub struct Remote {
    file: Arc<RemoteFile>,
    /// Whether the server turned down a second request while the first was open.
    is_single_use: bool,
    limit: Arc<ConnectionLimit>,
    /// The one that was used longest ago comes first.
    idle: Mutex<Vec<ReadStream>>,
    /// For [`Read`].
    position: u64,
}

impl Remote {
    /// Asks for the first few bytes, to learn the file's size and whether the server has ranges.
    ///
    /// # Errors
    ///
    /// If the URL isn't valid, the environment names a proxy that can't be used, or the server
    /// can't be reached or refuses.
    pub fn open(url: &str) -> io::Result<Self> {
        Self::open_for(url, false)
    }

    /// Opens a file that is going to be read in order, to its end.
    ///
    /// The first request asks for all of it, and is kept for as long as it delivers, so the URL may
    /// expire meanwhile. If the server takes no second request, the file is not seekable.
    ///
    /// # Errors
    ///
    /// Those of [`open`](Self::open).
    pub fn open_whole(url: &str) -> io::Result<Self> {
        Self::open_for(url, true)
    }

    fn open_for(url: &str, wants_all: bool) -> io::Result<Self> {
        let url =
            Url::parse(url.as_bytes()).ok_or_else(|| io::Error::other("the URL is not valid"))?;
        let len = if wants_all { u64::MAX } else { MIN_REQUEST };
        let (mut file, first) =
            RemoteFile::open(Box::new(UrlOrigin::new(url)), Arc::default(), len)?;
        let is_single_use = wants_all && !file.takes_second_request()?;
        let remote = Self { is_single_use, ..Self::new(file, first, wants_all) };
        if is_single_use {
            remote.limit.lower_to(1);
        }
        Ok(remote)
    }

    /// For a file that has just been opened, and the download of its start.
    fn new(file: RemoteFile, first: Option<Download>, wants_all: bool) -> Self {
        let limit = Arc::new(ConnectionLimit::new(DEFAULT_CONNECTIONS, wants_all.into()));
        let idle = Mutex::new(vec![ReadStream::first(first, wants_all, Arc::clone(&limit))]);
        Self { file: Arc::new(file), is_single_use: false, limit, idle, position: 0 }
    }

    /// Sets the most connections that reading in order may use at once, up to 64. The default is 8.
    ///
    /// They are opened gradually, and fewer are used if the server objects. What they fetch ahead
    /// takes at most 32 MiB, or 4 MiB for each if that is more.
    pub fn set_connections(&mut self, connections: NonZeroUsize) {
        self.limit.set_wanted(connections.get().min(MAX_CONNECTIONS));
    }

    /// Sets whom to tell the cause when a read is held up by retries. It can be set only once.
    pub(crate) fn on_delay(&self, tell: impl Fn(&str) + Send + Sync + 'static) {
        _ = self.file.retries.on_delay.set(Box::new(tell));
    }

    fn fetch(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if buffer.is_empty() || self.file.size().is_some_and(|size| offset >= size) {
            return Ok(0);
        }
        let mut stream = self.take_stream(offset);
        let mut len = stream.read(&self.file, buffer, offset)?;
        // Among many threads, a stream that was put back half read might be dropped.
        while self.file.is_exact
            && len < buffer.len()
            && self.file.size().is_some_and(|size| offset + (len as u64) < size)
        {
            len += stream.read(&self.file, &mut buffer[len..], offset + len as u64)?;
        }
        let mut idle = lock(&self.idle);
        if idle.len() == MAX_IDLE {
            // The stream for the whole file is never dropped, since its URL may have expired.
            let oldest = if idle[0].wants_all { 1 } else { 0 };
            idle.remove(oldest);
        }
        idle.push(stream);
        Ok(len)
    }

    /// Of the streams that `offset` continues, the one for the whole file, or else the one that has
    /// read most. If there is none, a new one.
    fn take_stream(&self, offset: u64) -> ReadStream {
        let mut idle = lock(&self.idle);
        let candidates = (0..idle.len()).filter(|&i| idle[i].continues_at(offset));
        let Some(best) = candidates.max_by_key(|&i| (idle[i].wants_all, idle[i].bytes_read)) else {
            return ReadStream::new(offset, Arc::clone(&self.limit));
        };
        let stream = idle.remove(best);
        if stream.reads_ahead {
            idle.iter_mut().for_each(ReadStream::cancel_if_idle);
        }
        stream
    }
}

/// Whether the server says that it has no such file to give, which servers do in many ways. A
/// failure that may pass is not such an answer.
pub(crate) fn is_refused(url: &str) -> bool {
    let Some(url) = Url::parse(url.as_bytes()) else { return false };
    let reply = UrlOrigin::new(url).get(Some(&(0..1)), READ_TIMEOUT);
    reply.is_err_and(|error| !error.is_temporary())
}

impl ReadAt for Remote {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.size()?;
        self.fetch(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        let cause = if self.is_single_use {
            "the server takes only one request"
        } else if !self.file.has_ranges {
            "the server ignores range requests"
        } else if let Some(size) = self.file.size() {
            return Ok(size);
        } else {
            "the server doesn't say how long the file is"
        };
        Err(io::Error::new(
            io::ErrorKind::NotSeekable,
            format!("{cause}, so seeking is not possible"),
        ))
    }

    fn prefers_order(&self) -> bool {
        true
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
        f.debug_struct("Remote").field("size", &self.file.size()).finish_non_exhaustive()
    }
}

impl From<Remote> for Source<'_> {
    fn from(remote: Remote) -> Self {
        Self::new(remote)
    }
}
