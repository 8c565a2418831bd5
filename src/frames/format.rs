//! The payload of a compressed or padded file: bytes in, values out.
//!
//! ```text
//! payload   | label | frame | label | frame | label | padding | seek table |
//! plaintext         | 2 MiB |       | rest  |
//! ```
//!
//! Labels, padding and the table are skippable frames, so `zstd -d` reads the whole. A stream goes
//! from label to label, a seek uses the table, and recovery searches for the mark in the labels.

use std::ops::Range;

use crate::{Error, Result};

/// The plaintext in each frame but the last. With half as much, text takes 6% more room.
pub(crate) const FRAME_SIZE: u64 = 2 << 20;

/// The longest that a frame may be, which is the most that zstd can make of [`FRAME_SIZE`] bytes.
const MAX_FRAME_LEN: u32 = (FRAME_SIZE + FRAME_SIZE / 256) as u32;

/// The magic number, descriptor, size and block header that any frame has.
const MIN_FRAME_LEN: u32 = 9;

/// These bound the memory that a table takes. The first allows for 32 TiB.
pub(super) const MAX_FRAMES: u64 = 1 << 24;
pub(super) const MAX_PADDING_FRAMES: u64 = 1 << 10;

/// The shortest padded payload, so that short messages all come out alike.
const MIN_PADDED: u64 = 1024;

/// A size in the table has 32 bits, so a lot of padding is cut into frames of up to this length.
const MAX_PADDING_LEN: u64 = 1 << 30;

const LABEL_MAGIC: u32 = 0x184D_2A50;
pub(super) const PADDING_MAGIC: u32 = 0x184D_2A51;
pub(super) const TABLE_MAGIC: u32 = 0x184D_2A5E;
const FOOTER_MAGIC: u32 = 0x8F92_EAB1;

/// The header of a skippable frame and an entry of the table are both a pair of 32-bit numbers.
pub(super) const PAIR: usize = 8;
pub(super) const LABEL: usize = 36;
const SIGNATURE: usize = 24;
pub(super) const FOOTER: usize = 9;

pub(super) const WRONG_TABLE: Error = Error::InvalidFrames("the seek table disagrees with them");
pub(super) const OUT_OF_PLACE: Error = Error::InvalidFrames("a frame is out of place");

pub(super) fn pair(first: u32, second: u32) -> [u8; PAIR] {
    (u64::from(first) | u64::from(second) << 32).to_le_bytes()
}

pub(super) fn parse_pair(bytes: [u8; PAIR]) -> (u32, u32) {
    let both = u64::from_le_bytes(bytes);
    (both as u32, (both >> 32) as u32)
}

/// The bytes that all the labels of one file start with.
#[derive(Clone, Copy)]
pub(super) struct Signature([u8; SIGNATURE]);

impl Signature {
    pub(super) fn new(mark: [u8; 16]) -> Self {
        let mut bytes = [0; SIGNATURE];
        bytes[..PAIR].copy_from_slice(&pair(LABEL_MAGIC, (LABEL - PAIR) as u32));
        bytes[PAIR..].copy_from_slice(&mark);
        Self(bytes)
    }

    /// Drops the bytes before the first label, or if there is none, all that can't be the start of
    /// one. It returns how many it dropped.
    pub(super) fn drop_until_label(&self, bytes: &mut Vec<u8>) -> usize {
        let start = match memchr::memmem::find(bytes, &self.0) {
            Some(start) => start,
            None => bytes.len().saturating_sub(SIGNATURE - 1),
        };
        bytes.drain(..start);
        start
    }
}

/// What stands before each frame, and after the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    /// The bytes of plaintext in the frames before it.
    pub offset: u64,
    /// The length of the frame that follows. It is 0 after the last.
    pub frame_len: u32,
}

impl Label {
    /// The length of the label and its frame.
    pub(super) fn unit_len(self) -> usize {
        LABEL + self.frame_len as usize
    }

    pub(super) fn encode(self, signature: &Signature) -> Vec<u8> {
        [&signature.0[..], &self.offset.to_le_bytes(), &self.frame_len.to_le_bytes()].concat()
    }

