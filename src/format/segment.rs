//! The segment size, from which every offset follows.

use crate::crypto::TRAILER;
use crate::{Error, Result};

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
        bytes
            .is_power_of_two()
            .then(|| Self::from_log2(bytes.trailing_zeros() as u8))
            .flatten()
            .ok_or(Error::Invalid("the segment size must be a power of two from 1K to 4M"))
    }

    /// The size in bytes.
    pub fn get(self) -> u64 {
        1 << self.log2
    }

    /// The size of a full record: the segment, its index and its tag.
    pub fn record_size(self) -> u64 {
        self.get() + TRAILER as u64
    }

    /// The length of the plaintext in `bytes` of records, or `None` if no whole file has that many.
    ///
    /// This is arithmetic alone: it authenticates nothing.
    pub fn plaintext_size(self, bytes: u64) -> Option<u64> {
        let last = (bytes % self.record_size()).checked_sub(TRAILER as u64)?;
        Some(bytes / self.record_size() * self.get() + last)
    }

    pub(crate) fn segment_len(self) -> usize {
        1 << self.log2
    }

    pub(crate) fn record_len(self) -> usize {
        self.segment_len() + TRAILER
    }

    pub(super) fn from_log2(log2: u8) -> Option<Self> {
        (10..=22).contains(&log2).then_some(Self { log2 })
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
