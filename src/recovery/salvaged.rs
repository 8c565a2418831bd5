//! Reading a damaged file at any offset, as if it had been recovered.
//!
//! A survey reads the whole file, which is too long to wait before a film starts. So opening looks
//! only at the file's end, for the length. A read then tries the two places where its record nearly
//! always is: where the header puts it, and where the end of the file does. Only if it is in neither
//! is the survey needed.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use super::record_map::RecordRun;
use super::sources::Sources;
use super::survey::{Checks, Survey};
use crate::format::{BadPiece, Layout};
use crate::records::{Decryptor, RandomAccess, Report, SegmentBuffer};
use crate::sync::lock;
use crate::{Error, Flaw, ReadAt, Result};

/// The records at the end of a file that opening looks at.
const END_RECORDS: u64 = 3;

/// The payload of a cut or damaged file.
///
/// Each authentic segment appears at its own offset, also after lost or added bytes. A read stops
/// short before a gap, and one that starts in it fails with [`Error::DamagedSegment`], whose `bytes`
/// are the whole gap. If the last record is lost, [`size`](ReadAt::size) and reads past the last
/// authentic segment fail with [`Flaw::Truncated`].
pub(crate) struct Salvaged<S> {
    source: S,
    decryptor: Decryptor,
    end: HighestRecord,
    survey: OnceLock<Survey>,
    /// Held during the survey, so that threads that need it wait for one and don't each make one.
    surveying: Mutex<()>,
}

/// The authentic record with the highest index.
#[derive(Clone, Copy)]
struct HighestRecord {
    index: u64,
    /// Where it ends in the source.
    offset: u64,
    /// Where it would end in an undamaged file.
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
            unmoved_offset: survey.decryptor.layout().record_start(run.segments.start) + run.len(),
            is_last: survey.map.has_end(),
        })
    }
}

impl<S: ReadAt + Sync> Salvaged<S> {
    /// `source` is the whole file. It fails if no segment at all is authentic.
    pub(crate) fn new(decryptor: Decryptor, source: S) -> Result<Self> {
        let layout = decryptor.layout();
        let size = source.size().map_err(Error::reading)?;
        let open = |_| Ok(&source);
        let sources = Sources::new(&open);

        let mut end = None;
        let first = layout.last_index(size).saturating_sub(END_RECORDS - 1);
        if first > 0 {
            let found = HighestRecord::of(&Survey::of_end(decryptor.clone(), first, &sources)?);
            // A full record that has moved may have changed places with a later one.
            end = found.filter(|end| end.is_last || end.offset == end.unmoved_offset);
        }
        let mut survey = OnceLock::new();
        if end.is_none() {
            let whole = Survey::new(decryptor.clone(), Checks::Tags, 1, &sources)?;
            end = HighestRecord::of(&whole);
            survey = OnceLock::from(whole);
        }
        let Some(end) = end else {
            let flaw = if size <= layout.header_size() { Flaw::Truncated } else { Flaw::Altered };
            return Err(BadPiece { index: 0, len: 0, flaw }.error(layout));
        };
        Ok(Self { source, decryptor, end, survey, surveying: Mutex::new(()) })
    }

    /// What is missing. The first call reads the whole file, unless a read has already had to.
    pub(crate) fn report(&self) -> Result<Report> {
        Ok(self.survey()?.report())
    }

    fn survey(&self) -> Result<&Survey> {
        let _turn = lock(&self.surveying);
        if let Some(survey) = self.survey.get() {
            return Ok(survey);
        }
        let open = |_| Ok(&self.source);
        let survey = Survey::new(self.decryptor.clone(), Checks::Tags, 1, &Sources::new(&open))?;
        Ok(self.survey.get_or_init(|| survey))
    }

    fn read(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        let layout = self.layout();
        let cipher = &self.decryptor.cipher;
        if offset >= self.len() {
            self.checked_len()?;
            return Ok(0);
        }
        let index = layout.segment_at(offset);
        let mut loaded = SegmentBuffer::for_read(layout, offset, buffer.len(), self.len());
        if self.survey.get().is_none() {
            for bytes in self.likely_places(index) {
                if loaded.load(cipher, &self.source, bytes, index)?.is_none() {
                    return Ok(loaded.copy_to(buffer, offset));
                }
            }
        }
        let map = &self.survey()?.map;
        let Some(run) = map.find(index) else {
            let gap = map.gap_around(index);
            let end = layout.segment_start(gap.end).min(self.len());
            let bytes = layout.segment_start(gap.start)..end;
            return Err(Error::DamagedSegment { segment: gap.start, bytes, flaw: Flaw::Altered });
        };
        let Range { start, end } = bytes_of(run);
        let start = start + layout.size_of_records(index - run.segments.start);
        match loaded.load(cipher, &self.source, start..end, index)? {
            Some(changed) => Err(changed.error(layout)),
            None => Ok(loaded.copy_to(buffer, offset)),
        }
    }

    /// Where the records from `index` on lie if they haven't moved, and if they have moved as far as
    /// the end has.
    fn likely_places(&self, index: u64) -> impl Iterator<Item = Range<u64>> {
        let HighestRecord { offset: end, unmoved_offset, .. } = self.end;
        let start = self.layout().record_start(index);
        let mut places = [None, None];
        if start < end {
            places[0] = Some(start..end.min(unmoved_offset));
        }
        if end != unmoved_offset
            && let Some(moved_start) = end.checked_sub(unmoved_offset - start)
        {
            places[1] = Some(moved_start..end);
        }
        places.into_iter().flatten()
    }

    /// The length, if the last record is there to vouch for it.
    fn checked_len(&self) -> Result<u64> {
        if !self.end.is_last {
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
        self.decryptor.layout()
    }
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

impl<S: ReadAt + Send + Sync> RandomAccess for Salvaged<S> {}