    /// Parses the label that `bytes` start with.
    pub(super) fn parse(bytes: &[u8], signature: &Signature) -> Result<Self> {
        const MISSING: Error = Error::InvalidFrames("a label is missing");
        let fields = bytes.strip_prefix(&signature.0).ok_or(MISSING)?;
        let (offset, rest) = fields.split_first_chunk().ok_or(MISSING)?;
        let offset = u64::from_le_bytes(*offset);
        let frame_len = u32::from_le_bytes(*rest.first_chunk().ok_or(MISSING)?);

        let label = Self { offset, frame_len };
        let is_in_place = if label.is_end() {
            offset <= MAX_FRAMES * FRAME_SIZE
        } else {
            check_frame_len(frame_len)?;
            offset.is_multiple_of(FRAME_SIZE) && offset / FRAME_SIZE < MAX_FRAMES
        };
        if is_in_place { Ok(label) } else { Err(OUT_OF_PLACE) }
    }

    pub(super) fn is_end(self) -> bool {
        self.frame_len == 0
    }

    /// Checks that this label can stand `skipped` bytes after the frame that ends at `offset` of the
    /// plaintext. Without this, a few bytes could make a recovery write terabytes of zeros.
    pub(super) fn check_follows(self, offset: u64, skipped: u64) -> Result<()> {
        let most_frames = skipped / (LABEL as u64 + u64::from(MIN_FRAME_LEN));
        let lost = self.offset.checked_sub(offset).ok_or(OUT_OF_PLACE)?;
        let follows_short_frame = !offset.is_multiple_of(FRAME_SIZE);
        if lost.div_ceil(FRAME_SIZE) > most_frames || (follows_short_frame && lost > 0) {
            return Err(OUT_OF_PLACE);
        }
        Ok(())
    }
}

fn check_frame_len(len: u32) -> Result<()> {
    if !(MIN_FRAME_LEN..=MAX_FRAME_LEN).contains(&len) {
        return Err(Error::InvalidFrames("a frame's length is out of range"));
    }
    Ok(())
}

/// A label, and where it starts in the payload.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unit {
    pub start: u64,
    pub label: Label,
}

impl Unit {
    /// The label and its frame.
    pub(super) fn bytes(self) -> Range<u64> {
        self.start..self.start + self.label.unit_len() as u64
    }
}

/// The seek table, in zstd's standard form: the two lengths of every frame, skippable or not.
#[derive(Default)]
pub(super) struct Table {
    /// Where each frame ends in the payload.
    ends: Vec<u64>,
    /// The bytes of plaintext in those frames.
    pub size: u64,
    /// The lengths of the frames of padding.
    padding: Vec<u32>,
}

impl Table {
    pub(super) fn add_frame(&mut self, len: u32, size: u64) -> Result<()> {
        check_frame_len(len)?;
        let follows_full_frames = self.size.is_multiple_of(FRAME_SIZE);
        if !follows_full_frames || !(1..=FRAME_SIZE).contains(&size) || self.frames() == MAX_FRAMES
        {
            return Err(OUT_OF_PLACE);
        }
        self.ends.push(self.unit(self.frames()).start + LABEL as u64 + u64::from(len));
        self.size += size;
        Ok(())
    }

    pub(super) fn add_padding(&mut self, len: u32) -> Result<()> {
        self.padding.push(len);
        if self.padding.len() as u64 > MAX_PADDING_FRAMES {
            return Err(Error::InvalidFrames("too many of them are padding"));
        }
        Ok(())
    }

    /// Adds the padding that brings the payload to its Padmé length, and returns those frames.
    pub(super) fn pad(&mut self) -> &[u32] {
        let unpadded = self.payload_len();
        // There is at least one frame of padding, with a header and an entry in the table.
        let overhead = 2 * PAIR as u64;
        let room = padme((unpadded + overhead).max(MIN_PADDED)) - unpadded;
        let count = room.div_ceil(MAX_PADDING_LEN);
        for i in 0..count {
            // The shares add up to the room exactly. Each includes its frame's entry in the table.
            let share = (room + i) / count;
            self.padding.push((share - PAIR as u64) as u32);
        }
        &self.padding
    }

    pub(super) fn frames(&self) -> u64 {
        self.ends.len() as u64
    }

    /// The label before frame `index`, or after the last.
    pub(super) fn unit(&self, index: u64) -> Unit {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        let frame_len = self.ends.get(index as usize).map_or(0, |end| end - start - LABEL as u64);
        let offset = (index * FRAME_SIZE).min(self.size);
        Unit { start, label: Label { offset, frame_len: frame_len as u32 } }
    }

