//! Reads that follow on from each other, and the requests that feed them.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::download::Download;
use super::file::{MIN_REQUEST, RemoteFile};
use super::read_ahead::{ConnectionLimit, ReadAhead};
use super::retry::RequestError;

const MAX_REQUEST: u64 = 64 << 20;
/// The longest jump forward that still counts as reading in order. Parity leaves such gaps.
const MAX_GAP: u64 = 1 << 20;
/// How much of what was last read is kept. Neighbouring members of an archive share a record, and
/// neighbouring records share a page of parity, so reading in order often steps back a little.
const KEPT_BYTES: usize = 128 * 1024;

/// More connections are used only once this much has been read, so never for a small range.
const BYTES_BEFORE_READING_AHEAD: u64 = 3 << 20;
/// They cost a copy and some threads, which is a loss if one connection gives this many bytes in
/// each second that is spent waiting for it.
const QUICK_ENOUGH: f64 = 250e6;
/// A shorter wait says more about the scheduler than about the server.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(50);
/// A reader that has been idle this long may never read again, as when a player seeks.
const IDLE_TIME: Duration = Duration::from_secs(1);
/// While other connections supply the bytes, the open-ended request is read at this fraction of
/// their pace, and its bytes are thrown away. A server closes a connection that nobody reads.
const KEEP_ALIVE_DIVISOR: u64 = 32;
/// After so many failures of new requests, the open-ended one is used however far behind it is.
const FAILURES_BEFORE_FALLBACK: usize = 3;

/// A series of reads at rising offsets, and the requests that supply them.
///
/// It never asks for much more than it has already read. So a seek costs only its own bytes, and a
/// reader that stops has wasted no more than it used. The exception is a reader that has said
/// that it wants the whole file. That one keeps an open-ended request for as long as it delivers,
/// because the URL may expire, and then no new request would work.
pub(super) struct ReadStream {
    /// The offset after the last byte that was read.
    position: u64,
    /// The bytes just before `position`.
    kept: VecDeque<u8>,
    /// How many bytes it has read in all, and how long it has waited for them.
    pub bytes_read: u64,
    waited: Duration,
    last_used: Instant,
    /// Its own request, which is read on the caller's thread, and how many bytes that asked for.
    download: Option<Download>,
    asked: u64,
    /// Whether its reader wants the whole file, and the open-ended request for that.
    pub wants_all: bool,
    open_ended: Option<Download>,
    /// Whether one connection has proved too slow.
    pub reads_ahead: bool,
    ahead: ReadAhead,
}

impl ReadStream {
    pub(super) fn new(position: u64, limit: Arc<ConnectionLimit>) -> Self {
        Self {
            position,
            kept: VecDeque::new(),
            bytes_read: 0,
            waited: Duration::ZERO,
            last_used: Instant::now(),
            download: None,
            asked: 0,
            wants_all: false,
            open_ended: None,
            reads_ahead: false,
            ahead: ReadAhead::new(limit),
        }
    }

    /// For the start of a file, with the download that opened it.
    pub(super) fn first(
        first: Option<Download>,
        wants_all: bool,
        limit: Arc<ConnectionLimit>,
    ) -> Self {
        let new = Self::new(0, limit);
        match first {
            Some(_) if !wants_all => Self { download: first, asked: MIN_REQUEST, ..new },
            _ => Self { wants_all, open_ended: first, ..new },
        }
    }

    /// Whether a read at `offset` continues this series.
    pub(super) fn continues_at(&self, offset: u64) -> bool {
        let gap = (self.bytes_read / 4).min(MAX_GAP);
        let last = self.position.saturating_add(gap).max(self.ahead.end().unwrap_or(0));
        (self.position - self.kept.len() as u64..=last).contains(&offset)
    }

    /// Frees its connections and their memory if it has not been read for a while.
    pub(super) fn cancel_if_idle(&mut self) {
        if self.last_used.elapsed() > IDLE_TIME {
            self.ahead.cancel();
        }
    }

