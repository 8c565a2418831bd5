//! Stubs for what only Linux has. Each makes its caller fall back on the portable way.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

pub fn create_unnamed(_: &Path, _mode: u32) -> Option<File> {
    None
}

pub fn link_unnamed(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Only Linux can start a flush without waiting for it.
pub fn start_flush(_: &File, _len: u64) {}

pub fn reserve_descriptors(_count: usize) {}

pub fn can_flush_volume(_: &File) -> bool {
    false
}

pub fn flush_volume(_: &File) -> Option<io::Result<()>> {
    None
}

/// Only on Linux is a file system known by its kind.
pub fn has_stable_inodes(_: &Path) -> bool {
    false
}

pub fn lock_byte(_: &File, _number: u32) {}

pub fn is_byte_locked(_: &File, _number: u32) -> bool {
    false
}

pub fn allows_holes(_: &File) -> bool {
    true
}

pub fn is_generated(_: &File, _: &Metadata) -> bool {
    false
}
