//! The rules that keep an output from destroying anything.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::{io, mem, slice};

use super::claims::ClaimedNames;
use super::fault::Fault;
use super::new_file::{Existing, NewFile, folder_of};
use super::stamp::{FileSet, Removals, Stamp};
use super::temporary::Temporary;
use super::vault_guard::VaultGuard;
use super::{commit, contents, os};
use crate::store::is_in_store;
use crate::sync::lock;

/// How files are written to paths, by the same rules as the `xtink` command's.
///
/// A file gets its name only when it is whole and flushed to disk, so a failure or a crash leaves
/// nothing. An existing file is replaced only if [forced](Self::force), and never if it is an input
/// or holds a secret key and other bytes than the new one. Replacing a file never widens its mode,
/// and keeps its owner if allowed. Nothing is written into a vault.
///
/// One value stands for one run: two of its outputs never replace each other.
#[derive(Debug)]
pub struct Outputs {
    force: bool,
    sync: bool,
    /// `None` for a run whose job is to change vaults.
    vault_guard: Option<VaultGuard>,
    inputs: Mutex<FileSet>,
    claims: Mutex<ClaimedNames>,
    published: commit::Published,
    removals: Removals,
    /// The folders that this run has made.
    new_folders: Mutex<HashSet<PathBuf>>,
    /// Folders whose entries or times have changed since the last flush.
    unflushed: Mutex<BTreeSet<PathBuf>>,
}

/// What is at a path that is about to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupant {
    Nothing,
    File,
    /// A file that holds a secret key, which must not be lost.
    Key,
}

impl Outputs {
    /// Rules that replace nothing, and flush everything.
    pub fn new() -> Self {
        Self {
            force: false,
            sync: true,
            vault_guard: Some(VaultGuard::default()),
            inputs: Mutex::default(),
            claims: Mutex::default(),
            published: commit::Published::default(),
            removals: Removals::default(),
            new_folders: Mutex::default(),
            unflushed: Mutex::default(),
        }
    }

    /// Sets whether an existing file may be replaced.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Sets whether files are flushed to disk before they count as written.
    #[must_use]
    pub fn sync(self, sync: bool) -> Self {
        Self { sync, ..self }
    }

    /// Lets files be written and replaced inside vaults.
    #[must_use]
    pub(crate) fn allow_vaults(self) -> Self {
        Self { vault_guard: None, ..self }
    }

    /// Notes a file that no output may replace, under any of its names.
    pub fn protect(&self, path: impl AsRef<Path>) {
        if let Ok(stamp) = Stamp::of_path(path.as_ref()) {
            self.protect_stamp(&stamp, Some(path.as_ref()));
        }
    }

    pub(crate) fn forces(&self) -> bool {
        self.force
    }

    pub(crate) fn syncs(&self) -> bool {
        self.sync
    }

    /// [`protect`](Self::protect) for a file whose stamp is at hand, or that has no path.
    pub(crate) fn protect_stamp(&self, stamp: &Stamp, path: Option<&Path>) {
        lock(&self.inputs).insert(stamp, path);
    }

    /// Reserves a path for one output. The first to ask gets it, so ask in the inputs' order.
    pub(crate) fn claim(&self, path: &Path) -> io::Result<()> {
        Ok(lock(&self.claims).claim(path)?)
    }

    /// Gives up a claim, for a caller that has removed its own output.
    pub(crate) fn release(&self, path: &Path) {
        lock(&self.claims).release(path);
    }

    /// Refuses a file that is one of the inputs.
    pub(crate) fn check_not_input(&self, stamp: &Stamp, path: Option<&Path>) -> io::Result<()> {
        if lock(&self.inputs).contains(stamp, path) { Err(Fault::IsInput.into()) } else { Ok(()) }
    }

    /// Refuses a target that the user has named, if it seems to be on another machine, as
    /// `gs://bucket` and `user@host:file` do. Names that follow from an input's are not for this.
    pub(crate) fn check_is_local(target: &Path) -> io::Result<()> {
        if is_in_store(target) {
            return Err(Fault::InStore.into());
        }
        // A path that starts with `./`, a root or a Windows drive has another kind of first part.
        let Some(Component::Normal(first)) = target.components().next() else { return Ok(()) };
        let first = first.as_encoded_bytes();
        let is_url = first.ends_with(b":")
            && target.as_os_str().as_encoded_bytes()[first.len()..].starts_with(b"//");
        if is_url || has_host_colon(first) && !target.exists() {
            return Err(Fault::NotLocal.into());
        }
        Ok(())
    }

