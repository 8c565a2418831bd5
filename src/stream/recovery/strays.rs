//! The bytes of a source that are neither this file's header nor an authentic record.

use std::ops::Range;

pub(super) struct Strays {
    /// In order, and none of them empty.
    ranges: Vec<Range<u64>>,
    source_size: u64,
}

impl Strays {
    /// All of a source, until something in it is claimed.
    pub(super) fn new(source_size: u64) -> Self {
        Self { ranges: Vec::from_iter((source_size > 0).then_some(0..source_size)), source_size }
    }

    /// Takes out bytes that have turned out to be the file's.
    pub(super) fn claim(&mut self, bytes: &Range<u64>) {
        let first = self.ranges.partition_point(|range| range.end <= bytes.start);
        let end = self.ranges.partition_point(|range| range.start < bytes.end);
        if first < end {
            let left = [self.ranges[first].start..bytes.start, bytes.end..self.ranges[end - 1].end];
            self.ranges.splice(first..end, left.into_iter().filter(|range| !range.is_empty()));
        }
    }

    pub(super) fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    pub(super) fn count(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// Whether anything in the source has been claimed.
    pub(super) fn is_partial(&self) -> bool {
        self.count() < self.source_size
    }

    /// Those that touch the start or the end of the source, which is where a cut leaves them.
    pub(super) fn at_edges(&self) -> impl Iterator<Item = Range<u64>> {
        self.ranges.iter().filter(|it| it.start == 0 || it.end == self.source_size).cloned()
    }
}
