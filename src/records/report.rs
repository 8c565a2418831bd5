//! Which parts of a file are bad.

use std::ops::RangeInclusive;

use crate::Flaw;
use crate::format::{BadPiece, Layout};

/// The result of verifying a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The runs of bad or missing segments, in order.
    pub damaged: Vec<Damage>,
    /// Whether the end of the file is missing.
    pub truncated: bool,
    /// If so, the first segment of that end. Its length is unknown, and given as 0.
    pub cut: Option<Damage>,
    /// Whether other bytes follow the last record, which is then listed as damaged.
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

    /// The runs of segments that are known to be bad or missing, in order. Unlike
    /// [`damaged`](Self::damaged) it has nothing from the [`cut`](Self::cut) on, where the number of
    /// segments is only a guess.
    pub fn gaps(&self) -> impl Iterator<Item = RangeInclusive<u64>> {
        let cut = self.cut.as_ref().map_or(u64::MAX, |cut| *cut.segments.start());
        self.damaged
            .iter()
            .filter(move |run| *run.segments.start() < cut)
            .map(move |run| *run.segments.start()..=(*run.segments.end()).min(cut - 1))
    }

    /// Notes pieces that failed. They must come in order.
    pub(crate) fn note_all(&mut self, layout: Layout, pieces: Vec<BadPiece>) {
        for BadPiece { index, len, flaw } in pieces {
            // Whatever follows the last record is not part of the file.
            if self.appended {
                return;
            }
            self.appended = flaw == Flaw::Followed;
            if flaw == Flaw::Truncated {
                self.note_cut(layout, index);
            }
            self.note_lost(layout, index, len);
        }
    }

    /// Notes that the file stops before the end of segment `index`.
    pub(crate) fn note_cut(&mut self, layout: Layout, index: u64) {
        let offset = layout.segment_start(index);
        self.truncated = true;
        self.cut = Some(Damage { segments: index..=index, offset, length: 0 });
    }

    /// Notes the loss of `bytes` of records, of which the first has index `first`.
    pub(crate) fn note_lost(&mut self, layout: Layout, first: u64, bytes: u64) {
        let count = layout.records_in(bytes);
        if count == 0 {
            return;
        }
        let last = first + count - 1;
        let length = layout.plaintext_in(bytes);
        match self.damaged.last_mut() {
            Some(run) if run.segments.end() + 1 == first => {
                run.segments = *run.segments.start()..=last;
                run.length += length;
            }
            _ => self.damaged.push(Damage {
                segments: first..=last,
                offset: layout.segment_start(first),
                length,
            }),
        }
    }
}
