//! The compact list of an archive's members, as it is stored and as it is kept in memory.
//!
//! Each entry is written against the one before, which makes it about 25 bytes. The list is never
//! unpacked as a whole, so that is also all the memory that a member costs. docs/format.md gives
//! the encoding.

use std::ops::Range;

use super::header::BLOCK;
use crate::entries::{Entry, Error, Kind, MAX_NAME, Result, is_too_deep};

/// Enough for some forty million members.
pub(super) const MAX_INDEX: usize = 1 << 30;
pub(super) const TOO_MANY: &str = "the list of members is larger than the limit of 1 GiB";

/// In place of a kind, this opens a count of blocks with no known member. No stored index has one.
const SKIP: u8 = 0;

/// The members of an archive, in order.
#[derive(Debug, Default)]
pub(super) struct Index {
    bytes: Vec<u8>,
    last: Entry,
}

impl Index {
    /// Takes a stored index, if it is well formed and its members fill the first `len` bytes of the
    /// archive exactly. That says nothing of the headers: an entry may still misname a member, or
    /// span several, and only reading its header shows that.
    pub(super) fn parse(bytes: Vec<u8>, len: u64) -> Option<Self> {
        let mut cursor = IndexCursor::default();
        while cursor.position < bytes.len() {
            let expected_start = cursor.member.bytes.end;
            let Entry { name, target, bytes: place, .. } = cursor.advance(&bytes)?;
            // Names are stored in the headers too. Insisting on room for them keeps the work of
            // reading the index in proportion to the archive.
            let has_room = (name.len() + target.len()) as u64 <= place.end - place.start;
            if place.start != expected_start || place.is_empty() || !has_room || is_too_deep(name) {
                return None;
            }
        }
        if cursor.member.bytes.end != len {
            return None;
        }
        Some(Self { bytes, last: cursor.member })
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where the last member ends.
    pub(super) fn end(&self) -> u64 {
        self.last.bytes.end
    }

    /// Adds a member that lies after all the others.
    pub(super) fn push(&mut self, member: &Entry) -> Result<()> {
        let Self { bytes, last } = self;
        let blocks = |range: Range<u64>| (range.end - range.start) / BLOCK;
        if member.bytes.start > last.bytes.end {
            bytes.push(SKIP);
            put_number(bytes, blocks(last.bytes.end..member.bytes.start));
        }
        bytes.push(member.kind.flag());
        let shared = last.name.iter().zip(&member.name).take_while(|(a, b)| a == b).count();
        put_number(bytes, blocks(member.bytes.clone()));
        put_number(bytes, member.mode.into());
        put_number(bytes, to_zigzag(member.modified.wrapping_sub(last.modified)));
        put_number(bytes, shared as u64);
        put_text(bytes, &member.name[shared..]);
        match member.kind {
            Kind::File => put_number(bytes, member.size),
            Kind::HardLink | Kind::Symlink => put_text(bytes, &member.target),
            Kind::Folder | Kind::Special => {}
        }
        last.name.clone_from(&member.name);
        last.modified = member.modified;
        last.bytes = member.bytes.clone();
        if bytes.len() > MAX_INDEX { Err(Error::Limit(TOO_MANY)) } else { Ok(()) }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Entry> {
        let mut cursor = IndexCursor::default();
        std::iter::from_fn(move || cursor.next(self).cloned())
    }
}

/// A place in an index. It lends each member out, so a search allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct IndexCursor {
    position: usize,
    member: Entry,
}

impl IndexCursor {
    pub(super) fn next(&mut self, index: &Index) -> Option<&Entry> {
        self.advance(&index.bytes)
    }

    /// Decodes the next entry. It is `None` at the end, or if the entry isn't well formed.
    fn advance(&mut self, bytes: &[u8]) -> Option<&Entry> {
        let input = &mut &bytes[self.position..];
        let member = &mut self.member;
        let after = |start: u64, blocks: u64| start.checked_add(blocks.checked_mul(BLOCK)?);
        let mut flag = *input.split_off_first()?;
        let mut start = member.bytes.end;
        if flag == SKIP {
            start = after(start, take_number(input).filter(|&blocks| blocks > 0)?)?;
            flag = *input.split_off_first()?;
        }
        member.kind = Kind::ALL.into_iter().find(|kind| kind.flag() == flag)?;
        member.bytes = start..after(start, take_number(input)?)?;
        member.mode = take_number(input).filter(|&mode| mode <= 0o7777)? as u32;
        member.modified = member.modified.wrapping_add(from_zigzag(take_number(input)?));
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

/// Asks an index about members, which must come in the order in which they are stored.
pub(super) struct IndexLookup<'a> {
    index: Option<&'a Index>,
    cursor: IndexCursor,
}

impl<'a> IndexLookup<'a> {
    pub(super) fn new(index: Option<&'a Index>) -> Self {
        Self { index, cursor: IndexCursor::default() }
    }

    /// Whether there is an index, and it lists the member just as it is.
    pub(super) fn lists(&mut self, member: &Entry) -> bool {
        let Some(index) = self.index else { return false };
        while self.cursor.member.bytes.end <= member.bytes.start {
            if self.cursor.next(index).is_none() {
                return false;
            }
        }
        describes(&self.cursor.member, member)
    }
}

/// Whether an entry of an index is right about a member, in all that an index holds.
pub(super) fn describes(listed: &Entry, member: &Entry) -> bool {
    listed.bytes == member.bytes && looks_the_same(listed, member)
}

/// The same, wherever the two are stored.
pub(super) fn looks_the_same(a: &Entry, b: &Entry) -> bool {
    a.name == b.name
        && a.kind == b.kind
        && a.mode == b.mode
        && a.size == b.size
        && a.modified == b.modified
        && a.target == b.target
}

/// Maps 0, -1, 1, -2 and so on to 0, 1, 2, 3, so that a small difference of either sign is short.
fn to_zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)).cast_unsigned()
}

fn from_zigzag(number: u64) -> i64 {
    (number >> 1).cast_signed() ^ -(number & 1).cast_signed()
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
