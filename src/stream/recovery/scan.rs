//! Finding the authentic records in one source.
//!
//! Each record is first looked for where the one before it ends. When that fails, the scan goes on
//! trying the places where records would be if no bytes had been lost or added, and between those
//! it searches for trailers: ciphertext is random, so a small number followed by a random tag stands
//! out.
//!
//! Crafted input can hold a likely trailer at every step. The bytes spent on tags that fail are
//! therefore capped at a multiple of the bytes passed, which keeps a scan linear.

use std::collections::VecDeque;
use std::ops::Range;

use super::ahead;
use super::window::Window;
use crate::Result;
use crate::crypto::split_trailer;
use crate::stream::records::{Records, stored_index};
use crate::{Decryptor, ReadAt};

const TRAILER: u64 = crate::crypto::TRAILER as u64;

/// The failed bytes allowed for each byte passed, when trying a trailer that the search found. One
/// true trailer makes up to six likely ones, since its zeros can be read a few bytes early.
const SEARCH_BUDGET: u64 = 8;

/// The same at an expected place. It is higher, so that a search never uses it up.
const EXPECTED_BUDGET: u64 = 10;

/// The budgets start as if this many records had been passed.
const HEAD_START: u64 = 8;

/// The bytes that one recovery may spend on [`Scanner::find_start`]: enough to try every start of
/// two segments of the default size.
const START_BUDGET: u64 = 1 << 32;

/// After this many undamaged bytes in a row, the records ahead are checked on several threads. That
/// reads past the next damage, and this keeps the waste in proportion.
const STREAK: u64 = 2 << 20;

/// The unmatched trailers that are kept for [`Scanner::find_start`]. Each broken record, and each
/// end of zero fill, leaves up to eight.
pub(super) const MAX_TAILS: usize = 256;

/// The latest of those, among which the trailer of the record before is looked for.
const RECENT_TAILS: usize = 32;

/// An authentic record.
pub(super) struct Found {
    pub index: u64,
    pub offset: u64,
    pub len: u64,
    pub tag: [u8; 32],
}

/// A likely trailer that matched no record, and the bytes that the last record could be if it ends there.
pub(super) struct Tail {
    pub index: u64,
    bytes: Range<u64>,
    /// Where that record would start if no bytes had been lost or added.
    aligned: u64,
}

impl Tail {
    /// Whether this is `other`, read a few bytes early. Index 0 proves nothing: a true trailer whose
    /// tag starts with a zero shows it when read a byte late.
    pub(super) fn misreads(&self, other: &Self) -> bool {
        other.index > 0 && (1..8).contains(&other.bytes.end.wrapping_sub(self.bytes.end))
    }
}

/// What lasts from one source to the next.
pub(super) struct Scanner {
    records: Records,
    header_size: u64,
    threads: usize,
    buffer: Vec<u8>,
    start_budget: u64,
}

impl Scanner {
    pub(super) fn new(decryptor: &Decryptor) -> Self {
        Self {
            records: decryptor.records.clone(),
            header_size: decryptor.header.size(),
            threads: decryptor.threads,
            buffer: Vec::new(),
            start_budget: START_BUDGET,
        }
    }

    /// Calls `keep` on each authentic record in a source, where the first is expected at `start`.
    /// Returns the last few trailers that matched none.
    pub(super) fn scan(
        &mut self,
        source: &(impl ReadAt + Sync),
        size: u64,
        start: u64,
        mut keep: impl FnMut(&Found) -> Result<()>,
    ) -> Result<VecDeque<Tail>> {
        let record = self.records.layout.record_size();
        let mut scan = Scan {
            records: &self.records,
            header_size: self.header_size,
            window: Window::new(source, size, &mut self.buffer),
            floor: 0,
            expected: start,
            next_index: 0,
            reached: 0,
            wasted: 0,
            tails: VecDeque::new(),
        };
        let mut streak = 0;
        while let Some(found) = scan.next()? {
            streak = if found.offset == scan.floor { streak + found.len } else { 0 };
            // The search may have had no budget for the records just before this one.
            let mut offset = found.offset;
            while offset >= scan.floor + record
                && let Some(earlier) = scan.attempt(offset - record..offset, EXPECTED_BUDGET)?
            {
                keep(&earlier)?;
                offset = earlier.offset;
            }
            keep(&found)?;
            scan.pass(&found);
            if streak >= STREAK {
                streak = 0;
                let rest = (scan.floor, size);
                for found in ahead::records_from(&self.records, source, rest, self.threads) {
                    keep(&found)?;
                    scan.pass(&found);
                }
            }
        }
        Ok(scan.tails)
    }

