//! Files that a walk has found, which are never reached through a link.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// A regular file in a tree. It, or a folder above it, may have become a link since the walk.
#[derive(Clone, Debug)]
pub struct Found {
    pub path: PathBuf,
    /// How many names at the end of the path lie below the folder that the user named.
    pub depth: usize,
}

impl Found {
    /// The folders between the named one and the file, from the bottom up.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.path.ancestors().take(self.depth).skip(1)
    }
}

fn moved() -> io::Error {
    io::Error::other("a folder above it has been replaced")
}

#[cfg(unix)]
impl Found {
    /// This doesn't wait for a FIFO.
    pub fn open(&self) -> io::Result<File> {
        use rustix::fs::{AtFlags, CWD, Mode, OFlags, fstat, openat, statat};

        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = File::from(openat(CWD, &self.path, flags, Mode::empty())?);
        if let Some((folder, name)) = self.open_folder()? {
            let (opened, meant) = (fstat(&file)?, statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?);
            if (opened.st_dev, opened.st_ino) != (meant.st_dev, meant.st_ino) {
                return Err(moved());
            }
        }
        Ok(file)
    }

    pub fn remove(&self) -> io::Result<()> {
        use rustix::fs::{AtFlags, unlinkat};

        match self.open_folder()? {
            Some((folder, name)) => Ok(unlinkat(folder, name, AtFlags::empty())?),
            None => std::fs::remove_file(&self.path),
        }
    }

    /// Opens the file's folder a step at a time, and gives its name there. `None` if that is the
    /// named folder, which may well be a link.
    fn open_folder(&self) -> io::Result<Option<(std::os::fd::OwnedFd, &std::ffi::OsStr)>> {
        use rustix::fs::{Mode, OFlags, open, openat};
        use rustix::io::Errno;

        let Some((first, name)) = self.folders().last().zip(self.path.file_name()) else {
            return Ok(None);
        };
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut steps = self.path.iter().skip(first.iter().count()).take(self.depth - 2);
        let folder = open(first, flags, Mode::empty()).and_then(|first| {
            steps.try_fold(first, |folder, step| openat(folder, step, flags, Mode::empty()))
        });
        match folder {
            Err(Errno::NOTDIR | Errno::LOOP) => Err(moved()),
            folder => Ok(Some((folder?, name))),
        }
    }
}

#[cfg(not(unix))]
impl Found {
    pub fn open(&self) -> io::Result<File> {
        self.check_folders().and_then(|()| File::open(&self.path))
    }

    pub fn remove(&self) -> io::Result<()> {
        self.check_folders().and_then(|()| std::fs::remove_file(&self.path))
    }

    fn check_folders(&self) -> io::Result<()> {
        if self.folders().any(Path::is_symlink) { Err(moved()) } else { Ok(()) }
    }
}
