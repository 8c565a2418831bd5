//! Making and opening a vault, and encrypting and decrypting its files.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::codecs::{Gears, Hasher};
use super::keys::{KeyFile, NewUserKey, read_key_files};
use super::layout::{KeyName, README};
use super::own_keys::{OwnKeys, Settings};
use super::packs::OpenPacks;
use super::state::LocalState;
use super::storage::{Access, Lock, Storage};
use super::user_keys::locks_of;
use super::version::Id;
use super::{Cause, Error, Result};
use crate::file::{BlockCache, Notice};
use crate::layers::Layers;
use crate::parity::Percent;
use crate::records::Decryptor;
use crate::{CreateOptions, Header, Keyring, Locks, OnDamage, Plaintext, Source};

type Notify = dyn Fn(&Path, Notice) + Send + Sync;

#[derive(Clone)]
pub struct OpenOptions {
    /// For the packs that files are read from. A version is read whole or not at all.
    pub on_damage: OnDamage,
    /// For those packs too. Without one, the vault has a small cache of its own.
    pub cache: Option<Arc<BlockCache>>,
    /// 0 is as many as help.
    pub threads: usize,
    pub sync: bool,
    /// Where the user's [state](LocalState) is kept, if anywhere.
    pub state_folder: Option<PathBuf>,
    /// Hears of damage that reading a file has got past.
    pub notify: Arc<Notify>,
    /// Hears how many more bytes have been restored.
    pub on_read: Arc<dyn Fn(u64) + Send + Sync>,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self {
            on_damage: OnDamage::Fail,
            cache: None,
            threads: 0,
            sync: true,
            state_folder: None,
            notify: Arc::new(|_, _| {}),
            on_read: Arc::new(drop),
        }
    }
}

/// A vault whose key is known. Any thread may use it.
pub struct Vault {
    pub(super) storage: Storage,
    pub(super) options: OpenOptions,
    pub(super) hasher: Hasher,
    pub(super) sparse_hasher: Hasher,
    pub(super) gears: Gears,
    pub(super) keys: OwnKeys,
    /// That of the key file that gave them.
    pub(super) generation: u32,
    pub(super) locks: Locks,
    /// Whether the key came from a key file that only the user could have made.
    pub(crate) is_key_from_secret: bool,
    pub(super) open_packs: OpenPacks,
}

impl Vault {
    /// A new vault, which is only in memory until it is [created](Self::create).
    pub fn new(folder: &Path, settings: Settings, options: OpenOptions) -> Result<Self> {
        let storage = Storage::new(folder, options.sync);
        if !storage.is_empty()? {
            let cause = if storage.is_vault()? { Cause::IsVault } else { Cause::NotEmpty };
            return Err(Error::at(folder, cause));
        }
        let keys = OwnKeys::generate(settings).map_err(|error| Error::at(folder, error))?;
        Self::with_keys(storage, keys, options)
    }

    /// Writes the README and the key files.
    pub fn create(&self, keys: &[NewUserKey]) -> Result<()> {
        self.storage.create_folder()?;
        if !self.storage.has_readme()? {
            self.storage.write(&self.storage.readme_path(), README.as_bytes())?;
        }
        self.storage.write_folder(&self.storage.keys_folder(), &mut |hidden| {
            // This comes before the vault can be opened, or it might be refused as having replaced
            // an earlier one. If it fails, the backup tries again and reports that.
            _ = self.remember_creation();
            for key in keys {
                let name = KeyName { generation: self.generation, id: self.new_id()? };
                self.write_key(hidden, name, key, &self.keys)?;
            }
            Ok(())
        })
    }

    /// The README of a vault that began in format 1 knows no later one, and is never replaced.
    pub(super) fn add_second_readme(&self) -> Result<()> {
        let path = self.folder().join("README-format-2.txt");
        if self.storage.list(self.folder())?.contains(&path) {
            return Ok(());
        }
        self.storage.write(&path, README.as_bytes())
    }

