//! The digest of a file, and the list of the pieces that it was cut into.
//!
//! A list has only each piece's length and digest. The file's runs say where the pieces are.

use super::codecs::Hasher;
use super::version::{Contents, Digest, Run, Version};
use super::{Error, Result, Vault};

/// Only a backup's own files are compared by these, and whole files have longer digests.
pub type PieceDigest = [u8; 16];

/// A piece's length in four bytes, and its digest.
const ENTRY_LEN: usize = 4 + size_of::<PieceDigest>();

const MAX_PIECE: u64 = 16 << 20;

/// Enough for a file of over 10 TiB. A longer list is neither written nor read.
pub const MAX_LIST: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    pub digest: PieceDigest,
    pub run: Run,
}

pub fn digest_of_piece(hasher: &mut Hasher, piece: &[u8]) -> PieceDigest {
    let digest = hasher.digest_of(piece);
    std::array::from_fn(|i| digest[i])
}

pub fn add_to_list(list: &mut Vec<u8>, len: usize, digest: PieceDigest) {
    list.extend((len as u32).to_le_bytes());
    list.extend(digest);
}

/// Lays a list over a file's runs. It is `None` unless the pieces fill each run exactly.
pub fn locate(list: &[u8], runs: &[Run]) -> Option<Vec<Piece>> {
    let (entries, []) = list.as_chunks::<ENTRY_LEN>() else { return None };
    let mut entries = entries.iter();
    let mut pieces = Vec::with_capacity(entries.len());
    for run in runs.iter().filter(|run| !run.is_hole()) {
        let mut offset = run.offset;
        while offset < run.end() {
            let (len, digest) = entries.next()?.split_first_chunk()?;
            let len = u64::from(u32::from_le_bytes(*len));
            if !(1..=MAX_PIECE).contains(&len) || len > run.end() - offset {
                return None;
            }
            pieces
                .push(Piece { digest: digest.try_into().ok()?, run: Run { offset, len, ..*run } });
            offset += len;
        }
    }
    if entries.next().is_some() { None } else { Some(pieces) }
}

impl Vault {
    /// The pieces of a file in order, or none if it has no list.
    pub(super) fn pieces(&self, version: &Version, contents: &Contents) -> Result<Vec<Piece>> {
        let Some(list) = version.list(contents) else { return Ok(Vec::new()) };
        let pack = &version.packs[list.pack as usize];
        let misfit = || {
            let cause = "has a list of pieces that doesn't fit its file";
            Error::damaged(self.storage.pack_path(pack.id), cause)
        };
        if list.len > MAX_LIST {
            return Err(misfit());
        }
        let mut bytes = vec![0; list.len as usize];
        self.read_pack(pack, list.offset, &mut bytes)?;
        locate(&bytes, version.runs(contents)).ok_or_else(misfit)
    }

    pub(super) fn file_hasher(&self) -> FileHasher<'_> {
        FileHasher { vault: self, data: self.hasher.clone(), holes: Vec::new(), len: 0 }
    }
}

/// Works out a file's digest. Its holes cost nothing, however long they are.
pub struct FileHasher<'a> {
    vault: &'a Vault,
    data: Hasher,
    /// The offset and the length of each.
    holes: Vec<[u64; 2]>,
    len: u64,
}

impl FileHasher<'_> {
    pub fn add(&mut self, bytes: &[u8]) {
        self.data.update(bytes);
        self.len += bytes.len() as u64;
    }

    /// Adds a hole up to `offset`, unless that is where the bytes so far end.
    pub fn skip_to(&mut self, offset: u64) {
        if offset > self.len {
            self.holes.push([self.len, offset - self.len]);
            self.len = offset;
        }
    }

    pub fn finish(&self) -> Digest {
        if self.holes.is_empty() {
            return self.data.finish();
        }
        // This has a key of its own, or a file could be made that has the same digest and no holes.
        let mut hasher = self.vault.sparse_hasher.clone();
        hasher.update(&self.data.finish());
        for number in self.holes.as_flattened() {
            hasher.update(&number.to_le_bytes());
        }
        hasher.finish()
    }
}
