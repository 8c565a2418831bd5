//! Opening inputs, and what kind of thing each is.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use rustix::fs::OFlags;

/// The metadata of what lies on a disk: a regular file, a folder or the disk itself. A pipe, a
/// socket or a terminal has none that means anything.
pub fn stored_metadata(file: &File) -> io::Result<Option<Metadata>> {
    let is_stored = |metadata: &Metadata| {
        metadata.is_file() || metadata.is_dir() || metadata.file_type().is_block_device()
    };
    Ok(Some(file.metadata()?).filter(is_stored))
}

/// Opens what a walk found to be a regular file. If it has become a link or a FIFO since, this
/// neither follows it nor waits for it.
pub fn open_found(path: &Path) -> io::Result<File> {
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK;
    File::options().read(true).custom_flags(flags.bits().cast_signed()).open(path)
}

pub fn has_other_links(metadata: &Metadata) -> bool {
    metadata.nlink() > 1
}

/// The mode for a folder that mirrors this one: no wider, but open to its owner.
pub fn mirrored_mode(folder: &Metadata) -> u32 {
    folder.mode() & 0o777 | 0o700
}

/// Opens a folder so that its time can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}
