//! Making and opening a vault, and reading and writing its files.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::codecs::Hasher;
use super::keys::{KeyFile, NewWayIn, Settings, VaultKey, ways_in};
use super::layout::{self, Layout, is_vault};
use super::state::LocalState;
use super::version::{Id, Pack};
use super::{Cause, Error, Result};
use crate::file::{BlockCache, Notice, read_header};
use crate::layers::Layers;
use crate::output::{self, NewFile, Temporary};
use crate::parity::Percent;
use crate::sync::lock;
use crate::{
    CreateOptions, Decryptor, Header, Key, Keyring, Locks, OnDamage, Outputs, Plaintext, ReadAt,
};

/// How many packs stay open for the next file that is wanted from them.
const OPEN_PACKS: usize = 4;

const MAX_LABEL: u64 = 4096;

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
    key: VaultKey,
    locks: Locks,
    state: Mutex<LocalState>,
    /// The one that was used last comes first.
    open_packs: Mutex<VecDeque<([u8; 32], Arc<Plaintext<'static>>)>>,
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
            outputs: Outputs::new().sync(options.sync),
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

/// The ways in.
impl Vault {
    pub fn add_way_in(&self, way: &NewWayIn) -> Result<Id> {
        self.write_way_in(&self.layout.keys(), way)
    }

    fn write_way_in(&self, keys: &Path, way: &NewWayIn) -> Result<Id> {
        let (id, mut bytes) = (self.new_id()?, Vec::new());
        let [first, second] = layout::key_files(keys, id);
        let options = CreateOptions::new(&way.locks).context(&way.context);
        let sealed =
            options.layers(self.with_parity()).encrypt(self.key.encode().as_bytes(), &mut bytes);
        sealed.map_err(|error| Error::new(self.folder(), error))?;

        let label = format!("{id}\t{}\n", way.label);
        self.write_file(&layout::label_file(keys, id), self.with_parity(), label.as_bytes())?;
        for path in [first, second] {
            let mut file = self.create_file(&path)?;
            file.write_all(&bytes).map_err(|error| Error::write(path, error))?;
            self.commit(file)?;
        }
        Ok(id)
    }

    pub fn label(&self, id: Id) -> Result<String> {
        let (path, mut text) = (layout::label_file(&self.layout.keys(), id), Vec::new());
        let read = self.open_file(&path, OnDamage::Fail)?.take(MAX_LABEL).read_to_end(&mut text);
        read.map_err(|error| Error::read(&path, error))?;
        let text = String::from_utf8_lossy(&text);
        let label = text.strip_prefix(&format!("{id}\t")).map(|label| label.trim_end().into());
        label.ok_or_else(|| Error::damaged(path, "is the label of another way in"))
    }

    /// Removes ways in, unless none would be left that is known to be this vault's own.
    pub fn remove_ways_in(&self, ids: &[Id]) -> Result<()> {
        let (going, staying): (Vec<_>, Vec<_>) =
            ways_in(self.folder())?.into_iter().partition(|way| ids.contains(&way.id));
        if let Some(&id) = ids.iter().find(|&&id| going.iter().all(|way| way.id != id)) {
            return Err(Error::new(self.folder(), Cause::NoSuchWayIn(id)));
        } else if !staying.iter().any(|way| way.header().is_some() && self.label(way.id).is_ok()) {
            return Err(Error::new(self.folder(), Cause::LastWayIn));
        }
        // A cloud client's conflict copies start with the ID too, and would still open.
        let is_going = |path: &PathBuf| {
            let id = layout::stem(path).and_then(|stem| stem.get(..16)?.parse().ok());
            id.is_some_and(|id| ids.contains(&id))
        };
        let mut paths: Vec<_> =
            layout::list(&self.layout.keys())?.into_iter().filter(is_going).collect();
        paths.sort_by_key(|path| layout::stem(path).is_some_and(|stem| stem.ends_with("-label")));
        paths.iter().try_for_each(|path| self.remove(path))?;
        self.flush_folders()
    }
}

/// Packs.
impl Vault {
    pub fn pack_path(&self, pack: &Pack) -> PathBuf {
        self.layout.pack(pack.id)
    }

    /// Opens a pack, or gives it again if that was done lately.
    pub fn pack(&self, pack: &Pack) -> Result<Arc<Plaintext<'static>>> {
        let mut open = lock(&self.open_packs);
        let found = open.iter().position(|(salt, _)| *salt == pack.salt);
        let plaintext = match found.and_then(|index| open.remove(index)) {
            Some((_, plaintext)) => plaintext,
            None => {
                let plaintext = self.open_pack(pack, self.options.on_damage)?;
                Arc::new(plaintext.with_cache(self.options.cache.clone()))
            }
        };
        open.truncate(OPEN_PACKS - 1);
        open.push_front((pack.salt, plaintext.clone()));
        Ok(plaintext)
    }

    pub(super) fn open_pack(&self, pack: &Pack, on_damage: OnDamage) -> Result<Plaintext<'static>> {
        let path = self.pack_path(pack);
        let plaintext = self.open_file(&path, on_damage)?;
        match plaintext.header().preamble().salt == pack.salt {
            true => Ok(plaintext),
            false => Err(Error::damaged(path, "has been swapped for another file")),
        }
    }

    /// Makes sure that a pack is not known to be `damaged`, and is there at its size. Unless its
    /// parity has changed, that is one call.
    pub(super) fn check_pack(&self, pack: &Pack, damaged: &BTreeSet<Id>) -> Result<()> {
        let path = self.pack_path(pack);
        if damaged.contains(&pack.id) {
            return Err(Error::damaged(path, "was found to be damaged"));
        } else if fs::metadata(&path).is_ok_and(|file| file.len() == pack.file_size) {
            return Ok(());
        }
        match self.measure_pack(pack.id)? {
            found if (found.salt, found.size) == (pack.salt, pack.size) => Ok(()),
            _ => Err(Error::damaged(path, "has been cut short or swapped")),
        }
    }

    /// What a pack's file shows without the key.
    pub(super) fn measure_pack(&self, id: Id) -> Result<Pack> {
        let path = self.layout.pack(id);
        let measure = || {
            let (file, header) = read_header((&path).into(), OnDamage::Fail)?;
            let size = file.size().map_err(crate::Error::reading)?;
            let file_size = fs::metadata(&path).map_err(crate::Error::Read)?.len();
            Ok(Pack { id, salt: header.preamble().salt, size, file_size, bytes: 0 })
        };
        measure().map_err(|error| explain(&path, error))
    }

    /// The parity for new packs: the vault's own, or else what `protect` has given its `latest` pack.
    pub(super) fn parity_after(&self, latest: Option<&Pack>) -> Option<Percent> {
        self.settings().parity.or_else(|| {
            let path = self.pack_path(latest?);
            // A cloud client may have to fetch a file that is opened, and a bare one need not be.
            fs::metadata(&path)
                .ok()
                .filter(|file| latest.is_some_and(|it| file.len() != it.size))?;
            read_header((&path).into(), OnDamage::Fail).ok()?.0.layers().parity()
        })
    }

    /// A pack that isn't compressed is padded inside its tar instead, so that any release opens it.
    pub(super) fn pack_options(&self, parity: Option<Percent>) -> CreateOptions<'_> {
        let level = self.settings().level;
        let options = CreateOptions::new(&self.locks).threads(self.options.threads);
        options.layers(Layers::default().with_parity(parity)).compress(level).pad(level.is_some())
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