    /// Looks for a last record that ends with `tail`, by trying every start. Nothing stores that
    /// record's length, so this is the only way when the damage has hidden the end of the one before.
    pub(super) fn find_start(
        &mut self,
        source: &impl ReadAt,
        tail: &Tail,
    ) -> Result<Option<Found>> {
        let mut window = Window::new(source, tail.bytes.end, &mut self.buffer);
        window.get(tail.bytes.clone())?;
        // Outwards from the expected start, since small losses are the commonest.
        let starts = tail.bytes.start..=tail.bytes.end - TRAILER;
        let middle = tail.aligned.clamp(*starts.start(), *starts.end());
        let outwards = (0..=starts.end() - starts.start())
            .flat_map(|step| [middle.wrapping_sub(step), middle + step + 1]);
        for offset in outwards.filter(|offset| starts.contains(offset)) {
            self.start_budget = self.start_budget.saturating_sub(tail.bytes.end - offset);
            if self.start_budget == 0 {
                break;
            }
            let piece = window.get(offset..tail.bytes.end)?;
            if let Some(found) = identify(&self.records, piece, offset) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

struct Scan<'a, S> {
    records: &'a Records,
    header_size: u64,
    window: Window<'a, S>,
    /// The end of the last authentic record.
    floor: u64,
    /// Where the next record should start, and the index that it should have.
    expected: u64,
    next_index: u64,
    /// The bytes passed, and the bytes spent on tags that failed.
    reached: u64,
    wasted: u64,
    /// The latest first.
    tails: VecDeque<Tail>,
}

impl<S: ReadAt> Scan<'_, S> {
    fn next(&mut self) -> Result<Option<Found>> {
        self.reached = self.reached.max(self.expected);
        let end = self.window.size.min(self.expected + self.records.layout.record_size());
        match self.attempt(self.expected..end, EXPECTED_BUDGET)? {
            None => self.search(),
            found => Ok(found),
        }
    }

    fn pass(&mut self, found: &Found) {
        self.floor = found.offset + found.len;
        self.expected = self.floor;
        self.next_index = found.index.saturating_add(1);
        // Those were its own trailer, read a few bytes early.
        self.tails.retain(|tail| tail.bytes.end + TRAILER <= self.floor);
    }

    fn search(&mut self) -> Result<Option<Found>> {
        let (segment, record) =
            (self.records.layout.segment_size(), self.records.layout.record_size());
        // Where a record would start if no bytes had been lost or added, and its index.
        let (mut aligned, mut aligned_index) = (self.expected, self.next_index);
        let mut position = self.floor;

        while position + TRAILER <= self.window.size {
            let Some((at, index)) = self.next_trailer(position, aligned + segment)? else { break };
            let (end, is_aligned) = (at + TRAILER, at == aligned + segment);
            position = at + 1;
            self.reached = self.reached.max(end);

            // A full record starts a segment before its trailer. The last record is shorter, and
            // starts where the one before it should end, or where that one's trailer is seen to,
            // or after a header that has been destroyed.
            let budget = if is_aligned { EXPECTED_BUDGET } else { SEARCH_BUDGET };
            let mut recent = self.tails.iter().take(RECENT_TAILS);
            let before = recent.find(|tail| index.checked_sub(1) == Some(tail.index));
            let short = [
                (aligned == self.expected || index == aligned_index).then_some(aligned),
                before.map(|tail| tail.bytes.end),
                (index == 0 && self.header_size != aligned).then_some(self.header_size),
            ];
            let short =
                short.into_iter().flatten().filter(|&start| start <= at && at - start < segment);
            for start in at.checked_sub(segment).into_iter().chain(short) {
                if let Some(found) = self.attempt(start..end, budget)? {
                    return Ok(Some(found));
                }
            }

            if is_likely(self.window.get(at..end)?) {
                let start = self.floor.max((at + 1).saturating_sub(segment));
                self.tails.push_front(Tail { index, bytes: start..end, aligned });
                self.tails.truncate(MAX_TAILS);
            }
            if is_aligned {
                (aligned, aligned_index) = (aligned + record, aligned_index.saturating_add(1));
            }
        }
        Ok(None)
    }

    /// The first likely trailer from `position` on, or else the one at `limit`, with its index.
    fn next_trailer(&mut self, position: u64, limit: u64) -> Result<Option<(u64, u64)>> {
        // Keep a segment behind in the window, since that is what gets tried next.
        let from = position.saturating_sub(self.records.layout.segment_size());
        let end = self.window.size.min(limit + TRAILER);
        let bytes = &self.window.get(from..end)?[(position - from) as usize..];
        // Zero fill is common and holds no likely trailer, so it is passed a block at a time.
        let zeros = 64 * bytes.as_chunks().0.iter().take_while(|block| **block == [0; 64]).count();
        let skip = zeros.saturating_sub(TRAILER as usize);
        let mut trailers = (position + skip as u64..).zip(bytes[skip..].windows(TRAILER as usize));
        let found = trailers.find(|&(at, trailer)| is_likely(trailer) || at == limit);
        Ok(found.and_then(|(at, trailer)| Some((at, stored_index(trailer)?))))
    }

    /// Checks whether these bytes are a record, if the budget allows.
    fn attempt(&mut self, bytes: Range<u64>, budget: u64) -> Result<Option<Found>> {
        let len = bytes.end.saturating_sub(bytes.start);
        let head_start = HEAD_START * self.records.layout.record_size().min(self.window.size);
        if len < TRAILER || self.wasted + len > budget.saturating_mul(self.reached + head_start) {
            return Ok(None);
        }
        let found = identify(self.records, self.window.get(bytes.clone())?, bytes.start);
        if found.is_none() {
            self.wasted += len;
        }
        Ok(found)
    }
}

/// Whether this has an index below 2^40, which is a petabyte of the smallest segments, and a tag
/// that isn't zero fill. A true tag has 8 zero bytes at either end once in 2^63.
fn is_likely(trailer: &[u8]) -> bool {
    trailer[5..8] == [0; 3] && trailer[8..16] != [0; 8] && trailer[32..40] != [0; 8]
}

pub(super) fn identify(records: &Records, piece: &[u8], offset: u64) -> Option<Found> {
    let (index, (_, _, tag)) = (records.identify(piece)?, split_trailer(piece)?);
    Some(Found { index, offset, len: piece.len() as u64, tag })
}
