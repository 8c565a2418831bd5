//! The rules on indices and on the last record, which every reader and writer goes through.
//!
//! A *piece* is whatever stands where a record should: a record's worth of bytes, or less at the
//! end of the input. The last record is the one that is short, so an authentic short piece is the
//! end of the file and nothing else is.

use super::layout::Layout;
use crate::crypto::{TRAILER, Tink, split_trailer};
use crate::{Error, Flaw, Result};

/// Opens the records of one file, one at a time and in any order, with no I/O.
///
/// Each segment is authentic, and so are its index and whether it is the last. It is up to the
/// caller to check that it got the segment that it asked for, and that none is missing.
#[derive(Clone, Debug)]
pub struct RecordOpener(pub(crate) RecordCipher);

/// The plaintext of one record, and its place in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Its number, counting from 0.
    pub index: u64,
    /// Where it starts in the file's plaintext.
    pub offset: u64,
    /// Whether the file ends with it. The last segment is short, and may be empty.
    pub is_last: bool,
    /// Its bytes.
    pub plaintext: Vec<u8>,
}

impl RecordOpener {
    /// Checks one whole record, and decrypts it.
    ///
    /// # Errors
    ///
    /// [`Error::NotAuthentic`] if it is damaged, cut short or from another file.
    pub fn open(&self, record: &[u8]) -> Result<Segment> {
        let RecordCipher { tink, layout } = &self.0;
        let (index, plaintext) = tink.unwrap(record)?;
        // Only someone with the key can make such a record, but no file has room for it.
        if record.len() > layout.record_len() || index >= layout.index_limit() {
            return Err(Error::NotAuthentic);
        }
        Ok(Segment {
            index,
            offset: layout.segment_start(index),
            is_last: layout.is_last(record.len() as u64),
            plaintext,
        })
    }
}

/// Seals and opens the records of one file, in place.
#[derive(Clone, Debug)]
pub(crate) struct RecordCipher {
    tink: Tink,
    pub layout: Layout,
}

/// Consecutive pieces. The cipher gets them in one call, so that small records can share its
/// vectors.
pub(crate) struct Run<'a> {
    /// The index that the first piece should have.
    pub first: u64,
    /// The pieces that have a full record's length.
    pub full: &'a mut [u8],
    /// The short piece, if the input ends here. It may be empty.
    pub short: Option<&'a mut [u8]>,
}

/// The result of opening a run.
pub(crate) struct Opened {
    /// The bytes of plaintext, all of them authentic, that the run now starts with.
    pub len: usize,
    /// The piece at which it stopped.
    pub bad: Option<BadPiece>,
}

/// A piece that isn't the authentic record for its position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BadPiece {
    pub index: u64,
    pub len: u64,
    pub flaw: Flaw,
}

