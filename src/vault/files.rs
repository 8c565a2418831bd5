//! Making and opening a vault, and reading and writing its files.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::codecs::Hasher;
use super::keys::{KeyFile, NewWayIn, Settings, VaultKey, ways_in};
use super::layout::{self, Layout};
use super::state::LocalState;
use super::version::Id;
use super::{Cause, Error, Result};
use crate::file::{BlockCache, Notice};
use crate::layers::Layers;
use crate::output::{self, NewFile, Temporary, is_vault};
use crate::parity::Percent;
use crate::sync::lock;
use crate::{CreateOptions, Decryptor, Header, Key, Keyring, Locks, OnDamage, Outputs, Plaintext};

type Notify = dyn Fn(&Path, Notice) + Send + Sync;

#[derive(Clone)]
pub struct OpenOptions {
    /// For the packs that files are read from. A version is read whole or not at all.
    pub on_damage: OnDamage,
    /// For those packs too, if the reads are going to be small.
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

impl OpenOptions {
    fn state_files(&self, vault: &Path) -> Vec<PathBuf> {
        self.state_folder.iter().flat_map(|folder| LocalState::paths(folder, vault)).collect()
    }
}

/// A vault whose key is known. Any thread may use it.
pub struct Vault {
    pub(super) layout: Layout,
    pub(super) options: OpenOptions,
    pub(super) outputs: Outputs,
    pub(super) hasher: Hasher,
    pub(super) key: VaultKey,
    pub(super) locks: Locks,
    state: Mutex<LocalState>,
    /// The one that was used last comes first.
    pub(super) open_packs: Mutex<VecDeque<([u8; 32], Arc<Plaintext<'static>>)>>,
}

/// Keeps other runs on this machine from changing the vault, until it is dropped.
pub struct WriteLock(#[expect(dead_code, reason = "closing it ends the lock")] File);

impl Vault {
    /// A new vault, which is only in memory until it is [created](Self::create).
    pub fn new(folder: &Path, settings: Settings, options: OpenOptions) -> Result<Self> {
        let (layout, paths) = (Layout(folder.into()), layout::list(folder)?);
        // What a disk, a file manager or a run that was killed leaves in a folder doesn't count.
        let is_harmless = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default();
            name.as_encoded_bytes().starts_with(b".")
                || ["lost+found", "desktop.ini"].iter().any(|known| name == *known)
                || *path == layout.readme() && layout.has_readme()
        };
        if !paths.iter().all(is_harmless) {
            let cause = if is_vault(folder) { Cause::IsVault } else { Cause::NotEmpty };
            return Err(Error::new(folder, cause));
        }
        let key = Key::generate().map_err(|error| Error::new(folder, error))?;
        Self::with_key(folder, VaultKey { key, settings }, options, LocalState::default())
    }

    /// Writes the README and the ways in. The folder `keys` appears whole or not at all.
    pub fn create(&self, ways_in: &[NewWayIn]) -> Result<()> {
        let (folder, keys) = (&self.layout.0, self.layout.keys());
        if !self.layout.has_readme() {
            let mut readme = self.create_file(&self.layout.readme())?;
            let written = readme.write_all(layout::README.as_bytes());
            written.map_err(|error| Error::write(readme.path(), error))?;
            self.commit(readme)?;
        }
        let staged = Temporary::new(folder, "", |path| fs::create_dir(path));
        let ((), staged) = staged.map_err(|error| Error::write(folder, error))?;
        ways_in.iter().try_for_each(|way| self.write_way_in(staged.path(), way).map(drop))?;
        // Once it opens, the vault must not be taken for an impostor of one that was here before.
        _ = self.remember_writing(0);
        fs::rename(staged.path(), &keys).map_err(|error| Error::write(&keys, error))?;
        self.outputs.note_changed(folder);
        self.flush_folders()
    }

    /// Opens a vault. `unlock` opens any one of the headers that it is given, and says which.
    pub fn open(
        folder: &Path,
        options: OpenOptions,
        mut unlock: impl FnMut(&[&Header]) -> crate::Result<(usize, Decryptor)>,
    ) -> Result<Self> {
        if !is_vault(folder) {
            return Err(Error::new(folder, Cause::NotVault));
        }
        let (mut files, mut damage) = (Vec::<KeyFile>::new(), None);
        for file in ways_in(folder)?.into_iter().flat_map(|way| way.files) {
            match file {
                Ok(file) if files.last().is_some_and(|last| last.bytes == file.bytes) => {}
                Ok(file) => files.push(file),
                Err(error) => _ = damage.get_or_insert(error),
            }
        }
        // A passphrase is slow to try, so those come last.
        files.sort_by_key(KeyFile::cost);
        // A key file that opens may still be damaged, or be another vault's. The next may not.
        let mut refusal = None;
        while !files.is_empty() {
            let headers: Vec<_> = files.iter().map(|file| &file.header).collect();
            let (index, decryptor) = match unlock(&headers) {
                Ok(unlocked) => unlocked,
                Err(error) => return Err(refusal.unwrap_or_else(|| Error::new(folder, error))),
            };
            match Self::open_by(folder, &files.remove(index), &decryptor, options.clone()) {
                Ok(vault) => return Ok(vault),
                Err(error) => _ = refusal.get_or_insert(error),
            }
        }
        Err(refusal.or(damage).unwrap_or_else(|| Error::damaged(folder, "has no key files")))
    }

    fn open_by(
        folder: &Path,
        file: &KeyFile,
        key: &Decryptor,
        options: OpenOptions,
    ) -> Result<Self> {
        let key = file.decrypt(key)?;
        let (mut state, mut others) = (LocalState::default(), Vec::new());
        for path in options.state_files(folder) {
            let record = LocalState::load(&path);
            match record.fingerprint.as_ref().is_some_and(|known| *known != key.fingerprint()) {
                true => others.push(path),
                false => state = state.merge(record),
            }
        }
        if !others.is_empty() {
            return Err(Error::new(folder, Cause::Replaced(others)));
        }
        let is_known = state.fingerprint.is_some();
        let vault = Self::with_key(folder, key, options, state)?;
        match is_known {
            false if vault.has_only_foreign_versions()? => Err(Error::damaged(
                &file.path,
                "holds a key that opens none of the versions, so it or they are another vault's",
            )),
            _ => Ok(vault),
        }
    }

    fn with_key(
        folder: &Path,
        key: VaultKey,
        options: OpenOptions,
        state: LocalState,
    ) -> Result<Self> {
        let mut locks = Locks::new();
        let added = locks.add_key(key.key.clone());
        let hasher = added.and_then(|()| Hasher::new(key.digest_key().bytes()));
        Ok(Self {
            layout: Layout(folder.into()),
            outputs: Outputs::new().sync(options.sync).allow_vaults(),
            options,
            hasher: hasher.map_err(|error| Error::new(folder, error))?,
            key,
            locks,
            state: Mutex::new(state),
            open_packs: Mutex::default(),
        })
    }

    fn has_only_foreign_versions(&self) -> Result<bool> {
        let mut has_foreign = false;
        for id in self.layout.versions()? {
            match self.unlock(&self.layout.version(id), OnDamage::Fail) {
                Ok(_) => return Ok(false),
                Err(error) => has_foreign |= matches!(error, crate::Error::WrongKey),
            }
        }
        Ok(has_foreign)
    }

    pub fn folder(&self) -> &Path {
        &self.layout.0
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
        match self.folder().canonicalize().is_ok_and(|vault| real.starts_with(vault)) {
            true => Err(Error::new(source, Cause::SourceInVault)),
            false => Ok(real),
        }
    }

    /// Waits for other runs that change the vault, and calls `on_wait` first if there are any.
    pub fn lock(&self, on_wait: impl FnOnce()) -> Result<WriteLock> {
        // Windows can't lock a folder. Elsewhere that spares the vault a file that changes.
        let path = if cfg!(windows) { self.layout.readme() } else { self.layout.keys() };
        let locked = File::open(&path).and_then(|file| match file.try_lock() {
            Ok(()) => Ok(file),
            // On a disk with no locks, the week that a prune waits has to do.
            Err(TryLockError::Error(error)) if output::is_unsupported(&error) => Ok(file),
            Err(TryLockError::Error(error)) => Err(error),
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock().map(|()| file)
            }
        });
        locked.map(WriteLock).map_err(|error| Error::write(path, error))
    }
}

/// What the user remembers.
impl Vault {
    /// The highest number that a version has been seen to have.
    pub fn remembered_newest(&self) -> u64 {
        lock(&self.state).newest
    }

