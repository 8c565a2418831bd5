//! The rules on indices and on the last record, which every reader and writer goes through.

use super::batch::Batch;
use crate::crypto::{TRAILER, Tink, split_trailer};
use crate::{Error, Flaw, Layout};

/// The refusal to give out records that hold frames, as if they held the plaintext.
pub(super) const HAS_FRAMES: Error =
    Error::Invalid("it is compressed or padded, so a program has to read it with `xtink::open`");

/// Seals and opens the records of one file.
///
/// A "piece" is whatever stands where a record should: a record's worth of bytes, or less at the
/// end of the input. The last record is the one that is short, so an authentic short piece is the
/// end of the file and nothing else is.
///
/// The cipher gets all the full records of a batch in one call, so that small records can share
/// its vectors.
#[derive(Clone, Debug)]
pub(super) struct Records {
    tink: Tink,
    pub layout: Layout,
}

/// The result of opening a batch.
pub(super) struct Opened {
    /// The bytes of plaintext, all of them authentic, that the batch now starts with.
    pub len: usize,
    /// The piece at which it stopped.
    pub bad: Option<BadPiece>,
}

/// A piece that isn't the authentic record for its position.
#[derive(Clone, Copy, Debug)]
pub(super) struct BadPiece {
    pub index: u64,
    pub len: u64,
    pub flaw: Flaw,
}

impl BadPiece {
    pub(super) fn error(self, layout: Layout) -> Error {
        let start = layout.segment_start(self.index);
        let len = match self.flaw {
            Flaw::Altered => layout.plaintext_in(self.len),
            Flaw::Displaced(_) => layout.segment_size(),
            // Nothing tells how long this segment was.
            _ => 0,
        };
        let bytes = start..start.saturating_add(len);
        Error::DamagedSegment { segment: self.index, bytes, flaw: self.flaw }
    }
}

impl Records {
    pub(super) fn new(tink: Tink, layout: Layout) -> Self {
        Self { tink, layout }
    }

    /// Turns a segment that is followed by room for the trailer into its record.
    pub(super) fn seal(&self, index: u64, buffer: &mut [u8]) {
        self.tink.wrap_cryptogram(index, buffer);
    }

    /// Turns a batch of segments into their records.
    pub(super) fn seal_batch(&self, batch: &mut Batch) {
        let (first, end) = (batch.first, batch.end());
        let (full, short) = batch.split_mut();
        self.tink.wrap_run(first, full, self.layout.record_len());
        if let Some(short) = short {
            self.seal(end, short);
        }
    }

    /// Decrypts a batch in place, up to the first piece that isn't authentic in its position.
    pub(super) fn open_batch(&self, batch: &mut Batch) -> Opened {
        let (first, stride) = (batch.first, self.layout.record_len());
        let (full, short) = batch.split_mut();
        let count = self.tink.unwrap_run(first, full, stride);
        let (index, len) = (first + count as u64, count * self.layout.segment_len());
        if let Some(piece) = full.chunks(stride).nth(count) {
            return Opened { len, bad: Some(self.diagnose(index, piece)) };
        }
        let Some(short) = short else { return Opened { len, bad: None } };
        let is_in_place = stored_index(short) == Some(index);
        match is_in_place.then(|| self.open_alone(short)).flatten() {
            Some(last) => Opened { len: len + last, bad: None },
            None => Opened { len, bad: Some(self.diagnose(index, short)) },
        }
    }

    /// Like [`open_batch`](Self::open_batch), but takes each piece under the index that it stores.
    pub(super) fn open_detached(&self, batch: &mut Batch) -> Opened {
        let (first, stride) = (batch.first, self.layout.record_len());
        let (full, short) = batch.split_mut();
        let mut count = 0;
        while let Some(index) = full.chunks(stride).nth(count).and_then(stored_index)
            && let run @ 1.. = self.tink.unwrap_run(index, &mut full[count * stride..], stride)
        {
            count += run;
        }
        let (index, len) = (first + count as u64, count * self.layout.segment_len());
        let bad = |len: usize| Some(BadPiece { index, len: len as u64, flaw: Flaw::Altered });
        match short {
            _ if count * stride < full.len() => Opened { len, bad: bad(stride) },
            Some(short) => match self.open_alone(short) {
                Some(last) => Opened { len: len + last, bad: None },
                None => Opened { len, bad: bad(short.len()) },
            },
            None => Opened { len, bad: None },
        }
    }

