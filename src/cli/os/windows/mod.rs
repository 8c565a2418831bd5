//! Windows.

mod child;
mod interrupts;
mod stream;
mod terminal;

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};

pub use child::Child;
pub use interrupts::*;
pub use stream::Stream;
pub use terminal::Terminal;

pub(crate) use crate::entries::os::open_folder;

pub const NULL_DEVICE: &str = "NUL";

/// The paths that `*` and `?` in an argument stand for, since shells here leave that to programs.
/// No name can have either in it, so quotes don't matter. With no match, the argument stays.
pub fn expand_wildcards(argument: PathBuf) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let pattern = argument.to_str().filter(|text| text.contains(['*', '?']));
    // Brackets are common in names, and mean nothing to Windows.
    let found = pattern.and_then(|text| glob::glob_with(&text.replace('[', "[[]"), options).ok());
    // A folder that can't be listed is given as it is, so that it fails and isn't just left out.
    let path = |found: glob::GlobResult| found.unwrap_or_else(|error| error.path().join("*"));
    let paths: Vec<_> = found.into_iter().flatten().map(path).collect();
    if paths.is_empty() { vec![argument] } else { paths }
}

/// The metadata of what lies on a disk. A pipe would report a size and accept seeks that do
/// nothing, and a console would fail the call, so the handle's type is asked for first.
/// A whole volume fails it too, as does a file that Wine has from a Unix shell. Those are streams.
pub fn stored_metadata(file: &File) -> io::Result<Option<Metadata>> {
    Ok(if winapi_util::file::typ(file)?.is_disk() { file.metadata().ok() } else { None })
}

/// Fails if the file is read-only.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(())
}

/// Any handle can be locked here.
pub fn needs_write_access_to_lock(_: &io::Error) -> bool {
    false
}

pub fn stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

pub fn stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

pub fn descriptor(_: &Path) -> Option<i32> {
    None
}

pub fn descriptor_path(_: i32) -> Option<PathBuf> {
    None
}

pub fn open_descriptor(_: i32, _: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The first thing that the process does.
pub fn init() {
    // Without the watcher, Ctrl-C still ends the process.
    _ = watch_interrupts();
}
