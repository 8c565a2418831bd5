//! Reading pages in order, and mending on the way.
//!
//! A sound page is handed on as soon as all those before it have been. At a bad one the reader
//! goes on gathering the group until it has enough to mend it. So it holds one group at a time.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use super::disk::Disk;
use super::election::Election;
use super::gatherer::Gatherer;
use super::group::{Cause, Loss, Slot};
use super::page::{GROUP_BYTES, Identity, PAYLOAD};
use super::plumbing::{copy, pour};
use super::scanner::{Found, Scanner};
use super::{Candidate, Health, Percent, Positional, Report, Writer, probe};
use crate::read_at::{ReadAt, Section};
use crate::{Error, Result};

/// A forgiving reader makes up no more zeros than it has read bytes, and this many besides.
/// Otherwise one forged page with a huge number would keep it busy for years.
const FREE_ZEROS: u64 = 4 * GROUP_BYTES as u64;

/// The state of a reader. The input is lent to it for each call.
pub(crate) struct Stream {
    scanner: Scanner,
    /// Pages that were read to learn which file this is.
    early: VecDeque<Found<'static>>,
    gatherer: Gatherer,
    /// Whether the current group has been accounted for, and gets no more pages.
    is_closed: bool,
    /// The bytes of the current group that have been handed on.
    position: usize,
    /// The zeros that are due before that group, in place of groups that are missing altogether.
    zeros_due: u64,
    zeros_given: u64,
    /// Whether what is beyond repair is handed on as well as can be, rather than being an error.
    pub is_forgiving: bool,
    /// Whether each group's parity is worked out again, and compared.
    is_thorough: bool,
}

/// What came of one step.
enum Step {
    Moved,
    NeedsInput,
    Ended,
}

impl Stream {
    /// Reads enough of an input to know which file it is. `None` if it has no sound page.
    pub(crate) fn open(input: impl Read) -> io::Result<Option<Self>> {
        let (mut scanner, mut election) = (Scanner::at(0), Election::default());
        let identity = election.run(&mut scanner, input, true)?;
        Ok(identity.map(|identity| Self {
            scanner,
            early: election.pages,
            ..Self::new(identity, Health::watching())
        }))
    }

    /// For the file that `positional` reads, with which it shares its health.
    pub(crate) fn beside(positional: &Positional) -> Self {
        let mut stream = Self::new(positional.identity, positional.health.clone());
        stream.gatherer.report.loss = positional.second_file;
        stream
    }

    /// Reads all of a source, and gives the error for a second file if it holds one.
    pub(super) fn find_second_file(
        source: &impl ReadAt,
        identity: Identity,
    ) -> io::Result<Option<Loss>> {
        let mut stream = Self::new(identity, Health::default());
        stream.skip(stream.rest_of(source))?;
        Ok(stream.gatherer.report.loss.filter(Loss::is_second_file))
    }

    /// Reads all of a source, and gives the files in it if there are several.
    pub(crate) fn candidates(source: &impl ReadAt) -> io::Result<Vec<Candidate>> {
        let Some(found) = probe::identify(source, source.size()?)? else { return Ok(Vec::new()) };
        let mut stream = Self::new(found.identity, Health::default());
        stream.skip(stream.rest_of(source))?;
        Ok(stream.gatherer.candidates(&stream.scanner))
    }

    fn new(identity: Identity, health: Health) -> Self {
        Self {
            scanner: Scanner::at(0),
            early: VecDeque::new(),
            gatherer: Gatherer::new(identity, health),
            is_closed: false,
            position: 0,
            zeros_due: 0,
            zeros_given: 0,
            is_forgiving: false,
            is_thorough: false,
        }
    }

    pub(crate) fn percent(&self) -> Percent {
        self.gatherer.identity.percent
    }

    pub(crate) fn health(&self) -> &Health {
        &self.gatherer.health
    }

    /// The rest of the input, from a source in which a bad sector is only a bad page.
    pub(crate) fn rest_of<S: ReadAt>(&self, source: S) -> impl Read + use<S> {
        Section(Disk(source), self.scanner.position()..u64::MAX)
    }