    /// Refuses a folder that is a vault or is in one. It need not exist.
    pub(crate) fn check_outside_vaults(&self, folder: &Path) -> Result<(), Fault> {
        match &self.vault_guard {
            Some(guard) => guard.check(folder),
            None => Ok(()),
        }
    }

    /// Checks that a path may be written, and returns whether something is there to be replaced.
    pub(crate) fn check(&self, path: &Path) -> io::Result<bool> {
        Ok(self.check_with(path, self.force)?)
    }

    /// Like [`check`](Self::check), for a forced caller that can [keep a key](super::move_key_aside).
    pub(crate) fn occupant(&self, path: &Path) -> io::Result<Occupant> {
        match self.check_with(path, self.force) {
            Ok(false) => Ok(Occupant::Nothing),
            Ok(true) => Ok(Occupant::File),
            Err(Fault::HoldsKey) if self.force => Ok(Occupant::Key),
            Err(fault) => Err(fault.into()),
        }
    }

    /// Checks a path and starts a file for it, with `mode` less the umask.
    pub(crate) fn create(&self, path: &Path, mode: u32) -> io::Result<NewFile> {
        self.create_with(path, mode, self.force)
    }

    /// [`create`](Self::create), with `force` decided for this one path.
    pub(crate) fn create_with(&self, path: &Path, mode: u32, force: bool) -> io::Result<NewFile> {
        // Looking for a name that isn't there is a twentieth of the work for a small file. In a new
        // folder there is none, and naming the file would refuse one anyway.
        let is_in_new_folder = !force && lock(&self.new_folders).contains(folder_of(path));
        let checked = if is_in_new_folder { Ok(false) } else { self.check_with(path, force) };
        let mut existing = if force { Existing::Replace } else { Existing::Refuse };
        let replaces = match checked {
            // A private file is plaintext, which may turn out to be the same key again.
            Err(Fault::HoldsKey) if force && mode & 0o077 == 0 => {
                existing = Existing::ReplaceIfEqual;
                true
            }
            checked => checked?,
        };
        if replaces
            && let Ok(old) = fs::metadata(path)
            && old.is_file()
        {
            let file = NewFile::create(path, mode & os::mode_of(&old), existing, self.sync)?;
            if !path.is_symlink() {
                os::inherit_access(path, &old, file.file()).map_err(Fault::create)?;
            }
            return Ok(file);
        }
        NewFile::create(path, mode, existing, self.sync)
    }

    /// [`check`](Self::check) for a link. A symlink that is there is replaced, whatever it leads to.
    pub(crate) fn check_link(&self, path: &Path) -> io::Result<bool> {
        if !path.is_symlink() {
            self.check(path)
        } else if self.force {
            Ok(true)
        } else {
            Err(Fault::Exists.into())
        }
    }

    /// Checks a path, and has `make` put a link there, in one step if it replaces something. It is
    /// flushed with the next commit.
    pub(crate) fn create_link(
        &self,
        path: &Path,
        make: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let folder = folder_of(path);
        if self.check_link(path)? {
            let ((), link) = Temporary::new(folder, "", make).map_err(Fault::create)?;
            fs::rename(link.path(), path).map_err(Fault::create)?;
        } else {
            make(path).map_err(Fault::create)?;
        }
        self.note_changed(folder);
        Ok(())
    }

    /// Starts a new version of `old`, which is open under `path`, with the same owner, mode and
    /// attributes. Committing it fails if by then the path leads elsewhere, or the file has
    /// changed. Close `old` first, since some network file systems can't replace an open file.
    pub(crate) fn rewrite(&self, path: &Path, old: &File) -> io::Result<NewFile> {
        self.check_outside_vaults(folder_of(path))?;
        let metadata = old.metadata()?;
        let existing = Existing::ReplaceIfStill(Stamp::of_open(old, &metadata));
        // Where a mode can't be changed later, the one that it is created with has to do.
        let file = NewFile::create(path, os::mode_of(&metadata) & 0o700, existing, self.sync)?;
        os::copy_access(old, file.file()).map_err(Fault::create)?;
        Ok(file)
    }

