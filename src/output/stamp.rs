//! Telling whether two names lead to one file, and whether a file has changed.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use zeroize::Zeroizing;

use super::os::{self, ChangeTime, FileId};
use crate::Error;
use crate::sync::lock;

/// Which file something is, and its size and times at one moment.
#[derive(Clone, Debug)]
pub struct Stamp {
    id: Option<FileId>,
    size_and_time: SizeAndTime,
    /// A rename or a new link changes this too, so it is compared only before a removal.
    changed: ChangeTime,
}

/// What every name of a file agrees on, and what changes when it is written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct SizeAndTime {
    len: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// Of what a path leads to.
    pub fn of_path(path: &Path) -> io::Result<Self> {
        Ok(Self::of_metadata(path, &fs::metadata(path)?))
    }

    /// Of a path whose metadata is at hand.
    pub fn of_metadata(path: &Path, metadata: &Metadata) -> Self {
        Self::new(os::id_of_path(path, metadata), metadata)
    }

    /// Of an open file.
    pub fn of_file(file: &File) -> io::Result<Self> {
        file.metadata().map(|metadata| Self::of_open(file, &metadata))
    }

    /// Of an open file whose metadata is at hand.
    pub fn of_open(file: &File, metadata: &Metadata) -> Self {
        Self::new(os::id_of_file(file, metadata), metadata)
    }

    fn new(id: Option<FileId>, metadata: &Metadata) -> Self {
        let size_and_time = SizeAndTime { len: metadata.len(), modified: metadata.modified().ok() };
        Self { id, size_and_time, changed: os::change_time(metadata) }
    }

    /// Whether both are of one file, changed or not. Terminals, sockets and `/dev/null` are not
    /// files in this sense, since reading and writing the same one is harmless.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.id.is_some() && self.id == other.id
    }

    /// Whether `path` leads to this file, with this size and modification time.
    pub fn is_current(&self, path: &Path) -> bool {
        let Ok(now) = Self::of_path(path) else { return false };
        now.id == self.id && now.size_and_time == self.size_and_time
    }

    /// Whether it is a file, a disk or a named or unnamed pipe.
    pub fn is_file_or_pipe(&self) -> bool {
        self.id.is_some()
    }

    /// What all of its names share, if it [is a file or a pipe](Self::is_file_or_pipe).
    pub fn id(&self) -> Option<FileId> {
        self.id
    }
}

/// Whether a path is known to lead to an open file.
pub fn has_name(file: &File, path: &Path) -> bool {
    match (Stamp::of_file(file), Stamp::of_path(path)) {
        (Ok(open), Ok(named)) => open.is_same_file(&named),
        _ => false,
    }
}

/// A set of files, which recognises each under any of its names.
#[derive(Debug, Default)]
pub(super) struct FileSet {
    ids: HashSet<FileId>,
    /// Some file systems, such as exFAT through FUSE and SMB shares, give each spelling of a name
    /// its own inode number. There a file is recognised by its size, time and first bytes.
    by_size_and_time: HashMap<SizeAndTime, Vec<PathBuf>>,
}

impl FileSet {
    /// This keeps look-ups quick when many files have one size and time.
    const MAX_ALIKE: usize = 64;

    /// Adds a file. `path` opens it, if anything does.
    pub(super) fn insert(&mut self, stamp: &Stamp, path: Option<&Path>) {
        self.ids.extend(stamp.id);
        if let Some(path) = path
            && stamp.id.is_some()
            && !os::has_stable_inodes(path)
        {
            let alike = self.by_size_and_time.entry(stamp.size_and_time).or_default();
            if alike.len() < Self::MAX_ALIKE {
                alike.push(path.into());
            }
        }
    }

    pub(super) fn contains(&self, stamp: &Stamp, path: Option<&Path>) -> bool {
        let Some(id) = stamp.id else { return false };
        if self.ids.contains(&id) {
            return true;
        }
        let Some(alike) = self.by_size_and_time.get(&stamp.size_and_time) else { return false };
        let Some(start) = path.and_then(start_of) else { return false };
        alike.iter().any(|known| start_of(known).as_ref() == Some(&start))
    }
}

/// The first bytes of a regular file, wiped after use since it may be a file of secrets.
fn start_of(path: &Path) -> Option<Zeroizing<Vec<u8>>> {
    if !path.is_file() {
        return None;
    }
    let mut start = Zeroizing::new(Vec::with_capacity(4096));
    File::open(path).ok()?.take(4096).read_to_end(&mut start).ok()?;
    Some(start)
}

/// Notices whether a regular file changes while it is read. It holds the metadata from before.
#[derive(Debug)]
pub struct Watch(Metadata);

impl Watch {
    /// `None` for anything but a regular file. Files in `/proc` and `/sys` claim to be regular, but
    /// their sizes and times say nothing of what they hold.
    pub fn new(file: &File, metadata: &Metadata) -> Option<Self> {
        if !metadata.is_file() || os::is_generated(file, metadata) {
            return None;
        }
        Some(Self(metadata.clone()))
    }

    /// Checks the file once `read` bytes have been taken from it, and returns whether those must
    /// be compared with what it holds now. They must if it has grown, since size and time can't
    /// tell a log that was appended to from a database that was also rewritten.
    pub fn needs_comparing(&self, file: &File, read: u64) -> io::Result<bool> {
        let before = &self.0;
        let now = file.metadata()?;
        let has_shrunk = read < before.len() || now.len() < read;
        let was_overwritten =
            now.len() == before.len() && now.modified().ok() != before.modified().ok();
        if has_shrunk || was_overwritten {
            return Err(Error::Changed.into());
        }
        Ok(now.len() > before.len() || os::change_time(&now) != os::change_time(before))
    }

    /// Whether it is longer than it was.
    pub fn has_grown(&self, file: &File) -> bool {
        file.metadata().is_ok_and(|now| now.len() > self.0.len())
    }
}

/// Removes inputs, unless they have changed since they were opened.
///
/// Removing one hard link updates the file's change time, which must not count as an edit when the
/// next link is removed. So this maps each change time that a removal caused to the one before it.
#[derive(Debug, Default)]
pub(super) struct Removals(Mutex<HashMap<(Option<FileId>, ChangeTime), ChangeTime>>);

impl Removals {
    /// Returns whether `path` still matched `opened`, and so was removed.
    pub(super) fn remove_unchanged(
        &self,
        path: &Path,
        opened: &Stamp,
        unlink: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<bool> {
        let mut times_before = lock(&self.0);
        let without_removals = |time| *times_before.get(&(opened.id(), time)).unwrap_or(&time);
        let changed = without_removals(opened.changed);
        let Ok(now) = fs::metadata(path) else { return Ok(false) };
        if without_removals(os::change_time(&now)) != changed || !opened.is_current(path) {
            return Ok(false);
        }

        // A file with other names is kept open, to see the change time that this removal gives it.
        let linked = if os::has_other_links(&now) { File::open(path).ok() } else { None };
        unlink()?;
        if let Some(file) = linked
            && let Ok(after) = file.metadata()
        {
            times_before.insert((opened.id(), os::change_time(&after)), changed);
        }
        Ok(true)
    }
}
