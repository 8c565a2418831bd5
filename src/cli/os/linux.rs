//! The ways to create, copy and flush a file that only Linux has.

use std::fs::{self, File};
use std::io;
use std::num::NonZero;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::Path;

use rustix::fs::{Advice, AtFlags, CWD, Mode, OFlags, RenameFlags, XattrFlags};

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

/// Copies the extended attributes that this user may, and so the access control list.
pub fn copy_attributes(from: &File, to: &File) {
    // The kernel's limit both for the list of names and for a value.
    let (mut names, mut value) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    let listed = rustix::fs::flistxattr(from, &mut names[..]).unwrap_or(0);
    for name in names[..listed].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(len) = rustix::fs::fgetxattr(from, name, &mut value[..]) {
            _ = rustix::fs::fsetxattr(to, name, &value[..len], XattrFlags::empty());
        }
    }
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
