//! All that is under one folder's URL: a tree as it is now, the archives in a mirror, and the
//! other versions of a vault.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::files::{report, tell};
use crate::cli::trees::{AsArchive, OpenTree, Shape};
use crate::http::{self, Details, Entry, Plaintext, Version};
use crate::sync::lock;
use crate::tree::Tree;
use crate::vault::{self, VersionId};

/// Each holds a descriptor and an index.
const MAX_OPEN_ARCHIVES: usize = 4;
/// Each holds the list of all its files.
const MAX_OPEN_VERSIONS: usize = 3;

pub struct Collection {
    top: Mutex<Arc<OpenTree>>,
    /// The archives in a mirror that were opened last, by their paths in it.
    archives: Mutex<Vec<(PathBuf, Arc<OpenTree>)>>,
    /// The versions of a vault that were asked for last.
    versions: Mutex<Vec<(VersionId, Arc<Self>)>>,
    /// Every page lists them all, and each takes a file to be decrypted.
    version_times: Mutex<HashMap<VersionId, SystemTime>>,
}

impl Collection {
    pub fn new(top: OpenTree) -> Self {
        Self {
            top: Mutex::new(Arc::new(top)),
            archives: Mutex::default(),
            versions: Mutex::default(),
            version_times: Mutex::default(),
        }
    }

    /// The top tree. An archive that has been replaced is opened again.
    fn top(&self) -> io::Result<Arc<OpenTree>> {
        let mut top = lock(&self.top);
        if !top.is_current() {
            let reopened = top.opener.tree(&top.location, AsArchive::Always);
            *top = Arc::new(reopened.map_err(|problem| tell(&top, problem))?);
        }
        Ok(Arc::clone(&top))
    }

    /// The tree that a folder is in, as far as is known without opening anything, and its path there.
    fn known<'a>(&self, folder: &'a Path) -> io::Result<(Arc<OpenTree>, &'a Path)> {
        let mut archives = lock(&self.archives);
        archives.retain(|(path, archive)| !folder.starts_with(path) || archive.is_current());
        let found = archives.iter().find_map(|(path, archive)| {
            Some((Arc::clone(archive), folder.strip_prefix(path).ok()?))
        });
        drop(archives);
        found.map_or_else(|| Ok((self.top()?, folder)), Ok)
    }

    /// Calls `look` on a folder in whichever tree has it. If a mirror has a file where the path needs
    /// a folder, that is tried as an archive.
    fn in_folder<T>(
        &self,
        folder: &Path,
        look: impl Fn(&OpenTree, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        let (tree, inner) = self.known(folder)?;
        let error = match look(&tree, inner) {
            Err(error) if error.kind() == ErrorKind::NotFound && tree.shape == Shape::Folder => {
                error
            }
            result => return result,
        };
        for path in folder.ancestors() {
            if let Some(archive) = tree.archive_at(path).map_err(|e| report(&tree, path, e))? {
                let (archive, mut archives) = (Arc::new(archive), lock(&self.archives));
                archives.retain(|(known, _)| known != path);
                archives.insert(0, (path.into(), Arc::clone(&archive)));
                archives.truncate(MAX_OPEN_ARCHIVES);
                drop(archives);
                return look(&archive, folder.strip_prefix(path).expect("it is an ancestor"));
            }
        }
        Err(error)
    }
}

impl http::Tree for Collection {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.in_folder(folder, |tree, folder| tree.list(folder))
    }

    fn details(&self, folder: &Path, entry: &Entry) -> Details {
        self.known(folder).map(|(tree, folder)| tree.details(folder, entry)).unwrap_or_default()
    }

    fn open(&self, file: &Path) -> io::Result<Plaintext> {
        let (folder, name) = file.parent().zip(file.file_name()).ok_or(ErrorKind::IsADirectory)?;
        self.in_folder(folder, |tree, folder| tree.open(&folder.join(name)))
    }
}

impl http::Collection for Collection {
    fn tree(&self) -> &dyn http::Tree {
        self
    }

    fn warnings(&self, folder: &Path) -> Vec<String> {
        self.known(folder).map(|(tree, _)| tree.warnings.clone()).unwrap_or_default()
    }

    fn why_empty(&self, folder: &Path) -> Option<&'static str> {
        let (tree, folder) = self.known(folder).ok()?;
        tree.tree.stored_as(folder).map(|_| {
            "This folder has no encrypted files. Only those whose names end in `.xtk` are served."
        })
    }

    fn versions(&self) -> Vec<Version> {
        let top = Arc::clone(&lock(&self.top));
        let Some((vault, default)) = top.tree.version() else { return Vec::new() };
        let mut times = lock(&self.version_times);
        let describe = |id: VersionId| {
            let made = times.get(&id).copied().or_else(|| {
                let since_1970 =
                    Duration::from_secs(vault.head(id).ok()?.time.seconds.try_into().ok()?);
                Some(*times.entry(id).or_insert(SystemTime::UNIX_EPOCH.checked_add(since_1970)?))
            });
            Version { id: id.to_string(), number: id.number, made, is_default: id == default }
        };
        let mut versions: Vec<_> = vault.versions().into_iter().flatten().map(describe).collect();
        versions.sort_by_key(|version| Reverse((version.number, version.made)));
        versions
    }

    fn at(&self, id: &str) -> io::Result<Arc<dyn http::Collection>> {
        let top = self.top()?;
        let (vault, _) = top.tree.version().ok_or(ErrorKind::NotFound)?;
        let id: VersionId = id.parse().map_err(|()| ErrorKind::NotFound)?;
        let mut versions = lock(&self.versions);
        if let Some((_, version)) = versions.iter().find(|(known, _)| *known == id) {
            return Ok(version.clone());
        }
        let failed = |error: vault::Error| tell(&top, error.into());
        if !vault.versions().map_err(failed)?.contains(&id) {
            return Err(ErrorKind::NotFound.into());
        }
        let mut open = OpenTree::clone(&top);
        open.tree = Tree::of_version(vault, id).map_err(failed)?;
        let version = Arc::new(Self::new(open));
        versions.insert(0, (id, version.clone()));
        versions.truncate(MAX_OPEN_VERSIONS);
        Ok(version)
    }
}
