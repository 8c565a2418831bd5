//! Finding the authentic records in one source.
//!
//! Each record is first looked for where the one before it ends. When that fails, the scan searches
//! for trailers. Ciphertext is random, so a trailer stands out: the top bytes of its index are zero,
//! and its tag is not.
//!
//! ```text
//!  ... ciphertext | index, 8 bytes          | tag, 32 bytes
//!  9c 41 e7 0b 5a | 02 00 00 00 00 00 00 00 | 7f d3 18 ... a4
//!                                  ^^^^^^^^ zero in any file under a petabyte
//! ```
//!
//! A trailer gives the end of a record, and a full record starts one segment before its trailer. The
//! tag then settles whether it is one. Here 100 bytes are gone from record 1, with segments of 1,024
//! bytes and offsets from the end of the header:
//!
//! ```text
//!  0            1064        2028         3092     3432
//!  | record 0 t0 | rec 1  t1 | record 2 t2 | last t3 |
//!                ^ floor        ^ 2128, where record 2 would start in an undamaged file
//! ```
//!
//! 1. Record 0 is where it is expected. The floor, before which nothing is searched, moves to 1064.
//! 2. The bytes 1064..2128 are no record, so the search starts at the floor.
//! 3. It meets `t1` at 1988. Neither 964..2028 nor the short 1064..2028 is a record.
//! 4. At 2088 it tries the place where `t1` should have been. Bytes that are changed and not moved
//!    are the commonest damage, and this is how it keeps its count of records through them.
//! 5. It meets `t2` at 3052, and 2028..3092 is record 2. The floor moves to 3092.
//! 6. The last record is where it is expected.
//!
//! Had the loss taken `t2` instead, nothing would show where the short last record starts. Trailers
//! that matched no record are therefore handed to [`last_record`](super::last_record).
//!
//! Crafted input can hold a likely trailer at every step. The bytes spent on tags that fail are
//! capped at a multiple of the bytes passed, which keeps a scan linear.

use std::mem;
use std::ops::Range;

use super::last_record::{UnmatchedTrailer, UnmatchedTrailers};
use super::window::{FoundRecord, Window};
use crate::format::{RecordCipher, stored_index};
use crate::{ReadAt, Result};

const TRAILER: u64 = crate::crypto::TRAILER as u64;

/// The failed bytes allowed for each byte passed, when trying a trailer that the search found. One
/// true trailer makes up to six likely ones, since its zeros can be read a few bytes early.
const SEARCH_BUDGET: u64 = 8;

/// The same at an expected place. It is higher, so that a search never uses it up.
const EXPECTED_BUDGET: u64 = 10;

/// The budgets start as if this many records had been passed.
const HEAD_START: u64 = 8;

/// After this many undamaged bytes in a row, the records ahead are worth checking on several
/// threads. That reads past the next damage, and this keeps the waste in proportion.
const LONG_STREAK: u64 = 2 << 20;

/// Where a record would start if no bytes had been lost or added, and the index that it would have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Position {
    pub offset: u64,
    pub index: u64,
}

/// Finds the authentic records of one source, in the order in which they lie there.
pub(super) struct Scan<'a, S> {
    cipher: &'a RecordCipher,
    window: Window<'a, S>,
    /// The end of the last authentic record, or else where the scan started.
    floor: u64,
    expected: Position,
    /// The records that have been found and not yet returned, the first one last.
    pending: Vec<FoundRecord>,
    /// The bytes of records that have followed each other with nothing between.
    streak: u64,
    /// How far the scan has got.
    reached: u64,
    /// The bytes that it has spent on tags that failed.
    wasted: u64,
    unmatched: UnmatchedTrailers,
}

impl<'a, S: ReadAt> Scan<'a, S> {
    /// A scan of `bytes` of a source, in which the first record should be as `expected`.
    pub(super) fn new(
        cipher: &'a RecordCipher,
        source: &'a S,
        bytes: Range<u64>,
        expected: Position,
    ) -> Self {
        Self {
            cipher,
            window: Window::new(source, bytes.end),
            floor: bytes.start,
            expected,
            pending: Vec::new(),
            streak: 0,
            reached: 0,
            wasted: 0,
            unmatched: UnmatchedTrailers::default(),
        }
    }

    /// The next authentic record in the source.
    pub(super) fn next(&mut self) -> Result<Option<FoundRecord>> {
        if self.pending.is_empty() {
            self.find_more()?;
        }
        let Some(found) = self.pending.pop() else { return Ok(None) };
        self.pass(&found);
        Ok(Some(found))
    }

    /// Where the next record should be, once after each long streak of undamaged ones.
    pub(super) fn take_long_streak(&mut self) -> Option<Position> {
        if !self.pending.is_empty() || self.streak < LONG_STREAK {
            return None;
        }
        self.streak = 0;
        Some(self.expected)
    }

    /// Moves past a record that the caller has found for itself at the expected place.
    pub(super) fn pass(&mut self, found: &FoundRecord) {
        self.floor = found.bytes.end;
        self.expected = Position { offset: self.floor, index: found.index.saturating_add(1) };
        self.unmatched.forget_those_within(self.floor - TRAILER..self.floor);
    }

    /// Takes the trailers that matched no record.
    pub(super) fn take_unmatched_trailers(&mut self) -> Vec<UnmatchedTrailer> {
        mem::take(&mut self.unmatched).into_vec()
    }

