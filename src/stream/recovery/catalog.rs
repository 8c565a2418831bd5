//! Where each authentic record lies. Neighbours share an entry, so memory grows with the number of
//! parts and breaks, not with the file.

use std::collections::BTreeMap;
use std::ops::Range;

use super::joined::Stretch;
use crate::{Error, Layout, Result};

/// Consecutive records, and the bytes that hold them. That is one stretch, unless this is a single
/// record that was cut across sources.
pub(super) struct Entry {
    pub segments: Range<u64>,
    pub stretches: Vec<Stretch>,
}

impl Entry {
    /// The bytes of its records.
    pub(super) fn len(&self) -> u64 {
        self.stretches.iter().map(Stretch::len).sum()
    }
}

pub(super) struct Catalog {
    layout: Layout,
    /// By the index of their first record.
    entries: BTreeMap<u64, Entry>,
    /// The index of the short record, which is the last.
    last_index: Option<u64>,
}

impl Catalog {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, entries: BTreeMap::new(), last_index: None }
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
        self.entries().next_back().map_or(0, |entry| entry.segments.end)
    }

    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.values()
    }

    /// The entry that has this record.
    pub(super) fn find(&self, index: u64) -> Option<&Entry> {
        let (_, entry) = self.entries.range(..=index).next_back()?;
        entry.segments.contains(&index).then_some(entry)
    }

    /// The run of missing records that this one is in, up to the next that is here.
    pub(super) fn gap_around(&self, index: u64) -> Range<u64> {
        let before = self.entries.range(..index).next_back();
        let after = self.entries.range(index..).next();
        before.map_or(0, |(_, it)| it.segments.end)..after.map_or(u64::MAX, |(&first, _)| first)
    }

    /// Adds one record that isn't here yet.
    pub(super) fn insert(&mut self, index: u64, stretches: &[Stretch]) -> Result<()> {
        let is_last = self.layout.is_last(stretches.iter().map(Stretch::len).sum());
        let is_past_end = index >= self.last_index.unwrap_or(self.layout.index_limit());
        if is_past_end || is_last && !self.could_end_at(index) {
            return Err(Error::Conflict(index));
        }
        if is_last {
            self.last_index = Some(index);
        }
        if let Some((_, before)) = self.entries.range_mut(..index).next_back()
            && let ([old], [new]) = (&mut before.stretches[..], stretches)
            && (before.segments.end, old.source, old.bytes.end)
                == (index, new.source, new.bytes.start)
        {
            (before.segments.end, old.bytes.end) = (index + 1, new.bytes.end);
        } else {
            let entry = Entry { segments: index..index + 1, stretches: stretches.to_vec() };
            self.entries.insert(index, entry);
        }
        Ok(())
    }
}
