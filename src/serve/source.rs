//! Reading one tree for clients, and reporting what fails.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::media::{self, Kind};
use super::names::sort_naturally;
use crate::tree::{self, Tree};
use crate::vault::VersionId;
use crate::{Error, ReadAt};

/// Where a tree came from. The command provides this, since it has the keys and the terminal.
pub(crate) trait Origin: Send + Sync {
    /// Whether opening the tree again would give the same, as far as is known.
    fn is_current(&self) -> bool;

    /// Whether it is on a server. A change there is known only after a failure, or a look.
    fn is_remote(&self) -> bool;

    /// This may take a request to that server.
    fn look_for_change(&self);

    /// `None` if the tree that is open is still the best that can be had.
    fn reopen(&self) -> Result<Option<Source>, Error>;

    /// Opens a file of a mirror as an archive, if there is one at this path.
    fn open_archive(&self, path: &Path) -> io::Result<Option<Source>>;

    /// Tells the user of a failure to `act` on a path, and returns the same words for the client.
    fn report(&self, path: &Path, act: &str, error: io::Error) -> Error;

    /// Tells the user of damage in a file that `--salvage` has got past.
    fn report_loss(&self, path: &Path, loss: &str);

    /// The command that gives a file to a player. It works from any folder.
    fn play_command(&self, path: &Path, version: Option<VersionId>) -> String;
}

/// A tree that is served.
#[derive(Clone)]
pub(crate) struct Source {
    pub tree: Tree,
    /// What is wrong with its listings, such as that part of its archive is lost.
    pub warnings: Vec<String>,
    pub origin: Arc<dyn Origin>,
}

/// A name in a folder.
pub(crate) struct Listed {
    pub name: OsString,
    pub is_folder: bool,
}

impl Source {
    /// The files and folders in a folder, in any order.
    pub(crate) fn list(&self, folder: &Path) -> Result<Vec<Listed>, Error> {
        let names = self.tree.list(folder).map_err(|error| self.failure(folder, error))?;
        let mut listed = Vec::new();
        for (name, kind) in names {
            match kind {
                tree::Kind::File | tree::Kind::HardLink => {
                    listed.push(Listed { name, is_folder: false });
                }
                tree::Kind::Folder => listed.push(Listed { name, is_folder: true }),
                tree::Kind::Symlink | tree::Kind::Special => {}
            }
        }
        Ok(listed)
    }

    /// The video and sound in a folder and below it, or if there is none, the pictures. The paths
    /// are relative to the folder, and in natural order. A subfolder that can't be listed is left
    /// out.
    pub(crate) fn media(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let mut playable = Vec::new();
        let mut pictures = Vec::new();
        let mut unvisited = vec![(PathBuf::new(), self.list(folder)?)];
        while let Some((parent, entries)) = unvisited.pop() {
            for entry in entries {
                let path = parent.join(entry.name);
                if entry.is_folder {
                    let entries = self.list(&folder.join(&path)).unwrap_or_default();
                    unvisited.push((path, entries));
                    continue;
                }
                match media::kind(&path) {
                    Kind::Video | Kind::Sound => playable.push(path),
                    Kind::Picture => pictures.push(path),
                    Kind::Other => {}
                }
            }
        }
        let mut media = if playable.is_empty() { pictures } else { playable };
        sort_naturally(&mut media, PathBuf::as_path);
        Ok(media)
    }

    /// Opens a file that a client has named, and which may well not be there.
    pub(super) fn open(&self, path: &Path) -> Result<OpenFile, Error> {
        let file = self.tree.file(path).map_err(|error| self.failure(path, error))?;
        Ok(OpenFile { file, source: self.clone(), path: path.into() })
    }

    /// Opens a file that the user has named, and who is therefore told if it has gone.
    pub(super) fn open_expected(&self, path: &Path) -> Result<OpenFile, Error> {
        let file = self.tree.file(path).map_err(|error| self.origin.report(path, "open", error))?;
        Ok(OpenFile { file, source: self.clone(), path: path.into() })
    }

    /// Tells the user about an error, unless a client has only asked for what isn't there.
    pub(super) fn failure(&self, path: &Path, error: io::Error) -> Error {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Error::NotFound,
            ErrorKind::IsADirectory => Error::IsFolder,
            _ => self.origin.report(path, "open", error),
        }
    }
}

/// An open file of a [`Source`]. The user has been told of each failure that it returns.
pub(super) struct OpenFile {
    pub file: tree::File,
    source: Source,
    path: PathBuf,
}

impl OpenFile {
    pub(super) fn size(&self) -> u64 {
        self.file.size
    }

    /// How much to read at a time, so that no segment is decrypted twice.
    pub(super) fn block_size(&self) -> u64 {
        self.file.segment_size.get().max(64 << 10)
    }

    /// Whether to wait for one read before starting the next. A server would be asked twice, and a
    /// vault's file is in runs, at the end of any of which a read stops short.
    pub(super) fn prefers_order(&self) -> bool {
        self.file.prefers_order() || self.source.tree.version().is_some()
    }

    /// Whether opening it again would give the same.
    pub(super) fn is_current(&self) -> bool {
        self.file.is_current() && self.source.origin.is_current()
    }

    pub(super) fn play_command(&self) -> String {
        let version = self.source.tree.version().map(|(_, id)| id);
        self.source.origin.play_command(&self.path, version)
    }

    /// The damage that `--salvage` has got past so far. The user is told of it too.
    pub(super) fn losses(&self) -> Vec<String> {
        let losses: Vec<_> = self.file.losses().iter().map(ToString::to_string).collect();
        for loss in &losses {
            self.source.origin.report_loss(&self.path, loss);
        }
        losses
    }

    /// Reads at least one byte, at an offset before the end.
    pub(super) fn read(&self, buffer: &mut [u8], offset: u64) -> Result<usize, Error> {
        let error = loop {
            match self.file.read_at(buffer, offset) {
                Ok(0) => break io::Error::other("the file shrank while it was being read"),
                Ok(len) => return Ok(len),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => break error,
            }
        };
        Err(self.source.origin.report(&self.path, "read", error))
    }

    /// Adds to `bytes` as much of a range as the file has. After an error they hold what came
    /// before it.
    pub(super) fn read_range(&self, bytes: &mut Vec<u8>, range: Range<u64>) -> Result<(), Error> {
        let mut offset = range.start;
        let end = range.end.min(self.size());
        while offset < end {
            let mut block = vec![0; (end - offset).min(self.block_size()) as usize];
            let len = self.read(&mut block, offset)?;
            bytes.extend(&block[..len]);
            offset += len as u64;
        }
        Ok(())
    }
}
