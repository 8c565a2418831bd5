//! A vault's versions side by side, each in a folder of its own.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::backend::Backend;
use super::file::File;
use super::vault::VaultTree;
use crate::cache::{self, Cache};
use crate::entries::{Entry, Kind, os};
use crate::vault::{Head, Vault, VersionId};

/// How many versions' lists stay in memory. A list is read when something in its folder is wanted.
const KEPT_LISTS: usize = 4;

pub(super) struct Versions {
    vault: Arc<Vault>,
    folders: BTreeMap<OsString, Head>,
    trees: Cache<VersionId, Arc<VaultTree>>,
}

impl Versions {
    pub(super) fn new(vault: Arc<Vault>, folders: BTreeMap<OsString, Head>) -> Self {
        Self { vault, folders, trees: cache::counted(KEPT_LISTS) }
    }

    /// The version that a path is in, and the rest of the path.
    fn split<'a>(&self, path: &'a Path) -> io::Result<(&Head, &'a Path)> {
        let mut steps = path.iter();
        let head = steps.next().and_then(|folder| self.folders.get(folder));
        Ok((head.ok_or(io::ErrorKind::NotFound)?, steps.as_path()))
    }

    fn enter<'a>(&self, path: &'a Path) -> io::Result<(Arc<VaultTree>, &'a Path)> {
        let (&Head { id, .. }, rest) = self.split(path)?;
        let tree = |version| Arc::new(VaultTree::new(self.vault.clone(), version));
        Ok((self.trees.get_or_insert_with(&id, || self.vault.version(id).map(tree))?, rest))
    }
}

impl Backend for Versions {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        if folder.as_os_str().is_empty() {
            return Ok(self.folders.keys().map(|name| (name.clone(), Kind::Folder)).collect());
        }
        self.enter(folder).and_then(|(tree, rest)| tree.list(rest))
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        let Some(folder) = path.iter().next() else { return Entry::named(path, Kind::Folder) };
        if path == folder {
            // Who may look inside is up to the folders in it.
            let modified = self.split(path)?.0.time.seconds;
            return Ok(Entry { mode: 0o755, modified, ..Entry::named(path, Kind::Folder)? });
        }
        let mut entry = self.enter(path).and_then(|(tree, rest)| tree.stat(rest))?;
        let folder = os::to_stored(folder.as_ref())?;
        entry.name = [&folder[..], &entry.name].join(&b'/');
        if entry.kind == Kind::HardLink {
            entry.target = [folder, entry.target].join(&b'/');
        }
        Ok(entry)
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        if path.as_os_str().is_empty() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        self.enter(path).and_then(|(tree, rest)| tree.open(rest))
    }

    fn link_count(&self, file: &Path) -> u32 {
        self.enter(file).map_or(1, |(tree, rest)| tree.link_count(rest))
    }
}
