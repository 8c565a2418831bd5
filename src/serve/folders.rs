//! What is under a folder's URL besides its own tree: the archives in a mirror, and the other
//! versions of a vault.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::source::Source;
use crate::Error;
use crate::cache::{self, Cache};
use crate::sync::lock;
use crate::tree::Tree;
use crate::vault::{Vault, VersionId};

/// Each holds a descriptor and an index.
const MAX_OPEN_ARCHIVES: usize = 4;
/// Each holds the list of all its files.
const MAX_OPEN_VERSIONS: usize = 3;

pub(super) struct Folders {
    /// The archives in a mirror, by their paths in it.
    archives: Cache<PathBuf, Source>,
    versions: Cache<VersionId, Tree>,
    /// Every page lists all the versions, and reading one's time means decrypting a file.
    version_times: Mutex<HashMap<VersionId, SystemTime>>,
}

/// One version of a vault.
pub(super) struct Version {
    pub id: VersionId,
    /// When it was made, unless it can't be read.
    pub made: Option<SystemTime>,
    /// Whether it is the one that a URL with no version shows.
    pub is_default: bool,
}

impl Folders {
    pub(super) fn new() -> Self {
        Self {
            archives: cache::counted(MAX_OPEN_ARCHIVES),
            versions: cache::counted(MAX_OPEN_VERSIONS),
            version_times: Mutex::default(),
        }
    }

    /// Calls `look` with whichever tree has a folder, and with the folder's path in that tree.
    ///
    /// If a mirror has a file where the path needs a folder, that file is tried as an archive.
    pub(super) fn in_folder<T>(
        &self,
        top: &Source,
        version: Option<VersionId>,
        folder: &Path,
        look: impl Fn(&Source, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(id) = version {
            return look(&self.version(top, id)?, folder);
        }
        for (outer, inner) in splits(folder) {
            match self.archives.get(outer) {
                Some(archive) if archive.origin.is_current() => return look(&archive, inner),
                Some(_) => _ = self.archives.remove(outer),
                None => {}
            }
        }
        match look(top, folder) {
            Err(Error::NotFound) => {}
            outcome => return outcome,
        }
        for (outer, inner) in splits(folder) {
            let opened = top.origin.open_archive(outer);
            if let Some(archive) = opened.map_err(|error| top.failure(outer, error))? {
                self.archives.insert(outer.into(), archive.clone());
                return look(&archive, inner);
            }
        }
        Err(Error::NotFound)
    }

    /// A vault's versions, newest first. Any other tree has none.
    pub(super) fn versions(&self, top: &Tree) -> Vec<Version> {
        let Some((vault, default)) = top.version() else { return Vec::new() };
        let mut versions = Vec::new();
        for id in vault.versions().unwrap_or_default() {
            let made = self.version_time(vault, id);
            versions.push(Version { id, made, is_default: id == default });
        }
        versions.sort_by_key(|version| Reverse((version.id.number, version.made)));
        versions
    }

    fn version(&self, top: &Source, id: VersionId) -> Result<Source, Error> {
        let (vault, _) = top.tree.version().ok_or(Error::NotFound)?;
        let report = |error| top.origin.report(Path::new(""), "open", error);
        let tree = self.versions.get_or_insert_with(&id, || {
            if !vault.versions().map_err(|error| report(error.into()))?.contains(&id) {
                return Err(Error::NotFound);
            }
            Tree::of_version(vault, id).map_err(|error| report(error.into()))
        })?;
        Ok(Source { tree, ..top.clone() })
    }

    fn version_time(&self, vault: &Arc<Vault>, id: VersionId) -> Option<SystemTime> {
        let mut times = lock(&self.version_times);
        if let Some(&time) = times.get(&id) {
            return Some(time);
        }
        let seconds = vault.head(id).ok()?.time.seconds.try_into().ok()?;
        let time = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))?;
        times.insert(id, time);
        Some(time)
    }
}

/// Each way to cut a path in two, with the longest first half first.
fn splits(path: &Path) -> impl Iterator<Item = (&Path, &Path)> {
    path.ancestors().map(move |outer| (outer, path.strip_prefix(outer).expect("it is an ancestor")))
}
