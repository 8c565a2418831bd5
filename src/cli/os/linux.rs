//! The ways to create and flush a file that only Linux has.

use std::fs::{self, File};
use std::io;
use std::num::NonZero;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::Path;

use rustix::fs::{Advice, AtFlags, CWD, Mode, OFlags, RenameFlags};

/// A file in `folder` that has no name, if the file system has those and one can be given later.
pub fn create_unnamed(folder: &Path, mode: u32) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
    fs::metadata(proc_path(&file)).is_ok().then_some(file)
}

/// Fails if `path` exists.
pub fn link_unnamed(file: &File, path: &Path) -> io::Result<()> {
    Ok(rustix::fs::linkat(CWD, proc_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

pub fn rename_no_replace(from: &Path, to: &Path) -> io::Result<()> {
    Ok(rustix::fs::renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE)?)
}

/// Starts writing a range to disk, without waiting. This advice does so for the dirty pages,
/// and drops only the clean ones.
pub fn start_flush(file: &File, range: Range<u64>) {
    let len = NonZero::new(range.end - range.start);
    _ = rustix::fs::fadvise(file, range.start, len, Advice::DontNeed);
}

/// Linking the descriptor itself takes a privilege on most kernels; this path takes none.
fn proc_path(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