    /// Whether this user has made this vault or backed up to it.
    pub fn is_written_from_here(&self) -> bool {
        lock(&self.state).is_written
    }

    pub(super) fn known_damage(&self) -> BTreeSet<Id> {
        lock(&self.state).damaged.clone()
    }

    /// Notes that this vault is the one at its path, and the number of its newest version.
    pub fn remember(&self, newest: u64) -> Result<()> {
        self.change_state(|state| state.newest = newest)
    }

    /// Notes that this user has made the vault or backed up to it, and that it has this version.
    pub fn remember_writing(&self, number: u64) -> Result<()> {
        self.change_state(|state| {
            (state.is_written, state.newest) = (true, number.max(state.newest))
        })
    }

    /// Notes the packs that the next backup must not rely on, in place of any earlier ones.
    pub fn remember_damage(&self, packs: BTreeSet<Id>) -> Result<()> {
        self.change_state(|state| state.damaged = packs)
    }

    fn change_state(&self, change: impl FnOnce(&mut LocalState)) -> Result<()> {
        let mut state = lock(&self.state);
        state.fingerprint = Some(self.fingerprint());
        change(&mut state);
        let paths = self.options.state_files(self.folder());
        if paths.is_empty() {
            return Err(Error::new(self.folder(), Cause::NoStateFolder));
        }
        let mut outdated = paths.iter().filter(|path| LocalState::load(path) != *state);
        outdated.try_for_each(|path| state.save(path, self.options.sync))
    }
}

/// Any file.
impl Vault {
    pub(super) fn new_id(&self) -> Result<Id> {
        let bytes = crate::crypto::random().map_err(|error| Error::new(self.folder(), error))?;
        Ok(Id(u64::from_le_bytes(bytes)))
    }

