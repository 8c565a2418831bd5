//! Stand-ins for what only Linux has. Each makes its caller take the fallback.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

pub fn create_unnamed(_: &Path, _mode: u32) -> Option<File> {
    None
}

pub fn link_unnamed(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn rename_no_replace(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn copy_attributes(_: &File, _: &File) {}

pub fn start_flush(_: &File, _: Range<u64>) {}
