//! Where each authentic record lies. Neighbours share an entry, so memory grows with the number of
//! parts and breaks, not with the file.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Error, Layout, Result};

/// The bytes of one or more consecutive records.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub source: usize,
    pub offset: u64,
    pub len: u64,
}

pub(super) struct Catalog {
    size: Layout,
    /// By the index of their first record.
    runs: BTreeMap<u64, Place>,
    /// The index of the short record, which is the last.
    end: Option<u64>,
}

impl Catalog {
    pub(super) fn new(size: Layout) -> Self {
        Self { size, runs: BTreeMap::new(), end: None }
    }

    pub(super) fn has_end(&self) -> bool {
        self.end.is_some()
    }

    /// Whether the last record is still missing, and could have this index.
    pub(super) fn could_end_at(&self, index: u64) -> bool {
        !self.has_end() && index >= self.next_index()
    }

    /// One more than the highest index here.
    pub(super) fn next_index(&self) -> u64 {
        self.runs().next_back().map_or(0, |(segments, _)| segments.end)
    }

    pub(super) fn runs(&self) -> impl DoubleEndedIterator<Item = (Range<u64>, Place)> {
        self.runs.iter().map(|(&first, &place)| {
            (first..first + place.len.div_ceil(self.size.record_size()), place)
        })
    }

    pub(super) fn find(&self, index: u64) -> Option<Place> {
        let (first, run) = self.runs.range(..=index).next_back()?;
        let skip = (index - first).checked_mul(self.size.record_size())?;
        let len = run.len.saturating_sub(skip).min(self.size.record_size());
        (len > 0).then(|| Place { source: run.source, offset: run.offset + skip, len })
    }

    /// Adds one record that isn't here yet.
    pub(super) fn insert(&mut self, index: u64, place: Place) -> Result<()> {
        let record = self.size.record_size();
        let is_last = self.size.is_last(place.len);
        let past_end = index >= self.end.unwrap_or(self.size.index_limit());
        if past_end || is_last && !self.could_end_at(index) {
            return Err(Error::Conflict(index));
        }
        if is_last {
            self.end = Some(index);
        }
        match self.runs.range_mut(..index).next_back() {
            Some((first, run))
                if first + run.len / record == index
                    && (run.source, run.offset + run.len) == (place.source, place.offset) =>
            {
                run.len += place.len;
            }
            _ => _ = self.runs.insert(index, place),
        }
        Ok(())
    }
}