    /// Opens a file that should be under the vault's key.
    pub(super) fn open_file(&self, path: &Path, on_damage: OnDamage) -> Result<Plaintext<'static>> {
        let plaintext = self.unlock(path, on_damage).map_err(|error| explain(path, error))?;
        let (notify, path) = (self.options.notify.clone(), path.to_owned());
        Ok(plaintext.on_notice(move |notice| notify(&path, notice)))
    }

    fn unlock(&self, path: &Path, on_damage: OnDamage) -> crate::Result<Plaintext<'static>> {
        let mut keyring = Keyring::new();
        keyring.add_key(self.key.key.clone());
        let options = crate::OpenOptions::new().threads(self.options.threads);
        options.on_damage(on_damage).open(path, &mut keyring)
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
        let mut file = self.create_file(path)?;
        let sealed = CreateOptions::new(&self.locks).layers(layers).encrypt(plaintext, &mut file);
        sealed.map_err(|error| Error::new(path, error))?;
        self.commit(file)
    }

    pub(super) fn create_file(&self, path: &Path) -> Result<NewFile> {
        let made = path.parent().map_or(Ok(()), |folder| self.outputs.create_folder(folder, 0o777));
        let file = made.and_then(|()| self.outputs.create(path, output::USUAL));
        file.map_err(|error| Error::write(path, error))
    }

    pub(super) fn commit(&self, file: NewFile) -> Result<()> {
        let path = file.path().to_owned();
        self.outputs.commit(file).map_err(|error| Error::write(path, error))
    }

    pub(super) fn remove(&self, path: &Path) -> Result<()> {
        self.outputs.remove(path).map_err(|error| Error::new(path, Cause::Remove(error)))
    }

    pub(super) fn flush_folders(&self) -> Result<()> {
        self.outputs.flush_folders().map_err(|error| Error::write(self.folder(), error))
    }
}

/// A file of a vault that isn't there, or that its key doesn't open, is damage to the vault.
pub(super) fn explain(path: &Path, error: crate::Error) -> Error {
    match error {
        crate::Error::Read(error) if layout::is_missing(&error) => {
            Error::damaged(path, "is missing")
        }
        // A vault's key file would say so if it had files in a later format.
        crate::Error::TooNew(_) => Error::damaged(path, "has a damaged header"),
        _ if error.kind() == crate::ErrorKind::WrongKey => {
            Error::damaged(path, "is not this vault's: the vault's key doesn't open it")
        }
        _ => Error::new(path, error),
    }
}
