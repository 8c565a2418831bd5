//! Putting a file together from parts and damaged copies.
//!
//! It takes two passes. The first checks tags and notes where each authentic record lies; the
//! second decrypts them in order. So the gaps are known before a byte is written, and the output
//! is written front to back.

mod ahead;
mod catalog;
mod scan;
mod window;

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

use self::catalog::{Catalog, Place};
use self::scan::{Found, MAX_TAILS, Scanner, Tail};
use super::opening::Expected;
use super::positional::Positional;
use super::records::Records;
use super::{Decryptor, Report};
use crate::read_at::{ReadAt, Section, read_exact_at};
use crate::{Error, Header, Result};

/// How far into a source a displaced header is looked for.
const MAX_PREFIX: u64 = 1 << 20;

/// The authentic records that [`Decryptor::recover`] found.
pub struct Recovery<F> {
    records: Records,
    threads: usize,
    open: F,
    catalog: Catalog,
    stray: Vec<u64>,
    /// The bytes that follow the highest authentic record in its source.
    leftover: u64,
}

impl<S, F> Recovery<F>
where
    S: ReadAt + Sync,
    F: FnMut(usize) -> io::Result<S>,
{
    pub(super) fn new(decryptor: &Decryptor, count: usize, open: F) -> Result<Self> {
        let mut recovery = Self {
            records: decryptor.records.clone(),
            threads: decryptor.threads,
            open,
            catalog: Catalog::new(decryptor.records.layout),
            stray: Vec::new(),
            leftover: 0,
        };
        let mut scanner = Scanner::new(decryptor);
        let mut tails = Vec::new();
        for number in 0..count {
            let unmatched = recovery.scan(number, &decryptor.header, &mut scanner)?;
            tails.extend(unmatched.into_iter().map(|tail| (number, tail)));
            // A misread trailer shows a far larger index than the true one, so the lowest come first.
            tails.retain(|(_, tail)| recovery.catalog.could_end_at(tail.index));
            tails.sort_by_key(|(_, tail)| tail.index);
            tails.truncate(MAX_TAILS);
        }
        for (i, &(number, ref tail)) in tails.iter().enumerate() {
            let was_tried =
                tails[..i].iter().any(|(n, tried)| *n == number && tail.misreads(tried));
            if recovery.catalog.could_end_at(tail.index) && !was_tried {
                let source = recovery.open(number)?;
                if let Some(found) = scanner.find_start(&source, tail)? {
                    recovery.stray[number] = recovery.stray[number].saturating_sub(found.len);
                    recovery.keep(number, &found, &mut None)?;
                }
            }
        }
        Ok(recovery)
    }

    /// What is missing. It is `truncated` whenever the last record is, for whatever reason, since
    /// only that record tells the length of the file.
    pub fn report(&self) -> Report {
        let size = self.records.layout;
        let mut report = Report::default();
        let mut next = 0;
        for (segments, _) in self.catalog.runs() {
            if segments.start > next {
                report.note_lost(size, next, size.size_of_records(segments.start - next));
            }
            next = segments.end;
        }
        if !self.catalog.has_end() {
            report.note_cut(size, next);
        }
        if report.truncated {
            report.note_lost(size, next, self.leftover);
        }
        report
    }

    /// How many segments were found.
    pub fn segments_found(&self) -> u64 {
        self.catalog.runs().map(|(segments, _)| segments.end - segments.start).sum()
    }

    /// For each source, the bytes that are neither this file's header nor an authentic record.
    pub fn stray_bytes(&self) -> &[u64] {
        &self.stray
    }

    /// Writes each segment that was found at its own offset, and stops after the last of them.
    ///
    /// `output` should be empty. Gaps are passed by a forward seek, so in a file they read as zeros.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Write`]; [`Error::DamagedSegment`] if a source has changed.
    pub fn write_to(&mut self, mut output: impl Write + Seek + Send) -> Result<()> {
        let size = self.records.layout;
        let mut next = 0;
        for (segments, place) in self.catalog.runs() {
            if segments.start > next {
                // Write the gap's last byte: a seek alone adds nothing before an empty last segment.
                let gap = (segments.start - next) * size.segment_size();
                let sought = output.seek(SeekFrom::Current(gap as i64 - 1));
                sought.and_then(|_| output.write_all(&[0])).map_err(Error::Write)?;
            }
            next = segments.end;
            let source = (self.open)(place.source).map_err(Error::reading)?;
            let bytes = place.offset..place.offset + place.len;
            let input = Positional::records(&source, bytes, segments.start, size);
            Expected::UpTo(next).decrypt(&self.records, &input, &mut output, self.threads)?;
        }
        Ok(())
    }

    fn scan(
        &mut self,
        number: usize,
        ours: &Header,
        scanner: &mut Scanner,
    ) -> Result<VecDeque<Tail>> {
        let source = self.open(number)?;
        let size = source.size().map_err(Error::reading)?;
        let mut header = our_header_at(&source, 0..size, ours).unwrap_or(0..0);
        let (mut found, mut tails) = self.scan_from(number, &source, header.end..size, scanner)?;
        // A file's only record may have nothing to place it by but a header that has itself moved.
        if (found, header.end) == (0, 0)
            && let Some(displaced) = find_our_header(&source, size, ours)
        {
            header = displaced;
            (found, tails) = self.scan_from(number, &source, header.end..size, scanner)?;
        }
        self.stray.push(size.saturating_sub(header.end - header.start + found));
        Ok(tails)
    }

    /// Scans a source whose records should fill `body`, and returns the bytes of those it found.
    fn scan_from(
        &mut self,
        number: usize,
        source: &S,
        Range { start, end: size }: Range<u64>,
        scanner: &mut Scanner,
    ) -> Result<(u64, VecDeque<Tail>)> {
        let (mut bytes, mut twin) = (0, None);
        if self.catalog.next_index() == 0 && start > 0 {
            self.leftover = self.leftover.max(size - start);
        }
        let tails = scanner.scan(source, size, start, |found| {
            bytes += found.len;
            if found.index >= self.catalog.next_index() {
                self.leftover = size - (found.offset + found.len);
            }
            self.keep(number, found, &mut twin)
        })?;
        Ok((bytes, tails))
    }

    /// Adds a record to the catalog, or compares it with the one that is there. `twin` holds on to
    /// the source of that one, which is likely to be needed again.
    fn keep(&mut self, source: usize, found: &Found, twin: &mut Option<(usize, S)>) -> Result<()> {
        let Some(known) = self.catalog.find(found.index) else {
            let place = Place { source, offset: found.offset, len: found.len };
            return self.catalog.insert(found.index, place);
        };
        let (_, other) = match twin {
            Some(twin) if twin.0 == known.source => twin,
            _ => twin.insert((known.source, self.open(known.source)?)),
        };
        let mut tag = [0; 32];
        read_exact_at(other, &mut tag, known.offset + known.len - 32).map_err(Error::reading)?;
        // Both tags are public, and have passed.
        if tag == found.tag { Ok(()) } else { Err(Error::Conflict(found.index)) }
    }

    fn open(&mut self, number: usize) -> Result<S> {
        (self.open)(number).map_err(Error::reading)
    }
}

/// Where a header of our file lies, if `bytes` start with one.
fn our_header_at(source: &impl ReadAt, bytes: Range<u64>, ours: &Header) -> Option<Range<u64>> {
    let header = Header::read_damaged(Section(source, bytes.clone())).ok()?;
    header.is_for_same_file(ours).then(|| bytes.start..bytes.start + header.size())
}

/// The same, for one that has other bytes before it.
fn find_our_header(source: &impl ReadAt, size: u64, ours: &Header) -> Option<Range<u64>> {
    let mut prefix = vec![0; size.min(MAX_PREFIX) as usize];
    read_exact_at(source, &mut prefix, 0).ok()?;
    let preamble = ours.preamble().encode();
    let at = prefix.windows(preamble.len()).position(|window| window == preamble)?;
    our_header_at(source, at as u64..size, ours)
}

impl<F> fmt::Debug for Recovery<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recovery").field("sources", &self.stray.len()).finish_non_exhaustive()
    }
}