    /// Checks the tags of a batch without decrypting, and lists every piece that fails.
    pub(super) fn check_batch(&self, batch: &mut Batch) -> Vec<BadPiece> {
        let check_short = |short: &mut [u8]| self.identify(short).is_some();
        self.sweep(batch, |first, full| self.count_authentic(first, full), check_short)
    }

    /// Like [`check_batch`](Self::check_batch), and decrypts the other pieces in place.
    pub(super) fn open_past_damage(&self, batch: &mut Batch) -> Vec<BadPiece> {
        let stride = self.layout.record_len();
        let open_short = |short: &mut [u8]| self.open_alone(short).is_some();
        self.sweep(batch, |first, full| self.tink.unwrap_run(first, full, stride), open_short)
    }

    /// `pass_run` says how many full pieces pass in a row, and `pass_short` whether the last does.
    fn sweep(
        &self,
        batch: &mut Batch,
        pass_run: impl Fn(u64, &mut [u8]) -> usize,
        pass_short: impl Fn(&mut [u8]) -> bool,
    ) -> Vec<BadPiece> {
        let (mut index, stride) = (batch.first, self.layout.record_len());
        let (mut rest, short) = batch.split_mut();
        let mut bad = Vec::new();
        while !rest.is_empty() {
            let count = pass_run(index, rest);
            (index, rest) = (index + count as u64, &mut rest[count * stride..]);
            if let Some(piece) = rest.split_off_mut(..stride) {
                bad.push(self.diagnose(index, piece));
                index += 1;
            }
        }
        if let Some(short) = short
            && (stored_index(short) != Some(index) || !pass_short(short))
        {
            bad.push(self.diagnose(index, short));
        }
        bad
    }

    /// How many of these full pieces, from the first on, are the records `first`, `first + 1`...
    pub(super) fn count_authentic(&self, first: u64, full: &[u8]) -> usize {
        self.tink.verify_run(first, full, self.layout.record_len())
    }

    /// The index that a piece stores, if the piece is authentic.
    pub(super) fn identify(&self, piece: &[u8]) -> Option<u64> {
        let (ciphertext, index, tag) = split_trailer(piece)?;
        self.tink.verify(index, ciphertext, &tag).ok().map(|()| index)
    }

    /// Decrypts a piece under the index that it stores, and returns the segment's length.
    fn open_alone(&self, piece: &mut [u8]) -> Option<usize> {
        let (ciphertext, index, tag) = split_trailer(piece)?;
        let len = ciphertext.len();
        self.tink.unwrap_in_place(index, &mut piece[..len], &tag).ok().map(|()| len)
    }

    /// Works out why the piece at position `index` was refused. This only chooses the message.
    fn diagnose(&self, index: u64, piece: &[u8]) -> BadPiece {
        let len = piece.len() as u64;
        let flaw = match split_trailer(piece) {
            None => Flaw::Truncated,
            _ if self.starts_with_last_record(index, piece) => Flaw::Followed,
            Some((_, stored, _)) if stored == index => Flaw::Altered,
            Some((_, stored, _)) if self.identify(piece).is_some() => Flaw::Displaced(stored),
            _ if !self.layout.is_last(len) => Flaw::Altered,
            // A last record in which only the index has changed still has the right tag.
            Some((ciphertext, _, tag)) if self.tink.verify(index, ciphertext, &tag).is_ok() => {
                Flaw::Altered
            }
            _ => Flaw::Truncated,
        };
        BadPiece { index, len, flaw }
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
