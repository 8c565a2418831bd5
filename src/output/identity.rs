//! Telling whether two names lead to one file, and whether a file has changed.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::os::{self, ChangeTime, FileId};

/// Which file something is, and the state that it was in.
#[derive(Clone, Debug)]
pub struct Stamp {
    id: Option<FileId>,
    state: State,
    /// A rename or a new link moves this too, so only a removal goes by it.
    pub(super) changed: ChangeTime,
}

/// What every name of a file agrees on, and what changes when it is written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    len: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// Of what a path leads to.
    pub fn of_path(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        Ok(Self::new(os::id_of_path(path, &metadata), &metadata))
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
        let state = State { len: metadata.len(), modified: metadata.modified().ok() };
        Self { id, state, changed: os::change_time(metadata) }
    }

    /// Whether both are of one file, changed or not. Terminals, sockets and `/dev/null` are not
    /// files in this sense, since reading and writing the same one is harmless.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.id.is_some() && self.id == other.id
    }

    /// Whether `path` leads to this file, with this size and modification time.
    pub fn is_current(&self, path: &Path) -> bool {
        Self::of_path(path).is_ok_and(|now| (now.id, now.state) == (self.id, self.state))
    }

    /// Whether it has this size and time.
    pub fn has(&self, len: u64, modified: SystemTime) -> bool {
        self.state == State { len, modified: Some(modified) }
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

/// Files that are known again under any name.
#[derive(Debug, Default)]
pub(super) struct FileSet {
    ids: HashSet<FileId>,
    /// Some file systems, such as exFAT through FUSE and SMB shares, number each spelling of a name
    /// apart. There a file is known by its size, its time and how it starts.
    by_state: HashMap<State, Vec<PathBuf>>,
}

impl FileSet {
    /// Adds a file. `path` opens it, if anything does.
    pub(super) fn insert(&mut self, stamp: &Stamp, path: Option<&Path>) {
        self.ids.extend(stamp.id);
        if let Some(path) = path.filter(|path| stamp.id.is_some() && !os::is_local(path)) {
            // Files of one size and time are few, unless they were made to be many.
            let alike = self.by_state.entry(stamp.state).or_default();
            if alike.len() < 64 {
                alike.push(path.into());
            }
        }
    }

    pub(super) fn contains(&self, stamp: &Stamp, path: Option<&Path>) -> bool {
        let is_alias = |path: &Path| {
            let mut alike = self.by_state.get(&stamp.state).into_iter().flatten();
            alike.any(|known| start_of(known).is_some_and(|start| start_of(path) == Some(start)))
        };
        stamp.id.is_some_and(|id| self.ids.contains(&id) || path.is_some_and(is_alias))
    }
}

/// The first bytes of a regular file, wiped after use since it may be a file of secrets.
fn start_of(path: &Path) -> Option<zeroize::Zeroizing<Vec<u8>>> {
    let mut start = zeroize::Zeroizing::new(Vec::with_capacity(4096));
    let file = path.is_file().then(|| File::open(path).ok())??;
    file.take(4096).read_to_end(&mut start).ok().map(|_| start)
}
