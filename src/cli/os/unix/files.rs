//! Opening inputs, and what kind of thing each is.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

/// The shell has done this already.
pub fn expand_wildcards(argument: PathBuf) -> [PathBuf; 1] {
    [argument]
}

/// The metadata of what lies on a disk: a regular file, a folder or the disk itself. A pipe, a
/// socket or a terminal has none that means anything.
pub fn stored_metadata(file: &File) -> io::Result<Option<Metadata>> {
    let metadata = file.metadata()?;
    if metadata.is_file() || metadata.is_dir() || metadata.file_type().is_block_device() {
        return Ok(Some(metadata));
    }
    Ok(None)
}

/// Fails if the user may not write to the file.
pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}

/// Whether a lock failed because the file is open only for reading, which NFS doesn't allow.
pub fn needs_write_access_to_lock(error: &io::Error) -> bool {
    rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::BADF)
}

/// Opens a folder, or a file, so that its time can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}
