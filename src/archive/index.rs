//! The compact list of an archive's members, as it is stored and as it is kept in memory.
//!
//! Each entry is written against the one before, which makes it about 25 bytes. The list is never
//! unpacked as a whole, so that is also all the memory that a member costs. docs/format.md gives
//! the encoding.

use std::ops::Range;

use super::header::BLOCK;
use super::{Error, Kind, Member, Result};
use crate::entries::{MAX_NAME, is_too_deep};

/// Enough for some forty million members.
pub(super) const MAX_INDEX: usize = 1 << 30;
pub(super) const TOO_MANY: &str = "the list of members is larger than the limit of 1 GiB";

/// In place of a kind, this opens a count of blocks with no known member. No stored index has one.
const SKIP: u8 = 0;

/// The members of an archive, in order.
#[derive(Debug, Default)]
pub(super) struct Index {
    bytes: Vec<u8>,
    last: Member,
}

impl Index {
    /// Takes a stored index, if it is well formed and its members fill the first `len` bytes of the
    /// archive exactly. That says nothing of the headers: an entry may still misname a member, or
    /// span several, and only reading its header shows that.
    pub(super) fn parse(bytes: Vec<u8>, len: u64) -> Option<Self> {
        let mut cursor = IndexCursor::default();
        while cursor.position < bytes.len() {
            let expected_start = cursor.member.bytes.end;
            let Member { name, target, bytes: place, .. } = cursor.advance(&bytes)?;
            // Names are stored in the headers too. Insisting on room for them keeps the work of
            // reading the index in proportion to the archive.
            let has_room = (name.len() + target.len()) as u64 <= place.end - place.start;
            if place.start != expected_start || place.is_empty() || !has_room || is_too_deep(name) {
                return None;
            }
        }
        (cursor.member.bytes.end == len).then_some(Self { bytes, last: cursor.member })
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where the last member ends.
    pub(super) fn end(&self) -> u64 {
        self.last.bytes.end
    }

    /// Adds a member that lies after all the others.
    pub(super) fn push(&mut self, member: &Member) -> Result<()> {
        let Self { bytes, last } = self;
        let blocks = |range: Range<u64>| (range.end - range.start) / BLOCK;
        if member.bytes.start > last.bytes.end {
            bytes.push(SKIP);
            put_number(bytes, blocks(last.bytes.end..member.bytes.start));
        }
        bytes.push(member.kind.flag());
        let shared = last.name.iter().zip(&member.name).take_while(|(a, b)| a == b).count();
        let later = member.modified.wrapping_sub(last.modified);
        put_number(bytes, blocks(member.bytes()));
        put_number(bytes, member.mode.into());
        put_number(bytes, ((later << 1) ^ (later >> 63)).cast_unsigned());
        put_number(bytes, shared as u64);
        put_text(bytes, &member.name[shared..]);
        match member.kind {
            Kind::File => put_number(bytes, member.size),
            Kind::HardLink | Kind::Symlink => put_text(bytes, &member.target),
            Kind::Folder | Kind::Special => {}
        }
        last.name.clone_from(&member.name);
        (last.modified, last.bytes) = (member.modified, member.bytes());
        if bytes.len() > MAX_INDEX { Err(Error::Limit(TOO_MANY)) } else { Ok(()) }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Member> {
        let mut cursor = IndexCursor::default();
        std::iter::from_fn(move || cursor.next(self).cloned())
    }
}

/// A place in an index. It lends each member out, so a search allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct IndexCursor {
    position: usize,
    member: Member,
}

impl IndexCursor {
    pub(super) fn next(&mut self, index: &Index) -> Option<&Member> {
        self.advance(&index.bytes)
    }

    /// Decodes the next entry. It is `None` at the end, or if the entry isn't well formed.
    fn advance(&mut self, bytes: &[u8]) -> Option<&Member> {
        let (input, member) = (&mut &bytes[self.position..], &mut self.member);
        let after = |start: u64, blocks: u64| start.checked_add(blocks.checked_mul(BLOCK)?);
        let (mut flag, mut start) = (*input.split_off_first()?, member.bytes.end);
        if flag == SKIP {
            start = after(start, take_number(input).filter(|&blocks| blocks > 0)?)?;
            flag = *input.split_off_first()?;
        }
        member.kind = Kind::ALL.into_iter().find(|kind| kind.flag() == flag)?;
        member.bytes = start..after(start, take_number(input)?)?;
        member.mode = take_number(input).filter(|&mode| mode <= 0o7777)? as u32;
        let later = take_number(input)?;
        let later = (later >> 1).cast_signed() ^ -(later & 1).cast_signed();
        member.modified = member.modified.wrapping_add(later);
        let shared = take_number(input).filter(|&len| len <= member.name.len() as u64)?;
        take_text(input, &mut member.name, shared as usize)?;
        member.size = 0;
        member.target.clear();
        match member.kind {
            Kind::File => member.size = take_number(input)?,
            Kind::HardLink | Kind::Symlink => take_text(input, &mut member.target, 0)?,
            Kind::Folder | Kind::Special => {}
        }
        self.position = bytes.len() - input.len();
        Some(member)
    }
}

/// Writes seven bits to a byte, lowest first, with the top bit set in each byte but the last.
fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take_number(input: &mut &[u8]) -> Option<u64> {
    let mut number = 0u128;
    for shift in (0..64).step_by(7) {
        let byte = input.split_off_first()?;
        number |= u128::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return number.try_into().ok();
        }
    }
    None
}

fn put_text(bytes: &mut Vec<u8>, text: &[u8]) {
    put_number(bytes, text.len() as u64);
    bytes.extend_from_slice(text);
}

/// Replaces all but the first `kept` bytes of `text`.
fn take_text(input: &mut &[u8], text: &mut Vec<u8>, kept: usize) -> Option<()> {
    let len = take_number(input).filter(|&len| len <= (MAX_NAME - kept) as u64)?;
    text.truncate(kept);
    text.extend_from_slice(input.split_off(..len as usize)?);
    Some(())
}
