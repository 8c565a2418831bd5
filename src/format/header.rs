//! The header: preamble, key slots, tag and checksum.

use super::framing::{CompressionLevel, FLAG_CONTEXT, Framing};
use super::layout::{Layout, SegmentSize};
use super::lookalike::{self, MAGIC};
use super::slot::{Slot, SlotKind};
use crate::crypto::derive;
use crate::{Error, Result};

const VERSION: u8 = 1;
/// The version of a file that is wrapped in parity pages.
const PARITY_VERSION: u8 = 2;

const PREAMBLE: usize = 44;
/// The preamble and the length of the slots: enough to tell the size of the whole header.
pub(crate) const FIXED: usize = PREAMBLE + 4;
const MAX_SLOTS_LEN: usize = 128 * 1024;
const TAG: usize = 32;
const CHECKSUM: usize = 8;

const MAX_CONTEXT: usize = 64 * 1024;

const CUT: Error = Error::DamagedHeader("the file is truncated inside it");

pub(crate) fn check_context(context: &[u8]) -> Result<()> {
    if context.len() > MAX_CONTEXT {
        return Err(Error::Invalid("the context is longer than the limit of 64 KiB"));
    }
    Ok(())
}

/// The part of the header that never changes during a file's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Preamble {
    segment_size: SegmentSize,
    has_context: bool,
    framing: Framing,
    pub salt: [u8; 32],
}

impl Preamble {
    pub(crate) fn new(
        segment_size: SegmentSize,
        has_context: bool,
        framing: Framing,
        salt: [u8; 32],
    ) -> Self {
        Self { segment_size, has_context, framing, salt }
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut flags = self.framing.flags();
        if self.has_context {
            flags |= FLAG_CONTEXT;
        }
        [&MAGIC[..], &[VERSION, self.segment_size.log2()], &flags.to_le_bytes(), &self.salt]
            .concat()
    }

    /// Parses what follows the magic number and the version.
    fn parse(bytes: &[u8]) -> Result<Self> {
        let &[.., log2, low, high] = bytes.first_chunk::<12>().ok_or(CUT)?;
        let flags = u16::from_le_bytes([low, high]);
        let framing = Framing::from_flags(flags)
            .ok_or_else(|| Error::TooNew(format!("it has unknown flags ({flags:#06x})")))?;
        Ok(Self {
            segment_size: SegmentSize::from_log2(log2)
                .ok_or(Error::DamagedHeader("its segment size is out of range"))?,
            has_context: flags & FLAG_CONTEXT != 0,
            framing,
            salt: *bytes[12..].first_chunk().ok_or(CUT)?,
        })
    }
}

/// The start of a file: its settings, and its key, locked in one or more slots.
///
/// Nothing here is authentic until a key has unlocked it.
#[derive(Clone, Debug)]
pub struct Header {
    bytes: Vec<u8>,
    preamble: Preamble,
    slots: Vec<Slot>,
}

