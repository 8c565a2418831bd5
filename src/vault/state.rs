//! What this user remembers about a vault, in the state folder. That never includes its key.
//!
//! Anyone who has a user's public key can make a vault that the user can open and they can read,
//! and whoever stores a vault can put back an old copy. Only a record kept elsewhere shows either.
//!
//! Other runs change the record too. So it is read afresh for each use, and changed under a lock.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::own_keys::OwnKeys;
use super::storage::{Storage, is_missing};
use super::version::Id;
use super::{Cause, Error, OpenOptions, Result, Summary, Vault, Verdict};
use crate::crypto::derive;
use crate::{Outputs, output};

/// The record for one path. The default is that of a vault that has never been seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LocalState {
    pub fingerprint: Option<String>,
    /// The fingerprint of the newest of its own keys.
    pub newest_key: Option<String>,
    /// Whether this user has made it or backed up to it, and not only read it.
    pub is_written: bool,
    /// The number of the newest version that should be there. A prune that gives it up lowers this.
    pub newest: u64,
    /// The highest number that a version has ever had, so that none is given out twice.
    pub highest: u64,
    /// The numbers of versions that have disappeared while they were the newest.
    pub lost: BTreeSet<u64>,
    /// The packs that `verify` has found damaged, which a backup must not rely on.
    pub damaged: BTreeSet<Id>,
    /// The names of the folders on which a disk was mounted during the last backup.
    pub mount_points: BTreeSet<Vec<u8>>,
}

/// The user's state folder, by the rules of XDG.
pub fn state_folder() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };
    match std::env::var_os(variable).map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => Some(folder),
        _ => Some(std::env::home_dir()?.join(".local/state")),
    }
}

impl Vault {
    /// Whether this user has made this vault or backed up to it.
    pub fn is_written_from_here(&self) -> Result<bool> {
        Ok(self.state()?.is_written)
    }

    /// Notes that this vault is the one at its path, and which versions it has gained and lost.
    pub fn remember_versions(&self) -> Result<()> {
        self.change_state(|state| {
            let ids = self.versions()?;
            // Anyone can give a file a version's name, so a new number counts only if it opens.
            let newer = ids.iter().rev().take_while(|id| id.number > state.newest);
            if let Some(id) = newer.copied().find(|&id| self.head(id).is_ok()) {
                state.add_version(id.number);
            }
            if ids.last().map_or(0, |id| id.number) < state.newest {
                state.lost.insert(state.newest);
            }
            state.lost.retain(|&number| ids.iter().all(|id| id.number != number));
            Ok(())
        })
    }

    pub fn remember_backup(&self, summary: &Summary) -> Result<()> {
        self.change_state(|state| {
            state.is_written = true;
            state.add_version(summary.id.number);
            state.mount_points.clone_from(&summary.mount_points);
            Ok(())
        })
    }

    /// Notes which packs the next backup must not rely on.
    pub fn remember_damage(&self, verdict: &Verdict) -> Result<()> {
        self.change_state(|state| {
            state.damaged.retain(|pack| !verdict.sound_packs.contains(pack));
            state.damaged.extend(&verdict.bad_packs);
            Ok(())
        })
    }

    /// Gives up the versions that are missing, so that the one numbered `newest` is the newest.
    pub(super) fn forget_lost_versions(&self, newest: u64) -> Result<()> {
        let state = self.state()?;
        if state.lost.is_empty() && state.newest <= newest {
            return Ok(());
        }
        self.change_state(|state| {
            state.lost.clear();
            state.newest = newest;
            Ok(())
        })
    }

    /// Notes that this user has made this vault, in place of any other that was at its path.
    pub(super) fn remember_creation(&self) -> Result<()> {
        let mut state = LocalState { is_written: true, ..LocalState::default() };
        state.note_keys(&self.keys);
        let _lock = self.lock_state()?;
        self.save_state(&state)
    }

    /// Notes that the vault has got a new key of its own, so that no earlier one will do.
    pub(super) fn remember_keys(&self, keys: &OwnKeys) -> Result<()> {
        self.change_state(|state| {
            state.note_keys(keys);
            Ok(())
        })
    }

    pub(super) fn state(&self) -> Result<LocalState> {
        let state = LocalState::load(&self.storage, &self.options, &self.keys)?;
        // Another run may have added a version since a bucket was listed. It must not seem lost.
        if self.storage.is_in_store()
            && self.versions()?.last().map_or(0, |id| id.number) < state.newest
        {
            self.storage.refresh();
        }
        Ok(state)
    }

    fn change_state(&self, change: impl FnOnce(&mut LocalState) -> Result<()>) -> Result<()> {
        let _lock = self.lock_state()?;
        let mut state = self.state()?;
        state.note_keys(&self.keys);
        change(&mut state)?;
        self.save_state(&state)
    }

    fn save_state(&self, state: &LocalState) -> Result<()> {
        for path in record_paths(&self.storage, &self.options) {
            if LocalState::read(&path)? != *state {
                state.write(&path, self.options.sync).map_err(|error| Error::write(path, error))?;
            }
        }
        Ok(())
    }

