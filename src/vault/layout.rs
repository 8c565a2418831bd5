//! Where a vault keeps its files.
//!
//! Cloud clients and file managers leave conflict copies, `.DS_Store` and `._*` about, so a listing
//! takes only the names that xtink gives.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::version::{Id, VersionId};
use super::{Error, Result};
use crate::output::Temporary;

pub const README: &str = include_str!("README.txt");

const SUFFIX: &str = ".xtk";

/// The paths in one vault.
#[derive(Clone, Debug)]
pub struct Layout(pub PathBuf);

/// How many versions a vault has, which takes no key to see.
pub fn count_versions(folder: &Path) -> Result<usize> {
    Ok(Layout(folder.into()).versions()?.len())
}

impl Layout {
    pub fn readme(&self) -> PathBuf {
        self.0.join("README.txt")
    }

    pub fn has_readme(&self) -> bool {
        crate::output::has_vault_readme(&self.0)
    }

    pub fn keys(&self) -> PathBuf {
        self.0.join("keys")
    }

    pub fn version(&self, id: VersionId) -> PathBuf {
        self.0.join("versions").join(format!("{id}{SUFFIX}"))
    }

    /// What an unfinished backup had stored. The number is the one that its version was to have.
    pub fn checkpoint(&self, id: VersionId) -> PathBuf {
        self.0.join("checkpoints").join(format!("{id}{SUFFIX}"))
    }

    pub fn prune_record(&self, id: Id) -> PathBuf {
        self.0.join("prunes").join(format!("{id}{SUFFIX}"))
    }

    pub fn pack(&self, id: Id) -> PathBuf {
        let name = format!("{id}{SUFFIX}");
        self.0.join("packs").join(&name[..2]).join(name)
    }

    /// The ways in of which either key file is there.
    pub fn ways_in(&self) -> Result<Vec<Id>> {
        let id = |path: &PathBuf| stem(path)?.trim_end_matches("-copy").parse().ok();
        let mut ids: Vec<_> = list(&self.keys())?.iter().filter_map(id).collect();
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// From the lowest number to the highest.
    pub fn versions(&self) -> Result<Vec<VersionId>> {
        ids(&self.0.join("versions"))
    }

    /// The files that seem to be versions under other names, such as a cloud client gives in a
    /// conflict. Copies of the `known` versions don't count.
    pub fn misnamed_versions(&self, known: &[VersionId]) -> Result<Vec<PathBuf>> {
        let is_misnamed = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default();
            let text = name.to_string_lossy();
            let text = text.trim_start_matches('.');
            text.starts_with(|first: char| first.is_ascii_digit())
                && stem(path).is_none_or(|stem| stem.parse::<VersionId>().is_err())
                && !Temporary::is_name(name)
                && !known.iter().any(|id| text.starts_with(&id.to_string()))
        };
        Ok(list(&self.0.join("versions"))?.into_iter().filter(is_misnamed).collect())
    }

    pub fn checkpoints(&self) -> Result<Vec<VersionId>> {
        ids(&self.0.join("checkpoints"))
    }

    pub fn prune_records(&self) -> Result<Vec<Id>> {
        ids(&self.0.join("prunes"))
    }

    pub fn packs(&self) -> Result<Vec<Id>> {
        let id = |path: &PathBuf| stem(path)?.parse().ok().filter(|&id| self.pack(id) == *path);
        Ok(self.files()?.iter().filter_map(id).collect())
    }

    /// Everything in the folders that xtink writes to, under any name.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let mut folders = list(&self.0.join("packs"))?;
        folders.extend(["keys", "versions", "checkpoints", "prunes"].map(|name| self.0.join(name)));
        let files = folders.iter().map(|folder| list(folder)).collect::<Result<Vec<_>>>()?;
        let mut files = files.concat();
        files.sort();
        Ok(files)
    }
}

/// The two files in `keys` that hold the vault's key for one way in. They have the same bytes.
pub fn key_files(keys: &Path, id: Id) -> [PathBuf; 2] {
    ["", "-copy"].map(|copy| keys.join(format!("{id}{copy}{SUFFIX}")))
}

pub fn label_file(keys: &Path, id: Id) -> PathBuf {
    keys.join(format!("{id}-label{SUFFIX}"))
}

/// What is in a folder. One that is missing is empty, since some tools don't copy empty folders.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = |entries: fs::ReadDir| entries.map(|entry| Ok(entry?.path())).collect();
    match fs::read_dir(folder).and_then(paths) {
        Err(error) if is_missing(&error) => Ok(Vec::new()),
        listed => listed.map_err(|error| Error::read(folder, error)),
    }
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn ids<T: FromStr + Ord>(folder: &Path) -> Result<Vec<T>> {
    let mut ids: Vec<_> =
        list(folder)?.iter().filter_map(|path| stem(path)?.parse().ok()).collect();
    ids.sort();
    Ok(ids)
}

/// A file's name without `.xtk`, if it has that suffix.
pub fn stem(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_suffix(SUFFIX)
}
