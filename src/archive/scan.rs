//! Reading an archive header by header, which needs no index and works on a pipe.
//!
//! After a lost header, any block with a good checksum might start the next member. But a member
//! may itself be a tar, whose headers are as good as the archive's own. In what xtink wrote, the
//! stamps tell them apart, unless a file was crafted to hold the right ones, which is why a gap
//! leaves doubt. In another tar, the chain of headers from a block is followed to see how it ends.

use std::collections::HashSet;

use super::carrier::IndexParts;
use super::header::{
    self, AtOffset, BLOCK, Block, END_MARKER, Header, ReadProgress, Stamp, is_header, read_block,
};
use super::index::Index;
use super::source::{TarSource, end_of_damage};
use super::{Error, Gap, Member, Result, sniff};
use crate::entries::{steps, tidy};

/// Tars pad themselves to a multiple of this, so one of them ends with fewer zeros than
/// `END_MARKER + RECORD`.
const RECORD: u64 = 20 * BLOCK;

/// What a whole [`HeaderScan`] has found.
pub(super) struct ScanResult {
    pub index: Index,
    pub gaps: Vec<Gap>,
    /// Whether the archive's own index disagrees with a header.
    pub is_index_wrong: bool,
    /// See [`Catalog::is_index_backed`](super::Catalog::is_index_backed).
    pub is_index_backed: Option<bool>,
}

/// A pass over the headers of an archive, from its start.
#[derive(Debug, Default)]
pub(super) struct HeaderScan {
    /// Where the next member should start.
    position: u64,
    has_ended: bool,
    seen_members: SeenMembers,
    seen: Index,
    gaps: Vec<Gap>,
    /// The index that the archive carries, from when the scan reaches it.
    carried: Option<IndexParts>,
    is_in_carriers: bool,
    /// Whether it starts with a stamped header, and whether it ends just after the carriers. With
    /// both, those are the archive's own, and not the bytes of a file in it.
    starts_as_ours: bool,
    ends_as_ours: bool,
    has_met_a_stamp: bool,
    /// The tidy names so far. They are kept only after a gap in a stamped archive.
    names: Option<HashSet<Vec<u8>>>,
}

impl HeaderScan {
    /// The next member whose headers are intact. The caller may read its data before calling again.
    pub(super) fn next(&mut self, source: &mut dyn TarSource) -> Result<Option<Header>> {
        if self.position == 0 && !self.has_ended {
            source.hold(Some(0));
            sniff::check_start(source)?;
        }
        while !self.has_ended {
            let mut progress = ReadProgress::default();
            // If the headers turn out to be bad, the search for good ones starts at the last of them.
            source.hold(Some(self.position));
            let found = header::read_noting_progress(source, self.position, &mut progress);
            source.hold(None);
            let header = match found {
                Ok(AtOffset::Member(header)) => *header,
                Ok(AtOffset::Zeros | AtOffset::Nothing) => {
                    self.reach_end(source, &progress)?;
                    continue;
                }
                Err(error) if error.is_damage() => {
                    self.skip_gap(source, &progress, error)?;
                    continue;
                }
                Err(error) => return Err(error),
            };
            if self.repeats_a_name(&header) {
                let (offset, cause) = (self.position, "a name that came before is there again");
                self.skip_gap(source, &progress, Error::Malformed { offset, cause })?;
                continue;
            }
            self.starts_as_ours |= self.position == 0 && header.is_in_place();
            self.position = header.member.bytes.end;
            self.is_in_carriers = header.index_start().is_some();
            if let Some(start) = header.index_start() {
                let mut parts = self.carried.take().unwrap_or_else(|| IndexParts::new(start));
                self.carried = parts.add(&header).then_some(parts);
                continue;
            }
            self.seen_members.add(&header);
            self.seen.push(&header.member)?;
            return Ok(Some(header));
        }
        Ok(None)
    }

    /// Whether a header after a gap has the name of an earlier member. xtink never writes a name
    /// twice, so such a header is the bytes of a file, even if its stamp is right.
    fn repeats_a_name(&mut self, header: &Header) -> bool {
        self.has_met_a_stamp |= header.is_in_place();
        if !self.has_met_a_stamp || self.gaps.is_empty() || header.index_start().is_some() {
            return false;
        }
        let so_far = || self.seen.members().map(|member| tidy(&member.name)).collect();
        !self.names.get_or_insert_with(so_far).insert(tidy(&header.member.name))
    }

