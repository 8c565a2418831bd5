//! What `split` and `inspect` can tell about records with no key: whether each stores its own index.
//!
//! That shows nearly every cut, addition and move that an accident makes. It authenticates nothing.

use std::io::{self, Read};

use xtink::{ReadAt, SegmentSize};

use crate::name::Name;
use crate::problem::{Problem, Status};

/// The index and the tag that end a record.
const TRAILER: usize = 40;

/// Follows a file's records as they are read.
pub struct Layout {
    size: SegmentSize,
    /// The bytes of records so far, and the last of them.
    len: u64,
    trailer: [u8; TRAILER],
    /// The first full record that stores another index.
    misplaced: Option<u64>,
}

impl Layout {
    pub fn new(size: SegmentSize) -> Self {
        Self { size, len: 0, trailer: [0; _], misplaced: None }
    }

    /// Looks only at the end of a file whose records start at `start`.
    pub fn of_end(size: SegmentSize, file: &impl ReadAt, start: u64) -> io::Result<Self> {
        let mut layout = Self { len: file.size()?.saturating_sub(start), ..Self::new(size) };
        let mut missing = if layout.len < TRAILER as u64 { 0 } else { TRAILER };
        while missing > 0 {
            let offset = start + layout.len - missing as u64;
            match file.read_at(&mut layout.trailer[TRAILER - missing..], offset) {
                Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                Ok(len) => missing -= len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(layout)
    }

    /// Passes `input` on, and follows it.
    pub fn watch(&mut self, input: impl Read) -> impl Read {
        Watched { layout: self, input }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn full_records(&self) -> u64 {
        self.len / self.size.record_size()
    }

    /// The length of the plaintext, if what has been read ends with a last record.
    pub fn plaintext_size(&self) -> Option<u64> {
        self.size.plaintext_size(self.len).filter(|_| self.stores(self.full_records()))
    }

    pub fn check_order(&self, name: &Name) -> Result<(), Problem> {
        self.misplaced.map_or(Ok(()), |index| {
            Err(self.damaged(name, index, "is damaged, missing or out of order"))
        })
    }

    pub fn check_end(&self, name: &Name) -> Result<(), Problem> {
        let cause = "is not a last record: the file is truncated, or bytes were lost or added";
        let damaged = || self.damaged(name, self.full_records(), cause);
        self.plaintext_size().map(drop).ok_or_else(damaged)
    }

    fn damaged(&self, name: &Name, index: u64, cause: &str) -> Problem {
        let cause = format_args!("segment {index} (at byte {}) {cause}", index * self.size.get());
        Problem::failed(name, cause).status(Status::BadFile).suggest_recover(name)
    }

    fn stores(&self, index: u64) -> bool {
        self.trailer.starts_with(&index.to_le_bytes())
    }

    fn follow(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (index, record) = (self.full_records(), self.size.record_size());
            let piece;
            (piece, bytes) = bytes.split_at(bytes.len().min((record - self.len % record) as usize));
            let end = &piece[piece.len().saturating_sub(TRAILER)..];
            self.trailer.rotate_left(end.len());
            self.trailer[TRAILER - end.len()..].copy_from_slice(end);
            self.len += piece.len() as u64;
            if self.full_records() > index && !self.stores(index) {
                self.misplaced.get_or_insert(index);
            }
        }
    }
}

struct Watched<'a, R> {
    layout: &'a mut Layout,
    input: R,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&len| self.layout.follow(&buffer[..len]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_of_the_reads_makes_no_difference() {
        let record = |index: u64, len| [&vec![9; len][..], &index.to_le_bytes(), &[9; 32]].concat();
        let bytes = [record(0, 1024), record(7, 1024), record(2, 1024), record(3, 5)].concat();
        for step in [1, 7, 39, 40, 41, 1064, 1100, 5000] {
            let mut layout = Layout::new(SegmentSize::new(1024).unwrap());
            bytes.chunks(step).for_each(|piece| layout.follow(piece));
            assert_eq!((layout.misplaced, layout.plaintext_size()), (Some(1), Some(3077)));
        }
    }
}
