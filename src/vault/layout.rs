//! What a vault's files are called, and listing each kind.
//!
//! Cloud clients and file managers leave conflict copies, `.DS_Store` and `._*` about, so a listing
//! takes only the names that xtink gives.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::Result;
use super::storage::Storage;
use super::version::{Id, VersionId};
use crate::output::Temporary;

pub const README: &str = include_str!("README.txt");

const SUFFIX: &str = ".xtk";

pub const README_NAME: &str = "README.txt";
pub const KEYS: &str = "keys";
pub const VERSIONS: &str = "versions";
const CHECKPOINTS: &str = "checkpoints";
const PRUNES: &str = "prunes";
pub const PACKS: &str = "packs";

/// What file systems, file managers and network disks put in a folder that the user sees as empty.
const SYSTEM_FILES: [&str; 10] = [
    "lost+found",
    "desktop.ini",
    "Thumbs.db",
    "System Volume Information",
    "$RECYCLE.BIN",
    "RECYCLER",
    "@eaDir",
    "@Recycle",
    "#recycle",
    "#snapshot",
];

/// A file that seems to be a version, under a name such as a cloud client gives in a conflict.
pub struct MisnamedVersion {
    pub path: PathBuf,
    /// `None` if the name has lost its ID, and only starts with a number.
    pub id: Option<VersionId>,
}

impl Storage {
    pub fn readme_path(&self) -> PathBuf {
        self.folder().join(README_NAME)
    }

    pub fn keys_folder(&self) -> PathBuf {
        self.folder().join(KEYS)
    }

    pub fn version_path(&self, id: VersionId) -> PathBuf {
        self.folder().join(VERSIONS).join(format!("{id}{SUFFIX}"))
    }

    /// What an unfinished backup had stored. The number is the one that its version was to have.
    pub fn checkpoint_path(&self, id: VersionId) -> PathBuf {
        self.folder().join(CHECKPOINTS).join(format!("{id}{SUFFIX}"))
    }

    pub fn prune_record_path(&self, id: Id) -> PathBuf {
        self.folder().join(PRUNES).join(format!("{id}{SUFFIX}"))
    }

    pub fn pack_path(&self, id: Id) -> PathBuf {
        let name = format!("{id}{SUFFIX}");
        self.folder().join(PACKS).join(&name[..2]).join(name)
    }

    /// Whether the folder has only hidden files, the system's own, or what a killed run has left:
    /// the README, and in a bucket, a label whose key files never followed.
    pub fn is_empty(&self) -> Result<bool> {
        let has_readme = self.has_readme()?;
        let may_have_labels = has_readme && self.is_in_store() && self.ways_in()?.is_empty();
        let is_harmless = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default();
            name.as_encoded_bytes().starts_with(b".")
                || SYSTEM_FILES.iter().any(|known| name.eq_ignore_ascii_case(known))
                || *path == self.readme_path() && has_readme
                || *path == self.keys_folder() && may_have_labels
        };
        Ok(self.list(self.folder())?.iter().all(is_harmless))
    }

    /// The ways in of which either key file is there.
    pub fn ways_in(&self) -> Result<Vec<Id>> {
        let id = |path: &PathBuf| stem(path)?.trim_end_matches("-copy").parse().ok();
        let mut ids: Vec<_> = self.list(&self.keys_folder())?.iter().filter_map(id).collect();
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// From the lowest number to the highest.
    pub fn versions(&self) -> Result<Vec<VersionId>> {
        self.ids_in(VERSIONS)
    }

    /// Copies of the `known` versions don't count.
    pub fn misnamed_versions(&self, known: &[VersionId]) -> Result<Vec<MisnamedVersion>> {
        let mut misnamed = Vec::new();
        for path in self.list(&self.folder().join(VERSIONS))? {
            let name = path.file_name().unwrap_or_default();
            let has_proper_name = stem(&path).is_some_and(|stem| stem.parse::<VersionId>().is_ok());
            if has_proper_name || Temporary::is_name(name) {
                continue;
            }
            let name = name.to_string_lossy().to_ascii_lowercase();
            let id = find_version_id(&name);
            let is_misnamed = match id {
                Some(id) => known.iter().all(|version| version.id != id.id),
                None => name.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()),
            };
            if is_misnamed {
                misnamed.push(MisnamedVersion { path, id });
            }
        }
        Ok(misnamed)
    }

    pub fn checkpoints(&self) -> Result<Vec<VersionId>> {
        self.ids_in(CHECKPOINTS)
    }

    pub fn prune_records(&self) -> Result<Vec<Id>> {
        self.ids_in(PRUNES)
    }

    pub fn packs(&self) -> Result<Vec<Id>> {
        let mut packs = Vec::new();
        for path in self.all_files()? {
            if let Some(id) = stem(&path).and_then(|stem| stem.parse().ok())
                && self.pack_path(id) == path
            {
                packs.push(id);
            }
        }
        Ok(packs)
    }

    /// Everything in the folders that xtink writes to, under any name.
    pub fn all_files(&self) -> Result<Vec<PathBuf>> {
        let mut folders = self.list(&self.folder().join(PACKS))?;
        folders.extend([KEYS, VERSIONS, CHECKPOINTS, PRUNES].map(|name| self.folder().join(name)));
        let mut files = Vec::new();
        for folder in folders {
            files.extend(self.list(&folder)?);
        }
        files.sort();
        Ok(files)
    }

    fn ids_in<T: FromStr + Ord>(&self, folder: &str) -> Result<Vec<T>> {
        let paths = self.list(&self.folder().join(folder))?;
        let mut ids: Vec<_> = paths.iter().filter_map(|path| stem(path)?.parse().ok()).collect();
        ids.sort();
        Ok(ids)
    }
}

/// The two files in `keys` that hold the vault's key for one way in. They have the same bytes.
pub fn key_files(keys: &Path, id: Id) -> [PathBuf; 2] {
    ["", "-copy"].map(|copy| keys.join(format!("{id}{copy}{SUFFIX}")))
}

pub fn label_file(keys: &Path, id: Id) -> PathBuf {
    keys.join(format!("{id}-label{SUFFIX}"))
}

/// A file's name without `.xtk`, if it has that suffix.
pub fn stem(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_suffix(SUFFIX)
}

/// Finds `NUMBER-ID` anywhere in a name.
fn find_version_id(name: &str) -> Option<VersionId> {
    name.match_indices('-').find_map(|(dash, _)| {
        let start = name[..dash].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let end = dash + 1 + Id::DIGITS;
        name.get(start..end)?.trim_start_matches('0').parse().ok()
    })
}