    fn find_more(&mut self) -> Result<()> {
        let record_size = self.cipher.layout.record_size();
        let start = self.expected.offset;
        self.reached = self.reached.max(start);
        let end = self.window.size.min(start + record_size);
        let mut found = self.attempt(start..end, EXPECTED_BUDGET)?;
        if found.is_none() {
            found = self.search()?;
        }
        let Some(found) = found else { return Ok(()) };

        let Range { mut start, end } = found.bytes;
        self.streak = if start == self.floor { self.streak + (end - start) } else { 0 };
        self.pending.push(found);
        // The search may have had no budget for the records just before this one.
        while start >= self.floor + record_size
            && let Some(earlier) = self.attempt(start - record_size..start, EXPECTED_BUDGET)?
        {
            start = earlier.bytes.start;
            self.pending.push(earlier);
        }
        Ok(())
    }

    fn search(&mut self) -> Result<Option<FoundRecord>> {
        let layout = self.cipher.layout;
        let segment = layout.segment_size();
        // Where the next record would be if bytes had only been changed.
        let mut unmoved = self.expected;
        let mut position = self.floor;

        while let Some((at, index)) = self.next_trailer(position, unmoved.offset + segment)? {
            let end = at + TRAILER;
            let is_unmoved = at == unmoved.offset + segment;
            position = at + 1;
            self.reached = self.reached.max(end);

            let full_start = at.checked_sub(segment);
            // The last record is short. It starts where the one before it should end, or where that
            // one's trailer is seen to, or after a header that has been destroyed.
            let after_trailer = self.unmatched.end_of_record_before(index);
            let mut short_starts = [None, after_trailer, None];
            if unmoved == self.expected || index == unmoved.index {
                short_starts[0] = Some(unmoved.offset);
            }
            if index == 0 && layout.header_size() != unmoved.offset {
                short_starts[2] = Some(layout.header_size());
            }
            let gives_short_record = |&start: &u64| start <= at && at - start < segment;
            let short_starts = short_starts.into_iter().flatten().filter(gives_short_record);

            let budget = if is_unmoved { EXPECTED_BUDGET } else { SEARCH_BUDGET };
            for start in full_start.into_iter().chain(short_starts) {
                if let Some(found) = self.attempt(start..end, budget)? {
                    return Ok(Some(found));
                }
            }

            if is_likely_trailer(self.window.get(at..end)?) {
                let follows_a_trailer = after_trailer.is_some_and(|start| start + segment >= at);
                self.unmatched.push(UnmatchedTrailer {
                    index,
                    end,
                    starts: self.floor.max((at + 1).saturating_sub(segment))..=at,
                    likeliest_start: after_trailer.unwrap_or(unmoved.offset),
                    start_is_known: is_unmoved || follows_a_trailer,
                    ends_source: end == self.window.size,
                    has_likely_index: index.abs_diff(unmoved.index) <= 2,
                    is_followed: false,
                    is_read_early: false,
                });
            }
            if is_unmoved {
                unmoved = Position { offset: end, index: unmoved.index.saturating_add(1) };
            }
        }
        Ok(None)
    }

    /// The first likely trailer from `position` on, or else the one at `limit`, with its index.
    fn next_trailer(&mut self, position: u64, limit: u64) -> Result<Option<(u64, u64)>> {
        if position + TRAILER > self.window.size {
            return Ok(None);
        }
        // Keep a segment behind in the window, since that is what gets tried next.
        let from = position.saturating_sub(self.cipher.layout.segment_size());
        let end = self.window.size.min(limit + TRAILER);
        let bytes = &self.window.get(from..end)?[(position - from) as usize..];
        // Zero fill is common and holds no likely trailer, so it is passed a block at a time.
        let (blocks, _) = bytes.as_chunks::<64>();
        let zeros = 64 * blocks.iter().take_while(|&block| *block == [0; 64]).count();
        let skip = zeros.saturating_sub(TRAILER as usize);
        for (at, trailer) in (position + skip as u64..).zip(bytes[skip..].windows(TRAILER as usize))
        {
            if is_likely_trailer(trailer) || at == limit {
                return Ok(stored_index(trailer).map(|index| (at, index)));
            }
        }
        Ok(None)
    }

    /// Checks whether these bytes are a record, if the budget allows.
    fn attempt(&mut self, bytes: Range<u64>, budget: u64) -> Result<Option<FoundRecord>> {
        let len = bytes.end.saturating_sub(bytes.start);
        let head_start = HEAD_START * self.cipher.layout.record_size().min(self.window.size);
        if len < TRAILER || self.wasted + len > budget.saturating_mul(self.reached + head_start) {
            return Ok(None);
        }
        let found = self.window.record(self.cipher, bytes)?;
        if found.is_none() {
            self.wasted += len;
        }
        Ok(found)
    }
}

/// Whether this has an index below 2^40, which is a petabyte of the smallest segments, and a tag
/// that isn't zero fill. A true tag has 8 zero bytes at either end once in 2^63.
pub(crate) fn is_likely_trailer(trailer: &[u8]) -> bool {
    trailer[5..8] == [0; 3] && trailer[8..16] != [0; 8] && trailer[32..40] != [0; 8]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Layout;
    use crate::{SegmentSize, Tink};

    #[test]
    fn crafted_trailers_cost_a_bounded_multiple_of_their_bytes() {
        let layout = Layout::new(0, SegmentSize::default());
        let cipher = RecordCipher::new(Tink::new(&[1; 32], b"").unwrap(), layout);
        let junk = [&2u64.to_le_bytes()[..], &[0xab; 32]].concat().repeat(50_000);
        let size = junk.len() as u64;
        let mut scan = Scan::new(&cipher, &junk, 0..size, Position { offset: 0, index: 0 });
        assert!(scan.next().unwrap().is_none());
        // To try each trailer would be to hash the junk some 10,000 times.
        assert!((size..15 * size).contains(&scan.wasted), "{} of {size}", scan.wasted);
    }
}