    /// Makes a folder and those above it that are missing, with `mode` less the umask. They are
    /// flushed with the next commit.
    pub(crate) fn create_folder(&self, path: &Path, mode: u32) -> io::Result<()> {
        self.check_outside_vaults(folder_of(path))?;
        let mut made = os::create_folder(path, mode);
        if made.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
            && let Some(parent) = path.parent().filter(|parent| !parent.as_os_str().is_empty())
        {
            made = self.create_folder(parent, mode).and_then(|()| os::create_folder(path, mode));
        }
        match made {
            Ok(()) => {
                self.note_changed(folder_of(path));
                self.note_changed(path);
                lock(&self.new_folders).insert(path.into());
                if let Some(guard) = &self.vault_guard {
                    guard.allow(path);
                }
            }
            Err(_) if path.is_dir() => {}
            Err(error) => return Err(Fault::create(error)),
        }
        Ok(())
    }

    /// Removes a file. That is flushed with the next commit.
    pub(crate) fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)?;
        self.note_changed(folder_of(path));
        Ok(())
    }

    /// Calls `unlink` to remove a file, unless it has changed in any way since it was `opened`.
    /// Returns whether it did.
    pub(crate) fn remove_unchanged(
        &self,
        path: &Path,
        opened: &Stamp,
        unlink: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<bool> {
        let removed = self.removals.remove_unchanged(path, opened, unlink)?;
        self.note_changed(folder_of(path));
        Ok(removed)
    }

    /// Notes a folder whose entries, mode or time the caller has changed, for the next flush.
    pub(crate) fn note_changed(&self, folder: &Path) {
        if self.sync {
            lock(&self.unflushed).insert(folder.into());
        }
    }

    /// Flushes the folders that have changed since the last commit.
    pub(crate) fn flush_folders(&self) -> io::Result<()> {
        let folders = mem::take(&mut *lock(&self.unflushed));
        commit::flush_folders(folders.iter().map(PathBuf::as_path)).map_err(Fault::flush)
    }

    /// Flushes a finished file, gives it its name and flushes that.
    pub(crate) fn commit(&self, mut file: NewFile) -> io::Result<()> {
        self.commit_one(&mut file)
    }

    /// The same, for a caller that goes on writing, and then has to [`check_close`](os::check_close).
    /// The file that has the name may be a copy of the one that was created.
    pub(crate) fn commit_and_keep_open(&self, mut file: NewFile) -> io::Result<File> {
        file.stays_open = true;
        self.commit_one(&mut file)?;
        Ok(file.into_file())
    }

    fn commit_one(&self, file: &mut NewFile) -> io::Result<()> {
        self.commit_all(slice::from_mut(file)).pop().expect("there is a result for each file")
    }

    pub(super) fn commit_all(&self, files: &mut [NewFile]) -> Vec<io::Result<()>> {
        let folders: Vec<_> = mem::take(&mut *lock(&self.unflushed)).into_iter().collect();
        let results = commit::commit(files, &folders, self.sync, &self.published);
        if results.iter().all(Result::is_err) {
            // The folders may not have been flushed, and later files rely on them.
            lock(&self.unflushed).extend(folders);
        }
        results
    }

    /// [`check`](Self::check), with `force` decided for this one path.
    pub(crate) fn check_with(&self, path: &Path, force: bool) -> Result<bool, Fault> {
        if path.file_name().is_some_and(|name| !os::is_possible_name(name)) {
            return Err(Fault::ImpossibleName);
        }
        self.check_outside_vaults(folder_of(path))?;
        // This finds a link that leads nowhere, too.
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            found => found.map_err(Fault::Create)?,
        };
        let is_input = |stamp| lock(&self.inputs).contains(&stamp, Some(path));
        if Stamp::of_path(path).is_ok_and(is_input) {
            Err(Fault::IsInput)
        } else if path.is_dir() {
            Err(Fault::IsFolder)
        } else if contents::holds_secret_key(path) {
            Err(Fault::HoldsKey)
        } else if force {
            Ok(true)
        } else {
            Err(Fault::Exists)
        }
    }
}

/// Whether a name has a colon, other than between two digits as in a time of day.
fn has_host_colon(name: &[u8]) -> bool {
    let is_digit = |at: usize| name.get(at).is_some_and(u8::is_ascii_digit);
    let is_between_digits = |at: usize| at > 0 && is_digit(at - 1) && is_digit(at + 1);
    memchr::memchr_iter(b':', name).any(|colon| !is_between_digits(colon))
}

impl Default for Outputs {
    fn default() -> Self {
        Self::new()
    }
}
