//! Telling from its first bytes which layer an input has on the outside, without using them up.

use std::io::{self, IoSliceMut, Read};

use crate::parity::{self, PAGE};
use crate::{Header, ReadAt, armor};

/// How far into a pipe the first sound page may lie. It is all buffered, to be replayed.
const MAX_SEARCH: u64 = 4 << 20;
const SEARCH_STEP: usize = 16 * PAGE;

/// What an input starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// A sound version 1 header.
    Header,
    Armor,
    /// Pages, or damage, or no xtink file at all.
    Other,
}

/// Looks at an input's start, in reads of up to `step` bytes. Once it has a header, it waits for
/// nothing more.
pub(super) fn start_of(input: &mut Replay<impl Read>, step: usize) -> Start {
    if Header::read(input.peek(step)).is_ok() {
        if parity::starts_inside_a_page(&input.start) {
            return Start::Other;
        }
        return Start::Header;
    }
    if !armor::looks_like_armor(first_page(&input.start)) {
        fetch_first_page(input, step);
    }
    if armor::looks_like_armor(first_page(&input.start)) { Start::Armor } else { Start::Other }
}

/// The same for an input that is all there. The answer doesn't depend on how its reads are split.
pub(super) fn start_of_stored(input: &mut Replay<impl Read>) -> Start {
    fetch_first_page(input, PAGE);
    start_of(input, PAGE)
}

fn fetch_first_page(input: &mut Replay<impl Read>, step: usize) {
    // Peeking never fails.
    _ = io::copy(&mut input.peek(step).take(PAGE as u64), &mut io::sink());
}

/// Whether a sound page comes soon enough in an input that can only be read in order.
pub(super) fn has_page(input: &mut Replay<impl Read>) -> bool {
    parity::has_page(input.peek(SEARCH_STEP).take(MAX_SEARCH)).is_ok_and(|found| found)
}

pub(super) fn first_page(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(PAGE)]
}

/// An input whose first bytes have been taken out, and are put back in front of it.
pub(super) struct Replay<R> {
    pub start: Vec<u8>,
    /// How much of `start` has been read again.
    replayed: usize,
    /// The end or the error that peeking met, if any. It is passed on after `start`.
    stop: Option<PeekEnd>,
    pub rest: R,
}

enum PeekEnd {
    End,
    Failure(io::Error),
}

impl<R> Replay<R> {
    pub(super) fn new(input: R) -> Self {
        Self { start: Vec::new(), replayed: 0, stop: None, rest: input }
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.stop, Some(PeekEnd::Failure(_)))
    }
}

impl<R: ReadAt> Replay<R> {
    /// The input for reads at an offset.
    pub(super) fn at_offsets(&self) -> CachedStart<'_> {
        CachedStart { start: &self.start, source: &self.rest }
    }
}

impl<R: Read> Replay<R> {
    /// Reads from the start without using anything up. It takes up to `step` bytes at a time from
    /// the input, and a failure looks like the end.
    pub(super) fn peek(&mut self, step: usize) -> impl Read {
        Peek { replay: self, position: 0, step }
    }

    /// Adds to `start` with one read.
    fn extend(&mut self, step: usize) {
        let known = self.start.len();
        self.start.resize((known + 1).next_multiple_of(step), 0);
        let result = self.rest.read(&mut self.start[known..]);
        self.start.truncate(known + result.as_ref().map_or(0, |&len| len));
        self.stop = match result {
            Ok(0) => Some(PeekEnd::End),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                Some(PeekEnd::Failure(error))
            }
            _ => None,
        };
    }

    fn read_with(
        &mut self,
        read: impl FnOnce(&mut dyn Read) -> io::Result<usize>,
    ) -> io::Result<usize> {
        if self.replayed < self.start.len() {
            let len = read(&mut &self.start[self.replayed..])?;
            self.replayed += len;
            return Ok(len);
        }
        match self.stop.take() {
            Some(PeekEnd::End) => Ok(0),
            Some(PeekEnd::Failure(error)) => Err(error),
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

/// Reads from the start of a [`Replay`], and adds to it as needed.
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
        let len = (&self.replay.start[self.position..]).read(buffer)?;
        self.position += len;
        Ok(len)
    }
}

/// A source whose first bytes are known, and aren't asked for again.
pub(super) struct CachedStart<'a> {
    start: &'a [u8],
    source: &'a dyn ReadAt,
}

impl ReadAt for CachedStart<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let Self { start, source } = self;
        if offset < start.len() as u64 {
            start.read_at(buffer, offset)
        } else {
            source.read_at(buffer, offset)
        }
    }

    fn size(&self) -> io::Result<u64> {
        self.source.size()
    }

    fn prefers_order(&self) -> bool {
        self.source.prefers_order()
    }
}
