//! Reading a damaged file at any offset, as if it had been recovered.
//!
//! A survey reads the whole file, which is too long to wait before a film starts. So opening looks
//! only at the file's end, for the length. A read then tries the two places where its record nearly
//! always is: where the header puts it, and where the end of the file does. Only if it is in neither
//! is the survey needed.

use std::ops::Range;
use std::sync::{Mutex, OnceLock};
use std::{fmt, io};

use super::record_map::RecordRun;
use super::sources::Sources;
use super::survey::{Survey, UnlockedFile};
use crate::stream::decrypted::DecryptedSegments;
use crate::stream::records::BadPiece;
use crate::stream::report::Report;
use crate::sync::lock;
use crate::{Error, Flaw, Layout, ReadAt, Result};

/// The records at the end of a file that opening looks at.
const END_RECORDS: u64 = 3;

/// The plaintext of a cut or damaged file, from [`Decryptor::salvage`](crate::Decryptor::salvage).
///
/// Each authentic segment appears at its own offset, also after lost or added bytes, and gaps read
/// as zeros. Every other byte has its tag checked when it is read. If the last record is lost, the
/// plaintext stops after the last authentic segment.
pub struct Salvaged<S> {
    source: S,
    file: UnlockedFile,
    is_strict: bool,
    end: HighestRecord,
    survey: OnceLock<Survey>,
    /// Held during the survey, so that threads that need it wait for one and don't each make one.
    surveying: Mutex<()>,
}

/// The authentic record with the highest index.
#[derive(Clone, Copy)]
struct HighestRecord {
    index: u64,
    /// Where it ends in the source, and where it would end in an undamaged file.
    offset: u64,
    unmoved_offset: u64,
    /// Whether it is the file's true last record.
    is_last: bool,
}

impl HighestRecord {
    fn of(survey: &Survey) -> Option<Self> {
        let run = survey.map.runs().next_back()?;
        Some(Self {
            index: run.segments.end - 1,
            offset: bytes_of(run).end,
            unmoved_offset: survey.file.records.layout.record_start(run.segments.start) + run.len(),
            is_last: survey.map.has_end(),
        })
    }
}

impl<S: ReadAt + Sync> Salvaged<S> {
    pub(in crate::stream) fn new(file: UnlockedFile, source: S) -> Result<Self> {
        let layout = file.records.layout;
        let size = source.size().map_err(Error::reading)?;
        let first = layout.last_index(size).saturating_sub(END_RECORDS - 1);
        let mut open = |_| Ok(&source);
        let sources = Sources::new(&mut open);
        let near_end = match first {
            0 => None,
            _ => HighestRecord::of(&Survey::of_end(file.clone(), first, &sources)?),
        };
        let survey = OnceLock::new();
        // A full record that has moved may have changed places with a later one.
        let end = match near_end.filter(|end| end.is_last || end.offset == end.unmoved_offset) {
            Some(end) => Some(end),
            None => {
                let whole = Survey::new(file.clone(), 1, &sources)?;
                HighestRecord::of(survey.get_or_init(|| whole))
            }
        };
        let flaw = if size <= layout.header_size() { Flaw::Truncated } else { Flaw::Altered };
        let end = end.ok_or_else(|| BadPiece { index: 0, len: 0, flaw }.error(layout))?;
        Ok(Self { source, file, is_strict: false, end, survey, surveying: Mutex::new(()) })
    }

    /// Makes gaps and a lost end errors, for a reader that must never take zeros for data.
    ///
    /// A read then stops short before a gap, and one that starts in it fails with
    /// [`Error::DamagedSegment`], whose `bytes` are the whole gap. If the last record is lost,
    /// [`size`](ReadAt::size) and reads past the last authentic segment fail with
    /// [`Flaw::Truncated`].
    #[must_use]
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// What is missing, as [`Recovery::report`](crate::Recovery::report) gives it.
    ///
    /// The first call reads the whole file, unless a read has already had to. It can run on a
    /// thread of its own: only reads that meet damage wait for it.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Conflict`].
    pub fn report(&self) -> Result<Report> {
        self.survey().map(Survey::report)
    }

