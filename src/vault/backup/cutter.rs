//! Cutting one file into pieces, and packing those that are new.
//!
//! Where a piece ends depends on its bytes, so an insertion changes only the pieces that it touches.
//! The new pieces go into a pack side by side, so they compress together and no boundary shows.

use std::mem;
use std::ops::Range;

use super::Sizes;
use super::pack_writer::{Member, PackWriter};
use super::relatives::KnownPieces;
use super::source_file::CHUNK;
use crate::aligned::{Aligned, LINE};
use crate::entries::Entry;
use crate::vault::codecs::Hasher;
use crate::vault::piece_list::{self, MAX_LIST, Piece, PieceDigest};
use crate::vault::pieces::{FileHasher, digest_of_piece};
use crate::vault::version::{Digest, Run};
use crate::vault::{Result, Vault};

/// The longest piece is this many times the shortest.
const MAX_PIECE_RATIO: usize = 8;

/// A file of up to this many of the shortest pieces is not cut.
const MAX_UNCUT: usize = 16;

/// Pieces are twice as long from each of these offsets on. A change costs a piece and the list, and
/// this keeps the two in step. Going by the offset, and not the size, suits a file that grows and one
/// whose size isn't known.
const LONGER_FROM: [u64; 7] =
    [64 << 20, 256 << 20, 1 << 30, 4 << 30, 16 << 30, 64 << 30, 256 << 30];

/// Stands for the pack in a run whose bytes are still in the workspace.
const UNPACKED: u32 = u32::MAX - 1;

/// What one thread keeps from file to file.
pub(super) struct Workspace<'scope, 'env> {
    pub packs: PackWriter<'scope, 'env>,
    piece_hasher: Hasher,
    /// For the bytes that have been read and not yet cut.
    buffer: Aligned,
    /// The new pieces that are not yet in a pack.
    member: Vec<u8>,
}

impl<'scope, 'env> Workspace<'scope, 'env> {
    pub(super) fn new(vault: &Vault, packs: PackWriter<'scope, 'env>) -> Self {
        let buffer = Aligned::new(0);
        Self { packs, piece_hasher: vault.hasher.clone(), buffer, member: Vec::new() }
    }
}

/// One reading of one file. Every call takes the same workspace.
pub(super) struct Cutter<'a> {
    vault: &'a Vault,
    sizes: Sizes,
    /// `None` for a file that is too small to cut.
    known: Option<KnownPieces>,
    /// What its member is, if all of it turns out to be one member.
    as_whole: Option<Entry>,
    hasher: FileHasher<'a>,
    /// Its bytes in the workspace's buffer. They end on a cache line, where the next read starts.
    uncut: Range<usize>,
    /// The length of the runs.
    size: u64,
    runs: Vec<Run>,
    /// Runs before this one are not [`UNPACKED`].
    first_unpacked: usize,
    list: Vec<u8>,
    packed: u64,
}

impl Sizes {
    pub(super) fn is_worth_cutting(&self, size: u64) -> bool {
        size > (self.piece * MAX_UNCUT) as u64
    }
}

impl<'a> Cutter<'a> {
    pub(super) fn new(
        vault: &'a Vault,
        sizes: Sizes,
        known: Option<KnownPieces>,
        as_whole: Option<Entry>,
        space: &mut Workspace,
    ) -> Self {
        space.member.clear();
        Self {
            vault,
            sizes,
            known,
            as_whole,
            hasher: vault.file_hasher(),
            uncut: 0..0,
            size: 0,
            runs: Vec::new(),
            first_unpacked: 0,
            list: Vec::new(),
            packed: 0,
        }
    }

