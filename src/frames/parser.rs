//! Taking a payload apart in order, as its bytes arrive. Every whole read goes through this.
//!
//! It builds the table that the frames call for, and accepts no other. So if a file passes, a seek
//! in it finds just what a stream does.

use std::ops::Range;

use super::format::{self, LABEL, Label, PADDING_MAGIC, PAIR, Signature, Table};
use super::format::{FRAME_SIZE, OUT_OF_PLACE, WRONG_TABLE};
use super::frame::Frame;
use crate::records::{Damage, Report};
use crate::{Error, Result};

/// How much is searched at a time for the next label.
const SEARCH_STEP: usize = 64 * 1024;

#[derive(Clone, Copy)]
enum State {
    Label,
    Frame,
    /// After the last label or some padding: the header of more padding, or that of the table.
    Trailer,
    /// The bytes of padding that are left.
    Padding(u32),
    /// The bytes of the table that have passed.
    Table(u64),
    /// After damage, and before the next label.
    Searching,
    /// After the last label of a damaged file, whose table there is nothing to compare with.
    Ignoring,
}

/// Frames that are lost to damage, from one intact frame to the next.
struct Loss {
    /// Where they end in the payload: at the next label, or [`u64::MAX`] until that is found.
    payload_end: u64,
    /// It is empty for damage after the last frame, and if nothing tells how much is lost.
    plaintext: Range<u64>,
}

pub(super) struct Parser {
    signature: Signature,
    state: State,
    /// The part of a label or a header that has arrived.
    pending: Vec<u8>,
    /// The frame that is arriving, or that [`push`](Self::push) has just completed.
    pub frame: Frame,
    /// It is `None` after damage.
    table: Option<Table>,
    /// The bytes of payload so far, those lost included.
    pub position: u64,
    /// Where the latest frame ends in the payload.
    frame_end: u64,
    /// Where it ends in the plaintext.
    pub offset: u64,
    /// Whether the length of the plaintext is known, from the last label or a short frame.
    has_end: bool,
    losses: Vec<Loss>,
}

impl Parser {
    pub(super) fn new(signature: Signature) -> Self {
        Self {
            signature,
            state: State::Label,
            pending: Vec::new(),
            frame: Frame::default(),
            table: Some(Table::default()),
            position: 0,
            frame_end: 0,
            offset: 0,
            has_end: false,
            losses: Vec::new(),
        }
    }

    /// Takes some of `bytes`. It returns how many, and whether they complete a frame.
    pub(super) fn push(&mut self, bytes: &[u8]) -> Result<(usize, bool)> {
        let wanted = match self.state {
            State::Label => LABEL - self.pending.len(),
            State::Frame => self.frame.label.unit_len() - self.frame.unit.len(),
            State::Trailer => PAIR - self.pending.len(),
            State::Padding(left) => left as usize,
            State::Searching => SEARCH_STEP,
            State::Table(_) | State::Ignoring => bytes.len(),
        };
        let bytes = &bytes[..wanted.min(bytes.len())];
        let mut len = bytes.len();
        let is_complete = len == wanted;
        match self.state {
            State::Label | State::Trailer if !is_complete => self.pending.extend(bytes),
            State::Label => {
                self.pending.extend(bytes);
                self.take_label(self.position + len as u64)?;
            }
            State::Frame => {
                self.frame.unit.extend_from_slice(bytes);
                if is_complete {
                    self.position += len as u64;
                    self.take_frame()?;
                    return Ok((len, true));
                }
            }
            State::Trailer => {
                self.pending.extend(bytes);
                self.take_trailer()?;
            }
            State::Padding(_) if is_complete => self.state = State::Trailer,
            State::Padding(left) => self.state = State::Padding(left - len as u32),
            State::Table(passed) => self.compare_table(passed, bytes)?,
            State::Searching => {
                self.pending.extend(bytes);
                self.signature.drop_until_label(&mut self.pending);
                if let Some(surplus) = self.pending.len().checked_sub(LABEL) {
                    len -= surplus;
                    self.take_label(self.position + len as u64)?;
                }
            }
            State::Ignoring => {}
        }
        self.position += len as u64;
        Ok((len, false))
    }

    /// Passes over `len` bytes of damage.
    pub(super) fn skip(&mut self, len: u64) {
        if !self.is_in_damage() {
            let plaintext = self.arriving();
            self.state = if self.has_end { State::Ignoring } else { State::Searching };
            // If the frame that is lost was short, it was the last.
            self.has_end |= !plaintext.end.is_multiple_of(FRAME_SIZE);
            self.losses.push(Loss { payload_end: u64::MAX, plaintext });
        }
        self.table = None;
        self.position += len;
        self.pending.clear();
    }

