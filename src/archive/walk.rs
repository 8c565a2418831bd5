//! Hopping from header to header, which needs no index and works on a pipe.

use std::ops::Range;

use super::carrier::Parts;
use super::header::{self, BLOCK, Found, Header, Trail};
use super::index::{Cursor, Index};
use super::resync::{self, Habits};
use super::source::Source;
use super::{Error, Result, sniff};

/// A stretch of an archive where headers should be, and can't be read.
#[derive(Debug)]
pub struct Gap {
    bytes: Range<u64>,
    cause: Error,
    may_hide_members: bool,
}

impl Gap {
    /// Where it starts in the plaintext.
    pub fn start(&self) -> u64 {
        self.bytes.start
    }

    /// Where the next member was found, if one was.
    pub fn end(&self) -> Option<u64> {
        (self.bytes.end < u64::MAX).then_some(self.bytes.end)
    }

    /// The first thing that was wrong with it.
    pub fn cause(&self) -> &Error {
        &self.cause
    }

    /// Whether members whose names are unknown may have been in it. If not, it holds only the
    /// index or the end marker, or the index has named its members.
    pub fn may_hide_members(&self) -> bool {
        self.may_hide_members
    }

    /// What is wrong at `offset`, if that is in one of `gaps`, which are in order.
    pub(super) fn cause_at(gaps: &[Self], offset: u64) -> Option<Error> {
        let gap = gaps.get(gaps.partition_point(|gap| gap.bytes.end <= offset))?;
        match gap.cause {
            _ if offset < gap.bytes.start => None,
            Error::Damaged(ref damage) => Some(Error::Damaged(damage.clone())),
            Error::Malformed { offset, cause } => Some(Error::Malformed { offset, cause }),
            _ => None,
        }
    }
}

/// A pass over an archive from its start.
#[derive(Debug, Default)]
pub(super) struct Walk {
    /// Where the next member should start.
    position: u64,
    has_ended: bool,
    habits: Habits,
    seen: Index,
    gaps: Vec<Gap>,
    /// The index that the archive carries, from when the walk reaches it.
    carried: Option<Parts>,
    is_in_carriers: bool,
}

impl Walk {
    /// The next member whose headers are intact. The caller may read its data before calling again.
    pub(super) fn next(&mut self, source: &mut dyn Source) -> Result<Option<Header>> {
        if self.position == 0 && !self.has_ended {
            source.hold(Some(0));
            sniff::check_start(source)?;
        }
        while !self.has_ended {
            let mut trail = Trail::default();
            // If the headers turn out to be bad, the search for good ones starts at the last of them.
            source.hold(Some(self.position));
            let found = header::read_with_trail(source, self.position, &mut trail);
            source.hold(None);
            let header = match found {
                Ok(Found::Member(header)) => *header,
                Ok(Found::Zeros | Found::Nothing) => {
                    self.reach_end(source, &trail)?;
                    continue;
                }
                Err(error) if error.is_damage() => {
                    self.cross_gap(source, &trail, error)?;
                    continue;
                }
                Err(error) => return Err(error),
            };
            self.position = header.member.bytes.end;
            self.is_in_carriers = header.index_start().is_some();
            if let Some(start) = header.index_start() {
                let mut parts = self.carried.take().unwrap_or_else(|| Parts::new(start));
                self.carried = parts.add(&header).then_some(parts);
                continue;
            }
            self.habits.learn(&header);
            self.seen.push(&header.member)?;
            return Ok(Some(header));
        }
        Ok(None)
    }

    /// The members and the gaps, once the walk has ended. If it came to an index that agrees with
    /// every header, the members include those in the gaps.
    pub(super) fn finish(mut self) -> (Index, Vec<Gap>) {
        let carried = self.carried.filter(|_| !self.gaps.is_empty()).and_then(Parts::into_index);
        match carried.filter(|index| includes(index, &self.seen)) {
            Some(index) => {
                let named = self.gaps.iter_mut().filter(|gap| gap.bytes.end <= index.end());
                named.for_each(|gap| gap.may_hide_members = false);
                (index, self.gaps)
            }
            None => (self.seen, self.gaps),
        }
    }

    fn reach_end(&mut self, source: &mut dyn Source, trail: &Trail) -> Result<()> {
        let offset = self.position;
        // What xtink wrote ends with its index. Zeros before that are a hole in a salvaged file.
        if self.habits.has_stamps() && !self.is_in_carriers {
            return self.cross_gap(
                source,
                trail,
                Error::Malformed { offset, cause: "it stops too soon" },
            );
        }
        self.has_ended = true;
        let (cause, may_hide_members) = match source.size() {
            Ok(size) if size.next_multiple_of(BLOCK) >= offset => return Ok(()),
            Ok(size) => (Error::cut_inside_member(size), true),
            Err(error) if error.is_damage() => (error, false),
            Err(error) => return Err(error),
        };
        self.gaps.push(Gap { bytes: offset..u64::MAX, cause, may_hide_members });
        Ok(())
    }

    fn cross_gap(&mut self, source: &mut dyn Source, trail: &Trail, cause: Error) -> Result<()> {
        let start = self.position;
        let crossing = resync::next_member(source, start, trail, &self.habits)?;
        source.hold(None);
        self.position = crossing.next.unwrap_or(u64::MAX);
        self.has_ended = crossing.next.is_none();
        let may_hide_members = !(self.is_in_carriers || crossing.is_only_the_index);
        self.gaps.push(Gap { bytes: start..self.position, cause, may_hide_members });
        Ok(())
    }
}

/// Whether `index` lists every member of `part`, each just as `part` does.
fn includes(index: &Index, part: &Index) -> bool {
    let (mut listed, mut seen) = (Cursor::default(), Cursor::default());
    while let Some(member) = seen.next(part) {
        loop {
            match listed.next(index) {
                Some(entry) if entry.bytes.start < member.bytes.start => {}
                Some(entry) if entry == member => break,
                _ => return false,
            }
        }
    }
    true
}