impl BadPiece {
    pub(crate) fn error(self, layout: Layout) -> Error {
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

impl RecordCipher {
    pub(crate) fn new(tink: Tink, layout: Layout) -> Self {
        Self { tink, layout }
    }

    /// Turns a segment that is followed by room for the trailer into its record.
    pub(crate) fn seal(&self, index: u64, buffer: &mut [u8]) {
        self.tink.wrap_cryptogram(index, buffer);
    }

    /// Turns a run of such segments into their records.
    pub(crate) fn seal_run(&self, run: Run) {
        self.tink.wrap_run(run.first, run.full, self.layout.record_len());
        if let Some(short) = run.short {
            let index = run.first + self.layout.full_records_in(run.full.len() as u64);
            self.seal(index, short);
        }
    }

    /// Decrypts a run, up to the first piece that isn't authentic in its position.
    pub(crate) fn open_run(&self, run: Run) -> Opened {
        let record_len = self.layout.record_len();
        let count = self.tink.unwrap_run(run.first, run.full, record_len);
        let index = run.first + count as u64;
        let len = count * self.layout.segment_len();
        if let Some(piece) = run.full.chunks(record_len).nth(count) {
            return Opened { len, bad: Some(self.diagnose(index, piece)) };
        }
        let Some(short) = run.short else { return Opened { len, bad: None } };
        if stored_index(short) == Some(index)
            && let Some(last_len) = self.open_alone(short)
        {
            return Opened { len: len + last_len, bad: None };
        }
        Opened { len, bad: Some(self.diagnose(index, short)) }
    }

    /// Like [`open_run`](Self::open_run), but takes each piece under the index that it stores.
    pub(crate) fn open_detached(&self, run: Run) -> Opened {
        let record_len = self.layout.record_len();
        let mut count = 0;
        while let Some(index) = run.full.chunks(record_len).nth(count).and_then(stored_index) {
            match self.tink.unwrap_run(index, &mut run.full[count * record_len..], record_len) {
                0 => break,
                opened => count += opened,
            }
        }
        let len = count * self.layout.segment_len();
        let stop_at = |piece_len: usize| {
            let index = run.first + count as u64;
            Opened {
                len,
                bad: Some(BadPiece { index, len: piece_len as u64, flaw: Flaw::Altered }),
            }
        };
        if count * record_len < run.full.len() {
            return stop_at(record_len);
        }
        let Some(short) = run.short else { return Opened { len, bad: None } };
        match self.open_alone(short) {
            Some(last_len) => Opened { len: len + last_len, bad: None },
            None => stop_at(short.len()),
        }
    }

    /// Checks the tags of a run without decrypting, and lists every piece that fails.
    pub(crate) fn check_run(&self, run: Run) -> Vec<BadPiece> {
        self.list_failures(
            run,
            |first, full| self.count_authentic(first, full),
            |short| self.is_authentic(short),
        )
    }

    /// Like [`check_run`](Self::check_run), and decrypts the pieces that pass.
    pub(crate) fn open_past_damage(&self, run: Run) -> Vec<BadPiece> {
        self.list_failures(
            run,
            |first, full| self.tink.unwrap_run(first, full, self.layout.record_len()),
            |short| self.open_alone(short).is_some(),
        )
    }

    /// `pass_full` says how many full pieces pass in a row, and `pass_short` whether the last does.
    fn list_failures(
        &self,
        run: Run,
        pass_full: impl Fn(u64, &mut [u8]) -> usize,
        pass_short: impl Fn(&mut [u8]) -> bool,
    ) -> Vec<BadPiece> {
        let record_len = self.layout.record_len();
        let mut index = run.first;
        let mut rest = run.full;
        let mut bad = Vec::new();
        while !rest.is_empty() {
            let count = pass_full(index, rest);
            index += count as u64;
            rest = &mut rest[count * record_len..];
            if let Some(piece) = rest.split_off_mut(..record_len) {
                bad.push(self.diagnose(index, piece));
                index += 1;
            }
        }
        if let Some(short) = run.short
            && (stored_index(short) != Some(index) || !pass_short(short))
        {
            bad.push(self.diagnose(index, short));
        }
        bad
    }

    /// How many of these full pieces, from the first on, are the records `first`, `first + 1`...
    pub(crate) fn count_authentic(&self, first: u64, full: &[u8]) -> usize {
        self.tink.verify_run(first, full, self.layout.record_len())
    }

    /// Whether a piece is authentic under the index that it stores.
    pub(crate) fn is_authentic(&self, piece: &[u8]) -> bool {
        let Some((ciphertext, index, tag)) = split_trailer(piece) else { return false };
        self.tink.verify(index, ciphertext, &tag).is_ok()
    }

    /// Decrypts a piece under the index that it stores, and returns the segment's length.
    fn open_alone(&self, piece: &mut [u8]) -> Option<usize> {
        let (ciphertext, index, tag) = split_trailer(piece)?;
        let len = ciphertext.len();
        self.tink.unwrap_in_place(index, &mut piece[..len], &tag).ok()?;
        Some(len)
    }

    /// Works out why the piece at position `index` was refused. This only chooses the message.
    fn diagnose(&self, index: u64, piece: &[u8]) -> BadPiece {
        BadPiece { index, len: piece.len() as u64, flaw: self.flaw_of(index, piece) }
    }

    fn flaw_of(&self, index: u64, piece: &[u8]) -> Flaw {
        let Some((ciphertext, stored, tag)) = split_trailer(piece) else { return Flaw::Truncated };
        if self.starts_with_last_record(index, piece) {
            Flaw::Followed
        } else if stored == index {
            Flaw::Altered
        } else if self.is_authentic(piece) {
            Flaw::Displaced(stored)
        } else if !self.layout.is_last(piece.len() as u64) {
            Flaw::Altered
        } else if self.tink.verify(index, ciphertext, &tag).is_ok() {
            // A last record in which only the index has changed still has the right tag.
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
            .any(|len| self.is_authentic(&piece[..len]))
    }
}

/// The index in the trailer of a piece, authentic or not.
pub(crate) fn stored_index(piece: &[u8]) -> Option<u64> {
    let trailer = piece.last_chunk::<TRAILER>()?;
    trailer.first_chunk().copied().map(u64::from_le_bytes)
}
