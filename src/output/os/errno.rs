//! The errors by which a Unix file system says that it lacks a feature.

use std::io;

use rustix::io::Errno;

/// Whether an error says only that this file system lacks a call, as shares and FUSE often do.
/// That is no failure for a flush, a lock, a mode or a link, since none of them changes the bytes.
pub fn is_unsupported(error: &io::Error) -> bool {
    let answers =
        [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::NOLCK];
    error.kind() == io::ErrorKind::Unsupported
        || Errno::from_io_error(error).is_some_and(|errno| answers.contains(&errno))
}

/// The other answers that a file system without links or modes gives.
pub fn is_not_permitted(error: &io::Error) -> bool {
    let answers = [Errno::PERM, Errno::ACCESS, Errno::XDEV, Errno::MLINK];
    Errno::from_io_error(error).is_some_and(|errno| answers.contains(&errno))
}

/// Whether a failure to rename by linking may mean only that there are no links. Some FUSE mounts
/// say EIO.
pub fn needs_plain_rename(error: &io::Error) -> bool {
    is_unsupported(error)
        || is_not_permitted(error)
        || Errno::from_io_error(error) == Some(Errno::IO)
}
