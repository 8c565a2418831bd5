//! Opening inputs, and what kind of thing each is.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::Path;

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

/// Whether its owner may run it.
pub fn is_executable(metadata: &Metadata) -> bool {
    metadata.mode() & 0o100 != 0
}

/// Lets its owner run it. Some file systems refuse, and the data is worth more than the bit.
pub fn make_executable(file: &File) {
    let with_bit = |metadata: Metadata| Permissions::from_mode(metadata.mode() & 0o7777 | 0o100);
    _ = file.metadata().and_then(|metadata| file.set_permissions(with_bit(metadata)));
}

/// The mode for a folder that mirrors this one: no wider, but open to its owner.
pub fn mirrored_mode(folder: &Metadata) -> u32 {
    folder.mode() & 0o777 | 0o700
}

/// Opens a folder, or a file, so that its time can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}
