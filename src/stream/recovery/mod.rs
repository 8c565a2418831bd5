//! Putting a file together from parts, pieces and damaged copies.
//!
//! It takes two passes. The first, the [`survey`], checks tags and notes where each authentic record
//! lies; the second decrypts them in order. So the gaps are known before a byte is written, and the
//! output is written front to back.

mod choose_header;
mod last_record;
mod record_map;
mod salvaged;
mod scan;
mod sources;
mod survey;
mod window;

use std::fmt;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

use self::record_map::StrayBytes;
pub use self::salvaged::Salvaged;
pub(crate) use self::salvaged::fill_gap;
use self::sources::{Extent, JoinedExtents, Sources};
use self::survey::Survey;
pub(crate) use self::survey::UnlockedFile;
use super::opening::Expected;
use super::positional::PositionalInput;
use super::read_header;
use super::report::Report;
use crate::read_at::{ReadAt, read_exact_at};
use crate::{Error, Header, Result};

/// The authentic records that [`Decryptor::recover`](crate::Decryptor::recover) or
/// [`Decryptor::find_and_recover`](crate::Decryptor::find_and_recover) found.
pub struct Recovery<F> {
    open: F,
    survey: Survey,
    stray_bytes: Vec<u64>,
}

impl<S, F> Recovery<F>
where
    S: ReadAt + Sync,
    F: FnMut(usize) -> io::Result<S>,
{
    pub(super) fn new(file: UnlockedFile, count: usize, mut open: F) -> Result<Self> {
        let survey = Survey::new(file, count, &Sources::new(&mut open))?;
        Ok(Self::of(survey, open))
    }

    pub(super) fn with_best_header<E: From<Error>>(
        count: usize,
        mut open: F,
        unlock: impl FnMut(usize, &Header) -> Result<UnlockedFile, E>,
    ) -> Result<Self, E> {
        let survey = choose_header::best_survey(count, &Sources::new(&mut open), unlock)?;
        Ok(Self::of(survey, open))
    }

    fn of(survey: Survey, open: F) -> Self {
        Self { open, stray_bytes: survey.strays.iter().map(StrayBytes::count).collect(), survey }
    }

    pub(crate) fn file(&self) -> &UnlockedFile {
        &self.survey.file
    }

    /// What is missing. It is `truncated` whenever the last record is, for whatever reason, since
    /// only that record tells the length of the file.
    pub fn report(&self) -> Report {
        self.survey.report()
    }

    /// How many segments were found.
    pub fn segments_found(&self) -> u64 {
        self.survey.map.runs().map(|run| run.segments.end - run.segments.start).sum()
    }

    /// For each source, the bytes that are neither this file's header nor an authentic record.
    pub fn stray_bytes(&self) -> &[u64] {
        &self.stray_bytes
    }

    /// Where the first other file with an intact header starts among the stray bytes of a source.
    ///
    /// That file is not part of this recovery, whatever the [`report`](Self::report) says. It may
    /// be all of the source, or may have been appended to this one with a shell's `>>`.
    ///
    /// # Errors
    ///
    /// [`Error::Read`].
    ///
    /// # Panics
    ///
    /// If there is no source with this number.
    pub fn other_file_in(&mut self, source: usize) -> Result<Option<u64>> {
        let strays = self.survey.strays[source].ranges();
        if strays.is_empty() {
            return Ok(None);
        }
        let source = (self.open)(source).map_err(Error::reading)?;
        let is_other =
            |it: &Header| it.is_intact() && !it.is_for_same_file(&self.survey.file.header);
        for bytes in strays {
            let headers = read_header::search(&source, bytes.clone(), bytes.end)?;
            if let Some(other) = headers.iter().find(|found| is_other(&found.header)) {
                return other.start_of_file(&source).map(Some);
            }
        }
        Ok(None)
    }

    /// Writes each segment that was found at its own offset, and stops after the last of them.
    ///
    /// `output` should be empty. Gaps are passed by a forward seek, so in a file they read as zeros.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Write`]; [`Error::DamagedSegment`] if a source has changed.
    pub fn write_to(&mut self, mut output: impl Write + Seek + Send) -> Result<()> {
        let (file, sources) = (&self.survey.file, Sources::new(&mut self.open));
        let mut next = 0;
        for run in self.survey.map.runs() {
            let segments = run.segments.clone();
            if segments.start > next {
                // Write the gap's last byte: a seek alone adds nothing before an empty last segment.
                let gap = file.records.layout.segment_start(segments.start - next);
                let sought = output.seek(SeekFrom::Current(gap as i64 - 1));
                sought.and_then(|_| output.write_all(&[0])).map_err(Error::Write)?;
            }
            next = segments.end;
            if let [Extent { source, bytes }] = &run.extents[..] {
                decrypt(file, &sources.open(*source)?, bytes.clone(), segments, &mut output)?;
            } else {
                let mut record = vec![0; run.len() as usize];
                read_exact_at(&JoinedExtents::new(&sources, &run.extents), &mut record, 0)
                    .map_err(Error::reading)?;
                decrypt(file, &record, 0..run.len(), segments, &mut output)?;
            }
        }
        Ok(())
    }
}

/// Decrypts the records of these segments, which lie in `bytes` of `source`.
fn decrypt(
    UnlockedFile { records, threads, .. }: &UnlockedFile,
    source: &(impl ReadAt + Sync),
    bytes: Range<u64>,
    segments: Range<u64>,
    output: impl Write + Send,
) -> Result<()> {
    let input = PositionalInput::records(source, bytes, segments.start, records.layout);
    Expected::UpTo(segments.end).decrypt(records, &input, output, *threads).map(drop)
}

impl<F> fmt::Debug for Recovery<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recovery").field("sources", &self.stray_bytes.len()).finish_non_exhaustive()
    }
}
