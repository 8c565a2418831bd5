//! The stored list of the pieces that a file was cut into.
//!
//! A list has only each piece's length and digest. The file's runs say where the pieces are.

use super::version::Run;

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