    fn survey(&self) -> Result<&Survey> {
        let _turn = lock(&self.surveying);
        if let Some(survey) = self.survey.get() {
            return Ok(survey);
        }
        let survey = Survey::new(self.file.clone(), 1, &Sources::new(&mut |_| Ok(&self.source)))?;
        Ok(self.survey.get_or_init(|| survey))
    }

    fn read(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        let (layout, records) = (self.layout(), &self.file.records);
        if offset >= self.len() {
            return self.checked_len().map(|_| 0);
        }
        let index = layout.segment_at(offset);
        let mut loaded = DecryptedSegments::for_read(layout, offset, buffer.len(), self.len());
        if self.survey.get().is_none() {
            for bytes in self.likely_places(index) {
                if loaded.load(records, &self.source, bytes, index)?.is_none() {
                    return Ok(loaded.copy_to(buffer, offset));
                }
            }
        }
        let map = &self.survey()?.map;
        let Some(run) = map.find(index) else {
            return self.read_gap(map.gap_around(index), buffer, offset);
        };
        let Range { start, end } = bytes_of(run);
        let start = start + layout.size_of_records(index - run.segments.start);
        match loaded.load(records, &self.source, start..end, index)? {
            Some(changed) => Err(changed.error(layout)),
            None => Ok(loaded.copy_to(buffer, offset)),
        }
    }

    /// Where the records from `index` on lie if they haven't moved, and if they have moved as far as
    /// the end has.
    fn likely_places(&self, index: u64) -> impl Iterator<Item = Range<u64>> {
        let HighestRecord { offset: end, unmoved_offset, .. } = self.end;
        let start = self.layout().record_start(index);
        let unmoved = (start < end).then_some(start..end.min(unmoved_offset));
        let moved = end.checked_sub(unmoved_offset - start).filter(|_| end != unmoved_offset);
        unmoved.into_iter().chain(moved.map(|start| start..end))
    }

    fn read_gap(&self, gap: Range<u64>, buffer: &mut [u8], offset: u64) -> Result<usize> {
        let layout = self.layout();
        let bytes = layout.segment_start(gap.start)..layout.segment_start(gap.end).min(self.len());
        if self.is_strict {
            return Err(Error::DamagedSegment { segment: gap.start, bytes, flaw: Flaw::Altered });
        }
        Ok(fill_gap(buffer, offset..bytes.end))
    }

    fn checked_len(&self) -> Result<u64> {
        if self.is_strict && !self.end.is_last {
            let cut = BadPiece { index: self.end.index + 1, len: 0, flaw: Flaw::Truncated };
            return Err(cut.error(self.layout()));
        }
        Ok(self.len())
    }

    /// Where the last authentic segment ends.
    pub(crate) fn len(&self) -> u64 {
        self.layout().plaintext_in(self.end.unmoved_offset - self.layout().header_size())
    }

    fn layout(&self) -> Layout {
        self.file.records.layout
    }
}

/// Reads zeros for as much of a gap as fits, and returns how many.
pub(crate) fn fill_gap(buffer: &mut [u8], gap: Range<u64>) -> usize {
    let len = (gap.end - gap.start).min(buffer.len() as u64) as usize;
    buffer[..len].fill(0);
    len
}

/// With a single source, no record is cut across several extents.
fn bytes_of(run: &RecordRun) -> Range<u64> {
    run.extents[0].bytes.clone()
}

impl<S: ReadAt + Sync> ReadAt for Salvaged<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        Ok(self.read(buffer, offset)?)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.checked_len()?)
    }

    fn prefers_order(&self) -> bool {
        self.source.prefers_order()
    }
}

impl<S> fmt::Debug for Salvaged<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Salvaged").field("is_strict", &self.is_strict).finish_non_exhaustive()
    }
}
