//! Where each record and each segment lies. All arithmetic on records is here.
//!
//! ```text
//! file       | header | record 0          | record 1          | last record   |
//!                     | segment | trailer | segment | trailer | seg | trailer |
//! plaintext           | segment |         | segment |         | seg |
//! ```
//!
//! Every segment but the last is full. The last is short, and may be empty.

use std::ops::{Range, RangeInclusive};

use crate::crypto::TRAILER;
use crate::{Error, Result};

/// A plaintext is shorter than this.
const MAX_PLAINTEXT: u64 = 1 << 63;

/// The plaintext bytes in each record but the last: a power of two from 1 KiB to 4 MiB.
///
/// A segment is the least that a seek reads and the least that damage costs, and adds 40 bytes to
/// the file. The default is 64 KiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SegmentSize {
    log2: u8,
}

impl SegmentSize {
    /// # Errors
    ///
    /// [`Error::Invalid`] unless `bytes` is a power of two from 1 KiB to 4 MiB.
    pub fn new(bytes: u64) -> Result<Self> {
        match Self::from_log2(bytes.trailing_zeros() as u8) {
            Some(size) if bytes.is_power_of_two() => Ok(size),
            _ => Err(Error::Invalid("the segment size must be a power of two from 1K to 4M")),
        }
    }

    /// The size in bytes.
    pub fn get(self) -> u64 {
        1 << self.log2
    }

    /// The size of a full record: the segment, its index and its tag.
    pub fn record_size(self) -> u64 {
        Layout::new(0, self).record_size()
    }

    pub(super) fn from_log2(log2: u8) -> Option<Self> {
        if (10..=22).contains(&log2) { Some(Self { log2 }) } else { None }
    }

    pub(super) fn log2(self) -> u8 {
        self.log2
    }
}

impl Default for SegmentSize {
    fn default() -> Self {
        Self { log2: 16 }
    }
}

/// The positions of a file's records and segments.
///
/// This is arithmetic alone: it authenticates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    header_size: u64,
    segment_size: SegmentSize,
}

impl Layout {
    pub(crate) fn new(header_size: u64, segment_size: SegmentSize) -> Self {
        Self { header_size, segment_size }
    }

    /// The size of a full record: the segment, its index and its tag.
    pub(crate) fn record_size(self) -> u64 {
        self.record_len() as u64
    }

    /// The index of the last record, if a whole file with its header has `file_size` bytes.
    pub(crate) fn last_index(self, file_size: u64) -> u64 {
        self.full_records_in(file_size.saturating_sub(self.header_size))
    }

    /// The bytes of the plaintext that these segments hold if they are full. Offsets too large for
    /// a `u64` are given as [`u64::MAX`].
    pub(crate) fn plaintext_range(self, segments: RangeInclusive<u64>) -> Range<u64> {
        self.segment_start(*segments.start())..self.segment_start(segments.end().saturating_add(1))
    }

    pub(crate) fn header_size(self) -> u64 {
        self.header_size
    }

    pub(crate) fn segment_size(self) -> u64 {
        self.segment_size.get()
    }

    /// The size of a full segment, as the length of a slice.
    pub(crate) fn segment_len(self) -> usize {
        self.segment_size() as usize
    }

    /// The size of a full record, as the length of a slice.
    pub(crate) fn record_len(self) -> usize {
        self.segment_len() + TRAILER
    }

    /// The index of the segment that holds this byte of the plaintext.
    pub(crate) fn segment_at(self, offset: u64) -> u64 {
        offset / self.segment_size()
    }

    /// Where a segment starts in the plaintext.
    pub(crate) fn segment_start(self, index: u64) -> u64 {
        index.saturating_mul(self.segment_size())
    }

    /// Where a record starts in an undamaged file.
    pub(crate) fn record_start(self, index: u64) -> u64 {
        self.header_size.saturating_add(self.size_of_records(index))
    }

    /// The bytes in `count` full records.
    pub(crate) fn size_of_records(self, count: u64) -> u64 {
        count.saturating_mul(self.record_size())
    }

    /// How many full records fit in `bytes`.
    pub(crate) fn full_records_in(self, bytes: u64) -> u64 {
        bytes / self.record_size()
    }

    /// How many records `bytes` hold. A remainder counts if it has room for a trailer.
    pub(crate) fn records_in(self, bytes: u64) -> u64 {
        self.full_records_in(bytes) + u64::from(self.last_segment_in(bytes).is_some())
    }

    /// The bytes of plaintext in `bytes` of records.
    pub(crate) fn plaintext_in(self, bytes: u64) -> u64 {
        self.segment_start(self.full_records_in(bytes)) + self.last_segment_in(bytes).unwrap_or(0)
    }

    /// The length of the plaintext in `bytes` of records, if a whole file can have that many.
    pub(crate) fn plaintext_size(self, bytes: u64) -> Option<u64> {
        self.last_segment_in(bytes).map(|_| self.plaintext_in(bytes))
    }

    /// Whether a record of `len` bytes is short, and so the last of its file.
    pub(crate) fn is_last(self, len: u64) -> bool {
        len < self.record_size()
    }

    /// One more than the highest index that any file can have.
    pub(crate) fn index_limit(self) -> u64 {
        self.segment_at(MAX_PLAINTEXT)
    }

    /// The length of the short segment that `bytes` of records end with, if they end with one.
    fn last_segment_in(self, bytes: u64) -> Option<u64> {
        (bytes % self.record_size()).checked_sub(TRAILER as u64)
    }
}
