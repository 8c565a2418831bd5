//! Linux, macOS and the BSDs.

use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{
    DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown,
};
use std::path::Path;

use rustix::process::{Resource, getrlimit};

use super::errno::{is_not_permitted, is_unsupported};
use crate::attributes::{AclKind, Inode};

/// The same for every name of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "it is only compared and hashed")]
pub enum FileId {
    Inode {
        device: u64,
        inode: u64,
    },
    /// Several nodes can stand for one disk.
    Disk(u64),
}

/// Any bytes that make one step of a path will do.
pub fn is_possible_name(_: &std::ffi::OsStr) -> bool {
    true
}

pub fn id_of_path(_: &Path, metadata: &Metadata) -> Option<FileId> {
    id_of(metadata)
}

pub fn id_of_file(_: &File, metadata: &Metadata) -> Option<FileId> {
    id_of(metadata)
}

fn id_of(metadata: &Metadata) -> Option<FileId> {
    let kind = metadata.file_type();
    if kind.is_block_device() {
        return Some(FileId::Disk(metadata.rdev()));
    }
    if kind.is_file() || kind.is_fifo() {
        return Some(FileId::Inode { device: metadata.dev(), inode: metadata.ino() });
    }
    None
}

/// A number for the file system that holds `file`.
pub fn volume(file: &File) -> Option<u64> {
    file.metadata().ok().map(|metadata| metadata.dev())
}

/// Whether a folder is known to have a file system mounted on it.
pub fn is_mount_point(folder: &Path) -> bool {
    // Only this call shows a bind mount from the same disk. It needs Linux 5.8.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};

        if let Ok(status) = statx(CWD, folder, AtFlags::empty(), StatxFlags::empty())
            && status.stx_attributes_mask.contains(StatxAttributes::MOUNT_ROOT)
        {
            return status.stx_attributes.contains(StatxAttributes::MOUNT_ROOT);
        }
    }
    match (folder.metadata(), folder.join("..").metadata()) {
        (Ok(folder), Ok(parent)) => folder.dev() != parent.dev(),
        _ => false,
    }
}

/// When a file last changed in any way. Unlike the modification time, no program can set this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChangeTime(i64, i64);

pub fn change_time(metadata: &Metadata) -> ChangeTime {
    ChangeTime(metadata.ctime(), metadata.ctime_nsec())
}

pub fn has_other_links(metadata: &Metadata) -> bool {
    metadata.nlink() > 1
}

/// How many files this process may have open at once.
pub fn open_file_limit() -> usize {
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    limit.try_into().unwrap_or(usize::MAX)
}

/// Creates a file that must not exist, with `mode` less the umask.
pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(mode).open(path)
}

pub fn create_folder(path: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().mode(mode).create(path)
}

/// Swaps what two names lead to, in one step.
pub fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
    }
    #[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
    {
        _ = (first, second);
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Flushes a file or a folder to disk, if its file system has a way to.
pub fn flush(file: &File) -> io::Result<()> {
    let mut result = file.sync_all();
    // On macOS that call is F_FULLFSYNC, which some file systems lack though they have fsync.
    if cfg!(target_vendor = "apple") && result.as_ref().is_err_and(is_unsupported) {
        result = rustix::fs::fsync(file).map_err(Into::into);
    }
    match result {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// Gets the result that closing a file would give, and keeps it open for its identity and its lock.
///
/// NFS and FUSE send a file to its server whenever any descriptor of it is closed, and may report a
/// failure only to that call. So this follows the last write, before any other duplicate is dropped.
pub fn check_close(file: &File) -> io::Result<()> {
    Ok(nix::unistd::close(file.try_clone()?)?)
}

pub fn mode_of(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o7777
}

/// Gives `to` the mode of `from`, and as much of its ownership and attributes as this user may.
pub fn copy_access(from: &File, to: &File) -> io::Result<()> {
    let metadata = from.metadata()?;
    let mode = mode_of(&metadata);
    let from = Inode::Open(from);
    for (name, value) in from.attributes().unwrap_or_default().extended {
        _ = Inode::Open(to).set_attribute(&name, &value);
    }
    copy_acl(from, to, mode)?;
    set_owner_and_mode(&metadata, to, mode)
}

/// Gives a file the owner of the one at `path` that it will replace, and no more access.
pub fn inherit_access(path: &Path, old: &Metadata, to: &File) -> io::Result<()> {
    let mode = mode_of(&to.metadata()?);
    copy_acl(Inode::At(path), to, mode)?;
    set_owner_and_mode(old, to, mode)
}

/// Gives `to` the ACL of `from`, or none, in place of what its folder gave it. A failure is an error
/// if the `mode` that it will get would otherwise give someone a new right.
fn copy_acl(from: Inode, to: &File, mode: u32) -> io::Result<()> {
    let to = Inode::Open(to);
    let copied = from.acl(AclKind::Access).and_then(|acl| match acl {
        Some(acl) => to.set_acl(AclKind::Access, &acl),
        None if to.acl(AclKind::Access)?.is_some() => to.remove_acl(AclKind::Access),
        None => Ok(()),
    });
    match copied {
        Err(error) if mode & 0o077 != 0 => {
            let cause = format!("it wouldn't have the ACL of the file that it replaces: {error}");
            Err(io::Error::new(error.kind(), cause))
        }
        _ => Ok(()),
    }
}

fn set_owner_and_mode(owner: &Metadata, to: &File, mut mode: u32) -> io::Result<()> {
    let mut now = to.metadata()?;
    if (now.uid(), now.gid()) != (owner.uid(), owner.gid()) {
        // Only root can give a file away, but its owner may still be allowed to set the group.
        if fchown(to, Some(owner.uid()), Some(owner.gid())).is_err() {
            _ = fchown(to, None, Some(owner.gid()));
        }
        now = to.metadata()?;
    }
    if now.gid() != owner.gid() {
        // The file has another group than the old one, so that group gets no more than everyone.
        let everyone = mode & 0o007;
        mode &= !0o070 | everyone << 3;
    }
    if mode_of(&now) == mode {
        return Ok(());
    }
    match to.set_permissions(Permissions::from_mode(mode)) {
        Err(error) if is_unsupported(&error) || is_not_permitted(&error) => Ok(()),
        result => result,
    }
}

/// Narrows the mode of a regular file that someone else has created, if that is allowed.
pub fn make_private(file: &File) {
    if file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.mode() & 0o077 != 0) {
        _ = file.set_permissions(Permissions::from_mode(0o600));
    }
}
