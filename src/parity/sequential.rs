//! Reading pages in order, and mending on the way.
//!
//! A sound page is handed on as soon as all those before it have been. At a bad one the reader
//! goes on collecting the group until it has enough to mend it. So it holds one group at a time.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use super::assembler::GroupAssembler;
use super::group::{Cause, Loss, Slot};
use super::identify::{PageCounter, identify};
use super::other_files::Candidate;
use super::page::{FileIdentity, GROUP_BYTES, PAYLOAD};
use super::percent::Percent;
use super::report::{Health, Report};
use super::scanner::{ScannedPage, Scanner, section};
use super::writer::Writer;
use crate::{Error, ReadAt, Result, read_at};

/// A forgiving reader makes up no more zeros than it has read bytes, and this many besides.
/// Otherwise one forged page with a huge number would keep it busy for years.
const EXTRA_ZEROS: u64 = 4 * GROUP_BYTES as u64;

/// Reads the file inside the pages from its start. It doesn't own the input: each call is given it.
pub(crate) struct SequentialReader {
    scanner: Scanner,
    /// Pages that were read to learn which file this is.
    first_pages: VecDeque<ScannedPage<'static>>,
    assembler: GroupAssembler,
    /// Whether the current group is in the report, and gets no more pages.
    is_closed: bool,
    /// The bytes of the current group that have been handed on.
    position: usize,
    /// The zeros that are due before that group, in place of groups that are missing altogether.
    zeros_due: u64,
    zeros_given: u64,
    /// Whether what is beyond repair is handed on as it is, or as zeros, and is no error.
    pub is_forgiving: bool,
    /// Whether each group's parity is worked out again, and compared.
    checks_parity: bool,
}

/// The result of [`SequentialReader::step`].
enum Step {
    Progressed,
    NeedsInput,
    Ended,
}

impl SequentialReader {
    /// Reads enough of an input to know which file it is. `None` if it has no sound page.
    pub(crate) fn open(input: impl Read) -> io::Result<Option<Self>> {
        let mut scanner = Scanner::at(0);
        let mut counter = PageCounter::default();
        let Some(identity) = counter.run(&mut scanner, input, true)? else { return Ok(None) };
        let reader = Self::new(identity, Health::new(), None);
        Ok(Some(Self { scanner, first_pages: counter.pages, ..reader }))
    }

    /// Reads all of a source, and gives the error for a second file if it holds one.
    pub(super) fn find_second_file(
        source: &impl ReadAt,
        identity: FileIdentity,
    ) -> io::Result<Option<Loss>> {
        let mut reader = Self::new(identity, Health::default(), None);
        reader.skip(reader.rest_of(source))?;
        Ok(reader.assembler.report.loss.filter(Loss::is_second_file))
    }

    /// Reads all of a source, and gives the files in it if there are several.
    pub(crate) fn candidates(source: &impl ReadAt) -> io::Result<Vec<Candidate>> {
        let Some(found) = identify(source, source.size()?)? else { return Ok(Vec::new()) };
        let mut reader = Self::new(found.identity, Health::default(), None);
        reader.skip(reader.rest_of(source))?;
        Ok(reader.assembler.candidates(&reader.scanner))
    }

    /// For a file that has been identified already. `loss` is any that is known from the start.
    pub(super) fn new(identity: FileIdentity, health: Health, loss: Option<Loss>) -> Self {
        Self {
            scanner: Scanner::at(0),
            first_pages: VecDeque::new(),
            assembler: GroupAssembler::new(identity, health, loss),
            is_closed: false,
            position: 0,
            zeros_due: 0,
            zeros_given: 0,
            is_forgiving: false,
            checks_parity: false,
        }
    }

    pub(crate) fn percent(&self) -> Percent {
        self.assembler.identity.percent
    }

    pub(crate) fn health(&self) -> &Health {
        &self.assembler.health
    }

    /// The rest of the input, from a source in which a bad sector is only a bad page.
    pub(crate) fn rest_of<S: ReadAt>(&self, source: S) -> impl Read + use<S> {
        section(source, self.scanner.position()..u64::MAX)
    }

