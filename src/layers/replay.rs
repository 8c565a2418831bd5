//! Looking at the start of an input, and then reading it as if nobody had.

use std::io::{self, IoSliceMut, Read};

use crate::ReadAt;

/// An input whose first bytes have been taken out, and are put back in front of it.
pub(super) struct Replay<R> {
    pub start: Vec<u8>,
    /// How much of `start` has been read again.
    replayed: usize,
    /// What stopped the look, if anything did. It is passed on in its turn, after `start`.
    stop: Option<Stop>,
    pub rest: R,
}

enum Stop {
    End,
    Failure(io::Error),
}

impl<R> Replay<R> {
    pub(super) fn new(input: R) -> Self {
        Self::knowing(Vec::new(), input)
    }

    /// For an input whose `start` was read at an offset, and so hasn't been taken out of it.
    pub(super) fn knowing(start: Vec<u8>, input: R) -> Self {
        Self { replayed: start.len(), start, stop: None, rest: input }
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.stop, Some(Stop::Failure(_)))
    }
}

impl<R: Read> Replay<R> {
    /// Reads from the start without using anything up. It takes up to `step` bytes at a time from
    /// the input, and a failure looks like the end.
    pub(super) fn peek(&mut self, step: usize) -> impl Read {
        Peek { replay: self, position: 0, step }
    }

    fn extend(&mut self, step: usize) {
        let known = self.start.len();
        self.start.resize((known + 1).next_multiple_of(step), 0);
        let result = self.rest.read(&mut self.start[known..]);
        self.start.truncate(known + result.as_ref().map_or(0, |&len| len));
        self.stop = match result {
            Ok(0) => Some(Stop::End),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => Some(Stop::Failure(error)),
            _ => None,
        };
    }

    fn read_with(
        &mut self,
        read: impl FnOnce(&mut dyn Read) -> io::Result<usize>,
    ) -> io::Result<usize> {
        if self.replayed < self.start.len() {
            return read(&mut &self.start[self.replayed..]).inspect(|len| self.replayed += len);
        }
        match self.stop.take() {
            Some(Stop::End) => Ok(0),
            Some(Stop::Failure(error)) => Err(error),
            None => read(&mut self.rest),
        }
    }
}

impl<R: Read> Read for Replay<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_with(|input| input.read(buffer))
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.read_with(|input| input.read_vectored(buffers))
    }
}

struct Peek<'a, R> {
    replay: &'a mut Replay<R>,
    position: usize,
    step: usize,
}

impl<R: Read> Read for Peek<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.position == self.replay.start.len() && self.replay.stop.is_none() {
            self.replay.extend(self.step);
        }
        (&self.replay.start[self.position..]).read(buffer).inspect(|len| self.position += len)
    }
}

/// A source whose first bytes are known, and aren't asked for again.
pub(super) struct Known<'a>(pub &'a [u8], pub &'a dyn ReadAt);

impl ReadAt for Known<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let Self(start, source) = self;
        if offset < start.len() as u64 {
            start.read_at(buffer, offset)
        } else {
            source.read_at(buffer, offset)
        }
    }

    fn size(&self) -> io::Result<u64> {
        self.1.size()
    }

    fn prefers_order(&self) -> bool {
        self.1.prefers_order()
    }
}