    /// As [`Read::read`]. It waits for the input only if it has nothing to give.
    pub(crate) fn read(&mut self, mut input: impl Read, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            let len = self.give(&mut buffer[filled..]);
            filled += len;
            if len > 0 {
                continue;
            }
            match self.gatherer.report.loss.filter(|_| !self.is_forgiving) {
                Some(loss) if filled == 0 => return self.scanner.check_end().and(Err(loss.into())),
                Some(_) => break,
                None => {}
            }
            match self.step() {
                Step::Moved => {}
                Step::NeedsInput if filled == 0 => self.scanner.fill(&mut input)?,
                Step::Ended if filled == 0 => return self.scanner.check_end().map(|()| 0),
                Step::NeedsInput | Step::Ended => break,
            }
        }
        Ok(filled)
    }

    /// Goes through the rest of the input without handing it on.
    pub(crate) fn check(&mut self, input: impl Read) -> io::Result<Report> {
        self.is_thorough = true;
        self.skip(input).map(|()| self.gatherer.report.clone())
    }

    fn skip(&mut self, mut input: impl Read) -> io::Result<()> {
        loop {
            match self.step() {
                Step::Moved => {}
                Step::NeedsInput => self.scanner.fill_patiently(&mut input)?,
                Step::Ended => break,
            }
        }
        (self.position, self.zeros_due) = (GROUP_BYTES, 0);
        self.scanner.check_end()
    }

    /// Writes the file again as it was first written: the same bytes make the same pages.
    pub(crate) fn repair(&mut self, input: impl Read, output: impl Write) -> Result<Report> {
        if self.position > 0 || self.gatherer.group.number > 0 {
            return Err(Error::Invalid("a file that has been read from can't be repaired"));
        }
        (self.is_thorough, self.is_forgiving) = (true, false);
        let mut writer = Writer::with_identity(output, self.gatherer.identity);
        pour(Lent(self, input), &mut writer)?;
        writer.finish().map_err(Error::Write)?;
        Ok(self.gatherer.report.clone())
    }

    /// Hands on the next bytes of the current page, if they are to be had yet.
    fn give(&mut self, buffer: &mut [u8]) -> usize {
        if self.zeros_due > 0 {
            let len = self.give_zeros(self.zeros_due.min(PAYLOAD as u64) as usize, buffer);
            self.zeros_due -= len as u64;
            if len > 0 || !self.is_forgiving {
                return len;
            }
            self.zeros_due = 0;
        }
        while self.position < self.gatherer.group.length() {
            let group = &mut self.gatherer.group;
            let (slot, skip) = (self.position / PAYLOAD, self.position % PAYLOAD);
            let left = (group.length() - self.position).min(PAYLOAD - skip);
            if !group.slot(slot).is_right() {
                group.mend();
            }
            let len = match group.slot(slot) {
                // Until the group is over, the page may still come, or the parity to mend it.
                state if !(state.is_right() || self.is_closed && self.is_forgiving) => break,
                Slot::Empty => self.give_zeros(left, buffer),
                _ => copy(&group.bytes(slot)[skip..][..left], buffer),
            };
            if len > 0 {
                self.position += len;
                return len;
            }
            self.position += left;
        }
        0
    }

    /// Hands on up to `len` zeros in place of what is missing, if it may.
    fn give_zeros(&mut self, len: usize, buffer: &mut [u8]) -> usize {
        if !self.is_forgiving || self.zeros_given >= self.scanner.position() + FREE_ZEROS {
            return 0;
        }
        let len = len.min(buffer.len());
        buffer[..len].fill(0);
        self.zeros_given += len as u64;
        len
    }

    /// Takes in one page, or closes the current group, or opens the next.
    fn step(&mut self) -> Step {
        if self.is_closed {
            if self.gatherer.is_at_end() {
                return Step::Ended;
            }
            self.zeros_due = self.gatherer.open_next_group().saturating_mul(GROUP_BYTES as u64);
            (self.is_closed, self.position) = (false, 0);
        } else if self.gatherer.is_group_over() {
            self.close_group();
        } else if let Some(found) = self.early.pop_front().or_else(|| self.scanner.next()) {
            self.gatherer.take(found);
        } else if self.scanner.has_ended() {
            self.close_group();
        } else {
            return Step::NeedsInput;
        }
        Step::Moved
    }

    fn close_group(&mut self) {
        self.is_closed = true;
        self.gatherer.close_group(&self.scanner);
        if (self.is_thorough || self.is_forgiving) && self.gatherer.group.contradicts_itself() {
            self.gatherer.lose(Cause::Contradiction);
        }
    }
}

/// A reader together with its input.
struct Lent<'a, R>(&'a mut Stream, R);

impl<R: Read> Read for Lent<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut self.1, buffer)
    }
}
