//! Windows, which has no modes: a new file takes its access from its folder.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use same_file::Handle;

const ERROR_INVALID_FUNCTION: i32 = 1;
const ERROR_PATH_NOT_FOUND: i32 = 3;
const ERROR_NOT_SUPPORTED: i32 = 50;
const ERROR_FILENAME_EXCED_RANGE: i32 = 206;

/// Whether a file can be called this. Windows refuses some names, and takes others for a path, a
/// drive, a stream, a device or a shorter name.
pub fn is_possible_name(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let number = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = ["CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL"].contains(&&*stem)
        || number.is_some_and(|n| n.parse().is_ok_and(char::is_numeric));
    let is_reserved = |c: char| c < ' ' || r#"<>:"/\|?*"#.contains(c);
    !is_device && !name.contains(is_reserved) && !name.ends_with(['.', ' '])
}

/// A hash of the volume's number and the file's index, which is all that the crate gives out.
/// Keeping its handle instead would keep every input open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u64);

pub fn id_of_path(path: &Path, metadata: &Metadata) -> Option<FileId> {
    if metadata.is_file() { id_of(Handle::from_path(path)) } else { None }
}

pub fn id_of_file(file: &File, metadata: &Metadata) -> Option<FileId> {
    if metadata.is_file() { id_of(file.try_clone().and_then(Handle::from_file)) } else { None }
}

fn id_of(handle: io::Result<Handle>) -> Option<FileId> {
    let mut hasher = DefaultHasher::new();
    handle.ok()?.hash(&mut hasher);
    Some(FileId(hasher.finish()))
}

pub fn volume(_: &File) -> Option<u64> {
    None
}

/// Here a volume that is mounted in a folder looks like a symlink, and is never entered.
pub fn is_mount_point(_: &Path) -> bool {
    false
}

/// The standard library doesn't give it here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChangeTime;

pub fn change_time(_: &Metadata) -> ChangeTime {
    ChangeTime
}

pub fn has_other_links(_: &Metadata) -> bool {
    false
}

/// How many files this process may have open at once.
pub fn open_file_limit() -> usize {
    usize::MAX
}

/// Whether an error says only that this file system lacks a call.
pub fn is_unsupported(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::Unsupported
        || matches!(error.raw_os_error(), Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED))
}

pub fn is_not_permitted(_: &io::Error) -> bool {
    false
}

/// tempfile doesn't spell a path of over 260 characters as Windows needs, and a plain rename does.
pub fn needs_plain_rename(error: &io::Error) -> bool {
    is_unsupported(error)
        || matches!(error.raw_os_error(), Some(ERROR_PATH_NOT_FOUND | ERROR_FILENAME_EXCED_RANGE))
}

/// Creates a file that must not exist.
pub fn create_new(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

pub fn create_folder(path: &Path, _mode: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Flushes a file to disk, if its file system has a way to.
pub fn flush(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// Closing a handle says nothing of the writes before it.
pub fn check_close(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn mode_of(_: &Metadata) -> u32 {
    0o666
}

pub fn copy_access(from: &File, to: &File) -> io::Result<()> {
    to.set_permissions(from.metadata()?.permissions())
}

pub fn inherit_access(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

/// There is no mode to narrow.
pub fn make_private(_: &File) {}
