//! Finding a last record when damage has hidden the end of the one before it.
//!
//! Nothing stores that record's length, so the only way is to try every start before its trailer.
//! With segments of the default size that is up to 2 GiB of hashing for one trailer, and every
//! broken record leaves a trailer that matches nothing. So they are ranked by how likely each is to
//! end the file. A first pass tries the likeliest starts of each, and a second spends the rest of
//! the budget on the best.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use super::window::{FoundRecord, Window};
use crate::format::RecordCipher;
use crate::{ReadAt, Result};

/// The bytes that one recovery may hash in this search: enough to try every start for two trailers
/// with segments of the default size, after the first pass.
const BUDGET: u64 = (4 << 30) + FIRST_PASS;

/// The part of that which is shared out equally in the first pass.
const FIRST_PASS: u64 = 1 << 29;

/// The trailers that are kept. Each broken record, and each end of zero fill, leaves up to eight.
const MAX_KEPT: usize = 256;

/// The latest trailers, among which that of the record before is looked for.
const RECENT: usize = 32;

/// Bytes that look like a trailer, and end no record that the scan could find.
pub(super) struct UnmatchedTrailer {
    pub index: u64,
    /// The offset after it.
    pub end: u64,
    /// Where a last record that it ends could start.
    pub starts: RangeInclusive<u64>,
    pub likeliest_start: u64,
    /// Whether the scan saw where its record starts, and so has tried that and found it broken.
    pub start_is_known: bool,
    pub ends_source: bool,
    /// Whether its index is about what its offset suggests.
    pub has_likely_index: bool,
    /// Whether a trailer with the next index comes after it.
    pub is_followed: bool,
    /// Whether it is only another trailer, read a few bytes early.
    pub is_read_early: bool,
}

impl UnmatchedTrailer {
    /// The lowest rank is the likeliest to end the file.
    fn rank(&self) -> impl Ord + use<> {
        // These are reasons to doubt it, the strongest first. Among equals a higher index wins.
        let doubts = [
            self.is_read_early,
            self.is_followed,
            self.start_is_known,
            !self.ends_source,
            !self.has_likely_index,
        ];
        (doubts, Reverse(self.index))
    }

    /// The starts to try, outwards from the likeliest, since small losses are the commonest.
    fn starts_outwards(&self) -> impl Iterator<Item = u64> + use<> {
        let (low, high) = self.starts.clone().into_inner();
        let middle = self.likeliest_start.clamp(low, high);
        (0..=(middle - low).max(high - middle))
            .flat_map(move |step| [middle.wrapping_sub(step), middle + step + 1])
            .filter(move |start| (low..=high).contains(start))
    }
}

/// The unmatched trailers of one source, as a scan meets them.
#[derive(Default)]
pub(super) struct UnmatchedTrailers {
    /// The latest first. What comes next can still change their rank.
    recent: VecDeque<UnmatchedTrailer>,
    older: Vec<UnmatchedTrailer>,
}

impl UnmatchedTrailers {
    pub(super) fn push(&mut self, new: UnmatchedTrailer) {
        for old in &mut self.recent {
            // Index 0 proves nothing here: a true trailer whose tag starts with a zero shows it
            // when read a byte late.
            old.is_read_early |= new.index > 0 && new.end - old.end < 8;
            old.is_followed |= new.index == old.index + 1 && new.end - old.end >= 8;
        }
        self.recent.push_front(new);
        if self.recent.len() > RECENT {
            self.older.extend(self.recent.pop_back());
        }
        if self.older.len() == 2 * MAX_KEPT {
            self.older.sort_by_key(UnmatchedTrailer::rank);
            self.older.truncate(MAX_KEPT);
        }
    }

    /// Where the record before `index` ends, if its trailer was among the latest.
    pub(super) fn end_of_record_before(&self, index: u64) -> Option<u64> {
        self.recent.iter().find(|before| before.index + 1 == index).map(|before| before.end)
    }

    /// Forgets those that were only the trailer at `bytes`, of an authentic record, read early.
    pub(super) fn forget_those_within(&mut self, bytes: Range<u64>) {
        self.recent.retain(|trailer| trailer.end <= bytes.start);
    }

    pub(super) fn into_vec(mut self) -> Vec<UnmatchedTrailer> {
        self.older.extend(self.recent);
        self.older
    }
}

/// The best trailers of all sources, each with the number of its source.
#[derive(Default)]
pub(super) struct LastRecordSearch(Vec<(usize, UnmatchedTrailer)>);

impl LastRecordSearch {
    /// Adds those of a source, and drops any whose index is no longer `possible` for a last record.
    pub(super) fn add(
        &mut self,
        source: usize,
        trailers: Vec<UnmatchedTrailer>,
        possible: impl Fn(u64) -> bool,
    ) {
        self.0.extend(trailers.into_iter().map(|trailer| (source, trailer)));
        self.0.retain(|(_, trailer)| possible(trailer.index));
        self.0.sort_by_key(|(_, trailer)| trailer.rank());
        self.0.truncate(MAX_KEPT);
    }

    /// The first authentic last record that ends with one of these, and the number of its source.
    pub(super) fn search<S: ReadAt>(
        mut self,
        cipher: &RecordCipher,
        possible: impl Fn(u64) -> bool,
        mut open: impl FnMut(usize) -> Result<S>,
    ) -> Result<Option<(usize, FoundRecord)>> {
        self.0.retain(|(_, trailer)| possible(trailer.index));
        let mut untried: Vec<_> =
            self.0.iter().map(|(_, trailer)| trailer.starts_outwards()).collect();
        let mut budget = BUDGET;
        for is_first_pass in [true, false] {
            for ((number, trailer), starts) in self.0.iter().zip(&mut untried) {
                // One that is probably another trailer, read early, gets only the smallest share.
                let share = if is_first_pass && trailer.is_read_early {
                    FIRST_PASS / MAX_KEPT as u64
                } else if is_first_pass {
                    FIRST_PASS / self.0.len() as u64
                } else if !trailer.is_read_early && budget > 0 {
                    budget
                } else {
                    continue;
                };
                let source = open(*number)?;
                let mut window = Window::new(&source, trailer.end);
                // Every start lies in this range, so one read serves them all.
                window.get(*trailer.starts.start()..trailer.end)?;
                let stop_at = budget.saturating_sub(share);
                while budget > stop_at
                    && let Some(start) = starts.next()
                {
                    budget = budget.saturating_sub(trailer.end - start);
                    if let Some(found) = window.record(cipher, start..trailer.end)? {
                        return Ok(Some((*number, found)));
                    }
                }
            }
        }
        Ok(None)
    }
}