    /// Makes the folder for the records, and waits for other runs that are changing one.
    fn lock_state(&self) -> Result<File> {
        let Some(state_folder) = &self.options.state_folder else {
            return Err(Error::at(self.folder(), Cause::NoStateFolder));
        };
        let outputs = Outputs::new().sync(self.options.sync);
        let path = state_folder.join("xtink/vaults.lock");
        let lock = || {
            outputs.create_folder(&state_folder.join("xtink/vaults"), 0o700)?;
            outputs.flush_folders()?;
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.lock() {
                Err(error) if !output::is_unsupported(&error) => Err(error),
                _ => Ok(file),
            }
        };
        lock().map_err(|error| Error::write(&path, error))
    }
}

/// The files that hold a vault's record: one for where it really is, and one for what it is called,
/// since a symlink can make that name lead to another vault.
fn record_paths(storage: &Storage, options: &OpenOptions) -> Vec<PathBuf> {
    let Some(state_folder) = &options.state_folder else { return Vec::new() };
    let real = storage.real_folder();
    let named = std::path::absolute(storage.folder()).ok().filter(|_| !storage.is_in_store());
    let vaults = real.into_iter().chain(named.map(|path| path.components().collect()));
    let mut paths: Vec<_> = vaults.map(|vault| record_path(state_folder, &vault)).collect();
    paths.dedup();
    paths
}

pub(super) fn record_path(state_folder: &Path, vault: &Path) -> PathBuf {
    let mut hash = [0; 16];
    derive("xtink/1 vault path", &[vault.as_os_str().as_encoded_bytes()], &mut hash);
    state_folder.join(format!("xtink/vaults/{:032x}", u128::from_be_bytes(hash)))
}

impl LocalState {
    /// What the records for a path say together. Fails if any is of another vault than the one that
    /// has these keys, or knows of a newer key.
    pub fn load(storage: &Storage, options: &OpenOptions, keys: &OwnKeys) -> Result<Self> {
        let fingerprint = keys.fingerprint();
        let is_lacking = |known: &String| keys.key_fingerprints().all(|key| key != *known);
        let mut state = Self::default();
        let mut of_other_vaults = Vec::new();
        for path in record_paths(storage, options) {
            let record = Self::read(&path)?;
            match &record.fingerprint {
                None => {}
                Some(known) if *known != fingerprint => of_other_vaults.push(path),
                Some(_) if record.newest_key.as_ref().is_some_and(is_lacking) => {
                    let cause = format!(
                        "has gone back to keys from before a rekey, so someone who was dropped \
                         could read what is put in it; put its newer key files back, or to accept \
                         that, remove {}",
                        path.display()
                    );
                    return Err(Error::damaged(storage.folder(), cause));
                }
                // The first record is the more complete, since runs update it by any name.
                Some(_) if state.fingerprint.is_none() => state = record,
                Some(_) => {
                    state.is_written |= record.is_written;
                    if record.highest > state.highest {
                        state.newest = record.newest;
                        state.highest = record.highest;
                    }
                }
            }
        }
        if !of_other_vaults.is_empty() {
            return Err(Error::at(storage.folder(), Cause::Replaced(of_other_vaults)));
        }
        Ok(state)
    }

    fn note_keys(&mut self, keys: &OwnKeys) {
        self.fingerprint = Some(keys.fingerprint());
        self.newest_key = keys.key_fingerprints().next();
    }

    fn add_version(&mut self, number: u64) {
        self.newest = self.newest.max(number);
        self.highest = self.highest.max(number);
    }

    fn read(path: &Path) -> Result<Self> {
        let mut state = Self::default();
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if is_missing(&error) => return Ok(state),
            // A service may run with another user's home folder. It has no records, and saving one
            // fails too, which a backup reports.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(state),
            Err(error) => return Err(Error::read(path, error)),
        };
        for line in String::from_utf8_lossy(&bytes).lines() {
            match line.split_once(' ') {
                Some(("fingerprint", value)) => state.fingerprint = Some(value.into()),
                Some(("key", value)) => state.newest_key = Some(value.into()),
                Some(("written", value)) => state.is_written = value == "true",
                Some(("newest", value)) => state.newest = value.parse().unwrap_or(0),
                Some(("highest", value)) => state.highest = value.parse().unwrap_or(0),
                Some(("lost", value)) => state.lost.extend(value.parse::<u64>()),
                Some(("damaged", value)) => state.damaged.extend(value.parse::<Id>()),
                Some(("mount", value)) => state.mount_points.extend(BASE64.decode(value)),
                _ => {}
            }
        }
        state.highest = state.highest.max(state.newest);
        Ok(state)
    }

    fn write(&self, path: &Path, sync: bool) -> io::Result<()> {
        let mut text = Vec::new();
        if let Some(fingerprint) = &self.fingerprint {
            writeln!(text, "fingerprint {fingerprint}")?;
        }
        if let Some(key) = &self.newest_key {
            writeln!(text, "key {key}")?;
        }
        writeln!(text, "written {}", self.is_written)?;
        writeln!(text, "newest {}", self.newest)?;
        writeln!(text, "highest {}", self.highest)?;
        for number in &self.lost {
            writeln!(text, "lost {number}")?;
        }
        for pack in &self.damaged {
            writeln!(text, "damaged {pack}")?;
        }
        for mount_point in &self.mount_points {
            writeln!(text, "mount {}", BASE64.encode(mount_point))?;
        }

        let outputs = Outputs::new().force(true).sync(sync);
        let mut file = outputs.create(path, output::PRIVATE)?;
        file.write_all(&text)?;
        outputs.commit(file)
    }
}