    /// Reads at an offset that [continues it](Self::continues_at), into a buffer that isn't empty.
    pub(super) fn read(
        &mut self,
        file: &Arc<RemoteFile>,
        buffer: &mut [u8],
        offset: u64,
    ) -> Result<usize, RequestError> {
        if offset < self.position {
            let skip = self.kept.len() - (self.position - offset) as usize;
            let (older, newer) = self.kept.as_slices();
            let mut rest =
                if skip < older.len() { &older[skip..] } else { &newer[skip - older.len()..] };
            return Ok(rest.read(buffer).expect("memory can be read"));
        }
        let start = Instant::now();
        let len = file.retry(|failures| self.try_read(file, buffer, offset, failures))?;
        self.last_used = Instant::now();
        self.waited += self.last_used - start;
        self.bytes_read += len as u64;
        self.ahead.limit.earn(len);
        self.keep(&buffer[..len], offset);
        self.open_ended.take_if(|download| {
            let next = download.left.start + len as u64 / KEEP_ALIVE_DIVISOR;
            download.skip_to(next.min(self.position).min(download.left.end)).is_err()
        });
        Ok(len)
    }

    fn try_read(
        &mut self,
        file: &Arc<RemoteFile>,
        buffer: &mut [u8],
        offset: u64,
        failures: usize,
    ) -> Result<usize, RequestError> {
        self.download.take_if(|download| !download.left.contains(&offset));
        self.open_ended.take_if(|download| !download.left.contains(&offset));
        if self.download.is_none() {
            self.reads_ahead |= file.has_ranges && self.is_too_slow();
            // After a failure it tries alone, which shows whether other connections were the cause.
            if self.reads_ahead && failures == 0 {
                self.ahead.extend(file, offset, self.bytes_read);
            }
            if let Some(len) = self.ahead.read(buffer, offset)? {
                return Ok(len);
            }
            self.request(file, offset, buffer.len() as u64, failures)?;
        }
        let source =
            if self.download.is_some() { &mut self.download } else { &mut self.open_ended };
        // A download that fails is not put back.
        let Some(mut download) = source.take() else { return Ok(0) };
        let len = if download.skip_to(offset)? { download.read(buffer)? } else { 0 };
        *source = Some(download);
        Ok(len)
    }

    /// Starts a download of at least `len` bytes at `offset`, unless the open-ended one is to give
    /// them or the file ends there.
    fn request(
        &mut self,
        file: &RemoteFile,
        offset: u64,
        len: u64,
        failures: usize,
    ) -> Result<(), RequestError> {
        match &self.open_ended {
            Some(download) if offset - download.left.start <= MAX_GAP => {}
            None if self.wants_all => self.open_ended = file.request(offset, u64::MAX)?,
            fallback => {
                let len = self.next_request().max(len);
                match file.request(offset, len) {
                    Ok(download) => (self.download, self.asked) = (download, len),
                    Err(error) if fallback.is_none() => return Err(error),
                    Err(error) if error.is_temporary() && failures < FAILURES_BEFORE_FALLBACK => {
                        return Err(error);
                    }
                    Err(_) => self.ahead.limit.lower_to(1),
                }
            }
        }
        Ok(())
    }

    fn is_too_slow(&self) -> bool {
        self.bytes_read >= BYTES_BEFORE_READING_AHEAD
            && self.waited >= NOTICEABLE_WAIT
            && (self.bytes_read as f64) < QUICK_ENOUGH * self.waited.as_secs_f64()
    }

    /// Twice as much as the last time. A reader that is only waiting for connections to come free
    /// asks for less, so that it soon looks again.
    fn next_request(&self) -> u64 {
        let limit = &self.ahead.limit;
        let is_waiting = self.reads_ahead && limit.connections() > 1;
        let most = if is_waiting { limit.max_stretch() } else { MAX_REQUEST };
        self.asked.saturating_mul(2).clamp(MIN_REQUEST, most)
    }

    fn keep(&mut self, bytes: &[u8], offset: u64) {
        if offset > self.position {
            self.kept.clear();
        }
        self.position = offset + bytes.len() as u64;
        let bytes = &bytes[bytes.len().saturating_sub(KEPT_BYTES)..];
        self.kept.drain(..(self.kept.len() + bytes.len()).saturating_sub(KEPT_BYTES));
        self.kept.extend(bytes);
    }
}
