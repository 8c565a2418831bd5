//! The first pass of a recovery, which checks tags and notes where each authentic record lies.

use std::ops::Range;

use super::ahead;
use super::catalog::Catalog;
use super::found::Found;
use super::joined::{Joined, Opener, Stretch};
use super::last_record::Candidates;
use super::scan::{Position, Scan};
use super::strays::Strays;
use crate::read_at::{ReadAt, read_exact_at};
use crate::stream::header_search::{self, MAX_PREFIX};
use crate::stream::records::Records;
use crate::stream::report::Report;
use crate::{Error, Header, Result};

/// The file that is looked for.
#[derive(Clone)]
pub(in crate::stream) struct Sought {
    pub header: Header,
    pub records: Records,
    pub threads: usize,
}

/// What the sources hold of one file.
pub(super) struct Survey {
    pub file: Sought,
    pub catalog: Catalog,
    /// For each source.
    pub strays: Vec<Strays>,
    /// For each source, where in the file the first thing that it holds belongs.
    places: Vec<Option<u64>>,
    /// The bytes that follow the highest authentic record in its source.
    leftover: u64,
    /// The orders in which the edges of the sources have been laid end to end. Among the candidates
    /// these are numbered after the sources.
    joinings: Vec<Vec<Stretch>>,
    candidates: Candidates,
}

impl Survey {
    /// Goes through all of `count` sources.
    pub(super) fn new<S>(file: Sought, count: usize, opener: &Opener<S>) -> Result<Self>
    where
        S: ReadAt + Sync,
    {
        let mut survey = Self::empty(file);
        (0..count).try_for_each(|number| survey.add_source(number, opener))?;
        survey.join_pieces(opener)?;
        survey.find_last_record(opener)?;
        Ok(survey)
    }

    /// Goes through a single source from where its record `first` should be.
    pub(super) fn of_end<S>(file: Sought, first: u64, opener: &Opener<S>) -> Result<Self>
    where
        S: ReadAt + Sync,
    {
        let offset = file.records.layout.record_start(first);
        let (mut survey, source) = (Self::empty(file), opener.open(0)?);
        let size = survey.begin_source(&source)?;
        survey.scan(0, &source, offset..size, Position { offset, index: first }, opener)?;
        survey.find_last_record(opener)?;
        Ok(survey)
    }

    pub(super) fn report(&self) -> Report {
        let layout = self.file.records.layout;
        let (mut report, mut next) = (Report::default(), 0);
        for entry in self.catalog.entries() {
            report.note_lost(layout, next, layout.size_of_records(entry.segments.start - next));
            next = entry.segments.end;
        }
        if !self.catalog.has_end() {
            report.note_cut(layout, next);
            report.note_lost(layout, next, self.leftover);
        }
        report
    }

    fn empty(file: Sought) -> Self {
        Self {
            catalog: Catalog::new(file.records.layout),
            file,
            strays: Vec::new(),
            places: Vec::new(),
            leftover: 0,
            joinings: Vec::new(),
            candidates: Candidates::default(),
        }
    }

    /// Starts the notes on the next source, and returns its size.
    fn begin_source(&mut self, source: &impl ReadAt) -> Result<u64> {
        let size = source.size().map_err(Error::reading)?;
        self.strays.push(Strays::new(size));
        self.places.push(None);
        Ok(size)
    }

    fn add_source<S: ReadAt + Sync>(&mut self, number: usize, opener: &Opener<S>) -> Result<()> {
        let source = opener.open(number)?;
        let size = self.begin_source(&source)?;
        if let Some(header) = self.our_header_at_start(&source) {
            return self.scan_after(header, number, &source, size, opener);
        }
        self.scan(number, &source, 0..size, Position { offset: 0, index: 0 }, opener)?;

        // The header may be behind other bytes, but it is before the first record.
        let lead = self.strays[number].ranges().first().filter(|lead| lead.start == 0);
        let lead = lead.map_or(0, |lead| lead.end);
        let headers = header_search::search(&source, 1..lead.min(MAX_PREFIX), lead)?;
        match headers.iter().find(|it| it.header.is_for_same_file(&self.file.header)) {
            // A file's only record has nothing else to place it by.
            Some(ours) if lead == size => {
                self.scan_after(ours.bytes(), number, &source, size, opener)
            }
            Some(ours) => {
                self.strays[number].claim(&ours.bytes());
                Ok(())
            }
            None => Ok(()),
        }
    }

    fn our_header_at_start(&self, source: &impl ReadAt) -> Option<Range<u64>> {
        let header = header_search::at_start(source).ok()?;
        header.is_for_same_file(&self.file.header).then_some(0..header.size())
    }

    /// Scans a source that has our header at these bytes.
    fn scan_after<S: ReadAt + Sync>(
        &mut self,
        header: Range<u64>,
        number: usize,
        source: &S,
        size: u64,
        opener: &Opener<S>,
    ) -> Result<()> {
        self.strays[number].claim(&header);
        self.places[number] = Some(0);
        if self.catalog.next_index() == 0 {
            self.leftover = self.leftover.max(size - header.end);
        }
        // A damaged header may claim more bytes than it has, so the search starts before its end.
        self.scan(number, source, 0..size, Position { offset: header.end, index: 0 }, opener)
    }

