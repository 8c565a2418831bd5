//! What this user remembers about a vault, in the state folder. That never includes its key.
//!
//! Anyone who has a user's public key can make a vault that the user can open and they can read,
//! and whoever stores a vault can put back an old copy. Only a record kept elsewhere shows either.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::version::Id;
use super::{Error, Result};
use crate::crypto::derive;
use crate::{Outputs, output};

/// The record for one path. The default is that of a vault that has never been seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LocalState {
    pub fingerprint: Option<String>,
    /// Whether this user has made it or backed up to it, and not only read it.
    pub is_written: bool,
    /// The highest number that a version has had.
    pub newest: u64,
    /// The packs that `verify` has found damaged, which a backup must not rely on.
    pub damaged: BTreeSet<Id>,
}

impl LocalState {
    /// The user's state folder, by the rules of XDG.
    pub fn folder() -> Option<PathBuf> {
        let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };
        let named = env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        named.or_else(|| Some(env::home_dir()?.join(".local/state")))
    }

    /// The files in a state folder for the vault at this path: one for where it really is, and one
    /// for what it is called, since a symlink can make that name lead to another vault.
    pub fn paths(folder: &Path, vault: &Path) -> Vec<PathBuf> {
        let named = std::path::absolute(vault).map(|path| path.components().collect());
        let file = |vault: PathBuf| {
            let mut hash = [0; 16];
            derive("xtink/1 vault path", &[vault.as_os_str().as_encoded_bytes()], &mut hash);
            folder.join(format!("xtink/vaults/{:032x}", u128::from_be_bytes(hash)))
        };
        let mut paths: Vec<_> = vault.canonicalize().into_iter().chain(named).map(file).collect();
        paths.dedup();
        paths
    }

    /// What two records of one vault say together. The first that exists knows the damage best.
    pub fn merge(self, other: Self) -> Self {
        let (newest, is_written) =
            (self.newest.max(other.newest), self.is_written || other.is_written);
        Self { newest, is_written, ..if self.fingerprint.is_some() { self } else { other } }
    }

    /// A record that can't be read counts as none. Saving one then fails too, and that is reported.
    pub fn load(path: &Path) -> Self {
        let mut state = Self::default();
        for line in fs::read_to_string(path).unwrap_or_default().lines() {
            match line.split_once(' ') {
                Some(("fingerprint", value)) => state.fingerprint = Some(value.into()),
                Some(("written", value)) => state.is_written = value == "true",
                Some(("newest", value)) => state.newest = value.parse().unwrap_or(0),
                Some(("damaged", value)) => state.damaged.extend(value.parse::<Id>()),
                _ => {}
            }
        }
        state
    }

    pub fn save(&self, path: &Path, sync: bool) -> Result<()> {
        let fingerprint = self.fingerprint.iter().map(|value| format!("fingerprint {value}\n"));
        let damaged = self.damaged.iter().map(|id| format!("damaged {id}\n"));
        let rest = format!("written {}\nnewest {}\n", self.is_written, self.newest);
        let text: String = fingerprint.chain([rest]).chain(damaged).collect();
        let outputs = Outputs::new().force(true).sync(sync);
        let write = || {
            path.parent().map_or(Ok(()), |folder| outputs.create_folder(folder, 0o700))?;
            let mut file = outputs.create(path, output::PRIVATE)?;
            file.write_all(text.as_bytes())?;
            outputs.commit(file)
        };
        write().map_err(|error| Error::write(path, error))
    }
}
