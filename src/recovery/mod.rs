//! Putting a file together from parts, pieces and damaged copies.
//!
//! It takes two passes. The first, the [`survey`], checks tags and notes where each authentic record
//! lies; the second decrypts them in order. So the gaps are known before a byte is written, and the
//! output is written front to back. For an output that can be thrown away, the first pass may read
//! only trailers and leave the tags to the second: see [`Checks`].

mod choose_header;
mod last_record;
mod record_map;
mod salvaged;
mod scan;
mod sources;
mod survey;
mod window;

use std::io::{self, Seek, SeekFrom, Write};

pub(crate) use self::salvaged::Salvaged;
pub(crate) use self::scan::is_likely_trailer;
use self::sources::{JoinedExtents, Sources};
pub(crate) use self::survey::Checks;
use self::survey::Survey;
use crate::read_at::ReadAt;
use crate::records::{Decryptor, Report, read_header};
use crate::{Error, Header, Result};

/// The authentic records of one file that have been found in some sources.
///
/// The sources are damaged copies of the file, or parts of it, in any order. Pieces that another
/// program cut with no regard for records are joined too, if they come in order or each holds a
/// whole record.
pub(crate) struct Recovery<F> {
    /// Gives a source by its number. It is called again whenever one is needed, so that there may
    /// be more sources than the system lets one process hold open.
    open: F,
    survey: Survey,
}

impl<S, F> Recovery<F>
where
    S: ReadAt + Send + Sync,
    F: Fn(usize) -> io::Result<S> + Sync,
{
    /// Finds every record that `decryptor` opens in `count` sources.
    pub(crate) fn new(decryptor: Decryptor, checks: Checks, count: usize, open: F) -> Result<Self> {
        let survey = Survey::new(decryptor, checks, count, &Sources::new(&open))?;
        Ok(Self { open, survey })
    }

    /// Like [`new`](Self::new), but first finds the header among the sources.
    ///
    /// `unlock` gets each header to try, with the number of its source. If the sources hold several
    /// files that open, this takes the one that the most of them belong to, and among equals the
    /// first. If none opens, it fails with [`Error::NoHeader`].
    pub(crate) fn with_best_header(
        checks: Checks,
        count: usize,
        open: F,
        unlock: impl FnMut(usize, &Header) -> Option<Decryptor>,
    ) -> Result<Self> {
        let survey = choose_header::best_survey(checks, count, &Sources::new(&open), unlock)?;
        Ok(Self { open, survey })
    }

    /// Makes up for [`Checks::Trailers`], so that the report says what is wrong and where.
    pub(crate) fn check_tags(&mut self) -> Result<()> {
        let decryptor = self.decryptor().clone();
        let count = self.survey.strays.len();
        self.survey = Survey::new(decryptor, Checks::Tags, count, &Sources::new(&self.open))?;
        Ok(())
    }

    pub(crate) fn decryptor(&self) -> &Decryptor {
        &self.survey.decryptor
    }

    /// What is missing. It is `truncated` whenever the last record is, for whatever reason, since
    /// only that record tells the length of the file.
    pub(crate) fn report(&self) -> Report {
        self.survey.report()
    }

    /// How many segments were found.
    pub(crate) fn segments_found(&self) -> u64 {
        self.survey.map.runs().map(|run| run.segments.end - run.segments.start).sum()
    }

    /// The bytes of a source that are neither this file's header nor an authentic record.
    pub(crate) fn stray_bytes(&self, source: usize) -> u64 {
        self.survey.strays[source].count()
    }

    /// Where the first other file with an intact header starts among the stray bytes of a source.
    ///
    /// That file is not part of this recovery, whatever the [`report`](Self::report) says. It may
    /// be all of the source, or may have been appended to this one with a shell's `>>`.
    pub(crate) fn other_file_in(&mut self, source: usize) -> Result<Option<u64>> {
        let strays = self.survey.strays[source].ranges();
        if strays.is_empty() {
            return Ok(None);
        }
        let source = (self.open)(source).map_err(Error::reading)?;
        for bytes in strays {
            for found in read_header::search(&source, bytes.clone(), bytes.end)? {
                if found.header.is_intact() && !self.survey.is_our_header(&found.header) {
                    return Ok(Some(found.start_of_file(&source)?));
                }
            }
        }
        Ok(None)
    }

    /// Writes each segment that was found at its own offset, and stops after the last of them.
    ///
    /// `output` should be empty. Gaps are passed by a forward seek, so in a file they read as zeros.
    /// It fails with [`Error::DamagedSegment`] at a record that the survey didn't check, or that has
    /// changed since.
    pub(crate) fn write_to(&mut self, mut output: impl Write + Seek + Send) -> Result<()> {
        let decryptor = &self.survey.decryptor;
        let sources = Sources::new(&self.open);
        let mut next = 0;
        // One pipeline goes through all the parts up to a gap, however small each of them is.
        for run in self.survey.map.joined_runs() {
            write_gap(decryptor.layout().segment_start(run.segments.start - next), &mut output)?;
            next = run.segments.end;
            let records = JoinedExtents::new(&sources, &run.extents);
            decryptor.decrypt_segments(run.segments, &records, 0..records.len(), &mut output)?;
        }
        Ok(())
    }
}

/// Passes over a gap, and writes its last byte, since a seek alone adds nothing to a file.
pub(crate) fn write_gap(len: u64, output: &mut (impl Write + Seek)) -> Result<()> {
    if len > 0 {
        output.seek(SeekFrom::Current(len as i64 - 1)).map_err(Error::Write)?;
        output.write_all(&[0]).map_err(Error::Write)?;
    }
    Ok(())
}