impl Header {
    /// Parses the header that `bytes` start with, and ignores what follows it. A header has a few
    /// hundred bytes, or up to 129 KiB with many public keys.
    ///
    /// # Errors
    ///
    /// One of kind [`BadFile`](crate::ErrorKind::BadFile) that says what is wrong. Armor and parity
    /// are not taken off here: [`open`](crate::open) does that.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::check_start(&bytes[..bytes.len().min(FIXED)])?;
        let size = Self::size_from_start(bytes)?;
        Self::parse_whole(bytes.get(..size).ok_or(CUT)?.to_vec())
    }

    /// The header as it is stored. Written to a file of its own, this is a header backup.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The size of the header, which is the offset of the first record.
    pub fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// The version of the format.
    pub fn version(&self) -> u8 {
        VERSION
    }

    /// The size of each segment but the last.
    pub fn segment_size(&self) -> SegmentSize {
        self.preamble.segment_size
    }

    /// Where the file's records and segments lie.
    pub(crate) fn layout(&self) -> Layout {
        Layout::new(self.size(), self.segment_size())
    }

    /// Whether a context is needed to open the file.
    pub fn has_context(&self) -> bool {
        self.preamble.has_context
    }

    /// The level at which the plaintext was compressed, if it was.
    pub fn compression(&self) -> Option<CompressionLevel> {
        self.framing().level
    }

    /// Whether the file is padded to hide the plaintext's length.
    pub fn is_padded(&self) -> bool {
        self.framing().is_padded
    }

    /// What opens each key slot.
    pub fn slots(&self) -> impl Iterator<Item = SlotKind> {
        self.slots.iter().map(Slot::kind)
    }

    /// Whether both are headers of one file, perhaps with different keys.
    pub(crate) fn is_for_same_file(&self, other: &Self) -> bool {
        self.preamble == other.preamble
    }

    /// Whether the checksum is right. Only recovery accepts a header for which it isn't.
    pub(crate) fn is_intact(&self) -> bool {
        has_right_checksum(&self.bytes)
    }

    pub(crate) fn preamble(&self) -> &Preamble {
        &self.preamble
    }

    pub(crate) fn framing(&self) -> Framing {
        self.preamble.framing
    }

    pub(crate) fn key_slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The bytes that the header tag covers, and the tag.
    pub(crate) fn tagged(&self) -> (&[u8], &[u8]) {
        let without_checksum = &self.bytes[..self.bytes.len() - CHECKSUM];
        without_checksum.split_at(without_checksum.len() - TAG)
    }

    /// Builds a header, with `tag` giving the tag of the bytes before it.
    pub(crate) fn build(
        preamble: Preamble,
        slots: &[Slot],
        tag: impl FnOnce(&[u8]) -> [u8; TAG],
    ) -> Result<Self> {
        let mut encoded = Vec::new();
        for slot in slots {
            slot.encode(&mut encoded)?;
        }
        let mut bytes = preamble.encode();
        bytes.extend((encoded.len() as u32).to_le_bytes());
        bytes.extend(encoded);
        bytes.extend(tag(&bytes));
        bytes.extend(checksum(&bytes));
        // Parsing proves that a reader will accept what is about to be written.
        Self::parse_whole(bytes)
    }

    /// Checks the magic number and the version in the first [`FIXED`] bytes, or all that there are.
    pub(crate) fn check_start(start: &[u8]) -> Result<()> {
        match start.strip_prefix(&MAGIC) {
            None => Err(lookalike::diagnose(start)),
            Some([]) => Err(CUT),
            Some([VERSION, ..]) => Ok(()),
            Some([PARITY_VERSION, ..]) => Err(Error::TooNew(format!(
                "it has format version {PARITY_VERSION}, that of parity pages"
            ))),
            Some([other, ..]) => Err(Error::TooNew(format!("it has format version {other}"))),
        }
    }

    /// Whether the fields in these [`FIXED`] bytes are in range, whatever the magic number and the
    /// version are. Random bytes pass once in 2^29.
    pub(crate) fn could_start_with(start: &[u8]) -> bool {
        lookalike::has_known_settings(start)
            && Self::size_from_start(start).is_ok_and(|size| size > FIXED + TAG + CHECKSUM)
    }

    /// Where the frame of a parity page starts in these bytes, if one does.
    pub(crate) fn find_page_frame(bytes: &[u8]) -> Option<usize> {
        memchr::memmem::rfind(bytes, &[&MAGIC[..], &[PARITY_VERSION]].concat())
    }

    /// The size of the header that starts with these bytes.
    pub(crate) fn size_from_start(start: &[u8]) -> Result<usize> {
        let length = start.get(PREAMBLE..).and_then(<[u8]>::first_chunk).ok_or(CUT)?;
        let slots_len = u32::from_le_bytes(*length) as usize;
        if slots_len > MAX_SLOTS_LEN {
            return Err(Error::DamagedHeader("its key slots are longer than the limit of 128 KiB"));
        }
        Ok(FIXED + slots_len + TAG + CHECKSUM)
    }

    /// Parses a header whose start has been checked.
    pub(crate) fn parse_whole(bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() == Self::size_from_start(&bytes)? && !has_right_checksum(&bytes) {
            return Err(Error::DamagedHeader("its checksum is wrong"));
        }
        Self::parse_unchecked(bytes)
    }

    /// Parses the fields that can't be done without, ignoring the rest.
    pub(crate) fn parse_unchecked(bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() != Self::size_from_start(&bytes)? {
            return Err(CUT);
        }
        let preamble = Preamble::parse(&bytes)?;
        let (slots, fault) = Slot::parse_all(&bytes[FIXED..bytes.len() - TAG - CHECKSUM]);
        // Damage to one slot leaves the others usable. With a right checksum it is no accident.
        if let Some(fault) = fault
            && (slots.is_empty() || has_right_checksum(&bytes))
        {
            return Err(Error::DamagedHeader(fault));
        }
        Ok(Self { bytes, preamble, slots })
    }
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM] {
    let mut checksum = [0; CHECKSUM];
    derive("xtink/1 checksum", &[bytes], &mut checksum);
    checksum
}

fn has_right_checksum(header: &[u8]) -> bool {
    header.split_last_chunk().is_some_and(|(bytes, stored)| checksum(bytes) == *stored)
}
