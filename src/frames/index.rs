//! Finding a frame: by the seek table, or if that is damaged or cut off, by a search for labels.

use std::collections::BTreeSet;
use std::io::{BufReader, Read};
use std::ops::Range;
use std::sync::Mutex;

use super::format::{FOOTER, LABEL, Label, OUT_OF_PLACE, PAIR, Table, Unit, WRONG_TABLE};
use super::{Bytes, Frames};
use crate::read_at::{Section, read_exact_at};
use crate::sync::lock;
use crate::{Error, Flaw, Result};

pub(super) enum Index<'a> {
    Table(Table),
    Search(Search<'a>),
}

/// The units on either side of some point. Only damage can lie between them.
pub(super) struct Neighbours {
    pub before: Option<Unit>,
    pub after: Option<Unit>,
}

impl<'a> Index<'a> {
    pub(super) fn new(frames: &Frames, payload: &Bytes<'a>) -> Result<Self> {
        let (size, table) = match payload.size().map_err(Error::reading) {
            Ok(size) => (Some(size), read_table(payload, size)),
            Err(error) => (None, Err(error)),
        };
        let Err(Error::DamagedSegment { segment, bytes, flaw }) = table else {
            return table.map(Self::Table);
        };
        let end = size.unwrap_or(bytes.start);
        Ok(Self::Search(Search {
            frames: frames.clone(),
            payload: payload.clone(),
            has_last_record: size.is_some(),
            damaged_segment: segment,
            flaw,
            known: Mutex::new(Known { units: Vec::new(), gaps: BTreeSet::new(), end }),
        }))
    }

    /// `is_before` must be true of the units up to some point, and false of the rest.
    pub(super) fn neighbours(&self, is_before: impl Fn(&Unit) -> bool) -> Result<Neighbours> {
        let table = match self {
            Self::Table(table) => table,
            Self::Search(search) => return search.neighbours(is_before),
        };
        let units = table.frames() + 1;
        let mut low = 0;
        let mut high = units;
        while low < high {
            let middle = low.midpoint(high);
            if is_before(&table.unit(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(Neighbours {
            before: if low > 0 { Some(table.unit(low - 1)) } else { None },
            after: if low < units { Some(table.unit(low)) } else { None },
        })
    }

    /// The last unit that can be found.
    pub(super) fn last(&self) -> Result<Option<Unit>> {
        Ok(self.neighbours(|_| true)?.before)
    }
}

fn read_table(payload: &Bytes, size: u64) -> Result<Table> {
    let mut footer = [0; FOOTER];
    let footer_start = size.checked_sub(FOOTER as u64).ok_or(WRONG_TABLE)?;
    read_exact_at(payload, &mut footer, footer_start).map_err(Error::reading)?;
    let entries = Table::parse_footer(footer)?;
    let start = size.checked_sub(Table::len_for(entries)).ok_or(WRONG_TABLE)?;

    let capacity = (size - start).min(4 << 20) as usize;
    let mut rows = BufReader::with_capacity(capacity, Section(payload, start..size));
    let table = Table::parse(entries, || {
        let mut row = [0; PAIR];
        rows.read_exact(&mut row).map_err(Error::reading)?;
        Ok(row)
    })?;
    if table.payload_len() != size {
        return Err(WRONG_TABLE);
    }
    Ok(table)
}

/// Checks the label after the last frame, which shows that the table hides no frames. Each other
/// label is checked with its frame.
pub(super) fn check_last_label(frames: &Frames, payload: &Bytes, table: &Table) -> Result<()> {
    let last = table.unit(table.frames());
    let mut label = [0; LABEL];
    match read_exact_at(payload, &mut label, last.start).map_err(Error::reading) {
        Ok(()) if label[..] != last.label.encode(&frames.signature) => Err(WRONG_TABLE),
        Ok(()) | Err(Error::DamagedSegment { .. }) => Ok(()),
        Err(error) => Err(error),
    }
}

/// A binary search of the payload. Each label states its offset, and damage is passed over.
pub(super) struct Search<'a> {
    frames: Frames,
    payload: Bytes<'a>,
    pub has_last_record: bool,
    /// The segment that keeps the table from being read, and what is wrong with it.
    pub damaged_segment: u64,
    pub flaw: Flaw,
    known: Mutex<Known>,
}

/// What the searches so far have found.
struct Known {
    units: Vec<Unit>,
    /// The places from which there is no label before the next of those units.
    gaps: BTreeSet<u64>,
    /// There is no other label from here on.
    end: u64,
}

impl Search<'_> {
    fn neighbours(&self, is_before: impl Fn(&Unit) -> bool) -> Result<Neighbours> {
        let mut known = lock(&self.known);
        // No label starts between this and the first known unit that isn't before.
        let mut limit = known.end;
        let mut tries = 0;
        loop {
            let at = known.units.partition_point(&is_before);
            let before = at.checked_sub(1).map(|index| known.units[index]);
            let after = known.units.get(at).copied();
            let start = before.map_or(0, |unit| unit.bytes().end);
            match after {
                Some(after) => limit = limit.min(after.start),
                None => known.end = limit,
            }
            let is_at_end = before.is_some_and(|unit| unit.label.is_end());
            if start >= limit || is_at_end || known.gaps.contains(&start) {
                known.gaps.insert(start);
                return Ok(Neighbours { before, after });
            }

            // Most readers go in order, and the very next label is all that they need. So only every
            // third try halves the range.
            tries += 1;
            let from = if tries % 3 == 0 { start.midpoint(limit) } else { start };
            let found = self.first_in(from..limit)?;
            if let Some(unit) = found {
                check_order(before, unit)?;
                if let Some(after) = after {
                    check_order(Some(unit), after)?;
                }
                known.units.insert(at, unit);
            }
            if !found.is_some_and(|unit| is_before(&unit)) {
                limit = from;
            }
        }
    }

    /// The first label that starts in these bytes.
    fn first_in(&self, bytes: Range<u64>) -> Result<Option<Unit>> {
        // The bytes of the payload from `start` on that could begin a label.
        let mut held = Vec::new();
        let mut start = bytes.start;
        let mut segment = vec![0; self.frames.layout.segment_len()];
        while start < bytes.end {
            if held.len() >= LABEL {
                let label = Label::parse(&held, &self.frames.signature)?;
                return Ok(Some(Unit { start, label }));
            }
            let offset = start + held.len() as u64;
            match super::read_some(&self.payload, &mut segment, offset) {
                Ok(0) => break,
                Ok(len) => {
                    held.extend(&segment[..len]);
                    start += self.frames.signature.drop_until_label(&mut held) as u64;
                }
                Err(Error::DamagedSegment { bytes, .. }) if bytes.contains(&offset) => {
                    start = bytes.end;
                    held.clear();
                }
                Err(Error::DamagedSegment { .. }) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}

/// Checks that `unit` can follow `before`, or the start of the payload, with only damage between.
fn check_order(before: Option<Unit>, unit: Unit) -> Result<()> {
    let Some(before) = before else { return unit.label.check_follows(0, unit.start) };
    if before.label.is_end()
        || before.bytes().end > unit.start
        || before.label.offset >= unit.label.offset
    {
        return Err(OUT_OF_PLACE);
    }
    unit.label.check_follows(before.label.offset, unit.start - before.start)
}