    /// Where the next bytes go.
    pub(super) fn room<'s>(&self, space: &'s mut Workspace) -> &'s mut [u8] {
        let end = self.uncut.end + CHUNK.max(2 * MAX_PIECE_RATIO * self.shortest_piece());
        if space.buffer.len() < end {
            let smaller = mem::replace(&mut space.buffer, Aligned::new(2 * end));
            space.buffer[..smaller.len()].copy_from_slice(&smaller);
        }
        &mut space.buffer[self.uncut.end..end]
    }

    /// Takes `len` bytes that were put in the [room](Self::room). The `is_last` bytes come before a
    /// hole, or the end.
    pub(super) fn add(&mut self, space: &mut Workspace, len: usize, is_last: bool) -> Result<()> {
        let end = self.uncut.end + len;
        self.hasher.add(&space.buffer[self.uncut.end..end]);
        let mut start = self.uncut.start;
        while start < end && (is_last || end - start >= MAX_PIECE_RATIO * self.shortest_piece()) {
            let bytes = &space.buffer[start..end];
            let (len, stored) = self.next_piece(bytes, &mut space.piece_hasher);
            if let Some(stored) = stored {
                self.add_run(stored.run);
            } else {
                if space.member.len() + len > self.sizes.member {
                    self.as_whole = None;
                    self.pack_member(space)?;
                }
                let offset = space.member.len() as u64;
                self.add_run(Run { pack: UNPACKED, offset, len: len as u64 });
                space.member.extend_from_slice(&space.buffer[start..][..len]);
            }
            start += len;
        }
        let next_read = (end - start).next_multiple_of(LINE);
        self.uncut = next_read - (end - start)..next_read;
        space.buffer.copy_within(start..end, self.uncut.start);
        Ok(())
    }

    /// Adds a hole up to `offset`, unless that is where the bytes so far end.
    pub(super) fn skip_to(&mut self, offset: u64) {
        if offset > self.size {
            self.hasher.skip_to(offset);
            self.add_run(Run::hole(offset - self.size));
        }
    }

    pub(super) fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn digest(&self) -> Digest {
        self.hasher.finish()
    }

    /// How much of the file has gone into packs.
    pub(super) fn packed(&self) -> u64 {
        self.packed
    }

    /// Packs all that has been cut so far, and returns its runs and where its list is.
    pub(super) fn store(&mut self, space: &mut Workspace) -> Result<(&[Run], Option<Run>)> {
        self.pack_member(space)?;
        let mut list = None;
        if (1..=MAX_LIST).contains(&(self.list.len() as u64)) {
            list = Some(space.packs.add(Member::List, &mut self.list.clone())?);
        }
        Ok((&self.runs, list))
    }

    /// The pieces that were known, and those of this reading that are in packs.
    pub(super) fn into_known(mut self, space: &mut Workspace) -> Result<Option<KnownPieces>> {
        if self.packed > 0 {
            self.pack_member(space)?;
            let pieces = self.pieces();
            self.known.get_or_insert_default().add(&pieces, |_| true);
        }
        Ok(self.known)
    }

    /// Its pieces, once it has been [stored](Self::store).
    pub(super) fn pieces(&self) -> Vec<Piece> {
        piece_list::locate(&self.list, &self.runs).unwrap_or_default()
    }

    fn shortest_piece(&self) -> usize {
        self.sizes.piece << LONGER_FROM.partition_point(|&offset| offset <= self.size)
    }

    /// Lists the piece that `bytes` start with. Returns its length, and where it is if it is stored.
    fn next_piece(&mut self, bytes: &[u8], hasher: &mut Hasher) -> (usize, Option<Piece>) {
        let least = self.shortest_piece();
        let Some(known) = &mut self.known else { return (bytes.len(), None) };
        let mut hash =
            |len: usize| -> (usize, PieceDigest) { (len, digest_of_piece(hasher, &bytes[..len])) };
        // Most of a file is as it was, and trying the old cut is quicker than looking for one.
        let expected = known.expected().filter(|piece| piece.run.len <= bytes.len() as u64);
        let (len, digest) = match expected.map(|piece| (piece.digest, hash(piece.run.len as usize)))
        {
            Some((wanted, (len, digest))) if digest == wanted => (len, digest),
            _ => hash(self.vault.gears.cut(bytes, least, MAX_PIECE_RATIO * least)),
        };
        piece_list::add_to_list(&mut self.list, len, digest);
        (len, known.find(&digest, len))
    }

    fn add_run(&mut self, run: Run) {
        self.size += run.len;
        match self.runs.last_mut() {
            Some(last) if last.pack == run.pack && last.end() == run.offset => last.len += run.len,
            _ => self.runs.push(run),
        }
    }

    fn pack_member(&mut self, space: &mut Workspace) -> Result<()> {
        let len = space.member.len() as u64;
        if len == 0 {
            return Ok(());
        }
        let member = match self.as_whole.take() {
            Some(entry) if entry.size == len && len == self.size => Member::File(entry),
            _ => Member::Pieces,
        };
        let packed = space.packs.add(member, &mut space.member)?;
        for run in self.runs[self.first_unpacked..].iter_mut().filter(|run| run.pack == UNPACKED) {
            run.pack = packed.pack;
            run.offset += packed.offset;
        }
        self.first_unpacked = self.runs.len();
        self.packed += len;
        Ok(())
    }
}