    /// Opens a vault. `unlock` opens any one of the headers that it is given, and says which.
    pub fn open(
        folder: &Path,
        options: OpenOptions,
        mut unlock: impl FnMut(&[&Header]) -> crate::Result<(usize, Decryptor)>,
    ) -> Result<Self> {
        let storage = Storage::new(folder, options.sync);
        if !storage.is_vault()? {
            return Err(Error::at(folder, Cause::NotVault));
        }
        storage.open_folder()?;
        let generation = storage.generation()?;
        let (mut files, damage) = read_key_files(&storage)?;

        // A key file that opens may still be damaged, or be another vault's. Then the rest are tried.
        let mut refusal = None;
        while !files.is_empty() {
            let headers: Vec<_> = files.iter().map(|file| &file.header).collect();
            let (index, decryptor) = match unlock(&headers) {
                Ok(unlocked) => unlocked,
                Err(error) => return Err(refusal.unwrap_or_else(|| Error::at(folder, error))),
            };
            let file = files.remove(index);
            match check_key(&file, &decryptor, &storage, &options) {
                Ok(keys) => {
                    let vault = Self::with_keys(storage, keys, options)?;
                    let is_key_from_secret = file.needs_secret_to_make();
                    return Ok(Self { generation, is_key_from_secret, ..vault });
                }
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        Err(refusal.or(damage).unwrap_or_else(|| Error::damaged(folder, "has no key files")))
    }

    fn with_keys(storage: Storage, keys: OwnKeys, options: OpenOptions) -> Result<Self> {
        let failed = |error| Error::at(storage.folder(), error);
        Ok(Self {
            hasher: Hasher::new(keys.digest_key().bytes()).map_err(failed)?,
            sparse_hasher: Hasher::new(keys.sparse_digest_key().bytes()).map_err(failed)?,
            gears: Gears::new(keys.cutting_seed()),
            locks: locks_of(&keys).map_err(failed)?,
            open_packs: OpenPacks::new(&options),
            storage,
            options,
            keys,
            generation: 1,
            is_key_from_secret: true,
        })
    }

    /// Whether one of the user's passphrases or key files holds the vault's key. If only a public
    /// key does, anyone could have made the vault. `unlock` is as for [`open`](Self::open).
    pub fn is_vouched_for_by_secret(
        &self,
        unlock: impl FnOnce(&[&Header]) -> crate::Result<(usize, Decryptor)>,
    ) -> Result<bool> {
        if self.is_key_from_secret {
            return Ok(true);
        }
        let (mut files, _) = read_key_files(&self.storage)?;
        files.retain(KeyFile::needs_secret_to_make);
        if files.is_empty() {
            return Ok(false);
        }
        let headers: Vec<_> = files.iter().map(|file| &file.header).collect();
        let Ok((index, decryptor)) = unlock(&headers) else { return Ok(false) };
        let keys = files[index].decrypt(&decryptor);
        Ok(keys.is_ok_and(|keys| keys.key_fingerprints().eq(self.keys.key_fingerprints())))
    }

    pub fn folder(&self) -> &Path {
        self.storage.folder()
    }

    pub fn settings(&self) -> Settings {
        self.keys.settings
    }

    pub fn fingerprint(&self) -> String {
        self.keys.fingerprint()
    }

    pub fn count_read(&self, len: u64) {
        (self.options.on_read)(len);
    }

    /// Refuses a source that is the vault or is in it. Returns its absolute path.
    pub fn check_outside(&self, source: &Path) -> Result<PathBuf> {
        let real = source.canonicalize().map_err(|error| Error::read(source, error))?;
        if self.storage.real_folder().is_some_and(|vault| real.starts_with(vault)) {
            return Err(Error::at(source, Cause::SourceInVault));
        }
        Ok(real)
    }

    /// Waits for the runs that are in the way, and calls `on_wait` first if there are any.
    pub fn lock(&self, access: Access, on_wait: impl FnOnce()) -> Result<Lock> {
        let lock = self.storage.lock(access, on_wait)?;
        self.check_keys_are_current()?;
        Ok(lock)
    }

    pub(super) fn new_id(&self) -> Result<Id> {
        let bytes = crate::crypto::random().map_err(|error| Error::at(self.folder(), error))?;
        Ok(Id(u64::from_le_bytes(bytes)))
    }

    /// Opens a file that should be under any of the vault's own keys.
    pub(super) fn open_file(&self, path: &Path, on_damage: OnDamage) -> Result<Plaintext<'static>> {
        let file = self.storage.open(path).map_err(|error| Error::of_file(path, error))?;
        self.decrypt(file.into(), path, on_damage, self.keys.keyring(0))
    }

    /// Opens a file that should be under a key that the version with this number may be under.
    pub(super) fn open_under(&self, path: &Path, version: u64) -> Result<Plaintext<'static>> {
        let file = self.storage.open(path).map_err(|error| Error::of_file(path, error))?;
        match self.decrypt(file.into(), path, OnDamage::Fail, self.keys.keyring(version)) {
            Err(error) if error.is_damage() && self.open_file(path, OnDamage::Fail).is_ok() => {
                let cause = "is under a key that the vault had given up by then, so someone who \
                             was dropped could have made it";
                Err(Error::damaged(path, cause))
            }
            opened => opened,
        }
    }

