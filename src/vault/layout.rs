//! What a vault's files are called, and listing each kind.
//!
//! Cloud clients and file managers leave conflict copies, `.DS_Store` and `._*` about, so a listing
//! takes only the names that xtink gives.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::storage::Storage;
use super::version::{Id, VersionId};
use super::{Error, Result};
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

/// What the files for one key of a user's are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyName {
    /// It counts from 1, and rises whenever the vault gets a new key of its own.
    pub generation: u32,
    pub id: Id,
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
        let may_have_labels = has_readme && self.is_in_store() && self.key_names()?.is_empty();
        let is_harmless = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default();
            name.as_encoded_bytes().starts_with(b".")
                || SYSTEM_FILES.iter().any(|known| name.eq_ignore_ascii_case(known))
                || *path == self.readme_path() && has_readme
                || *path == self.keys_folder() && may_have_labels
        };
        Ok(self.list(self.folder())?.iter().all(is_harmless))
    }

    /// The keys of the current generation of which either key file is there.
    pub fn key_names(&self) -> Result<Vec<KeyName>> {
        let folder = self.keys_folder();
        let paths = self.list(&folder)?;
        let name = |path: &PathBuf| KeyName::parse(stem(path)?.trim_end_matches("-copy"));
        let mut names: Vec<_> = paths.iter().filter_map(name).collect();
        names.sort();
        names.dedup();
        // A later generation that isn't ready is what a killed rekey has left.
        let ready =
            names.iter().rfind(|name| paths.contains(&ready_file(&folder, name.generation)));
        let current = ready.or(names.first()).map(|name| name.generation);
        names.retain(|name| Some(name.generation) == current);
        Ok(names)
    }

    pub fn generation(&self) -> Result<u32> {
        Ok(self.key_names()?.first().map_or(1, |name| name.generation))
    }

    /// A generation after every one that has any file.
    pub fn unused_generation(&self) -> Result<u32> {
        let generation = |path: &PathBuf| stem(path)?.split_once('-')?.0.parse::<u32>().ok();
        let paths = self.list(&self.keys_folder())?;
        let highest = paths.iter().filter_map(generation).fold(1, u32::max);
        let exhausted =
            || Error::damaged(self.keys_folder(), "has the highest generation there is");
        highest.checked_add(1).ok_or_else(exhausted)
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

impl KeyName {
    /// Each has only one spelling.
    fn parse(text: &str) -> Option<Self> {
        let (generation, id) = text.split_once('-').unwrap_or(("1", text));
        let name = Self { generation: generation.parse().ok()?, id: id.parse().ok()? };
        if name.generation > 0 && name.to_string() == text { Some(name) } else { None }
    }
}

impl fmt::Display for KeyName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation {
            1 => self.id.fmt(f),
            generation => write!(f, "{generation}-{}", self.id),
        }
    }
}

/// The two files in `keys` that hold the vault's own keys for one user. They have the same bytes.
pub fn key_files(keys: &Path, name: KeyName) -> [PathBuf; 2] {
    ["", "-copy"].map(|copy| keys.join(format!("{name}{copy}{SUFFIX}")))
}

pub fn label_file(keys: &Path, name: KeyName) -> PathBuf {
    keys.join(format!("{name}-label{SUFFIX}"))
}

/// The file that says that all the key files of a generation have been written.
pub fn ready_file(keys: &Path, generation: u32) -> PathBuf {
    keys.join(format!("{generation}-ready{SUFFIX}"))
}

/// Whether something in `keys` has one of those names, or a name that was made from one.
pub fn may_be_key_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let text = name.to_string_lossy();
    let mut hex_runs = text.split(|c: char| !c.is_ascii_hexdigit());
    let has_id = hex_runs.any(|run| run.len() >= Id::DIGITS);
    (has_id || text.contains("-ready")) && !Temporary::is_name(name)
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
