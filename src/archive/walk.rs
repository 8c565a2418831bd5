//! Hopping from header to header, which needs no index and works on a pipe.

use std::collections::HashSet;

use super::carrier::Parts;
use super::header::{self, END_MARKER, Found, Header, Trail};
use super::index::Index;
use super::resync::{self, Habits};
use super::source::Source;
use super::{Error, Gap, Member, Result, sniff};
use crate::entries::tidy;

/// What a whole [`Walk`] has found.
pub(super) struct Findings {
    pub index: Index,
    pub gaps: Vec<Gap>,
    /// Whether the archive's own index disagrees with a header.
    pub is_index_wrong: bool,
    /// See [`Catalog::is_index_backed`](super::Catalog::is_index_backed).
    pub is_index_backed: Option<bool>,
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
    /// Whether it starts with a stamped header, and whether it ends just after the carriers. With
    /// both, those are the archive's own, and not the bytes of a file in it.
    starts_as_ours: bool,
    ends_as_ours: bool,
    has_met_a_stamp: bool,
    /// The tidy names so far. They are kept only after a gap in a stamped archive.
    names: Option<HashSet<Vec<u8>>>,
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
            if self.is_impostor(&header) {
                let (offset, cause) = (self.position, "a name that came before is there again");
                self.cross_gap(source, &trail, Error::Malformed { offset, cause })?;
                continue;
            }
            self.starts_as_ours |= self.position == 0 && header.is_in_place();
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

    /// Whether a header would replace an earlier member, and may only be the bytes of a file. A
    /// stamp can be foreseen and forged, but xtink never writes a name twice.
    fn is_impostor(&mut self, header: &Header) -> bool {
        self.has_met_a_stamp |= header.is_in_place();
        if !self.has_met_a_stamp || self.gaps.is_empty() || header.index_start().is_some() {
            return false;
        }
        let so_far = || self.seen.members().map(|member| tidy(&member.name)).collect();
        !self.names.get_or_insert_with(so_far).insert(tidy(&header.member.name))
    }

    /// The members and the gaps, once the walk has ended. If it came to an index that agrees with
    /// every header, the members include those in the gaps.
    pub(super) fn finish(self) -> Findings {
        let carried = self.carried.and_then(Parts::into_index);
        let is_own = carried.is_some() && self.starts_as_ours && self.ends_as_ours;
        let mut gaps = self.gaps;
        let agreed = carried.filter(|index| fits(index, &self.seen, &gaps));
        let agrees = agreed.is_some();
        let index = agreed.unwrap_or(self.seen);
        for gap in &mut gaps {
            gap.may_hide_members &= !(agrees && gap.bytes.end <= index.end());
            gap.leaves_doubt = !(agrees && is_own) && gap.bytes.start < index.end();
        }
        let is_backed = agrees && gaps.first().is_none_or(|gap| gap.bytes.start >= index.end());
        let is_index_backed =
            if self.starts_as_ours { is_own.then_some(is_backed) } else { Some(true) };
        Findings { index, gaps, is_index_wrong: is_own && !agrees, is_index_backed }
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
            Ok(size) if size >= offset => {
                self.ends_as_ours = self.is_in_carriers && size == offset + END_MARKER;
                // Carriers that stop short of the end may be inside a file, and hide what follows.
                self.carried.take_if(|_| !self.ends_as_ours);
                return Ok(());
            }
            Ok(size) => (Error::cut_inside_member(size), true),
            Err(error) if error.is_damage() => (error, false),
            Err(error) => return Err(error),
        };
        self.gaps.push(Gap::new(offset..u64::MAX, cause, may_hide_members));
        Ok(())
    }

    fn cross_gap(&mut self, source: &mut dyn Source, trail: &Trail, cause: Error) -> Result<()> {
        let start = self.position;
        let crossing = resync::next_member(source, start, trail, &self.habits)?;
        source.hold(None);
        self.position = crossing.next.unwrap_or(u64::MAX);
        self.has_ended = crossing.next.is_none();
        let may_hide_members = !(self.is_in_carriers || crossing.is_only_the_index);
        self.gaps.push(Gap::new(start..self.position, cause, may_hide_members));
        Ok(())
    }
}

/// Whether `index` lists the members that were `seen`, each just as it was, and has no others but
/// in the gaps.
fn fits(index: &Index, seen: &Index, gaps: &[Gap]) -> bool {
    let mut seen = seen.members().peekable();
    let is_explained = |entry: Member| {
        seen.next_if_eq(&entry).is_some() || Gap::cause_at(gaps, entry.bytes.start).is_some()
    };
    index.members().all(is_explained) && seen.next().is_none()
}
