//! What can be told about a file's records with no key.

use std::io::{self, Read};

use crate::crypto::TRAILER;
use crate::format::{BadPiece, Layout, stored_index};
use crate::read_at::{ReadAt, read_exact_at};
use crate::{Error, Flaw, Header, Result};

/// Follows a file's records with no key, and sees whether each stores its own index.
///
/// That shows nearly every cut, addition and move that an accident makes. It authenticates nothing,
/// and doesn't notice a changed byte of ciphertext.
pub(crate) struct KeylessWalk {
    layout: Layout,
    has_frames: bool,
    /// The bytes of records so far.
    len: u64,
    /// The last of those bytes, which are a trailer whenever a record has just ended.
    trailer: [u8; TRAILER],
    /// The first full record that doesn't store its index.
    misplaced: Option<u64>,
}

impl KeylessWalk {
    /// A walk that stands before the first record.
    pub(crate) fn new(header: &Header) -> Self {
        let has_frames = header.framing().has_frames();
        Self { layout: header.layout(), has_frames, len: 0, trailer: [0; _], misplaced: None }
    }

    /// A walk that has looked only at the end of `file`, which is the whole file with its header.
    pub(crate) fn of_end(header: &Header, file: &(impl ReadAt + ?Sized)) -> Result<Self> {
        let size = file.size().map_err(Error::reading)?;
        let mut walk = Self { len: size.saturating_sub(header.size()), ..Self::new(header) };
        if walk.len >= TRAILER as u64 {
            read_exact_at(file, &mut walk.trailer, size - TRAILER as u64)
                .map_err(Error::reading)?;
        }
        Ok(walk)
    }

    /// Passes on `input`, which has the next bytes of the records, and follows what is read from it.
    pub(crate) fn watch(&mut self, input: impl Read) -> impl Read {
        WatchedReader { walk: self, input }
    }

    /// Whether nothing follows the header so far, as in a header backup.
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The full records so far, and one more if they are followed by a last record.
    pub(crate) fn segments(&self) -> u64 {
        self.full_records() + u64::from(self.payload_size().is_some())
    }

    /// The length of the plaintext, if the bytes so far end with a last record. That of a compressed
    /// or padded file can't be told with no key.
    pub(crate) fn plaintext_size(&self) -> Option<u64> {
        if self.has_frames { None } else { self.payload_size() }
    }

    fn payload_size(&self) -> Option<u64> {
        if self.stores(self.full_records()) { self.layout.plaintext_size(self.len) } else { None }
    }

    /// Checks that each full record that was watched stores its own index.
    pub(crate) fn check_order(&self) -> Result<()> {
        match self.misplaced {
            Some(index) => Err(self.error(index, Flaw::WrongIndex)),
            None => Ok(()),
        }
    }

    /// Checks that the bytes so far end with a last record.
    pub(crate) fn check_end(&self) -> Result<()> {
        match self.payload_size() {
            Some(_) => Ok(()),
            None => Err(self.error(self.full_records(), Flaw::WrongEnd)),
        }
    }

    fn error(&self, index: u64, flaw: Flaw) -> Error {
        BadPiece { index, len: 0, flaw }.error(self.layout)
    }

    fn full_records(&self) -> u64 {
        self.layout.full_records_in(self.len)
    }

    /// Whether the bytes so far end with a trailer that has this index.
    fn stores(&self, index: u64) -> bool {
        stored_index(&self.trailer) == Some(index)
    }

    fn follow(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let index = self.full_records();
            let rest_of_record = self.layout.size_of_records(index + 1) - self.len;
            let (taken, rest) = bytes.split_at(bytes.len().min(rest_of_record as usize));
            bytes = rest;
            let end = &taken[taken.len().saturating_sub(TRAILER)..];
            self.trailer.rotate_left(end.len());
            self.trailer[TRAILER - end.len()..].copy_from_slice(end);
            self.len += taken.len() as u64;
            if self.full_records() > index && !self.stores(index) {
                self.misplaced.get_or_insert(index);
            }
        }
    }
}

struct WatchedReader<'a, R> {
    walk: &'a mut KeylessWalk,
    input: R,
}

impl<R: Read> Read for WatchedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        self.walk.follow(&buffer[..len]);
        Ok(len)
    }
}
