//! Reading a file of frames at any offset.

use std::io::{self, Write};
use std::mem;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::format::{FRAME_SIZE, LABEL, Label, Unit, WRONG_TABLE};
use super::frame::Frame;
use super::index::{self, Index};
use super::{Bytes, Frames, parser};
use crate::stream::{RandomAccess, pool};
use crate::sync::lock;
use crate::{Error, Flaw, ReadAt, Report, Result};

/// Servers read a small part of a frame at a time, so this many are kept decoded.
const CACHED_FRAMES: usize = 8;

/// Like [`SeekableReader`](crate::SeekableReader), with a frame in the place of a segment.
pub(super) struct SeekableFrames<'a> {
    frames: Frames,
    payload: Bytes<'a>,
    index: Index<'a>,
    /// Set once the last label has been checked. That waits until the end is needed, because
    /// fetching the label shows a server where the padding starts.
    has_checked_end: OnceLock<()>,
    /// By their offsets, with the latest used last. A frame's lock is held while it is decoded, so
    /// threads that want the same one wait for it.
    cache: Mutex<Vec<(u64, Arc<Mutex<Frame>>)>>,
    keeps_frames: bool,
    /// The latest bytes of the payload, and their offset. They run to the end of a segment, where
    /// the next frame starts. Reading that segment again would take a server another request.
    fetched: Mutex<(u64, Vec<u8>)>,
}

/// A frame's label, and its bytes of plaintext if a later label tells them.
type Place = (Unit, Option<u64>);

impl<'a> SeekableFrames<'a> {
    pub(super) fn new(frames: &Frames, payload: Bytes<'a>) -> Result<Self> {
        let (index, frames) = (Index::new(frames, &payload)?, frames.clone());
        let (cache, fetched) = Default::default();
        Ok(Self {
            frames,
            payload,
            index,
            has_checked_end: OnceLock::new(),
            cache,
            keeps_frames: true,
            fetched,
        })
    }

    pub(super) fn uncached(self) -> Self {
        Self { keeps_frames: false, ..self }
    }

    /// The size of the plaintext, or if its end is lost, where the last frame that is left ends.
    pub(super) fn size_left(&self) -> Result<u64> {
        if let Index::Table(table) = &self.index
            && self.has_checked_end.get().is_none()
        {
            index::check_last_label(&self.frames, &self.payload, table)?;
            _ = self.has_checked_end.set(());
        }
        let Some(last) = self.index.split(|_| true)?.0 else { return Ok(0) };
        if last.label.is_end() {
            return Ok(last.label.offset);
        }
        match self.with_frame((last, None), |frame| frame.range().end) {
            Err(Error::DamagedSegment { .. }) => Ok(last.label.offset),
            end => end,
        }
    }

    /// Turns a report on the payload into one on the plaintext.
    pub(super) fn translate(&self, report: Report) -> Result<Report> {
        let size = self.size_left()?;
        parser::translate(report, size, |run| {
            let (before, _) = self.index.split(|unit| unit.bytes().end <= run.offset)?;
            let (_, after) = self.index.split(|unit| unit.start < run.offset + run.length)?;
            let start = before.map_or(0, |unit| unit.label.offset + FRAME_SIZE).min(size);
            Ok(start..after.map_or(size, |unit| unit.label.offset).max(start))
        })
    }

    /// The size, or the error for an end that is lost.
    fn checked_size(&self) -> Result<u64> {
        let size = self.size_left()?;
        let Index::Search(search) = &self.index else { return Ok(size) };
        let has_last_label = self.index.split(|_| true)?.0.is_some_and(|last| last.label.is_end());
        let (segment, flaw) = search.damage;
        let lost = Error::DamagedSegment { segment, bytes: size..size, flaw };
        (search.has_last_record && has_last_label).then_some(size).ok_or(lost)
    }

    /// Finds the frame that holds `offset`. It is `None` at the end.
    fn locate(&self, offset: u64) -> Result<Option<Place>> {
        let (before, after) = self.index.split(|unit| unit.label.offset <= offset)?;
        let lost_from = before.map_or(0, |unit| unit.label.offset + FRAME_SIZE);
        match (before, after) {
            (Some(unit), Some(after)) if offset < lost_from => {
                Ok(Some((unit, Some(after.label.offset.min(lost_from) - unit.label.offset))))
            }
            (_, Some(after)) => Err(Error::DamagedSegment {
                segment: self.frames.layout.segment_at(before.map_or(0, |unit| unit.bytes().end)),
                bytes: lost_from..after.label.offset,
                flaw: Flaw::Altered,
            }),
            (Some(unit), None) if offset < self.size_left()? => Ok(Some((unit, None))),
            (_, None) => self.checked_size().map(|_| None),
        }
    }

