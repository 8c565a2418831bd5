//! What an existing file holds, for the rules on what may be written over.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use crate::{armor, keys};

/// How much of a file is searched for a key at a time. No key file is longer.
const CHUNK: usize = 1 << 20;

/// Each chunk repeats this much of the one before, so that no key is cut in two.
const OVERLAP: usize = 1024;

/// A longer text may still have a key pasted into it, and is searched this far.
const MAX_CHUNKS: usize = 64;

/// How much of two files is compared at a time.
const COMPARE_SIZE: usize = 64 << 10;

/// Whether a regular file starts as an xtink file does, of any version or in armor.
pub fn is_encrypted(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok()
        && starts_encrypted(&start)
}

/// Whether a regular file has a secret key on any line.
pub fn holds_secret_key(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(search_for_key).unwrap_or(false)
}

/// Renames the key at `path` to make room for `replacement`, and returns its new path. `None` if the
/// replacement is a file with the same bytes, so that nothing would be lost.
pub fn move_key_aside(path: &Path, replacement: &Path) -> io::Result<Option<PathBuf>> {
    let is_same = |file: File| has_same_bytes(&file, path).unwrap_or(false);
    if !replacement.is_symlink() && File::open(replacement).is_ok_and(is_same) {
        return Ok(None);
    }
    // The name is random, so that no other file of the run can be meant to replace it.
    let mut aside = path.as_os_str().to_owned();
    aside.push(format!(".old-{:012x}", getrandom::u64()? >> 16));
    fs::rename(path, &aside)?;
    Ok(Some(aside.into()))
}

/// Whether the file at `path` has just what `new` has.
pub(super) fn has_same_bytes(mut new: &File, path: &Path) -> io::Result<bool> {
    let mut old = File::open(path)?;
    let len = new.metadata()?.len();
    if old.metadata()?.len() != len {
        return Ok(false);
    }
    new.rewind()?;
    let mut ours = Zeroizing::new(vec![0; COMPARE_SIZE]);
    let mut theirs = Zeroizing::new(vec![0; COMPARE_SIZE]);
    for start in (0..len).step_by(COMPARE_SIZE) {
        let size = (len - start).min(COMPARE_SIZE as u64) as usize;
        new.read_exact(&mut ours[..size])?;
        old.read_exact(&mut theirs[..size])?;
        if ours != theirs {
            return Ok(false);
        }
    }
    Ok(true)
}

fn starts_encrypted(start: &[u8]) -> bool {
    start.starts_with(b"\x89XTK\r\n\x1a\n") || armor::starts_with_armor(start)
}

fn search_for_key(mut file: File) -> io::Result<bool> {
    // The buffer has its full size from the start, since growing would leave a copy behind.
    let size = file.metadata()?.len().min(CHUNK as u64) as usize;
    let mut chunk = Zeroizing::new(Vec::with_capacity(size + 1));
    for _ in 0..MAX_CHUNKS {
        let wanted = size - chunk.len();
        file.by_ref().take(wanted as u64).read_to_end(&mut chunk)?;
        if keys::holds_secret_key(&chunk) {
            return Ok(true);
        }
        let is_binary = memchr::memchr(0, &chunk).is_some();
        if chunk.len() < CHUNK || is_binary {
            break;
        }
        chunk.drain(..CHUNK - OVERLAP);
    }
    Ok(false)
}
