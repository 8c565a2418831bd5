//! The first pass of a recovery, which checks tags and notes where each authentic record lies.

use std::ops::{ControlFlow, Range};

use super::last_record::LastRecordSearch;
use super::record_map::{RecordMap, RecordRun, StrayBytes};
use super::scan::{Position, Scan};
use super::sources::{Extent, JoinedExtents, Sources};
use super::window::FoundRecord;
use crate::crypto::TRAILER;
use crate::format::{RecordCipher, stored_index};
use crate::read_at::{ReadAt, read_exact_at};
use crate::records::batch::Batch;
use crate::records::input::PositionalInput;
use crate::records::read_header::{self, MAX_PREFIX};
use crate::records::{Decryptor, Report, pipeline};
use crate::{Error, Header, Result};

/// Bounds the memory for one result of [`records_in_order`].
const MAX_RECORDS: u64 = 16 * 1024;

/// How much of the sources a survey reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    /// Every record's tag.
    Tags,
    /// Only the index that each source ends with, if by those the sources are exactly the parts of
    /// one file. Decrypting checks every tag in any case, but damage then shows only once some of the
    /// output has been written.
    Trailers,
}

/// What the sources hold of one file.
pub(super) struct Survey {
    pub decryptor: Decryptor,
    pub map: RecordMap,
    /// For each source.
    pub strays: Vec<StrayBytes>,
    /// For each source, where in the file the first thing that it holds belongs.
    places: Vec<Option<u64>>,
    /// The bytes that follow the highest authentic record in its source.
    leftover: u64,
    /// The orders in which the edges of the sources have been laid end to end. In the search for
    /// the last record, these are numbered after the sources.
    joinings: Vec<Vec<Extent>>,
    last_record_search: LastRecordSearch,
}

impl Survey {
    /// Scans all of `count` sources.
    pub(super) fn new<S>(
        decryptor: Decryptor,
        checks: Checks,
        count: usize,
        sources: &Sources<S>,
    ) -> Result<Self>
    where
        S: ReadAt + Sync,
    {
        if checks == Checks::Trailers
            && let Some(survey) = Self::by_trailers(decryptor.clone(), count, sources)
        {
            return Ok(survey);
        }
        let mut survey = Self::empty(decryptor);
        for number in 0..count {
            survey.add_source(number, sources)?;
        }
        survey.join_pieces(sources)?;
        survey.find_last_record(sources)?;
        Ok(survey)
    }

    /// `None` at anything unexpected, even a failed read, which a scan will meet again and explain.
    fn by_trailers<S: ReadAt>(
        decryptor: Decryptor,
        count: usize,
        sources: &Sources<S>,
    ) -> Option<Self> {
        let layout = decryptor.layout();
        let mut survey = Self::empty(decryptor);
        let mut runs = Vec::new();
        for number in 0..count {
            let source = sources.open(number).ok()?;
            let size = survey.begin_source(&source).ok()?;
            survey.strays[number].claim(&(0..size));
            let start = match read_header::at_start(&source) {
                Ok(header) if header.is_intact() && survey.is_our_header(&header) => header.size(),
                _ => 0,
            };
            if start >= size {
                continue;
            }
            let mut trailer = [0; TRAILER];
            read_exact_at(&source, &mut trailer, size.checked_sub(TRAILER as u64)?).ok()?;
            let end = stored_index(&trailer).filter(|&index| index < layout.index_limit())? + 1;
            let first = end.checked_sub((size - start).div_ceil(layout.record_size()))?;
            let extents = vec![Extent { source: number, bytes: start..size }];
            runs.push(RecordRun { segments: first..end, extents });
        }
        survey.map = RecordMap::of_whole_file(layout, runs)?;
        Some(survey)
    }

    /// Scans a single source from where its record `first` should be.
    pub(super) fn of_end<S>(decryptor: Decryptor, first: u64, sources: &Sources<S>) -> Result<Self>
    where
        S: ReadAt + Sync,
    {
        let offset = decryptor.layout().record_start(first);
        let mut survey = Self::empty(decryptor);
        let source = sources.open(0)?;
        let size = survey.begin_source(&source)?;
        survey.scan(0, &source, offset..size, Position { offset, index: first }, sources)?;
        survey.find_last_record(sources)?;
        Ok(survey)
    }

    pub(super) fn report(&self) -> Report {
        let layout = self.decryptor.layout();
        let mut report = Report::default();
        let mut next = 0;
        for run in self.map.runs() {
            report.note_lost(layout, next, layout.size_of_records(run.segments.start - next));
            next = run.segments.end;
        }
        if !self.map.has_end() {
            report.note_cut(layout, next);
            report.note_lost(layout, next, self.leftover);
        }
        report
    }