    /// The members and the gaps, once the scan has ended. If it came to an index that agrees with
    /// every header, the members include those in the gaps.
    pub(super) fn finish(self) -> ScanResult {
        let carried = self.carried.and_then(IndexParts::into_index);
        let is_own = carried.is_some() && self.starts_as_ours && self.ends_as_ours;
        let mut gaps = self.gaps;
        let agreed = carried.filter(|index| index_agrees(index, &self.seen, &gaps));
        let agrees = agreed.is_some();
        let index = agreed.unwrap_or(self.seen);
        for gap in &mut gaps {
            gap.may_hide_members &= !(agrees && gap.bytes.end <= index.end());
            gap.leaves_doubt = !(agrees && is_own) && gap.bytes.start < index.end();
        }
        let is_backed = agrees && gaps.first().is_none_or(|gap| gap.bytes.start >= index.end());
        let is_index_backed =
            if self.starts_as_ours { is_own.then_some(is_backed) } else { Some(true) };
        ScanResult { index, gaps, is_index_wrong: is_own && !agrees, is_index_backed }
    }

    /// Handles a block of zeros, or the end of the plaintext, where a header might be.
    fn reach_end(&mut self, source: &mut dyn TarSource, progress: &ReadProgress) -> Result<()> {
        let offset = self.position;
        // What xtink wrote ends with its index. Zeros before that are a hole in a salvaged file.
        if self.seen_members.has_stamps && !self.is_in_carriers {
            let cause = Error::Malformed { offset, cause: "it stops too soon" };
            return self.skip_gap(source, progress, cause);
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

    /// Goes on to the next member after a bad header, and notes the gap.
    fn skip_gap(
        &mut self,
        source: &mut dyn TarSource,
        progress: &ReadProgress,
        cause: Error,
    ) -> Result<()> {
        let start = self.position;
        let (next, is_index) = next_member(source, start, progress, &self.seen_members)?;
        source.hold(None);
        self.position = next.unwrap_or(u64::MAX);
        self.has_ended = next.is_none();
        let may_hide_members = !(self.is_in_carriers || is_index);
        self.gaps.push(Gap::new(start..self.position, cause, may_hide_members));
        Ok(())
    }
}

/// Whether `index` lists the members that were `seen`, each just as it was, and has no others but
/// in the gaps.
fn index_agrees(index: &Index, seen: &Index, gaps: &[Gap]) -> bool {
    let mut seen = seen.members().peekable();
    let is_explained = |entry: Member| {
        seen.next_if_eq(&entry).is_some() || Gap::cause_at(gaps, entry.bytes.start).is_some()
    };
    index.members().all(is_explained) && seen.next().is_none()
}

/// What the members so far have had in common.
#[derive(Debug, Default)]
struct SeenMembers {
    /// Whether the latest had a stamp, and was where the stamp says.
    has_stamps: bool,
    top: TopFolder,
}

/// The first component of their names.
#[derive(Debug, Default)]
enum TopFolder {
    #[default]
    Unseen,
    Shared(Vec<u8>),
    Various,
}

impl SeenMembers {
    fn add(&mut self, header: &Header) {
        self.has_stamps = header.is_in_place();
        let name = &header.member.name;
        match &self.top {
            // A lone file at the top says nothing about the names that follow it.
            TopFolder::Unseen if name.contains(&b'/') => {
                self.top = TopFolder::Shared(top_of(name).into())
            }
            TopFolder::Shared(top) if top == top_of(name) => {}
            _ => self.top = TopFolder::Various,
        }
    }

    /// Whether a member is in the one top folder that all the others share, if they share one.
    fn shares_top_folder(&self, member: &Member) -> bool {
        !matches!(&self.top, TopFolder::Shared(top) if top != top_of(&member.name))
    }
}

fn top_of(name: &[u8]) -> &[u8] {
    if name.starts_with(b"./") { b"." } else { steps(name).next().unwrap_or_default() }
}

/// Looks for the first member after the one that should have started at `start`. Returns where it
/// starts, if there is one, and whether a stamp on the way showed that the index began at `start`.
fn next_member(
    source: &mut dyn TarSource,
    start: u64,
    progress: &ReadProgress,
    seen_members: &SeenMembers,
) -> Result<(Option<u64>, bool)> {
    let starts_the_index = |stamp| stamp == Some(Stamp::Index(start));
    let mut is_index = starts_the_index(progress.stamp);
    let mut position = progress.last_block;
    loop {
        source.hold(Some(position));
        let block = match read_block(source, position) {
            Ok(block) => block,
            Err(error) if error.is_damage() => match next_good_block(&error, position) {
                Some(next) => {
                    position = next;
                    continue;
                }
                None => return Ok((None, is_index)),
            },
            Err(error) => return Err(error),
        };
        let stamp = Stamp::of(&block);
        is_index |= starts_the_index(stamp);
        let outcome = match stamp {
            _ if position == progress.last_block || !could_be_a_header(&block) => {
                MemberStart::NotUpTo(position)
            }
            Some(Stamp::Member(own) | Stamp::Index(own)) if own == position => MemberStart::Here,
            None if !seen_members.has_stamps && !may_be_cut_off(&block) => {
                follow_chain(source, position, seen_members)?
            }
            _ => MemberStart::NotUpTo(position),
        };
        match outcome {
            MemberStart::Here => return Ok((Some(position), is_index)),
            MemberStart::NotUpTo(last_block) => position = last_block + BLOCK,
        }
    }
}

fn next_good_block(error: &Error, offset: u64) -> Option<u64> {
    let end = end_of_damage(error, offset).or_else(|| end_of_damage(error, offset + BLOCK - 1))?;
    end.checked_next_multiple_of(BLOCK)
}

/// Most blocks of data fail on the first digit of the checksum, which spares adding them up.
fn could_be_a_header(block: &Block) -> bool {
    matches!(tar::Header::from_byte_slice(block).as_old().cksum[0], b' ' | b'0'..=b'7')
        && is_header(block)
}

/// Whether a name fills its field, as the start of a long name does whose own header was lost.
fn may_be_cut_off(block: &Block) -> bool {
    let fields = tar::Header::from_byte_slice(block).as_old();
    !b"xX".contains(&fields.linkflag[0]) && (fields.name[99] != 0 || fields.linkname[99] != 0)
}

/// Whether a block starts a member of this archive.
enum MemberStart {
    /// A member of this archive starts here.
    Here,
    /// None starts here, or anywhere up to and including this block.
    NotUpTo(u64),
}

/// Follows the headers from `start`. If they lead to something that isn't a header, or to an end
/// marker that isn't the end, they are those of an inner tar. If nothing shows either way, they are
/// believed unless they leave the one folder that has held every member so far.
fn follow_chain(
    source: &mut dyn TarSource,
    start: u64,
    seen_members: &SeenMembers,
) -> Result<MemberStart> {
    let (mut position, mut last_block, mut shares_top) = (start, start, true);
    let limit = start.saturating_add(source.lookahead());
    let is_ours = loop {
        if position > limit {
            break shares_top;
        }
        let mut progress = ReadProgress::default();
        let found = header::read_noting_progress(source, position, &mut progress);
        // A size in an inner tar that was cut short can point anywhere, so the search goes on
        // after the last real header, and not from where the chain ended.
        if progress.last_block > position || matches!(found, Ok(AtOffset::Member(_))) {
            last_block = progress.last_block;
        }
        match found {
            Ok(AtOffset::Member(header)) => {
                shares_top &= position > start || seen_members.shares_top_folder(&header.member);
                position = header.member.bytes.end;
            }
            Ok(AtOffset::Zeros) => match zeros_to_the_end(source, position)? {
                // Two tars that ended together would each have left an end marker.
                Some(zeros) => break shares_top || zeros < 2 * END_MARKER,
                None => break false,
            },
            Ok(AtOffset::Nothing) | Err(Error::Damaged(_)) => break shares_top,
            Err(Error::Malformed { .. } | Error::Limit(_)) => break false,
            Err(error) => return Err(error),
        }
    };
    Ok(if is_ours { MemberStart::Here } else { MemberStart::NotUpTo(last_block) })
}

/// Counts the zeros from `start` on, if they are all that is left and one tar could have written
/// them. Damage among them could hide anything, and counts as the most that is allowed.
fn zeros_to_the_end(source: &mut dyn TarSource, start: u64) -> Result<Option<u64>> {
    let (most, mut zeros) = (END_MARKER + RECORD, 0);
    while zeros < most {
        match source.bytes_at(start + zeros) {
            Ok([]) => return Ok(Some(zeros)),
            Ok(bytes) if bytes.iter().all(|&byte| byte == 0) => zeros += bytes.len() as u64,
            Ok(_) => break,
            Err(Error::Damaged(_)) => return Ok(Some(most)),
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}
