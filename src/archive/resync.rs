//! Finding the next member after a header has been lost.
//!
//! Any block with a good checksum might be it, but a member may itself be a tar, whose headers are
//! as good as the archive's own. In what xtink wrote, the stamps settle it, unless a file was
//! crafted to foresee them, which is why a gap leaves doubt. In another tar, the
//! chain of headers that a block starts is followed to see how it ends.

use super::header::{
    self, BLOCK, Block, END_MARKER, Found, Header, Stamp, Trail, is_header, read_block,
};
use super::source::{Source, end_of_damage};
use super::{Error, Member, Result};
use crate::entries::steps;

/// Tars pad themselves to a multiple of this, so one of them ends with fewer zeros than
/// `END_MARKER + RECORD`.
const RECORD: u64 = 20 * BLOCK;

/// What the members so far have had in common.
#[derive(Debug, Default)]
pub(super) struct Habits {
    /// Whether the latest had a stamp, and was where the stamp says.
    has_stamps: bool,
    top: Top,
}

/// The first step of their names.
#[derive(Debug, Default)]
enum Top {
    #[default]
    Unseen,
    Shared(Vec<u8>),
    Various,
}

impl Habits {
    pub(super) fn learn(&mut self, header: &Header) {
        self.has_stamps = header.is_in_place();
        let name = &header.member.name;
        match &self.top {
            // A lone file at the top says nothing about the names that follow it.
            Top::Unseen if name.contains(&b'/') => self.top = Top::Shared(top_of(name).into()),
            Top::Shared(top) if top == top_of(name) => {}
            _ => self.top = Top::Various,
        }
    }

    pub(super) fn has_stamps(&self) -> bool {
        self.has_stamps
    }

    fn suit(&self, member: &Member) -> bool {
        !matches!(&self.top, Top::Shared(top) if top != top_of(&member.name))
    }
}

fn top_of(name: &[u8]) -> &[u8] {
    if name.starts_with(b"./") { b"." } else { steps(name).next().unwrap_or_default() }
}

/// How a search ended.
pub(super) struct Crossing {
    /// Where the next member starts, if there is one.
    pub next: Option<u64>,
    /// Whether a stamp on the way showed that the search began at the index.
    pub is_only_the_index: bool,
}

/// Looks for the first member after the one that should have started at `start`.
pub(super) fn next_member(
    source: &mut dyn Source,
    start: u64,
    trail: &Trail,
    habits: &Habits,
) -> Result<Crossing> {
    let starts_the_index = |stamp| stamp == Some(Stamp::Index(start));
    let mut crossing = Crossing { next: None, is_only_the_index: starts_the_index(trail.stamp) };
    let mut position = trail.last_block;
    loop {
        source.hold(Some(position));
        let block = match read_block(source, position) {
            Ok(block) => block,
            Err(error) if error.is_damage() => match next_good_block(&error, position) {
                Some(next) => {
                    position = next;
                    continue;
                }
                None => return Ok(crossing),
            },
            Err(error) => return Err(error),
        };
        let stamp = Stamp::of(&block);
        crossing.is_only_the_index |= starts_the_index(stamp);
        let verdict = match stamp {
            _ if position == trail.last_block || !could_be_a_header(&block) => {
                Verdict::NotUpTo(position)
            }
            Some(Stamp::Member(own) | Stamp::Index(own)) if own == position => Verdict::Ours,
            None if !habits.has_stamps && !may_be_cut_off(&block) => {
                judge_chain(source, position, habits)?
            }
            _ => Verdict::NotUpTo(position),
        };
        match verdict {
            Verdict::Ours => return Ok(Crossing { next: Some(position), ..crossing }),
            Verdict::NotUpTo(last_block) => position = last_block + BLOCK,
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

enum Verdict {
    /// A member of this archive starts here.
    Ours,
    /// None starts here, or anywhere up to and including this block.
    NotUpTo(u64),
}

/// Follows the headers from `start`. If they lead to something that isn't a header, or to an end
/// marker that isn't the end, they are those of an inner tar. If nothing shows either way, they are
/// believed unless they leave the one folder that has held every member so far.
fn judge_chain(source: &mut dyn Source, start: u64, habits: &Habits) -> Result<Verdict> {
    let (mut position, mut last_block, mut suits) = (start, start, true);
    let horizon = start.saturating_add(source.reach());
    let is_ours = loop {
        if position > horizon {
            break suits;
        }
        let mut trail = Trail::default();
        let found = header::read_with_trail(source, position, &mut trail);
        // A size in an inner tar that was cut short can point anywhere, so the place where a chain
        // ends up is no measure of how much to pass over. Only real headers are.
        if trail.last_block > position || matches!(found, Ok(Found::Member(_))) {
            last_block = trail.last_block;
        }
        match found {
            Ok(Found::Member(header)) => {
                suits &= position > start || habits.suit(&header.member);
                position = header.member.bytes.end;
            }
            Ok(Found::Zeros) => match zeros_to_the_end(source, position)? {
                // Two tars that ended together would each have left an end marker.
                Some(zeros) => break suits || zeros < 2 * END_MARKER,
                None => break false,
            },
            Ok(Found::Nothing) | Err(Error::Damaged(_)) => break suits,
            Err(Error::Malformed { .. } | Error::Limit(_)) => break false,
            Err(error) => return Err(error),
        }
    };
    Ok(if is_ours { Verdict::Ours } else { Verdict::NotUpTo(last_block) })
}

/// Counts the zeros from `start` on, if they are all that is left and one tar could have written
/// them. Damage among them could hide anything, and counts as the most that is allowed.
fn zeros_to_the_end(source: &mut dyn Source, start: u64) -> Result<Option<u64>> {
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