    pub(super) fn is_our_header(&self, header: &Header) -> bool {
        header.is_for_same_file(self.decryptor.header())
    }

    fn empty(decryptor: Decryptor) -> Self {
        Self {
            map: RecordMap::new(decryptor.layout()),
            decryptor,
            strays: Vec::new(),
            places: Vec::new(),
            leftover: 0,
            joinings: Vec::new(),
            last_record_search: LastRecordSearch::default(),
        }
    }

    /// Starts the notes on the next source, and returns its size.
    fn begin_source(&mut self, source: &impl ReadAt) -> Result<u64> {
        let size = source.size().map_err(Error::reading)?;
        self.strays.push(StrayBytes::new(size));
        self.places.push(None);
        Ok(size)
    }

    fn add_source<S: ReadAt + Sync>(&mut self, number: usize, sources: &Sources<S>) -> Result<()> {
        let source = sources.open(number)?;
        let size = self.begin_source(&source)?;
        if let Ok(header) = read_header::at_start(&source)
            && self.is_our_header(&header)
        {
            return self.scan_after(0..header.size(), number, &source, size, sources);
        }
        self.scan(number, &source, 0..size, Position { offset: 0, index: 0 }, sources)?;

        // The header may be behind other bytes, but it is before the first record.
        let first_stray = self.strays[number].ranges().first().filter(|range| range.start == 0);
        let leading = first_stray.map_or(0, |range| range.end);
        let headers = read_header::search(&source, 1..leading.min(MAX_PREFIX), leading)?;
        let Some(ours) = headers.iter().find(|found| self.is_our_header(&found.header)) else {
            return Ok(());
        };
        if leading == size {
            // No record was found. If the file has only one, only the header shows where it starts.
            return self.scan_after(ours.bytes(), number, &source, size, sources);
        }
        self.strays[number].claim(&ours.bytes());
        Ok(())
    }

    /// Scans a source that has our header at these bytes.
    fn scan_after<S: ReadAt + Sync>(
        &mut self,
        header: Range<u64>,
        number: usize,
        source: &S,
        size: u64,
        sources: &Sources<S>,
    ) -> Result<()> {
        self.strays[number].claim(&header);
        self.places[number] = Some(0);
        if self.map.next_index() == 0 {
            self.leftover = self.leftover.max(size - header.end);
        }
        // A damaged header may claim more bytes than it has, so the search starts before its end.
        self.scan(number, source, 0..size, Position { offset: header.end, index: 0 }, sources)
    }

    fn scan<S: ReadAt + Sync>(
        &mut self,
        number: usize,
        source: &S,
        bytes: Range<u64>,
        expected: Position,
        sources: &Sources<S>,
    ) -> Result<()> {
        let cipher = self.decryptor.cipher.clone();
        let threads = self.decryptor.threads;
        let size = bytes.end;
        let mut scan = Scan::new(&cipher, source, bytes, expected);
        let mut keep = |found: &FoundRecord| {
            let extent = Extent { source: number, bytes: found.bytes.clone() };
            self.keep(found, &[extent], size, sources)
        };
        while let Some(found) = scan.next()? {
            keep(&found)?;
            if let Some(Position { offset, index }) = scan.take_long_streak() {
                for found in records_in_order(&cipher, source, offset..size, index, threads) {
                    scan.pass(&found);
                    keep(&found)?;
                }
            }
        }
        self.keep_trailers(number, &mut scan);
        Ok(())
    }

    /// Keeps the trailers that matched no record in a scan, for the search for the last record.
    fn keep_trailers(&mut self, number: usize, scan: &mut Scan<impl ReadAt>) {
        let trailers = scan.take_unmatched_trailers();
        self.last_record_search.add(number, trailers, |index| self.map.could_end_at(index));
    }

    /// Finds the records that were cut in two when a program that knows nothing of them cut the
    /// file into pieces. Their halves are stray bytes at the edges of the sources, so with those
    /// laid end to end in the right order they are whole again.
    ///
    /// It tries the order given, and then the order that the whole records in each source show.
    fn join_pieces<S: ReadAt>(&mut self, sources: &Sources<S>) -> Result<()> {
        let given = Vec::from_iter(0..self.strays.len());
        let mut shown = given.clone();
        shown.sort_by_key(|&number| self.places[number].unwrap_or(u64::MAX));
        self.join_in_order(&given, sources)?;
        if shown != given {
            self.join_in_order(&shown, sources)?;
        }
        Ok(())
    }