    /// Reads a frame, and checks it against the index. It doesn't decode it.
    fn fetch(&self, (unit, size): Place, frame: &mut Frame) -> Result<()> {
        frame.reset(unit.label);
        let (start, mut bytes) = mem::take(&mut *lock(&self.fetched));
        let passed = unit.start.checked_sub(start).unwrap_or(u64::MAX);
        bytes.drain(..passed.min(bytes.len() as u64) as usize);
        self.read_through(unit.bytes(), &mut bytes).map_err(|error| match error {
            Error::DamagedSegment { segment, flaw, .. } => {
                let bytes = unit.label.offset..unit.label.offset + size.unwrap_or(0);
                Error::DamagedSegment { segment, bytes, flaw }
            }
            error => error,
        })?;
        let label = Label::parse(&bytes, &self.frames.signature)?;
        frame.encoded.extend_from_slice(&bytes[LABEL..][..unit.label.frame_len as usize]);
        *lock(&self.fetched) = match self.keeps_frames {
            true => (unit.start, bytes),
            false => (unit.bytes().end, bytes[LABEL + unit.label.frame_len as usize..].to_vec()),
        };
        let stated = frame.stated_size()?;
        (label == unit.label && size.is_none_or(|size| size == stated))
            .then_some(())
            .ok_or(WRONG_TABLE)
    }

    /// Adds to `bytes`, which are the start of `range`, the rest of it and of its last segment.
    fn read_through(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<()> {
        let end = range.end.next_multiple_of(self.frames.layout.segment_size());
        while let held = bytes.len()
            && range.start + (held as u64) < range.end
        {
            bytes.resize((end - range.start) as usize, 0);
            match super::read_some(&self.payload, &mut bytes[held..], range.start + held as u64)? {
                0 => return Err(WRONG_TABLE),
                len => bytes.truncate(held + len),
            }
        }
        Ok(())
    }

    fn with_frame<T>(&self, place: Place, read: impl FnOnce(&Frame) -> T) -> Result<T> {
        let cached =
            if self.keeps_frames { self.cached(place.0.label.offset) } else { Arc::default() };
        let mut frame = lock(&cached);
        if !frame.range().contains(&place.0.label.offset) {
            self.fetch(place, &mut frame)?;
            frame.decode()?;
        }
        Ok(read(&frame))
    }

    /// The cache's room for the frame at `offset`. It may still hold another.
    fn cached(&self, offset: u64) -> Arc<Mutex<Frame>> {
        let mut cache = lock(&self.cache);
        let find = |wanted: u64| cache.iter().position(|&(offset, _)| offset == wanted);
        let unused = |index: &usize| Arc::strong_count(&cache[*index].1) == 1;
        // A reader that goes in order is done with the frame before last, so it takes room for two.
        let index = find(offset)
            .or_else(|| find(offset.checked_sub(2 * FRAME_SIZE)?).filter(unused))
            .or_else(|| (0..cache.len()).find(unused).filter(|_| cache.len() >= CACHED_FRAMES));
        let frame = index.map(|index| cache.remove(index).1).unwrap_or_default();
        cache.push((offset, frame.clone()));
        frame
    }

    /// Writes the whole frames that `range` starts with, on several threads, and returns their end.
    fn copy_frames(&self, range: Range<u64>, mut output: &mut (dyn Write + Send)) -> Result<u64> {
        let decode = |(): &mut (), frame: &mut Frame| frame.decode();
        let emit = |frame: &mut Frame| frame.write(frame.range(), &mut output).map(drop);
        pool::run(self.frames.threads, decode, emit, |pool| {
            let (mut offset, mut frame) = (range.start, Frame::default());
            let has_whole_frame = |offset| range.end - offset >= FRAME_SIZE;
            while has_whole_frame(offset)
                && let Some(place) = self.locate(offset)?
            {
                self.fetch(place, &mut frame)?;
                offset += frame.stated_size()?;
                let is_last = !offset.is_multiple_of(FRAME_SIZE) || !has_whole_frame(offset);
                pool.submit(&mut frame, is_last)?;
            }
            Ok(offset)
        })
    }
}

impl ReadAt for SeekableFrames<'_> {
    /// Reads from one frame, so it stops short at that frame's end.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let Some(place) = self.locate(offset)? else { return Ok(0) };
        let range = offset..offset + buffer.len() as u64;
        let end = self.with_frame(place, |frame| frame.write(range, &mut &mut *buffer))??;
        Ok((end - offset) as usize)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.checked_size()?)
    }

    fn prefers_order(&self) -> bool {
        self.payload.prefers_order()
    }
}

impl RandomAccess for SeekableFrames<'_> {
    fn copy_range(&self, range: Range<u64>, mut output: &mut (dyn Write + Send)) -> Result<u64> {
        let mut offset = range.start;
        while offset < range.end
            && let Some(place) = self.locate(offset)?
        {
            let rest = offset..range.end;
            offset = if offset.is_multiple_of(FRAME_SIZE) && range.end - offset >= FRAME_SIZE {
                self.copy_frames(rest, output)?
            } else {
                self.with_frame(place, |frame| frame.write(rest, &mut output))??
            };
        }
        output.flush().map_err(Error::Write)?;
        Ok(offset - range.start)
    }
}
