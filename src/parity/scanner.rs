//! Finding pages in bytes, wherever they have ended up.

use std::borrow::Cow;
use std::io::{self, Read};
use std::mem;
use std::ops::Range;

use memchr::memmem;

use super::other_files::{BEGIN, ForeignStarts};
use super::page::{FRAME, Frame, PAGE, SIGNATURE};
use crate::aligned::Aligned;
use crate::bad_sectors::ZeroBadSectors;
use crate::read_at::{ReadAt, Section};

/// The buffer starts small, for the sake of small files, and grows while reads fill it.
const FIRST_BUFFER: usize = 4 * PAGE;
const MAX_BUFFER: usize = 64 * PAGE;

/// How both a page and a version 1 file start.
const MAGIC: &[u8] = SIGNATURE.split_at(8).0;

/// A page that a scanner has found. It may belong to any file.
pub(super) struct ScannedPage<'a> {
    pub frame: Frame,
    pub offset: u64,
    /// If not, the page is damaged or cut short, and even its frame may be wrong.
    pub is_sound: bool,
    /// Without its padding.
    pub payload: Cow<'a, [u8]>,
}

impl ScannedPage<'_> {
    pub(super) fn into_owned(self) -> ScannedPage<'static> {
        ScannedPage { payload: self.payload.into_owned().into(), ..self }
    }
}

/// Turns bytes into pages. It reads only when it is told to, so its owner decides when to wait.
pub(super) struct Scanner {
    buffer: Aligned,
    /// The part of `buffer` that is still to be searched.
    start: usize,
    end: usize,
    /// The offset in the input of the buffer's first byte.
    base: u64,
    has_ended: bool,
    /// Why the input ended, if it was for damage to the layer outside.
    fault: Option<io::Error>,
    /// Where the last sound page ended.
    after_sound_page: u64,
    /// Where the payload of the latest page numbered 0 started. The header there belongs to that
    /// page, and is not a second file.
    first_payload: Option<u64>,
    /// The signs of other files in the bytes between the pages.
    pub foreign_starts: ForeignStarts,
}

impl Scanner {
    /// For an input whose first byte has this offset.
    pub(super) fn at(base: u64) -> Self {
        Self {
            buffer: Aligned::new(0),
            start: 0,
            end: 0,
            base,
            has_ended: false,
            fault: None,
            after_sound_page: base,
            first_payload: None,
            foreign_starts: ForeignStarts::default(),
        }
    }

    /// The offset up to which the input has been read.
    pub(super) fn position(&self) -> u64 {
        self.base + self.end as u64
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Fails if the input ended because of damage to the armor round it. Later calls fail too.
    pub(super) fn check_end(&mut self) -> io::Result<()> {
        let Some(fault) = &mut self.fault else { return Ok(()) };
        Err(mem::replace(fault, io::ErrorKind::InvalidData.into()))
    }

    /// The next page among the bytes that have been read.
    pub(super) fn next(&mut self) -> Option<ScannedPage<'_>> {
        loop {
            let rest = &self.buffer[self.start..self.end];
            let offset = self.base + self.start as u64;
            if rest.is_empty() || (rest.len() < PAGE && !self.has_ended) {
                return None;
            }
            let Some(frame) = Frame::parse(rest) else {
                if Some(offset) != self.first_payload {
                    self.foreign_starts.note(&rest[..rest.len().min(PAGE)], offset);
                }
                // The last bytes are kept, since a magic number or armor may begin in them.
                let unsearched = rest.len().saturating_sub(BEGIN.len());
                let skip = 1 + memmem::find(&rest[1..], MAGIC).unwrap_or(unsearched);
                let skipped = &rest[..rest.len().min(skip + BEGIN.len() - 1)];
                self.foreign_starts.note_armor(skipped, offset, offset == self.after_sound_page);
                self.start += skip;
                continue;
            };
            if frame.number == 0 {
                self.first_payload = Some(offset + FRAME as u64);
            }
            let is_sound = frame.is_sound(rest);
            let payload = self.start + FRAME..self.end.min(self.start + FRAME + frame.used());
            // A damaged page may have lost bytes, and then the next one starts inside it.
            self.start += if is_sound { PAGE } else { SIGNATURE.len() };
            if is_sound {
                self.after_sound_page = offset + PAGE as u64;
            }
            return Some(ScannedPage {
                frame,
                offset,
                is_sound,
                payload: self.buffer[payload].into(),
            });
        }
    }

    /// Reads once, when [`next`](Self::next) has run out. No byte is lost by an error.
    pub(super) fn fill(&mut self, mut input: impl Read) -> io::Result<()> {
        if self.end == self.buffer.len() && self.end < MAX_BUFFER {
            let mut larger = Aligned::new((4 * self.end).clamp(FIRST_BUFFER, MAX_BUFFER));
            larger[..self.end].copy_from_slice(&self.buffer);
            self.buffer = larger;
        }
        self.buffer.copy_within(self.start..self.end, 0);
        self.base += self.start as u64;
        self.end -= self.start;
        self.start = 0;
        let len = match input.read(&mut self.buffer[self.end..]) {
            // The pages before damaged armor are still of use, so `check_end` reports that later.
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                self.fault = Some(error);
                0
            }
            result => result?,
        };
        self.end += len;
        self.has_ended = len == 0;
        Ok(())
    }

    /// Like [`fill`](Self::fill), but an interruption only means that nothing was read.
    pub(super) fn fill_unless_interrupted(&mut self, input: impl Read) -> io::Result<()> {
        match self.fill(input) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
            result => result,
        }
    }

    /// Reads up to the first page that `is_wanted`, and returns its frame.
    pub(super) fn find(
        &mut self,
        mut input: impl Read,
        mut is_wanted: impl FnMut(&ScannedPage) -> bool,
    ) -> io::Result<Option<Frame>> {
        while !self.has_ended {
            self.fill_unless_interrupted(&mut input)?;
            while let Some(found) = self.next() {
                if is_wanted(&found) {
                    return Ok(Some(found.frame));
                }
            }
        }
        self.check_end()?;
        Ok(None)
    }
}

/// A range of a source as a scanner's input, in which a bad sector is only a bad page.
pub(super) fn section<S: ReadAt>(source: S, bytes: Range<u64>) -> impl Read {
    Section(ZeroBadSectors::new(source), bytes)
}

/// Calls `visit` on each page in a range of a source.
pub(super) fn for_each_page(
    source: &impl ReadAt,
    bytes: Range<u64>,
    mut visit: impl FnMut(&ScannedPage),
) -> io::Result<()> {
    Scanner::at(bytes.start).find(section(source, bytes), |found| {
        visit(found);
        false
    })?;
    Ok(())
}