    fn join_in_order<S: ReadAt>(&mut self, order: &[usize], sources: &Sources<S>) -> Result<()> {
        let mut edges = Vec::new();
        for &source in order {
            edges.extend(self.strays[source].at_edges().map(|bytes| Extent { source, bytes }));
        }
        if edges.iter().all(|edge| edge.source == edges[0].source) {
            return Ok(());
        }
        let joined = JoinedExtents::new(sources, &edges);
        // A header is trusted here only if intact, since the next source may have nothing to do
        // with it.
        let offset = match read_header::at_start(&joined) {
            Ok(header) if header.is_intact() && self.is_our_header(&header) => header.size(),
            _ => 0,
        };
        for extent in joined.locate(0..offset) {
            self.strays[extent.source].claim(&extent.bytes);
        }

        let cipher = self.decryptor.cipher.clone();
        let mut scan = Scan::new(&cipher, &joined, 0..joined.len(), Position { offset, index: 0 });
        while let Some(found) = scan.next()? {
            let extents: Vec<_> = joined.locate(found.bytes.clone()).collect();
            self.keep(&found, &extents, joined.len(), sources)?;
        }
        self.keep_trailers(self.strays.len() + self.joinings.len(), &mut scan);
        self.joinings.push(edges);
        Ok(())
    }

    fn find_last_record<S: ReadAt>(&mut self, sources: &Sources<S>) -> Result<()> {
        let search = std::mem::take(&mut self.last_record_search);
        let possible = |index| self.map.could_end_at(index);
        let joined = |number: usize| {
            let joining = number.checked_sub(self.strays.len())?;
            Some(JoinedExtents::new(sources, &self.joinings[joining]))
        };
        let open = |number| -> Result<Box<dyn ReadAt>> {
            match joined(number) {
                Some(joined) => Ok(Box::new(joined)),
                None => Ok(Box::new(sources.open(number)?)),
            }
        };
        let Some((source, found)) = search.search(&self.decryptor.cipher, possible, open)? else {
            return Ok(());
        };
        let extents = match joined(source) {
            Some(joined) => joined.locate(found.bytes.clone()).collect(),
            None => vec![Extent { source, bytes: found.bytes.clone() }],
        };
        self.keep(&found, &extents, found.bytes.end, sources)
    }

    /// Adds a record to the map, or compares it with the one that is there. It was `found` in
    /// something of `size` bytes, and really lies in `extents`.
    fn keep<S: ReadAt>(
        &mut self,
        found: &FoundRecord,
        extents: &[Extent],
        size: u64,
        sources: &Sources<S>,
    ) -> Result<()> {
        let layout = self.decryptor.layout();
        for Extent { source, bytes } in extents {
            self.strays[*source].claim(bytes);
            self.places[*source].get_or_insert(layout.record_start(found.index));
        }
        if found.index >= self.map.next_index() {
            self.leftover = size - found.bytes.end;
        }
        let Some(known) = self.map.find(found.index) else {
            return self.map.insert(found.index, extents);
        };
        let end = known.len().min(layout.size_of_records(found.index + 1 - known.segments.start));
        let mut tag = [0; 32];
        read_exact_at(&JoinedExtents::new(sources, &known.extents), &mut tag, end - 32)
            .map_err(Error::reading)?;
        // Both tags are public and have passed, so this need not take constant time.
        if tag == found.tag { Ok(()) } else { Err(Error::Conflict(found.index)) }
    }
}

/// Some of the full records `first`, `first + 1`... that stand back to back at the start of `bytes`.
///
/// It checks them on several threads, and stops at any trouble, which is left to the scan.
fn records_in_order(
    cipher: &RecordCipher,
    source: &(impl ReadAt + Sync),
    Range { start, end }: Range<u64>,
    first: u64,
    threads: usize,
) -> Vec<FoundRecord> {
    let layout = cipher.layout;
    let bytes = start..end.min(start + layout.size_of_records(MAX_RECORDS));
    let input = PositionalInput::records(source, bytes, first, layout);
    let count = |batch: &mut Batch| cipher.count_authentic(batch.first, batch.run().full);
    let mut found = Vec::new();
    _ = pipeline::run(&input, threads, count, |batch, count| {
        let mut offset = start + layout.size_of_records(batch.first - first);
        for record in batch.bytes().chunks(layout.record_len()).take(count) {
            found.push(FoundRecord::new(record, offset));
            offset += layout.record_size();
        }
        let is_whole = batch.first + count as u64 == batch.end();
        Ok(if is_whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    found
}
