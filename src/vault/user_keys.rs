//! Adding and dropping the users' keys of an open vault, and their labels.
//!
//! Whoever had a key that is dropped may have kept the vault's own keys. So the vault gets a new one,
//! and each key that stays gets new files, of the next *generation*. Those count only once all are
//! written and a last file says that they are ready, so a kill leaves the old keys or the new.

use std::io::Read;
use std::path::Path;

use super::files::Vault;
use super::keys::NewUserKey;
use super::layout::{self, KeyName};
use super::own_keys::OwnKeys;
use super::version::Id;
use super::{Cause, Error, Result};
use crate::{CreateOptions, Locks};

/// A label's length is a multiple of this, which hides what it says. One fits in a page of parity.
const LABEL_STEP: usize = 3584;
const MAX_LABEL: u64 = 1 << 20;

const RECIPIENT: &str = "recipient\t";

/// What only those who can open a vault see of one of its keys.
pub struct Label {
    /// Says whose it is.
    pub text: String,
    /// Its public keys, if it has any and they are known.
    pub recipients: Vec<String>,
}

impl Vault {
    pub fn add_key(&self, key: &NewUserKey) -> Result<Id> {
        let name = KeyName { generation: self.generation, id: self.new_id()? };
        self.write_key(&self.storage.keys_folder(), name, key, &self.keys)?;
        Ok(name.id)
    }

    /// Gives the vault a new key of its own, which only `keys` open. Each of them that it has already
    /// comes with its ID. Returns all their IDs. The vault must then be opened again.
    pub fn replace_keys(&self, keys: &[(Option<Id>, &NewUserKey)]) -> Result<Vec<Id>> {
        if keys.is_empty() {
            return Err(Error::at(self.folder(), Cause::LastKey));
        }
        let storage = &self.storage;
        let folder = storage.keys_folder();
        let mut old_files = storage.list(&folder)?;
        let generation = storage.unused_generation()?;
        let own = self.keys.renewed(self.next_number(&self.versions()?)?)?;
        let mut ids = Vec::new();
        for &(id, key) in keys {
            let id = id.map_or_else(|| self.new_id(), Ok)?;
            self.write_key(&folder, KeyName { generation, id }, key, &own)?;
            ids.push(id);
        }
        storage.flush_folders()?;
        let ready = layout::ready_file(&folder, generation);
        self.write_file(&ready, &locks_of(&own)?, format!("{generation}\n").as_bytes())?;
        storage.flush_folders()?;
        // If this fails, the next run that opens the vault tries again.
        _ = self.remember_keys(&own);

        // A cloud client's copies of the old files go too, since they would still open.
        old_files.retain(|path| layout::may_be_key_file(path));
        for path in &old_files {
            storage.remove(path)?;
        }
        storage.flush_folders()?;
        Ok(ids)
    }

    /// Writes the files that give the vault's `own` keys to one key of a user's.
    pub(super) fn write_key(
        &self,
        folder: &Path,
        name: KeyName,
        key: &NewUserKey,
        own: &OwnKeys,
    ) -> Result<()> {
        let mut bytes = Vec::new();
        CreateOptions::new(&key.locks)
            .context(&key.context)
            .layers(self.with_parity())
            .encrypt(own.encode().as_bytes(), &mut bytes)
            .map_err(|error| Error::at(self.folder(), error))?;

        let mut label = format!("{}\t{}\n", name.id, key.label.replace('\n', " "));
        for recipient in key.locks.recipients() {
            label += &format!("{RECIPIENT}{recipient}\n");
        }
        label += &"\n".repeat(label.len().next_multiple_of(LABEL_STEP) - label.len());
        self.write_file(&layout::label_file(folder, name), &locks_of(own)?, label.as_bytes())?;
        for path in layout::key_files(folder, name) {
            self.storage.write(&path, &bytes)?;
        }
        Ok(())
    }

    /// It must be under the newest key, or someone who was dropped could plant their public key.
    pub fn label(&self, name: KeyName) -> Result<Label> {
        let path = layout::label_file(&self.storage.keys_folder(), name);
        let mut text = Vec::new();
        let file = self.open_under(&path, u64::MAX)?;
        file.take(MAX_LABEL).read_to_end(&mut text).map_err(|error| Error::read(&path, error))?;
        let text = String::from_utf8_lossy(&text);
        let mut lines = text.lines();
        let Some(first) =
            lines.next().and_then(|line| line.strip_prefix(&format!("{}\t", name.id)))
        else {
            return Err(Error::damaged(path, "is the label of another key"));
        };
        let mut recipients: Vec<_> =
            lines.filter_map(|line| line.strip_prefix(RECIPIENT)).collect();
        if recipients.is_empty() {
            recipients.extend(recipient_in_text(first));
        }
        Ok(Label {
            text: first.into(),
            recipients: recipients.into_iter().map(Into::into).collect(),
        })
    }

    /// Fails if another run has given the vault a new key since it was opened.
    pub(super) fn check_keys_are_current(&self) -> Result<()> {
        if self.storage.generation()? > self.generation {
            return Err(Error::at(self.folder(), Cause::KeysChanged));
        }
        Ok(())
    }
}

pub(super) fn locks_of(own: &OwnKeys) -> Result<Locks> {
    let mut locks = Locks::new();
    locks.add_key(own.newest().clone())?;
    Ok(locks)
}

/// In format 1 a label has only its text, which shows a public key whole if that is short.
fn recipient_in_text(text: &str) -> Option<&str> {
    let (shown, _) = text.strip_prefix("the public key ")?.rsplit_once(", added ")?;
    if shown.contains("...") { None } else { Some(shown) }
}
