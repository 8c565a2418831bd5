//! Reading a file of frames from front to back, on the caller's thread.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use super::parser::Parser;
use super::{Frames, Stream};
use crate::records::InOrder;
use crate::{Error, Flaw, Result};

/// Reads the plaintext in a payload, one frame at a time.
pub(super) struct FrameReader<'a> {
    payload: Stream<'a>,
    parser: Parser,
    position: u64,
    /// The plaintext of the frame that the parser holds. At the end it is empty.
    held: Range<u64>,
    /// The first damaged segment since the frame before that one.
    damaged_segment: Option<u64>,
    end: Option<End>,
}

/// Why there are no more frames.
#[derive(Clone, Copy)]
enum End {
    Whole,
    Damaged(u64, Flaw),
    Invalid(&'static str),
}

impl<'a> FrameReader<'a> {
    pub(super) fn new(frames: &Frames, payload: Stream<'a>) -> Self {
        let parser = Parser::new(frames.signature);
        Self { payload, parser, position: 0, held: 0..0, damaged_segment: None, end: None }
    }

    /// Reads on until a frame ends after `offset`, or there are no more.
    fn reach(&mut self, offset: u64) -> Result<()> {
        while self.held.end <= offset && self.end.is_none() {
            // Damage before a frame that is being passed is of no more interest.
            if !self.held.is_empty() {
                self.damaged_segment = None;
            }
            self.position = self.held.end;
            self.held.start = self.held.end;
            self.end = match self.step() {
                Err(Error::InvalidFrames(cause)) => Some(End::Invalid(cause)),
                end => end?,
            };
        }
        if self.end.is_some() {
            self.held = self.parser.offset..self.parser.offset;
        }
        Ok(())
    }

    /// Gives the parser what comes next, and says if there are no more frames.
    fn step(&mut self) -> Result<Option<End>> {
        match self.payload.fill_buf().map_err(Error::reading) {
            Ok([]) => {
                self.parser.finish()?;
                if let Some(segment) = self.damaged_segment
                    && self.parser.is_in_damage()
                {
                    return Ok(Some(End::Damaged(segment, Flaw::Altered)));
                }
                return Ok(Some(End::Whole));
            }
            Ok(bytes) => {
                let (len, has_frame) = self.parser.push(bytes)?;
                self.payload.consume(len);
                if has_frame {
                    self.held = self.parser.frame.label.offset..self.parser.offset;
                }
            }
            Err(Error::DamagedSegment { segment, flaw, .. }) => {
                self.damaged_segment.get_or_insert(segment);
                match self.payload.skip_damaged() {
                    Some(len) => self.parser.skip(len),
                    None => return Ok(Some(End::Damaged(segment, flaw))),
                }
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    fn check_end(&self) -> Result<()> {
        match self.end {
            None | Some(End::Whole) => Ok(()),
            Some(End::Invalid(cause)) => Err(Error::InvalidFrames(cause)),
            Some(End::Damaged(segment, flaw)) => {
                Err(Error::DamagedSegment { segment, bytes: self.held.clone(), flaw })
            }
        }
    }
}

impl InOrder for FrameReader<'_> {
    /// The frames on the way aren't decompressed, and damage to them does no harm.
    fn skip(&mut self, bytes: u64) -> Result<u64> {
        let start = self.position;
        let target = start.saturating_add(bytes);
        if bytes > 0 {
            self.reach(target - 1)?;
            self.position = target.min(self.held.end);
        }
        if self.position < target {
            self.check_end()?;
        }
        Ok(self.position - start)
    }

    fn skip_damaged(&mut self) -> Option<u64> {
        if self.position >= self.held.start {
            return None;
        }
        let lost = self.held.start - self.position;
        self.position = self.held.start;
        Some(lost)
    }
}

impl BufRead for FrameReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reach(self.position)?;
        if let Some(segment) = self.damaged_segment
            && self.position < self.held.start
        {
            let bytes = self.position..self.held.start;
            return Err(Error::DamagedSegment { segment, bytes, flaw: Flaw::Altered }.into());
        }
        if self.held.is_empty() {
            self.check_end()?;
            return Ok(&[]);
        }
        // A frame is decoded only when it is read, and its range is empty until then.
        let frame = &mut self.parser.frame;
        if frame.range().is_empty() {
            frame.decode()?;
        }
        Ok(frame.bytes_at(self.position))
    }

    fn consume(&mut self, len: usize) {
        self.position = self.held.end.min(self.position + len as u64);
    }
}

impl Read for FrameReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}
