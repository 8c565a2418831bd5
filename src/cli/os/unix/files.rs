//! Telling files apart, creating them safely and flushing them.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::io::Errno;

/// The same for every name of one file.
#[derive(PartialEq, Eq, Hash)]
pub enum FileId {
    Inode {
        device: u64,
        inode: u64,
    },
    /// Several nodes can stand for one disk.
    Disk(u64),
}

impl FileId {
    /// Terminals, sockets and `/dev/null` have none: reading and writing the same one is harmless.
    fn of(metadata: &Metadata) -> Option<Self> {
        let kind = metadata.file_type();
        if kind.is_block_device() {
            return Some(Self::Disk(metadata.rdev()));
        }
        let inode = Self::Inode { device: metadata.dev(), inode: metadata.ino() };
        (kind.is_file() || kind.is_fifo()).then_some(inode)
    }
}

pub fn id_of_path(path: &Path) -> Option<FileId> {
    FileId::of(&fs::metadata(path).ok()?)
}

pub fn id_of_file(file: &File) -> Option<FileId> {
    FileId::of(&file.metadata().ok()?)
}

/// Whether `path` still leads to the open `file`.
pub fn still_names(path: &Path, file: &File) -> bool {
    node_of(fs::metadata(path)) == node_of(file.metadata())
}

/// Unlike a [`FileId`], this tells terminals and sockets apart too.
pub(super) fn node_of(metadata: io::Result<Metadata>) -> Option<(u64, u64)> {
    metadata.ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Whether this keeps its bytes at offsets, as a regular file or a disk does.
pub fn is_storage(metadata: &Metadata) -> bool {
    metadata.is_file() || metadata.file_type().is_block_device()
}

pub fn has_other_links(metadata: &Metadata) -> bool {
    metadata.nlink() > 1
}

/// Copies the mode, and as much of the ownership as this user may.
pub fn copy_access(from: &Metadata, to: &File) -> io::Result<()> {
    _ = fchown(to, Some(from.uid()), Some(from.gid()))
        .or_else(|_| fchown(to, None, Some(from.gid())));
    // A file system with one fixed mode may refuse even that one.
    if to.metadata()?.mode() == from.mode() {
        Ok(())
    } else {
        to.set_permissions(from.permissions())
    }
}

/// Narrows the mode of a regular file that someone else has created, if that is allowed.
pub fn make_private(file: &File) {
    if file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.mode() & 0o077 != 0) {
        _ = file.set_permissions(Permissions::from_mode(0o600));
    }
}

pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(mode).open(path)
}

/// Flushes a file, unless it is of a kind that has nothing to flush.
pub fn sync(file: &File) -> io::Result<()> {
    // On macOS this is F_FULLFSYNC, which some file systems lack though they have fsync.
    file.sync_all().or_else(|error| match Errno::from_io_error(&error) {
        Some(Errno::INVAL) => Ok(()),
        Some(Errno::NOTSUP | Errno::NOTTY) => Ok(rustix::fs::fsync(file)?),
        _ => Err(error),
    })
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder) {
        // A drop box can be written to but not opened.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        folder => sync(&folder?),
    }
}