    /// The length of the payload that this table ends.
    pub(super) fn payload_len(&self) -> u64 {
        let padding: u64 = self.padding.iter().copied().map(u64::from).sum();
        self.unit(self.frames()).bytes().end + padding + Self::len_for(self.entries())
    }

    /// Each frame has an entry, and so has each label and each frame of padding.
    fn entries(&self) -> u64 {
        2 * self.frames() + 1 + self.padding.len() as u64
    }

    pub(super) fn len_for(entries: u64) -> u64 {
        PAIR as u64 * (1 + entries) + FOOTER as u64
    }

    pub(super) fn len(&self) -> u64 {
        Self::len_for(self.entries())
    }

    /// The table as it is stored, from byte `skip` on. Nothing is kept in memory for it.
    pub(super) fn bytes(&self, skip: u64) -> impl Iterator<Item = u8> {
        let rows = skip / PAIR as u64..self.len().div_ceil(PAIR as u64);
        let skip_in_row = (skip % PAIR as u64) as usize;
        let len = self.len().saturating_sub(skip) as usize;
        rows.flat_map(|row| self.row(row)).skip(skip_in_row).take(len)
    }

    /// Eight bytes of the table: its header, an entry, or part of its footer.
    fn row(&self, row: u64) -> [u8; PAIR] {
        let Some(entry) = row.checked_sub(1) else {
            return pair(TABLE_MAGIC, (self.len() - PAIR as u64) as u32);
        };
        let first_padding = 2 * self.frames() + 1;
        if entry == self.entries() {
            // The footer is the number of entries, a byte of zeros and the magic number.
            pair(self.entries() as u32, FOOTER_MAGIC << 8)
        } else if entry > self.entries() {
            pair(FOOTER_MAGIC >> 24, 0)
        } else if entry >= first_padding {
            pair(self.padding[(entry - first_padding) as usize], 0)
        } else if entry.is_multiple_of(2) {
            pair(LABEL as u32, 0)
        } else {
            let Label { offset, frame_len } = self.unit(entry / 2).label;
            pair(frame_len, (self.size - offset).min(FRAME_SIZE) as u32)
        }
    }

    /// The number of entries that a footer states.
    pub(super) fn parse_footer(footer: [u8; FOOTER]) -> Result<u64> {
        let [a, b, c, d, 0, magic @ ..] = footer else { return Err(WRONG_TABLE) };
        let entries = u64::from(u32::from_le_bytes([a, b, c, d]));
        let is_allowed = (1..=2 * MAX_FRAMES + 1 + MAX_PADDING_FRAMES).contains(&entries);
        if !is_allowed || magic != FOOTER_MAGIC.to_le_bytes() {
            return Err(WRONG_TABLE);
        }
        Ok(entries)
    }

    /// Parses a table of this many entries. `next` gives its next eight bytes.
    pub(super) fn parse(
        entries: u64,
        mut next: impl FnMut() -> Result<[u8; PAIR]>,
    ) -> Result<Self> {
        let mut table = Self::default();
        let header = next()?;
        for entry in 0..entries {
            let (len, size) = parse_pair(next()?);
            // Labels and frames take turns, until the first frame of padding.
            let is_before_padding = entry <= 2 * table.frames() + 1;
            if is_before_padding && entry.is_multiple_of(2) {
                if len as usize != LABEL || size != 0 {
                    return Err(WRONG_TABLE);
                }
            } else if size == 0 {
                table.add_padding(len)?;
            } else if is_before_padding {
                table.add_frame(len, size.into())?;
            } else {
                return Err(WRONG_TABLE);
            }
        }
        if table.entries() != entries || table.row(0) != header {
            return Err(WRONG_TABLE);
        }
        Ok(table)
    }
}

/// Rounds a length up by Padmé (Nikitin et al., "Reducing Metadata Leakage from Encrypted Files
/// and Communication with PURBs"). What is left tells O(log log n) bits, and costs at most 12%.
pub(crate) fn padme(len: u64) -> u64 {
    let exponent = len.max(2).ilog2();
    len.next_multiple_of(1 << (exponent - exponent.ilog2() - 1))
}
