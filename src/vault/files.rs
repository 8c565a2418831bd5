//! Making and opening a vault, and encrypting and decrypting its files.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::codecs::{Gears, Hasher};
use super::keys::{KeyFile, NewWayIn, Settings, VaultKey, read_key_files};
use super::layout::README;
use super::packs::OpenPacks;
use super::state::LocalState;
use super::storage::{Access, Lock, Storage};
use super::version::Id;
use super::{Cause, Error, Result};
use crate::file::{BlockCache, Notice};
use crate::layers::Layers;
use crate::parity::Percent;
use crate::records::Decryptor;
use crate::{CreateOptions, Header, Key, Keyring, Locks, OnDamage, Plaintext, Source};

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
    pub(super) key: VaultKey,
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
            return Err(Error::new(folder, cause));
        }
        let key = Key::generate().map_err(|error| Error::new(folder, error))?;
        Self::with_key(storage, VaultKey { key, settings }, options)
    }

    /// Writes the README and the ways in.
    pub fn create(&self, ways_in: &[NewWayIn]) -> Result<()> {
        self.storage.create_folder()?;
        if !self.storage.has_readme()? {
            self.storage.write(&self.storage.readme_path(), README.as_bytes())?;
        }
        self.storage.write_folder(&self.storage.keys_folder(), &mut |hidden| {
            for way in ways_in {
                self.write_way_in(hidden, way)?;
            }
            // This comes before the vault can be opened, or it might be refused as having replaced
            // an earlier one. If it fails, the backup tries again and reports that.
            _ = self.remember_creation();
            Ok(())
        })
    }

    /// Opens a vault. `unlock` opens any one of the headers that it is given, and says which.
    pub fn open(
        folder: &Path,
        options: OpenOptions,
        mut unlock: impl FnMut(&[&Header]) -> crate::Result<(usize, Decryptor)>,
    ) -> Result<Self> {
        let storage = Storage::new(folder, options.sync);
        if !storage.is_vault()? {
            return Err(Error::new(folder, Cause::NotVault));
        }
        storage.open_folder()?;
        let (mut files, damage) = read_key_files(&storage)?;

        // A key file that opens may still be damaged, or be another vault's. Then the rest are tried.
        let mut refusal = None;
        while !files.is_empty() {
            let headers: Vec<_> = files.iter().map(|file| &file.header).collect();
            let (index, decryptor) = match unlock(&headers) {
                Ok(unlocked) => unlocked,
                Err(error) => return Err(refusal.unwrap_or_else(|| Error::new(folder, error))),
            };
            let file = files.remove(index);
            match check_key(&file, &decryptor, &storage, &options) {
                Ok(key) => {
                    let vault = Self::with_key(storage, key, options)?;
                    return Ok(Self { is_key_from_secret: file.needs_secret_to_make(), ..vault });
                }
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        Err(refusal.or(damage).unwrap_or_else(|| Error::damaged(folder, "has no key files")))
    }

    fn with_key(storage: Storage, key: VaultKey, options: OpenOptions) -> Result<Self> {
        let failed = |error| Error::new(storage.folder(), error);
        let mut locks = Locks::new();
        locks.add_key(key.key.clone()).map_err(failed)?;
        let hasher = Hasher::new(key.digest_key().bytes()).map_err(failed)?;
        Ok(Self {
            sparse_hasher: Hasher::new(key.sparse_digest_key().bytes()).map_err(failed)?,
            gears: Gears::new(key.cutting_seed()),
            open_packs: OpenPacks::new(&options),
            storage,
            options,
            hasher,
            key,
            locks,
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
        let key = files[index].decrypt(&decryptor);
        Ok(key.is_ok_and(|key| key.fingerprint() == self.fingerprint()))
    }

    pub fn folder(&self) -> &Path {
        self.storage.folder()
    }

    pub fn settings(&self) -> Settings {
        self.key.settings
    }

    pub fn fingerprint(&self) -> String {
        self.key.fingerprint()
    }

    pub fn count_read(&self, len: u64) {
        (self.options.on_read)(len);
    }

    /// Refuses a source that is the vault or is in it. Returns its absolute path.
    pub fn check_outside(&self, source: &Path) -> Result<PathBuf> {
        let real = source.canonicalize().map_err(|error| Error::read(source, error))?;
        if self.storage.real_folder().is_some_and(|vault| real.starts_with(vault)) {
            return Err(Error::new(source, Cause::SourceInVault));
        }
        Ok(real)
    }

    /// Waits for the runs that are in the way, and calls `on_wait` first if there are any.
    pub fn lock(&self, access: Access, on_wait: impl FnOnce()) -> Result<Lock> {
        self.storage.lock(access, on_wait)
    }

    pub(super) fn new_id(&self) -> Result<Id> {
        let bytes = crate::crypto::random().map_err(|error| Error::new(self.folder(), error))?;
        Ok(Id(u64::from_le_bytes(bytes)))
    }

    /// Opens a file that should be under the vault's key.
    pub(super) fn open_file(&self, path: &Path, on_damage: OnDamage) -> Result<Plaintext<'static>> {
        let file = self.storage.open(path).map_err(|error| Error::of_file(path, error))?;
        self.decrypt(file.into(), path, on_damage)
    }

    /// Opens the file at `path`, whose bytes come from `source`.
    pub(super) fn decrypt(
        &self,
        source: Source<'static>,
        path: &Path,
        on_damage: OnDamage,
    ) -> Result<Plaintext<'static>> {
        let options = crate::OpenOptions::new().threads(self.options.threads).on_damage(on_damage);
        let opened = options.open(source, &mut keyring_of(&self.key));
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

    pub(super) fn write_file(
        &self,
        path: &Path,
        layers: Layers,
        plaintext: impl Read + Send,
    ) -> Result<()> {
        let mut file = self.storage.create(path)?;
        let options = CreateOptions::new(&self.locks).layers(layers);
        options.encrypt(plaintext, &mut file).map_err(|error| Error::new(path, error))?;
        self.storage.commit(file)
    }
}

/// Decrypts a key file, and makes sure that it is for the vault that belongs in this folder.
fn check_key(
    file: &KeyFile,
    decryptor: &Decryptor,
    storage: &Storage,
    options: &OpenOptions,
) -> Result<VaultKey> {
    let key = file.decrypt(decryptor)?;
    let is_known = LocalState::load(storage, options, &key.fingerprint())?.fingerprint.is_some();
    if !is_known && has_only_foreign_versions(storage, &key)? {
        let cause =
            "holds a key that opens none of the versions, so it or they are another vault's";
        return Err(Error::damaged(&file.path, cause));
    }
    Ok(key)
}

fn has_only_foreign_versions(storage: &Storage, key: &VaultKey) -> Result<bool> {
    let mut keyring = keyring_of(key);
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

fn keyring_of(key: &VaultKey) -> Keyring {
    let mut keyring = Keyring::new();
    keyring.add_key(key.key.clone());
    keyring
}
