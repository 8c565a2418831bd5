//! The rules on indices and on the last record, which every reader and writer goes through.

use crate::crypto::{TRAILER, Tink, split_trailer};
use crate::format::SegmentSize;
use crate::{Error, Flaw, Result};

/// Seals and opens the records of one file.
///
/// A "piece" is whatever stands where a record should: a record's worth of bytes, or less at the
/// end of the input. The last record is the one that is short, so an authentic short piece is the
/// end of the file and nothing else is.
#[derive(Clone, Debug)]
pub(super) struct Records {
    pub tink: Tink,
    pub size: SegmentSize,
}

impl Records {
    /// Turns a segment that is followed by room for the trailer into its record.
    pub(super) fn seal(&self, index: u64, buffer: &mut [u8]) {
        self.tink.wrap_cryptogram(index, buffer);
    }

    /// Decrypts the piece at position `index` in place, and returns the segment's length.
    pub(super) fn open(&self, index: u64, piece: &mut [u8]) -> Result<usize, Flaw> {
        let in_place = stored_index(piece) == Some(index);
        in_place.then(|| self.open_detached(piece)).flatten().ok_or_else(|| self.flaw(index, piece))
    }

    /// Like [`open`](Self::open), but checks the tag alone.
    pub(super) fn check(&self, index: u64, piece: &[u8]) -> Result<(), Flaw> {
        if stored_index(piece) == Some(index) && self.identify(piece).is_some() {
            Ok(())
        } else {
            Err(self.flaw(index, piece))
        }
    }

    /// Decrypts a piece under the index that it stores, and returns the segment's length.
    pub(super) fn open_detached(&self, piece: &mut [u8]) -> Option<usize> {
        let (ciphertext, index, tag) = split_trailer(piece)?;
        let len = ciphertext.len();
        self.tink.unwrap_in_place(index, &mut piece[..len], &tag).ok().map(|()| len)
    }

    /// The index that a piece stores, if the piece is authentic.
    pub(super) fn identify(&self, piece: &[u8]) -> Option<u64> {
        let (ciphertext, index, tag) = split_trailer(piece)?;
        self.tink.verify(index, ciphertext, &tag).ok().map(|()| index)
    }

    /// The error for a flaw in the piece of `len` bytes at position `index`.
    pub(super) fn error(&self, index: u64, len: usize, flaw: Flaw) -> Error {
        let start = index.saturating_mul(self.size.get());
        let len = match flaw {
            Flaw::Altered => len.saturating_sub(TRAILER) as u64,
            Flaw::Displaced(_) => self.size.get(),
            // Nothing tells how long this segment was.
            Flaw::Truncated | Flaw::Followed | Flaw::Misaligned => 0,
        };
        Error::DamagedSegment { segment: index, bytes: start..start.saturating_add(len), flaw }
    }

    /// Works out why a piece was refused. This only chooses the message.
    fn flaw(&self, index: u64, piece: &[u8]) -> Flaw {
        let Some((ciphertext, stored, tag)) = split_trailer(piece) else { return Flaw::Truncated };
        if self.starts_with_last_record(index, piece) {
            Flaw::Followed
        } else if stored != index && self.identify(piece).is_some() {
            Flaw::Displaced(stored)
        } else if stored == index
            || piece.len() == self.size.record_len()
            || self.tink.verify(index, ciphertext, &tag).is_ok()
        {
            Flaw::Altered
        } else {
            Flaw::Truncated
        }
    }

    fn starts_with_last_record(&self, index: u64, piece: &[u8]) -> bool {
        // Zero fill and crafted input match everywhere, so only the first few matches are tried.
        (TRAILER..piece.len())
            .filter(|&len| stored_index(&piece[..len]) == Some(index))
            .take(4)
            .any(|len| self.identify(&piece[..len]).is_some())
    }
}

/// The index in the trailer of a piece, authentic or not.
pub(super) fn stored_index(piece: &[u8]) -> Option<u64> {
    let trailer = piece.last_chunk::<TRAILER>()?;
    trailer.first_chunk().copied().map(u64::from_le_bytes)
}
