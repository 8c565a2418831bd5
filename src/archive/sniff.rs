//! Telling a tar by its first bytes.

use super::header::{BLOCK, END_MARKER, is_header};
use super::source::TarSource;
use super::{Error, Result};

/// A tar with no members is all zeros, and none pads itself to more than this.
const MAX_EMPTY_TAR: u64 = 1 << 20;

/// The first bytes of each compressed format that tar is used with, and the program for it.
const COMPRESSORS: [(&[u8], &str); 7] = [
    (b"\x1f\x8b", "gzip"),
    (b"\x1f\x9d", "compress"),
    (b"BZh", "bzip2"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"\x04\x22\x4d\x18", "lz4"),
    (b"LZIP", "lzip"),
];

/// Whether a plaintext is a tar with something in it. Its first 512 bytes are enough to tell.
pub fn is_tar(start: &[u8]) -> bool {
    start.first_chunk().is_some_and(is_header)
}

/// Refuses a plaintext that isn't a tar. One whose start is damaged is taken to be one.
pub(super) fn check_start(source: &mut dyn TarSource) -> Result<()> {
    let is_blank = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    let mut start = Vec::new();
    let has_ended = loop {
        let len = start.len() as u64;
        if len > MAX_EMPTY_TAR || len >= BLOCK && !is_blank(&start[..BLOCK as usize]) {
            break false;
        }
        match source.bytes_at(len) {
            Ok([]) => break true,
            Ok(bytes) => start.extend_from_slice(bytes),
            Err(error) if error.is_damage() => return Ok(()),
            Err(error) => return Err(error),
        }
    };
    if is_tar(&start) || has_ended && start.len() as u64 >= END_MARKER && is_blank(&start) {
        return Ok(());
    }
    let known = COMPRESSORS.iter().find(|(magic, _)| start.starts_with(magic));
    Err(known.map_or(Error::NotTar, |(_, program)| Error::Compressed(program)))
}
