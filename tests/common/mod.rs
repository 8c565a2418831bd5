//! What the library's tests and the command's tests share.

#[allow(dead_code, reason = "each suite uses a part of it")]
pub mod frames;

use std::path::{Path, PathBuf};

/// The bytes `i mod 251`, as in the vectors. No segment size divides the period, so a misplaced
/// segment shows.
pub fn pattern(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

/// A file under tests/.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

pub fn vector_rows(name: &str) -> Vec<serde_json::Value> {
    serde_json::from_slice(&std::fs::read(fixture("vectors").join(name)).unwrap()).unwrap()
}

/// The segment size of most tests.
pub const S: usize = 1024;
/// The size of its full record.
pub const R: usize = S + 40;
/// The size of a header with one key slot.
pub const H: usize = 139;

/// Rewrites the checksum of a header that has been tampered with.
pub fn fix_checksum(header: &mut [u8]) {
    use xoodyak::{XoodyakCommon, XoodyakHash};
    let (bytes, checksum) = header.split_at_mut(header.len() - 8);
    let mut hash = XoodyakHash::new();
    hash.absorb(b"xtink/1 checksum");
    hash.absorb(bytes);
    hash.squeeze(checksum);
}

/// A header with the preamble of `file`, these slots, a wrong tag and a right checksum.
pub fn header_with_slots(file: &[u8], slots: &[(u8, &[u8])]) -> Vec<u8> {
    let encode = |&(kind, body): &(u8, &[u8])| {
        [&[kind][..], &(body.len() as u16).to_le_bytes(), body].concat()
    };
    let slots: Vec<u8> = slots.iter().flat_map(encode).collect();
    let mut header = [&file[..44], &(slots.len() as u32).to_le_bytes(), &slots, &[0; 40]].concat();
    fix_checksum(&mut header);
    header
}
