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
/// More connections cost a copy and some threads, so they aren't used if one gives this many bytes
/// for each second that is spent waiting for it.
const FAST_BYTES_PER_SECOND: f64 = 250e6;
/// The speed isn't judged by a shorter wait than this, which may be only the scheduler's.
const MIN_MEASURED_WAIT: Duration = Duration::from_millis(50);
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
///
/// A fixed window would be simpler, but it fetches up to seven times the bytes of a range, and from
/// a near server its extra connections make a download a third slower.
pub(super) struct ReadStream {
    /// The offset after the last byte that was read.
    position: u64,
    /// The bytes just before `position`.
    kept: VecDeque<u8>,
    pub bytes_read: u64,
    /// How long all its reads have taken.
    waited: Duration,
    last_used: Instant,
    /// Its own request, which is read on the caller's thread.
    download: Option<Download>,
    /// How many bytes the last of those asked for.
    asked: u64,
    /// Whether its reader wants the whole file.
    pub wants_all: bool,
    /// The request for all the rest of the file, if the reader wants that.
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
        if wants_all {
            Self { wants_all, open_ended: first, ..new }
        } else {
            Self { download: first, asked: MIN_REQUEST, ..new }
        }
    }

    /// Whether a read at `offset` continues this series.
    pub(super) fn continues_at(&self, offset: u64) -> bool {
        let gap = (self.bytes_read / 4).min(MAX_GAP);
        let first = self.position - self.kept.len() as u64;
        let last = self.position.saturating_add(gap).max(self.ahead.end().unwrap_or(0));
        (first..=last).contains(&offset)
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
            return Ok(self.read_kept(buffer, offset));
        }
        let start = Instant::now();
        let len = file.retries.run(|failures| self.try_read(file, buffer, offset, failures))?;
        self.last_used = Instant::now();
        self.waited += self.last_used - start;
        self.bytes_read += len as u64;
        self.ahead.limit.count_read(len);
        self.keep(&buffer[..len], offset);
        self.keep_open_ended_alive(len as u64 / KEEP_ALIVE_DIVISOR);
        Ok(len)
    }

    fn read_kept(&self, buffer: &mut [u8], offset: u64) -> usize {
        let skip = self.kept.len() - (self.position - offset) as usize;
        let (older, newer) = self.kept.as_slices();
        let mut rest =
            if skip < older.len() { &older[skip..] } else { &newer[skip - older.len()..] };
        rest.read(buffer).expect("memory can be read")
    }

    /// Throws away up to `len` bytes of the open-ended request, if it has fallen behind.
    fn keep_open_ended_alive(&mut self, len: u64) {
        let Some(download) = &mut self.open_ended else { return };
        let next = (download.left.start + len).min(self.position).min(download.left.end);
        if download.skip_to(next).is_err() {
            self.open_ended = None;
        }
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
            if file.has_ranges && !file.is_exact && self.is_too_slow() {
                self.reads_ahead = true;
            }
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
            Some(download) if offset - download.left.start <= MAX_GAP => return Ok(()),
            None if self.wants_all => {
                self.open_ended = file.request(offset, u64::MAX)?;
                return Ok(());
            }
            _ => {}
        }
        let len = len.max(if file.is_exact { MIN_REQUEST } else { self.next_request_len() });
        match file.request(offset, len) {
            Ok(download) => {
                self.download = download;
                self.asked = len;
            }
            Err(error) => {
                let is_worth_retrying = error.is_temporary() && failures < FAILURES_BEFORE_FALLBACK;
                if is_worth_retrying || self.open_ended.is_none() {
                    return Err(error);
                }
                // The open-ended request catches up, and goes on alone.
                self.ahead.limit.lower_to(1);
            }
        }
        Ok(())
    }

    fn is_too_slow(&self) -> bool {
        self.bytes_read >= BYTES_BEFORE_READING_AHEAD
            && self.waited >= MIN_MEASURED_WAIT
            && (self.bytes_read as f64) < FAST_BYTES_PER_SECOND * self.waited.as_secs_f64()
    }

    /// Twice as much as the last time. A reader that would read ahead, but has found no connection
    /// free, asks for less, so that it soon looks again.
    fn next_request_len(&self) -> u64 {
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
