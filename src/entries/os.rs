//! What describing and restoring files does differently on Unix and on Windows.

#[cfg(unix)]
pub(crate) use self::unix::*;
#[cfg(windows)]
pub(crate) use self::windows::*;
pub(crate) use crate::output::IMPOSSIBLE_NAME;

/// The numbers of a file's owner and group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Owner {
    pub user: u32,
    pub group: u32,
}

/// An entry's name as a user has typed it, perhaps with this system's separator.
#[cfg(feature = "cli")]
pub(crate) fn typed_name(name: &std::ffi::OsStr) -> Vec<u8> {
    let stored = |&byte: &u8| if std::path::is_separator(byte.into()) { b'/' } else { byte };
    name.as_encoded_bytes().iter().map(stored).collect()
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::fs::{File, Metadata, Permissions};
    use std::io;
    use std::ops::Range;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, SeekFrom, Timespec, Timestamps};
    use rustix::io::Errno;
    use rustix::process::{FlockType, fcntl_getlk, getegid, geteuid};

    use super::Owner;

    pub fn host_name() -> Vec<u8> {
        rustix::system::uname().nodename().to_bytes().into()
    }

    pub fn mode(metadata: &Metadata) -> u32 {
        metadata.mode() & 0o7777
    }

    pub fn owner(metadata: &Metadata) -> Owner {
        Owner { user: metadata.uid(), group: metadata.gid() }
    }

    /// This process's user and group, if that user is root.
    pub fn own_if_root() -> Option<Owner> {
        if geteuid().is_root() { Some(Owner { user: 0, group: getegid().as_raw() }) } else { None }
    }

    pub fn set_owner(file: &File, owner: Owner) -> io::Result<()> {
        fchown(file, Some(owner.user), Some(owner.group))
    }

    pub fn set_symlink_owner(path: &Path, owner: Owner) -> io::Result<()> {
        lchown(path, Some(owner.user), Some(owner.group))
    }

    /// What the names of a file share, if it has more than one.
    pub fn shared_identity(metadata: &Metadata) -> Option<(u64, u64)> {
        if metadata.nlink() > 1 { Some((metadata.dev(), metadata.ino())) } else { None }
    }

    /// How much of a file's length has no blocks on the disk.
    pub fn unallocated_len(metadata: &Metadata) -> u64 {
        metadata.len().saturating_sub(metadata.blocks().saturating_mul(512))
    }

    /// The first run of a file at or after `offset` that isn't a hole. This moves the file's cursor.
    pub fn next_data(file: &File, offset: u64) -> io::Result<Option<Range<u64>>> {
        let start = match rustix::fs::seek(file, SeekFrom::Data(offset)) {
            Err(Errno::NXIO) => return Ok(None),
            // This disk can't say where holes are.
            Err(Errno::INVAL | Errno::NOTSUP) => return Ok(Some(offset..u64::MAX)),
            start => start?,
        };
        Ok(Some(start..rustix::fs::seek(file, SeekFrom::Hole(start))?))
    }

    /// Whether another program has a lock for writing on any part of a file.
    pub fn is_locked_for_writing(file: &File) -> bool {
        matches!(fcntl_getlk(file, &FlockType::ReadLock.into()), Ok(Some(_)))
    }

    /// A name or a link's target as an entry stores it.
    pub fn to_stored(path: &Path) -> io::Result<Vec<u8>> {
        Ok(path.as_os_str().as_bytes().into())
    }

    /// An entry's tidy path as a path on this system, if it can be one.
    pub fn to_path(path: &[u8]) -> Option<&Path> {
        Some(Path::new(OsStr::from_bytes(path)))
    }

    pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(mode))
    }

    pub fn open_folder(path: &Path) -> io::Result<File> {
        let flags = OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::DIRECTORY;
        Ok(rustix::fs::open(path, OFlags::RDONLY | flags, Mode::empty())?.into())
    }

    pub fn symlink(target: &[u8], path: &Path, seconds: i64, nanoseconds: u32) -> io::Result<()> {
        std::os::unix::fs::symlink(OsStr::from_bytes(target), path)?;
        let time = Timespec { tv_sec: seconds, tv_nsec: nanoseconds.into() };
        let times = Timestamps { last_access: time, last_modification: time };
        // Some file systems keep no time for a link, and the link is worth more than its date.
        _ = rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW);
        Ok(())
    }
}

#[cfg(windows)]
mod windows {
    use std::fs::{File, Metadata};
    use std::io;
    use std::ops::Range;
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;

    use super::Owner;

    const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;

    pub fn host_name() -> Vec<u8> {
        std::env::var_os("COMPUTERNAME").unwrap_or_default().into_encoded_bytes()
    }

    pub fn mode(metadata: &Metadata) -> u32 {
        if !metadata.is_file() {
            0o755
        } else if metadata.permissions().readonly() {
            0o444
        } else {
            0o644
        }
    }

    pub fn owner(_: &Metadata) -> Owner {
        Owner::default()
    }

    pub fn own_if_root() -> Option<Owner> {
        None
    }

    pub fn set_owner(_: &File, _: Owner) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn set_symlink_owner(_: &Path, _: Owner) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn shared_identity(_: &Metadata) -> Option<(u64, u64)> {
        None
    }

    pub fn unallocated_len(_: &Metadata) -> u64 {
        0
    }

    pub fn next_data(_: &File, offset: u64) -> io::Result<Option<Range<u64>>> {
        Ok(Some(offset..u64::MAX))
    }

    /// Here such a lock makes the read itself fail.
    pub fn is_locked_for_writing(_: &File) -> bool {
        false
    }

    pub fn to_stored(path: &Path) -> io::Result<Vec<u8>> {
        let text = path.to_str().ok_or_else(|| io::Error::other("its name is not Unicode"))?;
        Ok(text.replace('\\', "/").into())
    }

    pub fn to_path(path: &[u8]) -> Option<&Path> {
        let is_possible = |step: &str| crate::output::is_possible_name(step.as_ref());
        let path = str::from_utf8(path).ok()?;
        if path.split('/').all(is_possible) { Some(Path::new(path)) } else { None }
    }

    pub fn set_mode(_: &File, _mode: u32) -> io::Result<()> {
        Ok(())
    }

    pub fn open_folder(path: &Path) -> io::Result<File> {
        let mut options = File::options();
        options
            .access_mode(FILE_WRITE_ATTRIBUTES)
            .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
            .open(path)
    }

    pub fn symlink(target: &[u8], path: &Path, _seconds: i64, _nanoseconds: u32) -> io::Result<()> {
        let target = str::from_utf8(target).map_err(io::Error::other)?.replace('/', "\\");
        if path.with_file_name("").join(&target).is_dir() {
            std::os::windows::fs::symlink_dir(target, path)
        } else {
            std::os::windows::fs::symlink_file(target, path)
        }
    }
}
