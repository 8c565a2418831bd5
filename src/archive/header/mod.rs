//! A member's headers, in each dialect of tar.
//!
//! The `tar` crate supplies the layout of a block. Its reader and writer are not used, because they
//! can't start in the middle of an archive, put no limit on an extended header, and know neither
//! the sparse files of pax nor a pax name with a line break in it.

mod pax;
mod read;
mod sparse;
mod write;

use std::ops::Range;

pub(super) use self::read::{AtOffset, ReadProgress, read, read_noting_progress};
pub(super) use self::sparse::Extent;
pub(super) use self::write::{Extras, write};
use super::source::TarSource;
use crate::entries::{Entry, Kind, Result};

/// Headers are blocks of this many bytes, and data is padded to a multiple of it.
pub(crate) const BLOCK: u64 = 512;

/// The two blocks of zeros that end a tar.
pub(super) const END_MARKER: u64 = 2 * BLOCK;

/// The most that a member's extended headers may take, and again the map of a sparse file.
const MAX_HEADERS: u64 = 8 << 20;
const TOO_LARGE: &str = "a member's headers are larger than the limit of 8 MiB";

pub(super) type Block = [u8; BLOCK as usize];

/// Everything that a member's headers say.
#[derive(Debug)]
pub(super) struct Header {
    pub member: Entry,
    /// The runs of a file that aren't holes, in order. None is empty.
    pub extents: Vec<Extent>,
    pub stamp: Option<Stamp>,
    /// The text of a pax `comment` record.
    pub comment: Vec<u8>,
}

impl Header {
    /// Whether xtink wrote this member, and wrote it where it now is.
    pub(super) fn is_in_place(&self) -> bool {
        self.stamp == Some(Stamp::Member(self.member.bytes.start))
    }

    /// Where the index starts, if this member is only there to carry a part of it.
    pub(super) fn index_start(&self) -> Option<u64> {
        match self.stamp {
            Some(Stamp::Index(start)) if self.member.kind == Kind::Folder => Some(start),
            _ => None,
        }
    }
}

/// What xtink writes in the last twelve bytes of each header block, which tar leaves unused.
///
/// After damage it tells the archive's own headers from those of a tar that is stored inside it,
/// whose stamps are missing or count from that tar's own start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stamp {
    /// The block belongs to the member that starts at this offset.
    Member(u64),
    /// The block belongs to a carrier of the index, and the first carrier starts at this offset.
    Index(u64),
}

impl Stamp {
    const FIELD: Range<usize> = 500..512;
    const MEMBER: [u8; 4] = *b"xtkm";
    const INDEX: [u8; 4] = *b"xtki";

    pub(super) fn of(block: &Block) -> Option<Self> {
        let (mark, offset) = block[Self::FIELD].split_first_chunk()?;
        let offset = u64::from_le_bytes(offset.try_into().ok()?);
        match *mark {
            Self::MEMBER => Some(Self::Member(offset)),
            Self::INDEX => Some(Self::Index(offset)),
            _ => None,
        }
    }

    pub(super) fn offset(self) -> u64 {
        let (Self::Member(offset) | Self::Index(offset)) = self;
        offset
    }

    fn put(self, block: &mut Block) {
        let mark = match self {
            Self::Member(_) => Self::MEMBER,
            Self::Index(_) => Self::INDEX,
        };
        let (for_mark, for_offset) = block[Self::FIELD].split_at_mut(mark.len());
        for_mark.copy_from_slice(&mark);
        for_offset.copy_from_slice(&self.offset().to_le_bytes());
    }
}

const CHECKSUM: Range<usize> = 148..156;

/// The sum of a block's bytes, each counted as `value` says, with spaces in place of the checksum.
fn checksum(block: &Block, value: impl Fn(u8) -> i32) -> i32 {
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| value(byte)).sum::<i32>();
    sum(block) - sum(&block[CHECKSUM]) + sum(&[b' '; 8])
}

/// Whether a block's checksum is right. Some old tars summed signed bytes.
pub(super) fn is_header(block: &Block) -> bool {
    let Ok(stored) = tar::Header::from_byte_slice(block).cksum() else { return false };
    let is_stored = |sum: i32| i64::from(sum) == i64::from(stored);
    is_stored(checksum(block, i32::from))
        || is_stored(checksum(block, |byte| byte.cast_signed().into()))
}

/// Whether a plaintext is a tar with something in it. Its first block is enough to tell.
pub(crate) fn is_tar(start: &[u8]) -> bool {
    start.first_chunk().is_some_and(is_header)
}

pub(super) fn read_block(source: &mut dyn TarSource, offset: u64) -> Result<Block> {
    if let Some(block) = source.bytes_at(offset)?.first_chunk() {
        return Ok(*block);
    }
    let mut block = [0; BLOCK as usize];
    block.copy_from_slice(&source.read(offset, BLOCK)?);
    Ok(block)
}
