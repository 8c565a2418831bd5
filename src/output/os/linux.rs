//! The ways to create, copy and flush a file that only Linux has.

use std::fs::{self, File, Metadata};
use std::io;
use std::num::NonZero;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::OnceLock;

use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;
use rustix::fs::{Advice, AtFlags, CWD, Mode, OFlags, StatFs};
use rustix::io::Errno;

// The kinds of file system, as statfs(2) numbers them.
const EXT4: u32 = 0xef53;
const XFS: u32 = 0x5846_5342;
const BTRFS: u32 = 0x9123_683e;
const F2FS: u32 = 0xf2f5_2010;
const TMPFS: u32 = 0x0102_1994;
const OVERLAY: u32 = 0x794c_7630;
const ZFS: u32 = 0x2fc1_2fc1;
const FUSE: u32 = 0x6573_5546;

/// A file in `folder` that has no name, if the file system has those and one can be given later.
pub fn create_unnamed(folder: &Path, mode: u32) -> Option<File> {
    static HAS_PROC: OnceLock<bool> = OnceLock::new();
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
    let has_proc = *HAS_PROC.get_or_init(|| fs::metadata(proc_path(&file)).is_ok());
    if has_proc { Some(file) } else { None }
}

/// Fails if `path` exists.
pub fn link_unnamed(file: &File, path: &Path) -> io::Result<()> {
    Ok(rustix::fs::linkat(CWD, proc_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

/// Linking the descriptor itself takes a privilege on most kernels, and this path takes none.
fn proc_path(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// Starts writing the first `len` bytes to disk, without waiting, and drops those that have arrived
/// from the page cache. So a large file keeps reusing a few pages, and evicts nothing else.
pub fn start_flush(file: &File, len: u64) {
    _ = rustix::fs::fadvise(file, 0, NonZero::new(len), Advice::DontNeed);
}

/// Makes room for this many descriptors. Once a process has threads, each doubling of that table
/// waits some milliseconds for all CPUs.
pub fn reserve_descriptors(count: usize) {
    _ = rustix::io::fcntl_dupfd_cloexec(io::stderr(), count as i32);
}

/// Whether `syncfs` can stand for an `fsync` of each file here.
///
/// It reports failed writes from Linux 5.8, but a failed journal or cache flush only from 5.17. It
/// may not reach the server of a network or FUSE file system, overlayfs doesn't pass on the errors
/// of the disk below, and F2FS reports success once its checkpoints have failed.
pub fn can_flush_volume(file: &File) -> bool {
    static REPORTS_ERRORS: OnceLock<bool> = OnceLock::new();
    let reports_errors = REPORTS_ERRORS.get_or_init(|| {
        let system = rustix::system::uname();
        let release = system.release().to_string_lossy();
        let numbers = release.split(['.', '-']).map_while(|part| part.parse::<u32>().ok());
        numbers.take(2).ge([5, 17])
    });
    let kind = kind(rustix::fs::fstatfs(file));
    *reports_errors && matches!(kind, EXT4 | XFS | BTRFS | TMPFS)
}

/// Flushes all of the file system that holds `file`. `None` if that can't be relied on.
pub fn flush_volume(file: &File) -> Option<io::Result<()>> {
    if !can_flush_volume(file) {
        return None;
    }
    let flushed = rustix::io::retry_on_intr(|| rustix::fs::syncfs(file)).map_err(io::Error::from);
    // `syncfs` does nothing, and succeeds, on a file system that an error has made read-only.
    match flushed.and_then(|()| file.sync_data()) {
        Err(error) if super::errno::is_unsupported(&error) => None,
        // A container's filter answers EPERM for a call that it doesn't know.
        Err(error) if Errno::from_io_error(&error) == Some(Errno::PERM) => None,
        flushed => Some(flushed),
    }
}

/// Whether a file is on a file system that is known to give it one inode number under every name.
pub fn has_stable_inodes(path: &Path) -> bool {
    matches!(kind(rustix::fs::statfs(path)), EXT4 | XFS | BTRFS | F2FS | TMPFS | OVERLAY | ZFS)
}

/// Locks one byte of an open folder, for as long as that stays open. It is a shared lock, the only
/// kind that a folder can have, and is independent of any `flock`.
pub fn lock_byte(folder: &File, number: u32) {
    _ = fcntl(folder, FcntlArg::F_OFD_SETLK(&byte_lock(libc::F_RDLCK, number)));
}

/// Whether anyone has locked that byte through another descriptor.
pub fn is_byte_locked(folder: &File, number: u32) -> bool {
    let mut lock = byte_lock(libc::F_WRLCK, number);
    fcntl(folder, FcntlArg::F_OFD_GETLK(&mut lock)).is_ok()
        && i32::from(lock.l_type) != libc::F_UNLCK
}

fn byte_lock(kind: i32, number: u32) -> libc::flock {
    // The number is halved so that it fits a signed offset of 32 bits.
    libc::flock { l_type: kind as _, l_whence: 0, l_start: (number / 2) as _, l_len: 1, l_pid: 0 }
}

/// An object store that is mounted through FUSE takes writes only in order.
pub fn allows_holes(file: &File) -> bool {
    kind(rustix::fs::fstatfs(file)) != FUSE
}

/// Whether the kernel makes up the contents as they are read. Such a file takes no room, and is on
/// a file system that has no blocks.
pub fn is_generated(file: &File, metadata: &Metadata) -> bool {
    if metadata.blocks() > 0 {
        return false;
    }
    let Ok(system) = rustix::fs::fstatfs(file) else { return false };
    system.f_blocks == 0 && kind(Ok(system)) != TMPFS
}

fn kind(system: rustix::io::Result<StatFs>) -> u32 {
    system.map_or(0, |system| system.f_type as u32)
}
