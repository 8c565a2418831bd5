//! Folders of files, as the caller describes them.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::media::{self, Kind};
use super::names::sort_naturally;
use super::plaintext::Plaintext;

/// Folders of files for a [`Server`](super::Server), which looks at them only when it is asked to.
///
/// Every path is relative and is made of plain names, with no `.` or `..`. The top folder's path is
/// empty. The methods are called on several threads, and may block. A client is told why something
/// failed only if the error is this crate's own for a bad file or a wrong key, so the methods should
/// report their errors to the user themselves.
pub trait Tree: Send + Sync {
    /// What is in a folder, in any order. Going down from folder to folder must come to an end.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`] if there is no such folder, or whatever else is met.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// What a page should say about an entry. It is called for every entry, so it should be quick.
    fn details(&self, folder: &Path, entry: &Entry) -> Details;

    /// Opens a file. The server keeps a few open, and asks again for one that it has closed.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::IsADirectory`] for a folder, [`io::ErrorKind::NotFound`] if there is no such
    /// file, or whatever else is met.
    fn open(&self, file: &Path) -> io::Result<Plaintext>;

    /// The video and sound in a folder and below it, in natural order. If there is none, the
    /// pictures. A folder further down that can't be listed is left out.
    ///
    /// # Errors
    ///
    /// Those of [`list`](Self::list) for `folder` itself.
    fn media(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut unvisited = vec![(folder.to_owned(), self.list(folder)?)];
        while let Some((folder, entries)) = unvisited.pop() {
            for entry in entries {
                let path = folder.join(&entry.name);
                if !entry.is_folder {
                    files.push((media::kind(&path), path));
                } else if let Ok(entries) = self.list(&path) {
                    unvisited.push((path, entries));
                }
            }
        }
        let has_playable = files.iter().any(|(kind, _)| kind.is_playable());
        files.retain(
            |&(kind, _)| if has_playable { kind.is_playable() } else { kind == Kind::Picture },
        );
        let mut media: Vec<_> = files.into_iter().map(|(_, path)| path).collect();
        sort_naturally(&mut media, PathBuf::as_path);
        Ok(media)
    }
}

/// A [`Tree`], and what the command's own trees can tell a page besides.
pub(crate) trait Collection: Send + Sync {
    fn tree(&self) -> &dyn Tree;

    /// What is wrong with a folder's listing, such as that part of its archive is lost.
    fn warnings(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// Why a folder may look empty when it isn't.
    fn why_empty(&self, _folder: &Path) -> Option<&'static str> {
        None
    }

    /// A vault's versions, newest first.
    fn versions(&self) -> Vec<Version> {
        Vec::new()
    }

    /// The tree of one of the [`versions`](Self::versions).
    fn at(&self, _id: &str) -> io::Result<Arc<dyn Collection>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

impl Collection for Box<dyn Tree> {
    fn tree(&self) -> &dyn Tree {
        &**self
    }
}

/// One version of a [`Collection`].
pub(crate) struct Version {
    /// Letters, digits and hyphens, which never stand for another version.
    pub id: String,
    pub number: u64,
    /// When it was made, unless it can't be read.
    pub made: Option<SystemTime>,
    /// Whether it is the one that a URL with no version shows.
    pub is_default: bool,
}

/// A name in a folder of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// One plain name.
    pub name: OsString,
    /// Whether it is a folder rather than a file.
    pub is_folder: bool,
}

impl Entry {
    /// An entry for a file.
    pub fn file(name: impl Into<OsString>) -> Self {
        Self { name: name.into(), is_folder: false }
    }

    /// An entry for a folder.
    pub fn folder(name: impl Into<OsString>) -> Self {
        Self { name: name.into(), is_folder: true }
    }
}

/// What a folder's page says about an [`Entry`], as far as it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// The length of the plaintext.
    pub size: Option<u64>,
    /// When it was last changed.
    pub modified: Option<SystemTime>,
}

impl Details {
    /// Details of a size and a time.
    pub fn new(size: Option<u64>, modified: Option<SystemTime>) -> Self {
        Self { size, modified }
    }
}
