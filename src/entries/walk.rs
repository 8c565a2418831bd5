//! The one walk of a folder on disk, and the one way to open what it finds.
//!
//! The top is followed if it is a symlink, since the user named it. Nothing below it ever is.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Excludes;
use crate::output::Temporary;

/// Gives the top, and then all that is below it, each folder before its contents and those in the
/// order of their names. A folder that is an unfinished output of xtink is given, but not entered.
///
/// Each folder is listed whole and closed before anything in it is given. So depth costs no
/// descriptors, and the walk never meets outputs that are written beside their inputs.
#[derive(Debug)]
pub(crate) struct Walk {
    top: PathBuf,
    entries: walkdir::IntoIter,
    pub excludes: Excludes,
    /// Whether the latest entry was a folder, whose contents come next.
    has_just_entered: bool,
}

/// A folder that couldn't be listed, or something in one that couldn't be looked at.
pub(crate) struct Unreadable {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl Walk {
    pub(crate) fn new(top: &Path) -> Self {
        // Entries of one folder differ only in their last step, so whole paths sort as names do.
        let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
        let entries = WalkDir::new(top).sort_by(by_name).into_iter();
        Self { top: top.into(), entries, excludes: Excludes::default(), has_just_entered: false }
    }

    pub(crate) fn excluding(self, excludes: &Excludes) -> Self {
        Self { excludes: excludes.clone(), ..self }
    }

    /// Gives only the top and what is right in it, unless it `is_recursive`.
    pub(crate) fn recursive(
        mut self,
        is_recursive: bool,
    ) -> impl Iterator<Item = Result<DirEntry, Unreadable>> {
        std::iter::from_fn(move || {
            let entry = self.next()?;
            if !is_recursive && entry.as_ref().is_ok_and(|entry| entry.depth() > 0) {
                self.skip_contents();
            }
            Some(entry)
        })
    }

    pub(crate) fn top(&self) -> &Path {
        &self.top
    }

    /// Leaves out the contents of the latest entry, if it has any.
    pub(crate) fn skip_contents(&mut self) {
        if std::mem::take(&mut self.has_just_entered) {
            self.entries.skip_current_dir();
        }
    }

    /// What a top is called, also when it is given as `.` or `..`. The root has no name.
    pub(crate) fn name_of_top(top: &Path) -> io::Result<Option<OsString>> {
        match top.file_name() {
            Some(name) => Ok(Some(name.into())),
            None => Ok(top.canonicalize()?.file_name().map(OsString::from)),
        }
    }

    /// Looks at what a walk has found, and follows it only if it is the top.
    pub(crate) fn metadata(entry: &DirEntry) -> io::Result<Metadata> {
        if entry.depth() == 0 {
            fs::metadata(entry.path())
        } else {
            entry.path().symlink_metadata()
        }
    }

    /// Whether an entry is named like the hidden files that xtink works in.
    pub(crate) fn is_temporary(entry: &DirEntry) -> bool {
        entry.depth() > 0 && Temporary::is_name(entry.file_name())
    }
}

impl Iterator for Walk {
    type Item = Result<DirEntry, Unreadable>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.has_just_entered = false;
            let entry = match self.entries.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(&self.top).into();
                    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    return Some(Err(Unreadable { path, cause }));
                }
            };
            self.has_just_entered = entry.file_type().is_dir() || entry.depth() == 0;
            let is_excluded = self.excludes.matches(&self.top, entry.path(), self.has_just_entered);
            if is_excluded || Self::is_temporary(&entry) {
                self.skip_contents();
            }
            if !is_excluded {
                return Some(Ok(entry));
            }
        }
    }
}

/// A regular file in a tree. It, or a folder above it, may have become a link since the walk.
#[derive(Clone, Debug)]
pub(crate) struct WalkedFile {
    pub path: PathBuf,
    /// How many names at the end of the path lie below the folder that the user named.
    pub depth: usize,
}

impl WalkedFile {
    /// The folders between the named one and the file, from the bottom up.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.path.ancestors().take(self.depth).skip(1)
    }
}

fn moved() -> io::Error {
    io::Error::other("a folder above it has been replaced")
}

#[cfg(unix)]
impl WalkedFile {
    /// This doesn't wait for a FIFO.
    pub(crate) fn open(&self) -> io::Result<File> {
        use rustix::fs::{AtFlags, CWD, Mode, OFlags, fstat, openat, statat};

        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = File::from(openat(CWD, &self.path, flags | OFlags::NOCTTY, Mode::empty())?);
        if let Some((folder, name)) = self.open_folder()? {
            let opened = fstat(&file)?;
            let meant = statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
            if (opened.st_dev, opened.st_ino) != (meant.st_dev, meant.st_ino) {
                return Err(moved());
            }
        }
        Ok(file)
    }

    pub(crate) fn remove(&self) -> io::Result<()> {
        use rustix::fs::{AtFlags, unlinkat};

        match self.open_folder()? {
            Some((folder, name)) => Ok(unlinkat(folder, name, AtFlags::empty())?),
            None => fs::remove_file(&self.path),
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
        let mut folder = open(first, flags, Mode::empty());
        for step in self.path.iter().skip(first.iter().count()).take(self.depth - 2) {
            folder = folder.and_then(|parent| openat(parent, step, flags, Mode::empty()));
        }
        match folder {
            Err(Errno::NOTDIR | Errno::LOOP) => Err(moved()),
            folder => Ok(Some((folder?, name))),
        }
    }
}

#[cfg(not(unix))]
impl WalkedFile {
    pub(crate) fn open(&self) -> io::Result<File> {
        self.check_folders()?;
        File::open(&self.path)
    }

    pub(crate) fn remove(&self) -> io::Result<()> {
        self.check_folders()?;
        fs::remove_file(&self.path)
    }

    fn check_folders(&self) -> io::Result<()> {
        if self.folders().any(Path::is_symlink) { Err(moved()) } else { Ok(()) }
    }
}
