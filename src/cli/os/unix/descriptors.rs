//! Descriptors that the process was given.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub const NULL_DEVICE: &str = "/dev/null";

/// The kernel's limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// The descriptors that were open at the start, where the system lists them.
static GIVEN: OnceLock<Vec<i32>> = OnceLock::new();

pub(super) fn note_given_descriptors() {
    let Ok(entries) = fs::read_dir("/dev/fd") else { return };
    let mut numbers: Vec<_> =
        entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    // One of them was opened for the listing itself, and is closed again by now.
    numbers.retain(|&number| fs::symlink_metadata(own_path(number)).is_ok());
    _ = GIVEN.set(numbers);
}

/// Unbuffered, unlike [`io::stdin`].
pub fn stdin() -> io::Result<File> {
    duplicate(io::stdin())
}

/// Unbuffered, unlike [`io::stdout`], which also takes `EBADF` for success.
pub fn stdout() -> io::Result<File> {
    duplicate(io::stdout())
}

/// A path that opens the file behind one of this process's descriptors.
pub fn descriptor_path(number: i32) -> Option<PathBuf> {
    Some(own_path(number).into())
}

/// The descriptor that a path like `/dev/stdout` or `/dev/fd/3` names, through any links.
pub fn descriptor(path: &Path) -> Option<i32> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = path.parent()?;
        let target = fs::read_link(&path);
        // On Linux an open descriptor is a link, so an ordinary file needs no closer look.
        let is_no_link = target.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::InvalidInput);
        if is_no_link && cfg!(target_os = "linux") {
            return None;
        }
        if let Ok(number) = path.file_name()?.to_string_lossy().parse()
            && lists_descriptors(folder)
        {
            return Some(number);
        }
        path = folder.join(target.ok()?);
    }
    None
}

fn lists_descriptors(folder: &Path) -> bool {
    let Ok(real) = Path::new(".").join(folder).canonicalize() else { return false };
    real == Path::new("/dev/fd") || (real.starts_with("/proc") && real.ends_with("fd"))
}

/// Opens for writing a path for which [`descriptor`] gave `number`, without truncating it.
pub fn open_descriptor(number: i32, path: &Path) -> io::Result<File> {
    // After a forgotten `3>`, that number may be a socket or a file that this process has opened.
    let is_given = GIVEN.get().is_none_or(|given| given.contains(&number));
    let named = device_and_inode(fs::metadata(path));
    if !is_given && named == device_and_inode(fs::metadata(own_path(number))) {
        return Err(io::Error::other(format!("descriptor {number} was not passed to xtink")));
    }
    // Linux opens such a path afresh, with an offset of its own. A duplicate keeps the shell's
    // offset moving; failing that, appending at least overwrites nothing.
    let ours = match number {
        1 => stdout().ok(),
        2 => duplicate(io::stderr()).ok(),
        _ => duplicate_number(number),
    };
    match ours {
        Some(file) if named == device_and_inode(file.metadata()) => Ok(file),
        _ => File::options().append(true).open(path),
    }
}

#[cfg(target_os = "linux")]
fn duplicate_number(number: i32) -> Option<File> {
    use rustix::process::{PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};
    let process = pidfd_open(getpid(), PidfdFlags::empty()).ok()?;
    pidfd_getfd(process, number, PidfdGetfdFlags::empty()).ok().map(File::from)
}

#[cfg(not(target_os = "linux"))]
fn duplicate_number(_: i32) -> Option<File> {
    None
}

/// Unlike a `Stamp`, this tells terminals and sockets apart too.
fn device_and_inode(metadata: io::Result<Metadata>) -> Option<(u64, u64)> {
    metadata.ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

fn own_path(number: i32) -> String {
    format!("/dev/fd/{number}")
}

pub(super) fn duplicate(descriptor: impl AsFd) -> io::Result<File> {
    descriptor.as_fd().try_clone_to_owned().map(File::from)
}
