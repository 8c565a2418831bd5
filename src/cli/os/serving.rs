//! The two things that serving does differently on each system.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

/// Opens a relative path under `top`, and fails if any step of it is a link. It goes a step at a
/// time, so that a folder can't be swapped for a link after it has been looked at. It doesn't wait
/// for a FIFO.
#[cfg(unix)]
pub fn open_beneath(top: &Path, path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, openat};

    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let step =
        |folder, name| Ok(openat(folder, name, flags | OFlags::NOCTTY, Mode::empty())?.into());
    path.iter().try_fold(File::open(top)?, step)
}

/// Opens a relative path under `top`, which has no links in it, and fails if any step is a link.
#[cfg(not(unix))]
pub fn open_beneath(top: &Path, path: &Path) -> io::Result<File> {
    let path = top.join(path);
    if path.canonicalize()? == path {
        File::open(path)
    } else {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// A name from an archive. `None` if this system has no way to spell it.
pub fn name_from_bytes(bytes: &[u8]) -> Option<OsString> {
    #[cfg(unix)]
    return Some(std::os::unix::ffi::OsStringExt::from_vec(bytes.into()));
    #[cfg(not(unix))]
    return str::from_utf8(bytes).ok().filter(|name| !name.contains(['\\', ':'])).map(Into::into);
}
