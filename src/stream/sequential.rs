//! Cutting a stream of unknown length into numbered pieces.
//!
//! Vectored reads put each piece in its place, so no byte is copied in user space but the odd
//! remainder of a short read.

use std::io::{self, IoSliceMut, Read};
use std::sync::Mutex;

use super::batch::{Batch, Pieces};
use super::pipeline::Input;
use crate::{Error, Layout, Result};

/// Fills batches from a stream.
#[derive(Debug)]
pub(super) struct PieceReader<R> {
    input: R,
    layout: Layout,
    pieces: Pieces,
    next_index: u64,
    /// The start of the next piece, when a read has stopped part of the way through it.
    carry: Vec<u8>,
}

impl<R: Read> PieceReader<R> {
    pub(super) fn new(input: R, layout: Layout, pieces: Pieces) -> Self {
        Self { input, layout, pieces, next_index: 0, carry: Vec::new() }
    }

    /// Reads until there is a whole piece or the input ends. It never waits for a second piece, so
    /// a slow pipe is not held back.
    ///
    /// An interrupted read is tried again unless `cancelled`. No input is lost by an error.
    pub(super) fn fill(&mut self, batch: &mut Batch, cancelled: impl Fn() -> bool) -> Result<()> {
        let (unit, mut filled) = (self.pieces.full_len(self.layout), self.carry.len());
        batch.buffer_mut()[..filled].copy_from_slice(&self.carry);
        self.carry.clear();

        let (mut has_ended, mut outcome) = (false, Ok(()));
        while filled < unit && !has_ended && outcome.is_ok() {
            match self.read(batch.buffer_mut(), filled) {
                Ok(0) => has_ended = true,
                Ok(len) => filled += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted && !cancelled() => {}
                Err(error) => outcome = Err(Error::reading(error)),
            }
        }

        batch.hold(self.pieces, self.next_index, filled, has_ended);
        self.next_index = batch.end();
        if !has_ended {
            let held = batch.bytes().len();
            self.carry.extend(&batch.buffer_mut()[held..][..filled % unit]);
        }
        outcome
    }

    /// One read, into all but the first `skip` bytes of the pieces.
    fn read(&mut self, buffer: &mut [u8], skip: usize) -> io::Result<usize> {
        if self.pieces == Pieces::Records {
            return self.input.read(&mut buffer[skip..]);
        }
        let mut slices: Vec<_> = buffer
            .chunks_mut(self.layout.record_len())
            .map(|piece| IoSliceMut::new(&mut piece[..self.layout.segment_len()]))
            .collect();
        slices[0].advance(skip);
        self.input.read_vectored(&mut slices)
    }
}

/// A stream as the pipeline's input. The threads take turns to read it.
pub(super) struct SequentialInput<R> {
    layout: Layout,
    /// `None` once the stream has ended or failed.
    reader: Mutex<Option<PieceReader<R>>>,
}

impl<R: Read> SequentialInput<R> {
    pub(super) fn segments(plaintext: R, layout: Layout) -> Self {
        Self {
            layout,
            reader: Mutex::new(Some(PieceReader::new(plaintext, layout, Pieces::Segments))),
        }
    }

    pub(super) fn records(ciphertext: R, layout: Layout) -> Self {
        Self {
            layout,
            reader: Mutex::new(Some(PieceReader::new(ciphertext, layout, Pieces::Records))),
        }
    }
}

impl<R: Read + Send> Input for SequentialInput<R> {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn fill(&self, batch: &mut Batch, cancelled: impl Fn() -> bool) -> Option<Result<()>> {
        // A reader that has panicked is not called again.
        let mut reader = self.reader.lock().ok().filter(|_| !cancelled())?;
        let outcome = reader.as_mut()?.fill(batch, cancelled);
        reader.take_if(|_| outcome.is_err() || batch.is_last);
        Some(outcome)
    }
}
