//! Working out the digests of a file and its pieces, and fetching its list of pieces.

use super::codecs::Hasher;
use super::piece_list::{MAX_LIST, Piece, PieceDigest, locate};
use super::version::{Contents, Digest, Version};
use super::{Error, Result, Vault};

pub fn digest_of_piece(hasher: &mut Hasher, piece: &[u8]) -> PieceDigest {
    let digest = hasher.digest_of(piece);
    std::array::from_fn(|i| digest[i])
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
