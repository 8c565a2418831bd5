//! Windows, with what the standard library offers.

use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::process::{self, ChildStdout};

pub const NULL_DEVICE: &str = "NUL";

/// Outputs replace names, never contents, so it does no harm that hard links look distinct.
#[derive(PartialEq, Eq, Hash)]
pub struct FileId(PathBuf);

pub fn id_of_path(path: &Path) -> Option<FileId> {
    path.canonicalize().ok().map(FileId)
}

pub fn id_of_file(_: &File) -> Option<FileId> {
    None
}

pub fn still_names(_: &Path, _: &File) -> bool {
    true
}

pub fn is_storage(metadata: &Metadata) -> bool {
    metadata.is_file()
}

pub fn has_other_links(_: &Metadata) -> bool {
    false
}

pub fn copy_access(from: &Metadata, to: &File) -> io::Result<()> {
    to.set_permissions(from.permissions())
}

pub fn make_private(_: &File) {}

pub fn create_new(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

pub fn stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

pub fn child_output(pipe: ChildStdout) -> File {
    std::os::windows::io::OwnedHandle::from(pipe).into()
}

pub fn descriptor(_: &Path) -> Option<i32> {
    None
}

pub fn open_descriptor(_: i32, _: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub struct Stream(File);

impl Stream {
    pub fn new(file: File) -> Self {
        Self(file)
    }

    pub fn file(&self) -> &File {
        &self.0
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Terminal;

impl Terminal {
    pub fn take() -> io::Result<Self> {
        File::options().read(true).write(true).open("CONIN$").map(|_| Self)
    }
}

pub fn init() {}

pub(super) fn watch_signals() -> io::Result<()> {
    Ok(())
}

pub fn die_interrupted() -> ! {
    super::doomed::remove_all();
    process::exit(1)
}

pub fn die_of_broken_pipe() -> ! {
    die_interrupted()
}
