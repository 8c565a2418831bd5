//! Which parts of a file are bad.

use std::ops::RangeInclusive;

use crate::crypto::TRAILER;
use crate::{Flaw, SegmentSize};

/// The result of verifying or recovering a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The runs of bad or missing segments, in order.
    pub damaged: Vec<Damage>,
    /// Whether the end of the file is missing.
    pub truncated: bool,
    /// If so, the first segment of that end. Its length is unknown, and given as 0.
    pub cut: Option<Damage>,
    /// Whether other bytes follow the last record, which is then listed as damaged. Recovery
    /// ignores such bytes.
    pub appended: bool,
}

/// A run of bad or missing segments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// Their indices.
    pub segments: RangeInclusive<u64>,
    /// Where they start in the plaintext.
    pub offset: u64,
    /// Their bytes of plaintext. At the end of a file this is judged by the bytes that are there.
    pub length: u64,
}

impl Report {
    /// Whether the file is whole.
    pub fn is_ok(&self) -> bool {
        self.damaged.is_empty() && !self.truncated
    }

    /// Notes a flaw in the piece of `len` bytes at position `index`.
    pub(super) fn note(&mut self, size: SegmentSize, index: u64, len: usize, flaw: Flaw) {
        if self.appended {
            return;
        }
        self.appended = flaw == Flaw::Followed;
        if flaw == Flaw::Truncated {
            self.note_cut(size, index);
        }
        if let Some(length) = len.checked_sub(TRAILER) {
            self.add(size, index..=index, length as u64);
        }
    }

    pub(super) fn note_cut(&mut self, size: SegmentSize, index: u64) {
        self.truncated = true;
        self.cut = Some(Damage { segments: index..=index, offset: index * size.get(), length: 0 });
    }

    pub(super) fn add(&mut self, size: SegmentSize, segments: RangeInclusive<u64>, length: u64) {
        match self.damaged.last_mut() {
            Some(last) if last.segments.end() + 1 == *segments.start() => {
                last.segments = *last.segments.start()..=*segments.end();
                last.length += length;
            }
            _ => self.damaged.push(Damage {
                offset: segments.start() * size.get(),
                segments,
                length,
            }),
        }
    }
}
