//! Opening inputs, and what kind of thing each is.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

/// The shell has done this already.
pub fn expand_wildcards(argument: PathBuf) -> [PathBuf; 1] {
    [argument]
}

/// The metadata of what lies on a disk: a regular file, a folder or the disk itself. A pipe, a
/// socket or a terminal has none that means anything.
pub fn stored_metadata(file: &File) -> io::Result<Option<Metadata>> {
    let is_stored = |metadata: &Metadata| {
        metadata.is_file() || metadata.is_dir() || metadata.file_type().is_block_device()
    };
    Ok(Some(file.metadata()?).filter(is_stored))
}

pub fn device(metadata: &Metadata) -> u64 {
    metadata.dev()
}

/// Opens a folder, or a file, so that its time can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}