    /// As [`Read::read`]. It waits for the input only if it has nothing to give.
    pub(crate) fn read(&mut self, mut input: impl Read, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            let len = self.copy_out(&mut buffer[filled..]);
            filled += len;
            if len > 0 {
                continue;
            }
            if !self.is_forgiving
                && let Some(loss) = self.assembler.report.loss
            {
                if filled > 0 {
                    break;
                }
                // If damaged armor cut the input short, that is the cause to report.
                self.scanner.check_end()?;
                return Err(loss.into());
            }
            match self.step() {
                Step::Progressed => {}
                Step::NeedsInput if filled == 0 => self.scanner.fill(&mut input)?,
                Step::Ended if filled == 0 => return self.scanner.check_end().map(|()| 0),
                Step::NeedsInput | Step::Ended => break,
            }
        }
        Ok(filled)
    }

    /// Goes through the rest of the input without handing it on.
    pub(crate) fn check(&mut self, input: impl Read) -> io::Result<Report> {
        self.checks_parity = true;
        self.skip(input)?;
        Ok(self.assembler.report.clone())
    }

    fn skip(&mut self, mut input: impl Read) -> io::Result<()> {
        loop {
            match self.step() {
                Step::Progressed => {}
                Step::NeedsInput => self.scanner.fill_unless_interrupted(&mut input)?,
                Step::Ended => break,
            }
        }
        self.position = GROUP_BYTES;
        self.zeros_due = 0;
        self.scanner.check_end()
    }

    /// Writes the file again as it was first written: the same bytes make the same pages.
    pub(crate) fn repair(&mut self, input: impl Read, output: impl Write) -> Result<Report> {
        if self.position > 0 || self.assembler.group.number > 0 {
            return Err(Error::Invalid("a file that has been read from can't be repaired"));
        }
        self.checks_parity = true;
        self.is_forgiving = false;
        let mut writer = Writer::with_identity(output, self.assembler.identity);
        read_at::copy(WithInput(self, input), &mut writer)?;
        writer.finish().map_err(Error::Write)?;
        Ok(self.assembler.report.clone())
    }

    /// Copies out the next bytes of the current page, if they are available yet.
    fn copy_out(&mut self, buffer: &mut [u8]) -> usize {
        if self.zeros_due > 0 {
            let len = self.copy_zeros(self.zeros_due.min(PAYLOAD as u64) as usize, buffer);
            self.zeros_due -= len as u64;
            if len > 0 || !self.is_forgiving {
                return len;
            }
            self.zeros_due = 0;
        }
        while self.position < self.assembler.group.length() {
            let group = &mut self.assembler.group;
            let slot = self.position / PAYLOAD;
            let skip = self.position % PAYLOAD;
            let left = (group.length() - self.position).min(PAYLOAD - skip);
            if !group.slot(slot).is_usable() {
                group.mend();
            }
            // Until the group is over, the page may still come, or the parity to mend it.
            let may_give_bad_page = self.is_closed && self.is_forgiving;
            if !group.slot(slot).is_usable() && !may_give_bad_page {
                break;
            }
            let len = match group.slot(slot) {
                Slot::Empty => self.copy_zeros(left, buffer),
                _ => (&group.bytes(slot)[skip..][..left]).read(buffer).expect("memory can be read"),
            };
            if len > 0 {
                self.position += len;
                return len;
            }
            self.position += left;
        }
        0
    }

    /// Copies out up to `len` zeros in place of missing bytes, unless that is not allowed.
    fn copy_zeros(&mut self, len: usize, buffer: &mut [u8]) -> usize {
        if !self.is_forgiving || self.zeros_given >= self.scanner.position() + EXTRA_ZEROS {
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
            if self.assembler.is_at_end() {
                return Step::Ended;
            }
            self.zeros_due = self.assembler.open_next_group().saturating_mul(GROUP_BYTES as u64);
            self.is_closed = false;
            self.position = 0;
        } else if self.assembler.is_group_over() {
            self.close_group();
        } else if let Some(found) = self.first_pages.pop_front().or_else(|| self.scanner.next()) {
            self.assembler.push(found);
        } else if self.scanner.has_ended() {
            self.close_group();
        } else {
            return Step::NeedsInput;
        }
        Step::Progressed
    }

    fn close_group(&mut self) {
        self.is_closed = true;
        self.assembler.close_group(&self.scanner);
        if (self.checks_parity || self.is_forgiving) && self.assembler.group.contradicts_itself() {
            self.assembler.note_loss(Cause::Contradiction);
        }
    }
}

/// A reader together with its input.
struct WithInput<'a, R>(&'a mut SequentialReader, R);

impl<R: Read> Read for WithInput<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut self.1, buffer)
    }
}
