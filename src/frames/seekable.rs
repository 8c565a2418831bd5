//! Reading a file of frames at any offset.

use std::io::{self, Write};
use std::mem;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::format::{FRAME_SIZE, Label, Unit, WRONG_TABLE};
use super::frame::Frame;
use super::index::{self, Index, Neighbours};
use super::{Bytes, Frames, parser};
use crate::records::{RandomAccess, pool};
use crate::sync::lock;
use crate::{Error, Flaw, ReadAt, Report, Result};

/// Servers read a small part of a frame at a time, so this many are kept decoded.
const CACHED_FRAMES: usize = 8;

/// How much of a frame is decrypted at a time, so that it is still in the core's cache when it is copied.
const READ_STEP: usize = 256 << 10;

/// Reads any part of the plaintext, at the cost of the frames that it touches.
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
    /// The rest of the segment in which the latest frame ended, and its offset. The next frame starts
    /// there, and reading that segment again would take a server another request.
    surplus: Mutex<(u64, Vec<u8>)>,
}

/// Where a frame lies.
#[derive(Clone, Copy)]
struct Place {
    unit: Unit,
    /// Its bytes of plaintext, if a later label tells them.
    size: Option<u64>,
}

impl<'a> SeekableFrames<'a> {
    pub(super) fn new(frames: &Frames, payload: Bytes<'a>) -> Result<Self> {
        Ok(Self {
            index: Index::new(frames, &payload)?,
            frames: frames.clone(),
            payload,
            has_checked_end: OnceLock::new(),
            cache: Mutex::default(),
            keeps_frames: true,
            surplus: Mutex::default(),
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
        let Some(last) = self.index.last()? else { return Ok(0) };
        if last.label.is_end() {
            return Ok(last.label.offset);
        }
        match self.with_frame(Place { unit: last, size: None }, |frame| frame.range().end) {
            Err(Error::DamagedSegment { .. }) => Ok(last.label.offset),
            end => end,
        }
    }

    /// Turns a report on the payload into one on the plaintext.
    pub(super) fn translate(&self, report: Report) -> Result<Report> {
        let size = self.size_left()?;
        parser::translate(report, size, |run| {
            let before = self.index.neighbours(|unit| unit.bytes().end <= run.offset)?.before;
            let after = self.index.neighbours(|unit| unit.start < run.offset + run.length)?.after;
            let start = before.map_or(0, |unit| unit.label.offset + FRAME_SIZE).min(size);
            let end = after.map_or(size, |unit| unit.label.offset).max(start);
            Ok(start..end)
        })
    }

    /// The size, or the error for an end that is lost.
    fn checked_size(&self) -> Result<u64> {
        let size = self.size_left()?;
        let Index::Search(search) = &self.index else { return Ok(size) };
        let has_last_label = self.index.last()?.is_some_and(|last| last.label.is_end());
        if search.has_last_record && has_last_label {
            return Ok(size);
        }
        let segment = search.damaged_segment;
        Err(Error::DamagedSegment { segment, bytes: size..size, flaw: search.flaw })
    }

    /// Finds the frame that holds `offset`. It is `None` at the end.
    fn locate(&self, offset: u64) -> Result<Option<Place>> {
        let Neighbours { before, after } =
            self.index.neighbours(|unit| unit.label.offset <= offset)?;
        let Some(after) = after else {
            if let Some(unit) = before
                && offset < self.size_left()?
            {
                return Ok(Some(Place { unit, size: None }));
            }
            self.checked_size()?;
            return Ok(None);
        };
        // Any plaintext between the end of the frame before and the next label is lost.
        let lost_from = before.map_or(0, |unit| unit.label.offset + FRAME_SIZE);
        if let Some(unit) = before
            && offset < lost_from
        {
            let size = after.label.offset.min(lost_from) - unit.label.offset;
            return Ok(Some(Place { unit, size: Some(size) }));
        }
        Err(Error::DamagedSegment {
            segment: self.frames.layout.segment_at(before.map_or(0, |unit| unit.bytes().end)),
            bytes: lost_from..after.label.offset,
            flaw: Flaw::Altered,
        })
    }

    /// Reads a frame, and checks it against the index. It doesn't decode it.
    fn fetch(&self, Place { unit, size }: Place, frame: &mut Frame) -> Result<()> {
        frame.reset(unit.label);
        let (start, surplus) = mem::take(&mut *lock(&self.surplus));
        if (start..start + surplus.len() as u64).contains(&unit.start) {
            frame.unit.extend_from_slice(&surplus[(unit.start - start) as usize..]);
        }
        self.read_through(unit.bytes(), &mut frame.unit).map_err(|error| match error {
            Error::DamagedSegment { segment, flaw, .. } => {
                let bytes = unit.label.offset..unit.label.offset + size.unwrap_or(0);
                Error::DamagedSegment { segment, bytes, flaw }
            }
            error => error,
        })?;
        *lock(&self.surplus) = (unit.bytes().end, frame.unit.split_off(unit.label.unit_len()));
        // A segment may be far larger than a frame.
        frame.unit.shrink_to(2 * FRAME_SIZE as usize);
        let label = Label::parse(&frame.unit, &self.frames.signature)?;
        let stated = frame.stated_size()?;
        if label != unit.label || size.is_some_and(|size| size != stated) {
            return Err(WRONG_TABLE);
        }
        Ok(())
    }

    /// Adds to `bytes`, which are the start of `range`, the rest of it and of its last segment.
    fn read_through(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<()> {
        let segment_size = self.frames.layout.segment_size();
        let end = range.end.next_multiple_of(segment_size);
        let full_len = (end - range.start) as usize;
        bytes.reserve_exact(full_len.saturating_sub(bytes.len()));
        // A server is asked for all of it at once.
        let step = if self.payload.prefers_order() {
            full_len
        } else {
            READ_STEP.max(segment_size as usize)
        };
        while (bytes.len() as u64) < range.end - range.start {
            let held = bytes.len();
            bytes.resize(full_len.min(held + step), 0);
            match super::read_some(&self.payload, &mut bytes[held..], range.start + held as u64)? {
                0 => return Err(WRONG_TABLE),
                len => bytes.truncate(held + len),
            }
        }
        Ok(())
    }

    fn with_frame<T>(&self, place: Place, read: impl FnOnce(&Frame) -> T) -> Result<T> {
        let offset = place.unit.label.offset;
        let slot = if self.keeps_frames { self.cache_slot(offset) } else { Arc::default() };
        let mut frame = lock(&slot);
        if !frame.range().contains(&offset) {
            self.fetch(place, &mut frame)?;
            frame.decode()?;
        }
        Ok(read(&frame))
    }

    /// The cache's room for the frame at `offset`. It may still hold another, whose buffers are
    /// then used again.
    fn cache_slot(&self, offset: u64) -> Arc<Mutex<Frame>> {
        let mut cache = lock(&self.cache);
        let is_unused = |frame| Arc::strong_count(frame) == 1;
        let mut index = cache.iter().position(|(held, _)| *held == offset);
        if index.is_none() {
            // A reader that goes in order is done with the frame before last. Taking that one's
            // room keeps such a reader to two frames.
            let is_passed = |held: u64| held + 2 * FRAME_SIZE == offset;
            index = cache.iter().position(|(held, frame)| is_passed(*held) && is_unused(frame));
        }
        if index.is_none() && cache.len() >= CACHED_FRAMES {
            index = cache.iter().position(|(_, frame)| is_unused(frame));
        }
        let frame = match index {
            Some(index) => cache.remove(index).1,
            None => Arc::default(),
        };
        cache.push((offset, frame.clone()));
        frame
    }

    /// Writes the whole frames that `range` starts with, on several threads, and returns their end.
    fn copy_frames(&self, range: Range<u64>, mut output: &mut (dyn Write + Send)) -> Result<u64> {
        let decode = |(): &mut (), frame: &mut Frame| frame.decode();
        let emit = |frame: &mut Frame| frame.write(frame.range(), &mut output).map(drop);
        pool::run(self.frames.threads, decode, emit, |mut pool| {
            let mut offset = range.start;
            let mut frame = Frame::default();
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
        // A caller with a cache of its own takes whole frames, which then need no buffer here.
        let takes_all = offset == place.unit.label.offset && buffer.len() as u64 >= FRAME_SIZE;
        if takes_all && !self.keeps_frames {
            let mut frame = Frame::default();
            self.fetch(place, &mut frame)?;
            return Ok(frame.decode_into(buffer)?);
        }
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
