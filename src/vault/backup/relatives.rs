//! Finding what is stored already: whole files by their digests, and pieces among a few earlier
//! files. There is no index of all the pieces, so they can be small.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use super::draft::Base;
use crate::frames::FRAME_SIZE;
use crate::vault::piece_list::{Piece, PieceDigest};
use crate::vault::version::{Contents, Digest, Item, Stat};

/// How many files with a name like its own a file is compared with.
const KIN: usize = 2;

/// Loading the list of a file that is this many times larger would take longer than it could save.
const MAX_SIZE_RATIO: u64 = 256;

/// A restore decodes whole frames, and keeps only so many. If a stretch of a file takes less than half
/// of each of more frames than this, the pieces in those are stored again, side by side.
const MAX_THIN_FRAMES: usize = 48;
const STRETCH: u64 = 64 << 20;

/// The files of one base. Each list holds indices of its items.
pub(super) struct Relatives<'a> {
    pub base: &'a Base,
    /// In the order of their sizes, and then of their digests.
    by_contents: Vec<u32>,
    /// These have only the files that are in pieces. Within a family, the latest comes first.
    by_inode: Vec<u32>,
    by_family: Vec<(u64, u32)>,
}

impl<'a> Relatives<'a> {
    pub(super) fn new(base: &'a Base) -> Self {
        let version = &base.version;
        let item = |index: u32| &version.items[index as usize];
        let mut by_contents = Vec::new();
        let mut by_inode = Vec::new();
        let mut by_family = Vec::new();
        for (index, item) in (0..).zip(&version.items) {
            let Some(contents) = item.contents() else { continue };
            by_contents.push(index);
            if version.list(contents).is_some() {
                by_family.push((family(version.name(item)), index));
                if item.stat.inode != 0 && base.is_from_here(version.name(item)) {
                    by_inode.push(index);
                }
            }
        }
        by_contents.sort_unstable_by_key(|&index| (item(index).stat.size, item(index).digest()));
        by_inode.sort_unstable_by_key(|&index| item(index).stat.inode);
        by_family.sort_unstable_by_key(|&(family, index)| {
            (family, Reverse((item(index).stat.modified, index)))
        });
        Self { base, by_contents, by_inode, by_family }
    }

    pub(super) fn has_size(&self, size: u64) -> bool {
        self.by_contents.binary_search_by_key(&size, |&index| self.item(index).stat.size).is_ok()
    }

    /// A file with these bytes. The one that has this name is preferred.
    pub(super) fn find(&self, name: &[u8], size: u64, digest: Digest) -> Option<&'a Contents> {
        let key = |item: &Item| (item.stat.size, item.digest());
        let wanted = (size, Some(digest));
        let found = self.by_contents.binary_search_by_key(&wanted, |&index| key(self.item(index)));
        let any = self.item(self.by_contents[found.ok()?]);
        self.base
            .version
            .find_file(name)
            .filter(|item| key(item) == wanted)
            .unwrap_or(any)
            .contents()
    }

    /// The file that has this name, if it is in pieces.
    pub(super) fn namesake(&self, name: &[u8]) -> Option<usize> {
        let version = &self.base.version;
        let index = version.find(name)?;
        version.list(version.items[index].contents()?).map(|_| index)
    }

    /// The files that may share pieces with one, from the likeliest on.
    pub(super) fn of(&self, name: &[u8], stat: &Stat) -> Vec<&'a Contents> {
        let mut indices = Vec::new();
        indices.extend(self.namesake(name).map(|index| index as u32));
        let inode = |&index: &u32| self.item(index).stat.inode;
        if let Ok(found) = self.by_inode.binary_search_by_key(&stat.inode, inode) {
            indices.push(self.by_inode[found]);
        }
        let family = family(name);
        let start = self.by_family.partition_point(|&(other, _)| other < family);
        let kin = self.by_family[start..].iter().take_while(|&&(other, _)| other == family);
        indices.extend(kin.take(KIN).map(|&(_, index)| index));

        let mut relatives = Vec::new();
        for (position, &index) in indices.iter().enumerate() {
            let item = self.item(index);
            if !indices[..position].contains(&index) && item.stat.size / MAX_SIZE_RATIO <= stat.size
            {
                relatives.extend(item.contents());
            }
        }
        relatives
    }

    fn item(&self, index: u32) -> &'a Item {
        &self.base.version.items[index as usize]
    }
}

/// What names share if they differ only in digits and punctuation, as `mail.log` and `mail.log.1`
/// do, and the names of dated dumps.
pub(super) fn family(name: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for &byte in name {
        if byte.is_ascii_alphabetic() || byte == b'/' || !byte.is_ascii() {
            hasher.write_u8(byte);
        }
    }
    hasher.finish()
}

/// The pieces that one file need not store again.
#[derive(Default)]
pub(super) struct KnownPieces {
    pieces: Vec<Piece>,
    /// Indices of those, under the start of their digests.
    by_digest: HashMap<[u8; 8], u32>,
    /// The index after that of the piece that was found last, unless the last search failed.
    next: Option<usize>,
}

impl KnownPieces {
    /// Adds the pieces of a file, in order, except those that `is_usable` refuses and those that
    /// are too scattered.
    pub(super) fn add(&mut self, pieces: &[Piece], is_usable: impl Fn(&Piece) -> bool) {
        let frame = |piece: &Piece| (piece.run.pack, piece.run.offset / FRAME_SIZE);
        let is_thin = |used: u64| used < FRAME_SIZE / 2;
        self.by_digest.reserve(pieces.len());
        let mut len = 0;
        let is_same_stretch = |piece: &Piece, _: &Piece| {
            let before = len / STRETCH;
            len += piece.run.len;
            before == len / STRETCH
        };
        for stretch in pieces.chunk_by(is_same_stretch) {
            let mut used = HashMap::new();
            for piece in stretch {
                *used.entry(frame(piece)).or_insert(0) += piece.run.len;
            }
            let is_scattered =
                used.values().filter(|&&used| is_thin(used)).count() > MAX_THIN_FRAMES;
            for piece in stretch.iter().filter(|piece| is_usable(piece)) {
                if !(is_scattered && is_thin(used[&frame(piece)])) {
                    self.by_digest
                        .entry(start_of(&piece.digest))
                        .or_insert(self.pieces.len() as u32);
                    self.pieces.push(*piece);
                }
            }
        }
        self.next = Some(0);
    }

    /// The piece that comes next if the file goes on as a relative did.
    pub(super) fn expected(&self) -> Option<Piece> {
        self.pieces.get(self.next?).copied()
    }

    /// The expected piece is preferred to others with its bytes, so that runs stay long.
    pub(super) fn find(&mut self, digest: &PieceDigest, len: usize) -> Option<Piece> {
        let is_match = |piece: &Piece| piece.digest == *digest && piece.run.len == len as u64;
        let mut index =
            self.next.take().filter(|&next| self.pieces.get(next).is_some_and(is_match));
        if index.is_none() {
            index = self.by_digest.get(&start_of(digest)).map(|&index| index as usize);
        }
        let index = index.filter(|&index| is_match(&self.pieces[index]))?;
        self.next = Some(index + 1);
        Some(self.pieces[index])
    }
}

/// Enough of a digest for a table's key, if what is found there is then compared.
pub(super) fn start_of(digest: &[u8]) -> [u8; 8] {
    std::array::from_fn(|i| digest[i])
}
