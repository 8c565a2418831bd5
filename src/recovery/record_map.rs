//! What a survey notes: where each authentic record lies, and which bytes are left over.

use std::collections::BTreeMap;
use std::ops::Range;

use super::sources::Extent;
use crate::format::Layout;
use crate::{Error, Result};

/// Consecutive records, and the bytes that hold them. That is one extent in a map, unless this is a
/// single record that was cut across sources.
#[derive(Clone)]
pub(super) struct RecordRun {
    pub segments: Range<u64>,
    pub extents: Vec<Extent>,
}

impl RecordRun {
    /// The bytes of its records.
    pub(super) fn len(&self) -> u64 {
        self.extents.iter().map(Extent::len).sum()
    }
}

/// Where each authentic record lies. Neighbours share a run, so memory grows with the number of
/// parts and breaks, not with the file.
pub(super) struct RecordMap {
    layout: Layout,
    /// By the index of their first record.
    runs: BTreeMap<u64, RecordRun>,
    /// The index of the short record, which is the last.
    last_index: Option<u64>,
}

impl RecordMap {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, runs: BTreeMap::new(), last_index: None }
    }

    pub(super) fn has_end(&self) -> bool {
        self.last_index.is_some()
    }

    /// Whether the last record is still missing, and could have this index.
    pub(super) fn could_end_at(&self, index: u64) -> bool {
        !self.has_end() && index >= self.next_index()
    }

    /// One more than the highest index here.
    pub(super) fn next_index(&self) -> u64 {
        self.runs().next_back().map_or(0, |run| run.segments.end)
    }

    pub(super) fn runs(&self) -> impl DoubleEndedIterator<Item = &RecordRun> {
        self.runs.values()
    }

    /// The runs, with those that have no gap between them joined into one.
    pub(super) fn joined_runs(&self) -> Vec<RecordRun> {
        let mut joined: Vec<RecordRun> = Vec::new();
        for run in self.runs() {
            match joined.last_mut() {
                Some(last) if last.segments.end == run.segments.start => {
                    last.segments.end = run.segments.end;
                    last.extents.extend_from_slice(&run.extents);
                }
                _ => joined.push(run.clone()),
            }
        }
        joined
    }

    /// The run that has this record.
    pub(super) fn find(&self, index: u64) -> Option<&RecordRun> {
        let (_, run) = self.runs.range(..=index).next_back()?;
        if run.segments.contains(&index) { Some(run) } else { None }
    }

    /// The run of missing records that this one is in, up to the next that is here.
    pub(super) fn gap_around(&self, index: u64) -> Range<u64> {
        let before = self.runs.range(..index).next_back();
        let after = self.runs.range(index..).next();
        let start = before.map_or(0, |(_, run)| run.segments.end);
        let end = after.map_or(u64::MAX, |(&first, _)| first);
        start..end
    }

    /// The map of a whole file, if `runs` hold each of its records once, and only the last is short.
    pub(super) fn of_whole_file(layout: Layout, mut runs: Vec<RecordRun>) -> Option<Self> {
        runs.sort_unstable_by_key(|run| run.segments.start);
        let mut map = Self::new(layout);
        for run in runs {
            if run.segments.start != map.next_index() || map.has_end() {
                return None;
            }
            if run.len() % layout.record_size() != 0 {
                map.last_index = Some(run.segments.end - 1);
            }
            map.runs.insert(run.segments.start, run);
        }
        if map.has_end() { Some(map) } else { None }
    }

    /// Adds one record that isn't here yet.
    pub(super) fn insert(&mut self, index: u64, extents: &[Extent]) -> Result<()> {
        let is_last = self.layout.is_last(extents.iter().map(Extent::len).sum());
        let is_past_end = index >= self.last_index.unwrap_or(self.layout.index_limit());
        if is_past_end || (is_last && !self.could_end_at(index)) {
            return Err(Error::Conflict(index));
        }
        if is_last {
            self.last_index = Some(index);
        }
        // A record that directly follows the one before it, in the same source, extends that run.
        if let Some((_, before)) = self.runs.range_mut(..index).next_back()
            && before.segments.end == index
            && let [old] = &mut before.extents[..]
            && let [new] = extents
            && old.source == new.source
            && old.bytes.end == new.bytes.start
        {
            before.segments.end += 1;
            old.bytes.end = new.bytes.end;
        } else {
            let run = RecordRun { segments: index..index + 1, extents: extents.to_vec() };
            self.runs.insert(index, run);
        }
        Ok(())
    }
}

/// The bytes of a source that are neither this file's header nor an authentic record.
pub(super) struct StrayBytes {
    /// In order, and none of them empty.
    ranges: Vec<Range<u64>>,
    source_size: u64,
}

impl StrayBytes {
    /// All of a source, until something in it is claimed.
    pub(super) fn new(source_size: u64) -> Self {
        let mut ranges = Vec::new();
        if source_size > 0 {
            ranges.push(0..source_size);
        }
        Self { ranges, source_size }
    }

    /// Takes out bytes that have turned out to be the file's.
    pub(super) fn claim(&mut self, bytes: &Range<u64>) {
        let first = self.ranges.partition_point(|range| range.end <= bytes.start);
        let end = self.ranges.partition_point(|range| range.start < bytes.end);
        if first < end {
            let before = self.ranges[first].start..bytes.start;
            let after = bytes.end..self.ranges[end - 1].end;
            let remaining = [before, after].into_iter().filter(|range| !range.is_empty());
            self.ranges.splice(first..end, remaining);
        }
    }

    pub(super) fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    pub(super) fn count(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    pub(super) fn has_claimed_any(&self) -> bool {
        self.count() < self.source_size
    }

    /// Those that touch the start or the end of the source, which is where a cut leaves them.
    pub(super) fn at_edges(&self) -> impl Iterator<Item = Range<u64>> {
        self.ranges
            .iter()
            .filter(|range| range.start == 0 || range.end == self.source_size)
            .cloned()
    }
}