    /// Checks that the payload can end here.
    pub(super) fn finish(&self) -> Result<()> {
        match (self.state, &self.table) {
            (State::Table(passed), Some(table)) if passed == table.len() => Ok(()),
            (State::Searching | State::Ignoring, _) => Ok(()),
            _ => Err(Error::InvalidFrames("they end without a whole seek table")),
        }
    }

    /// The plaintext of the frame that is arriving. It is empty until that frame's header has.
    pub(super) fn arriving(&self) -> Range<u64> {
        let size = match self.state {
            State::Frame => self.frame.stated_size().unwrap_or(0),
            _ => 0,
        };
        self.offset..self.offset + size
    }

    /// Whether no label has been found since the latest damage.
    pub(super) fn is_in_damage(&self) -> bool {
        self.losses.last().is_some_and(|loss| loss.payload_end == u64::MAX)
    }

    /// Whether every frame has passed, or has been found to be lost.
    pub(super) fn has_passed_all_frames(&self) -> bool {
        self.has_end && self.losses.last().is_none_or(|loss| loss.plaintext.end <= self.offset)
    }

    /// Turns a report on the payload into one on the plaintext.
    pub(super) fn translate(&self, mut report: Report) -> Result<Report> {
        if report.cut.is_none()
            && !self.has_end
            && let Some(last) = report.damaged.last()
        {
            // Nothing tells how much plaintext the last run has cost, just as after a cut.
            let segment = *last.segments.start();
            report.cut = Some(Damage { segments: segment..=segment, offset: 0, length: 0 });
            report.truncated = true;
        }
        translate(report, self.offset, |run| {
            let index = self.losses.partition_point(|loss| loss.payload_end <= run.offset);
            match self.losses.get(index) {
                Some(loss) => Ok(loss.plaintext.clone()),
                None => Ok(self.offset..self.offset),
            }
        })
    }

    /// Acts on the label in `pending`, which ends at `position`.
    fn take_label(&mut self, position: u64) -> Result<()> {
        let label = Label::parse(&self.pending, &self.signature)?;
        let start = position - LABEL as u64;
        label.check_follows(self.offset, start - self.frame_end)?;
        if let State::Searching = self.state
            && let Some(loss) = self.losses.last_mut()
        {
            *loss = Loss { payload_end: start, plaintext: self.offset..label.offset };
        }
        self.frame_end = start;
        self.offset = label.offset;
        self.state = if !label.is_end() {
            State::Frame
        } else if self.table.is_some() {
            State::Trailer
        } else {
            State::Ignoring
        };
        self.has_end = label.is_end();
        self.frame.reset(label);
        self.frame.unit.reserve_exact(label.unit_len());
        self.frame.unit.extend_from_slice(&self.pending[..LABEL]);
        self.pending.clear();
        Ok(())
    }

    fn take_frame(&mut self) -> Result<()> {
        let label = self.frame.label;
        let size = self.frame.stated_size()?;
        if let Some(table) = &mut self.table {
            table.add_frame(label.frame_len, size)?;
        }
        self.state = State::Label;
        self.frame_end = self.position;
        self.offset = label.offset + size;
        self.has_end = size < FRAME_SIZE;
        Ok(())
    }

    fn take_trailer(&mut self) -> Result<()> {
        let header = std::mem::take(&mut self.pending).try_into().expect("it is complete");
        let (PADDING_MAGIC, len) = format::parse_pair(header) else {
            return self.compare_table(0, &header);
        };
        let table = self.table.as_mut().expect("a damaged file's trailer is ignored");
        table.add_padding(len.checked_add(PAIR as u32).ok_or(OUT_OF_PLACE)?)?;
        self.state = if len == 0 { State::Trailer } else { State::Padding(len) };
        Ok(())
    }

    fn compare_table(&mut self, passed: u64, bytes: &[u8]) -> Result<()> {
        let table = self.table.as_ref().expect("a damaged file's trailer is ignored");
        self.state = State::Table(passed + bytes.len() as u64);
        let is_same = table.bytes(passed).take(bytes.len()).eq(bytes.iter().copied());
        if is_same { Ok(()) } else { Err(WRONG_TABLE) }
    }
}

/// Gives each run of a report the plaintext that it costs, which `cost` finds, and joins the runs
/// that cost the same frames. `end` is where the last intact frame ends.
pub(super) fn translate(
    mut report: Report,
    end: u64,
    mut cost: impl FnMut(&Damage) -> Result<Range<u64>>,
) -> Result<Report> {
    for run in std::mem::take(&mut report.damaged) {
        let lost = cost(&run)?;
        match report.damaged.last_mut() {
            Some(last) if lost.start < last.offset + last.length.max(1) => {
                last.segments = *last.segments.start()..=*run.segments.end();
                last.length = last.length.max(lost.end - last.offset);
            }
            _ => report.damaged.push(Damage {
                offset: lost.start,
                length: lost.end - lost.start,
                ..run
            }),
        }
    }
    if let Some(cut) = &mut report.cut {
        cut.offset = end;
    }
    Ok(report)
}
