//! What can be told about a file's records with no key.

use std::io::{self, Read};

use super::records::{BadPiece, stored_index};
use crate::crypto::TRAILER;
use crate::read_at::{ReadAt, read_exact_at};
use crate::{Error, Flaw, Header, Layout, Result};

/// Follows a file's records with no key, and sees whether each stores its own index.
///
/// That shows nearly every cut, addition and move that an accident makes. It authenticates nothing,
/// and doesn't notice a changed byte of ciphertext.
///
/// ```
/// # use xtink::{Encryptor, Header, Key, KeylessWalk, Locks};
/// # fn main() -> xtink::Result<()> {
/// # let (mut locks, mut file) = (Locks::new(), Vec::new());
/// # locks.add_key(Key::generate()?)?;
/// Encryptor::new(&locks).encrypt(&[0; 100_000][..], &mut file)?;
/// let header = Header::read(&file[..])?;
/// assert_eq!(KeylessWalk::of_end(&header, &file)?.plaintext_size(), Some(100_000));
/// assert!(KeylessWalk::of_end(&header, &file[..90_000])?.check_end().is_err());
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct KeylessWalk {
    layout: Layout,
    has_frames: bool,
    /// The bytes of records so far.
    len: u64,
    /// The last of those bytes.
    trailer: [u8; TRAILER],
    /// The first full record that doesn't store its index.
    misplaced: Option<u64>,
}

impl KeylessWalk {
    /// A walk that stands before the first record.
    pub fn new(header: &Header) -> Self {
        let (layout, has_frames) = (header.layout(), header.framing().has_frames());
        Self { layout, has_frames, len: 0, trailer: [0; _], misplaced: None }
    }

    /// A walk that has looked only at the end of `file`, which is the whole file with its header.
    ///
    /// # Errors
    ///
    /// [`Error::Read`].
    pub fn of_end(header: &Header, file: &(impl ReadAt + ?Sized)) -> Result<Self> {
        let size = file.size().map_err(Error::reading)?;
        let mut walk = Self { len: size.saturating_sub(header.size()), ..Self::new(header) };
        if walk.len >= TRAILER as u64 {
            read_exact_at(file, &mut walk.trailer, size - TRAILER as u64)
                .map_err(Error::reading)?;
        }
        Ok(walk)
    }

    /// Passes on `input`, which has the next bytes of the records, and follows what is read from it.
    pub fn watch(&mut self, input: impl Read) -> impl Read {
        WatchedReader { walk: self, input }
    }

    /// Whether nothing follows the header so far, as in a header backup.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The full records so far, and one more if they are followed by a last record.
    pub fn segments(&self) -> u64 {
        self.full_records() + u64::from(self.payload_size().is_some())
    }

    /// The length of the plaintext, if the bytes so far end with a last record. That of a compressed
    /// or padded file can't be told with no key.
    pub fn plaintext_size(&self) -> Option<u64> {
        self.payload_size().filter(|_| !self.has_frames)
    }

    fn payload_size(&self) -> Option<u64> {
        self.layout.plaintext_size(self.len).filter(|_| self.stores(self.full_records()))
    }

    /// Checks that each full record that was watched stores its own index.
    ///
    /// # Errors
    ///
    /// [`Error::DamagedSegment`] for the first that doesn't.
    pub fn check_order(&self) -> Result<()> {
        self.misplaced.map_or(Ok(()), |index| Err(self.error(index, Flaw::WrongIndex)))
    }

    /// Checks that the bytes so far end with a last record.
    ///
    /// # Errors
    ///
    /// [`Error::DamagedSegment`] if they don't.
    pub fn check_end(&self) -> Result<()> {
        let error = || self.error(self.full_records(), Flaw::WrongEnd);
        self.payload_size().map(drop).ok_or_else(error)
    }

    fn error(&self, index: u64, flaw: Flaw) -> Error {
        BadPiece { index, len: 0, flaw }.error(self.layout)
    }

    fn full_records(&self) -> u64 {
        self.layout.full_records_in(self.len)
    }

    fn stores(&self, index: u64) -> bool {
        stored_index(&self.trailer) == Some(index)
    }

    fn follow(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let index = self.full_records();
            let rest_of_record = self.layout.size_of_records(index + 1) - self.len;
            let taken;
            (taken, bytes) = bytes.split_at(bytes.len().min(rest_of_record as usize));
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
        self.input.read(buffer).inspect(|&len| self.walk.follow(&buffer[..len]))
    }
}