    /// Opens the file at `path`, whose bytes come from `source`.
    pub(super) fn decrypt(
        &self,
        source: Source<'static>,
        path: &Path,
        on_damage: OnDamage,
        mut keyring: Keyring,
    ) -> Result<Plaintext<'static>> {
        let options = crate::OpenOptions::new().threads(self.options.threads).on_damage(on_damage);
        let opened = options.open(source, &mut keyring);
        let plaintext = opened.map_err(|error| Error::of_file(path, error))?;
        let notify = self.options.notify.clone();
        let path = path.to_owned();
        Ok(plaintext.on_notice(move |notice| notify(&path, notice)))
    }

    /// For the files that a whole version depends on, which have parity whatever the packs have.
    pub(super) fn with_parity(&self) -> Layers {
        let least = Some(Percent::default());
        Layers::default().with_parity(self.settings().parity.max(least))
    }

    /// Writes one of those.
    pub(super) fn write_file(
        &self,
        path: &Path,
        locks: &Locks,
        plaintext: impl Read + Send,
    ) -> Result<()> {
        let mut file = self.storage.create(path)?;
        let options = CreateOptions::new(locks).layers(self.with_parity());
        options.encrypt(plaintext, &mut file).map_err(|error| Error::at(path, error))?;
        self.storage.commit(file)
    }
}

/// Decrypts a key file, and makes sure that it is for the vault that belongs in this folder.
fn check_key(
    file: &KeyFile,
    decryptor: &Decryptor,
    storage: &Storage,
    options: &OpenOptions,
) -> Result<OwnKeys> {
    let keys = file.decrypt(decryptor)?;
    let is_known = LocalState::load(storage, options, &keys)?.fingerprint.is_some();
    if !is_known && has_only_foreign_versions(storage, &keys)? {
        let cause =
            "holds a key that opens none of the versions, so it or they are another vault's";
        return Err(Error::damaged(&file.path, cause));
    }
    Ok(keys)
}

fn has_only_foreign_versions(storage: &Storage, keys: &OwnKeys) -> Result<bool> {
    let mut keyring = keys.keyring(0);
    let mut has_foreign = false;
    for id in storage.versions()? {
        let file = storage.open(&storage.version_path(id));
        match file.and_then(|file| crate::open(file, &mut keyring)) {
            Ok(_) => return Ok(false),
            Err(crate::Error::WrongKey) => has_foreign = true,
            Err(_) => {}
        }
    }
    Ok(has_foreign)
}