    fn scan<S: ReadAt + Sync>(
        &mut self,
        number: usize,
        source: &S,
        bytes: Range<u64>,
        expected: Position,
        opener: &Opener<S>,
    ) -> Result<()> {
        let (records, threads, size) = (self.file.records.clone(), self.file.threads, bytes.end);
        let mut scan = Scan::new(&records, source, bytes, expected);
        let mut keep = |found: &Found| {
            let stretch = Stretch { source: number, bytes: found.bytes.clone() };
            self.keep(found, &[stretch], size, opener)
        };
        while let Some(found) = scan.next()? {
            keep(&found)?;
            if let Some(Position { offset, index }) = scan.take_long_streak() {
                for found in ahead::records_in_order(&records, source, offset..size, index, threads)
                {
                    scan.pass(&found);
                    keep(&found)?;
                }
            }
        }
        self.candidates.add(number, scan.take_loose_trailers(), |i| self.catalog.could_end_at(i));
        Ok(())
    }

    /// Finds the records that were cut in two when a program that knows nothing of them cut the
    /// file into pieces. Their halves are stray bytes at the edges of the sources, so with those
    /// laid end to end in the right order they are whole again.
    ///
    /// It tries the order given, and then the order that the whole records in each source show.
    fn join_pieces<S: ReadAt>(&mut self, opener: &Opener<S>) -> Result<()> {
        let given = Vec::from_iter(0..self.strays.len());
        let mut shown = given.clone();
        shown.sort_by_key(|&number| self.places[number].unwrap_or(u64::MAX));
        self.join_in_order(&given, opener)?;
        if shown != given {
            self.join_in_order(&shown, opener)?;
        }
        Ok(())
    }

    fn join_in_order<S: ReadAt>(&mut self, order: &[usize], opener: &Opener<S>) -> Result<()> {
        let edges_of = |&source: &usize| {
            self.strays[source].at_edges().map(move |bytes| Stretch { source, bytes })
        };
        let edges: Vec<_> = order.iter().flat_map(edges_of).collect();
        if edges.iter().all(|edge| edge.source == edges[0].source) {
            return Ok(());
        }
        let (joined, records) = (Joined::new(opener, &edges), self.file.records.clone());
        // A header is trusted here only if intact, since the next source may have nothing to do
        // with it.
        let header = header_search::at_start(&joined).ok().filter(Header::is_intact);
        let ours = header.filter(|header| header.is_for_same_file(&self.file.header));
        let offset = ours.map_or(0, |header| header.size());
        joined.locate(0..offset).for_each(|part| self.strays[part.source].claim(&part.bytes));

        let mut scan = Scan::new(&records, &joined, 0..joined.len(), Position { offset, index: 0 });
        while let Some(found) = scan.next()? {
            let stretches: Vec<_> = joined.locate(found.bytes.clone()).collect();
            self.keep(&found, &stretches, joined.len(), opener)?;
        }
        let number = self.strays.len() + self.joinings.len();
        self.candidates.add(number, scan.take_loose_trailers(), |i| self.catalog.could_end_at(i));
        self.joinings.push(edges);
        Ok(())
    }

    fn find_last_record<S: ReadAt>(&mut self, opener: &Opener<S>) -> Result<()> {
        let (candidates, records) = (std::mem::take(&mut self.candidates), &self.file.records);
        let possible = |index| self.catalog.could_end_at(index);
        let joined = |number: usize| {
            Some(Joined::new(opener, &self.joinings[number.checked_sub(self.strays.len())?]))
        };
        let open = |number| -> Result<Box<dyn ReadAt>> {
            Ok(if let Some(it) = joined(number) {
                Box::new(it)
            } else {
                Box::new(opener.open(number)?)
            })
        };
        let Some((source, found)) = candidates.search(records, possible, open)? else {
            return Ok(());
        };
        let stretches = match joined(source) {
            Some(joined) => joined.locate(found.bytes.clone()).collect(),
            None => vec![Stretch { source, bytes: found.bytes.clone() }],
        };
        self.keep(&found, &stretches, found.bytes.end, opener)
    }

    /// Adds a record to the catalog, or compares it with the one that is there. It was `found` in
    /// something of `size` bytes, and really lies in `stretches`.
    fn keep<S: ReadAt>(
        &mut self,
        found: &Found,
        stretches: &[Stretch],
        size: u64,
        opener: &Opener<S>,
    ) -> Result<()> {
        let layout = self.file.records.layout;
        for Stretch { source, bytes } in stretches {
            self.strays[*source].claim(bytes);
            self.places[*source].get_or_insert(layout.record_start(found.index));
        }
        if found.index >= self.catalog.next_index() {
            self.leftover = size - found.bytes.end;
        }
        let Some(known) = self.catalog.find(found.index) else {
            return self.catalog.insert(found.index, stretches);
        };
        let end = known.len().min(layout.size_of_records(found.index + 1 - known.segments.start));
        let mut tag = [0; 32];
        read_exact_at(&Joined::new(opener, &known.stretches), &mut tag, end - 32)
            .map_err(Error::reading)?;
        // Both tags are public and have passed, so this need not take constant time.
        if tag == found.tag { Ok(()) } else { Err(Error::Conflict(found.index)) }
    }
}
