//! Reads that follow on from each other, and the requests that feed them.

use std::collections::VecDeque;
use std::io::Read;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ahead::{Ahead, Allowance};
use super::download::Download;
use super::file::{File, MIN_REQUEST};
use super::setback::{Setback, retry};

const MAX_REQUEST: u64 = 64 << 20;
/// The longest hop forward that still counts as reading in order. Parity leaves such gaps.
const MAX_HOP: u64 = 1 << 20;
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
/// A reader that has been away this long may have gone for good, as a player does when it seeks.
const ABSENCE: Duration = Duration::from_secs(1);

/// One reader's way through a file.
///
/// It never asks for much more than it has already read. So a seek costs only its own bytes, and a
/// reader that stops has wasted no more than it used.
pub(super) struct Cursor {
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
    /// Whether one connection has proved too slow.
    pub reads_ahead: bool,
    ahead: Ahead,
}

impl Cursor {
    pub(super) fn new(
        position: u64,
        download: Option<Download>,
        allowance: Arc<Allowance>,
    ) -> Self {
        Self {
            position,
            kept: VecDeque::new(),
            bytes_read: 0,
            waited: Duration::ZERO,
            last_used: Instant::now(),
            asked: if download.is_some() { MIN_REQUEST } else { 0 },
            download,
            reads_ahead: false,
            ahead: Ahead::new(allowance),
        }
    }

    /// Whether a read at `offset` follows on from the last one.
    pub(super) fn leads_to(&self, offset: u64) -> bool {
        let hop = (self.bytes_read / 4).min(MAX_HOP);
        let last = self.position.saturating_add(hop).max(self.ahead.end().unwrap_or(0));
        (self.position - self.kept.len() as u64..=last).contains(&offset)
    }

    /// Gives back its connections and their memory if its reader seems to have gone.
    pub(super) fn yield_if_absent(&mut self) {
        if self.last_used.elapsed() > ABSENCE {
            self.ahead.cancel();
        }
    }

    /// Reads at an offset that it [leads to](Self::leads_to), into a buffer that isn't empty.
    pub(super) fn read(
        &mut self,
        file: &Arc<File>,
        buffer: &mut [u8],
        offset: u64,
    ) -> Result<usize, Setback> {
        if offset < self.position {
            let skip = self.kept.len() - (self.position - offset) as usize;
            let (older, newer) = self.kept.as_slices();
            let mut rest =
                if skip < older.len() { &older[skip..] } else { &newer[skip - older.len()..] };
            return Ok(rest.read(buffer).expect("memory can be read"));
        }
        let start = Instant::now();
        // After a failure it tries alone, which shows whether the other connections were the cause.
        let mut is_first_try = true;
        let len = retry(|| self.try_read(file, buffer, offset, mem::take(&mut is_first_try)))?;
        self.last_used = Instant::now();
        self.waited += self.last_used - start;
        self.bytes_read += len as u64;
        self.ahead.allowance.earn(len);
        self.keep(&buffer[..len], offset);
        Ok(len)
    }

    fn try_read(
        &mut self,
        file: &Arc<File>,
        buffer: &mut [u8],
        offset: u64,
        may_read_ahead: bool,
    ) -> Result<usize, Setback> {
        let open = self.download.take().filter(|download| download.left.contains(&offset));
        let mut download = match open {
            Some(download) => download,
            None => {
                self.reads_ahead |= file.has_ranges && self.is_held_back();
                if self.reads_ahead && may_read_ahead {
                    self.ahead.extend(file, offset, self.bytes_read);
                }
                if let Some(len) = self.ahead.read(buffer, offset)? {
                    return Ok(len);
                }
                let len = self.next_request().max(buffer.len() as u64);
                let Some(download) = file.request(offset, len)? else { return Ok(0) };
                self.asked = len;
                download
            }
        };
        let len = if download.skip_to(offset)? { download.read(buffer)? } else { 0 };
        self.download = Some(download);
        Ok(len)
    }

    fn is_held_back(&self) -> bool {
        self.bytes_read >= BYTES_BEFORE_READING_AHEAD
            && self.waited >= NOTICEABLE_WAIT
            && (self.bytes_read as f64) < QUICK_ENOUGH * self.waited.as_secs_f64()
    }

    /// Twice as much as the last time. A reader that is only waiting for connections to come free
    /// asks for less, so that it soon looks again.
    fn next_request(&self) -> u64 {
        let allowance = &self.ahead.allowance;
        let is_waiting = self.reads_ahead && allowance.connections() > 1;
        let most = if is_waiting { allowance.max_stretch() } else { MAX_REQUEST };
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
