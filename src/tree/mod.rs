//! A folder on disk, one encrypted file, a mirror, an archive and a vault, each as a [`Tree`] of entries.
//!
//! ```no_run
//! use xtink::tree::Tree;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let keyring = xtink::Keyring::new();
//! let tree = Tree::open("photos.tar.xtk", keyring)?;
//! for entry in tree.entries()? {
//!     println!("{:>10} {}", entry.size(), entry.name().escape_ascii());
//! }
//! std::io::copy(&mut tree.file("photos/notes.txt")?, &mut std::io::stdout())?;
//! # Ok(()) }
//! ```

mod archive;
mod backend;
mod file;
mod folder;
mod mirror;
mod single;
mod vault;
mod verify;
mod versions;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

pub(crate) use self::archive::holds_archive;
use self::backend::Backend;
pub use self::file::File;
pub(crate) use self::mirror::{
    LINK_SUFFIX, SUFFIX, has_encrypted_files, input_of, is_apple_double, plain_name,
    read_link_target,
};
pub(crate) use self::verify::{Losses, Verdict, verify};
pub use crate::entries::{Entry, Kind};
use crate::entries::{Next, Selection, restore};
use crate::file::{FileOpener, KeyringOpener};
use crate::vault::{At, Head, Vault, VersionId, is_vault, unlock_any};
use crate::{Error, Keyring, OnDamage, OpenOptions, Outputs, Plaintext, Result, Source};

/// Files, folders and links, whose plaintext can be read from many threads. Clones share it all.
///
/// Paths are relative to its top, whose own path is empty.
#[derive(Clone)]
pub struct Tree(Arc<dyn Backend>);

impl Tree {
    /// Opens a folder of `.xtk` files as a mirror, a file that holds a tar as an archive, and any
    /// other as a tree of that one file. A pipe or a file with armor must be an archive, and allows
    /// one call of [`entries`](Self::entries) or [`restore`](Self::restore).
    ///
    /// A vault gives its newest version. Unlike the command, this doesn't compare the vault with
    /// the one that was at its path before.
    ///
    /// Damage costs a restore only the entries that it touches, as with [`OnDamage::Skip`].
    ///
    /// # Errors
    ///
    /// Those of [`open`](crate::open).
    pub fn open(source: impl Into<Source<'static>>, mut keyring: Keyring) -> crate::Result<Self> {
        let (source, options) = (source.into(), OpenOptions::new().on_damage(OnDamage::Skip));
        if let Some(folder) = source.path().filter(|path| is_vault(path)) {
            let options =
                crate::vault::OpenOptions { on_damage: OnDamage::Skip, ..Default::default() };
            let vault =
                Vault::open(folder, options, |headers| unlock_any(headers, &mut keyring, b""));
            let vault = Arc::new(vault?);
            return Ok(Self::of_version(&vault, vault.find(At::Newest)?)?);
        } else if let Some(folder) = source.path().filter(|path| path.is_dir()) {
            let opener = Arc::new(KeyringOpener(Mutex::new(keyring), options));
            return Self::of_mirror(folder, opener).map_err(crate::Error::Read);
        }
        let name = source.path().and_then(Path::file_name).unwrap_or("file".as_ref());
        let name = plain_name(name).unwrap_or(name).to_owned();
        let path = source.path().filter(|path| path.is_file()).map(Path::to_owned);
        let plaintext = options.open(source, &mut keyring)?;
        if !plaintext.is_seekable() || holds_archive(&plaintext, name.as_ref()) {
            return Ok(Self::of_archive(plaintext));
        }
        let file = File::new(&plaintext)?;
        Ok(match path {
            Some(path) => {
                Self::of_path(name, path, Arc::new(KeyringOpener(Mutex::new(keyring), options)))
            }
            None => Self::of_file(name, file),
        })
    }

    /// A folder of plain files. No path leads out of it, even through a symlink.
    ///
    /// # Errors
    ///
    /// If it can't be listed.
    pub fn of_folder(folder: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self(Arc::new(folder::Folder::new(folder.as_ref())?)))
    }

    pub(crate) fn of_mirror(folder: &Path, opener: Arc<dyn FileOpener>) -> io::Result<Self> {
        Ok(Self(Arc::new(mirror::Mirror::new(folder, opener)?)))
    }

    pub(crate) fn of_archive(plaintext: Plaintext<'static>) -> Self {
        Self(Arc::new(archive::ArchiveTree::new(plaintext)))
    }

    /// One version of a vault. This reads the whole list of its entries.
    pub(crate) fn of_version(vault: &Arc<Vault>, id: VersionId) -> crate::vault::Result<Self> {
        Ok(Self(Arc::new(vault::VaultTree::new(vault.clone(), vault.version(id)?))))
    }

    /// Versions of a vault, each in the folder with this name.
    pub(crate) fn of_versions(vault: Arc<Vault>, folders: BTreeMap<OsString, Head>) -> Self {
        Self(Arc::new(versions::Versions::new(vault, folders)))
    }

    /// A tree of one file, which stays open.
    pub(crate) fn of_file(name: OsString, file: File) -> Self {
        Self(Arc::new(single::Single::new(name, None, move || Ok(file.clone()))))
    }

    /// A tree of one file, which is opened each time that it is wanted.
    pub(crate) fn of_path(name: OsString, path: PathBuf, opener: Arc<dyn FileOpener>) -> Self {
        let stored = Some(path.clone());
        let open = move || File::decrypt(std::fs::File::open(&path)?, &path, &*opener);
        Self(Arc::new(single::Single::new(name, stored, open)))
    }

    /// Every entry, each folder before what is in it.
    ///
    /// # Errors
    ///
    /// The first that keeps the list from being complete. After that, [`io::ErrorKind::NotFound`]
    /// from the other methods may mean that an entry was lost.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        let findings = self.0.visit(Selection::default(), &mut |next| {
            match next {
                Next::Intact(entry) | Next::Above(entry) => entries.push(entry),
                Next::Lost(_, cause) => return Err(cause),
            }
            Ok(())
        })?;
        findings.check().map(|()| entries)
    }

    /// What is at a path. A symlink is not followed.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`], or what reading meets.
    pub fn entry(&self, path: impl AsRef<Path>) -> io::Result<Entry> {
        self.0.stat(&inside(path.as_ref())?)
    }

    /// Opens a file, or a hard link to one. In a mirror it must have no armor, which can't seek.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`], [`io::ErrorKind::IsADirectory`], or what reading meets.
    pub fn file(&self, path: impl AsRef<Path>) -> io::Result<File> {
        self.0.open(&inside(path.as_ref())?)
    }

    /// Writes every entry under `folder`, which is made if need be, by the rules of `outputs`.
    /// Nothing in the tree can make this write outside `folder`, make a device, or set a set-ID bit.
    /// An entry that is damaged or can't be written goes to `on_failure`, and costs no other. So does
    /// one that may be forged. Entries get their ACLs, or else a mode that is no wider.
    ///
    /// # Errors
    ///
    /// What stops the restore as a whole, or what may have hidden entries from it.
    pub fn restore(
        &self,
        folder: impl AsRef<Path>,
        outputs: &Outputs,
        mut on_failure: impl FnMut(&Entry, Error) + Send,
    ) -> Result<()> {
        self.0.guard_against(folder.as_ref(), outputs)?;
        let mut reader = self.0.reader(Selection::default())?;
        let options = restore::Options::default();
        let totals = &mut restore::Totals::default();
        restore::to_folder(
            &mut *reader,
            folder.as_ref(),
            outputs,
            options,
            &mut on_failure,
            totals,
        )?;
        reader.finish().check()
    }

    /// For what has no public method. Its paths must be made of plain names.
    pub(crate) fn backend(&self) -> &dyn Backend {
        &*self.0
    }
}

/// What the command, the server and the mount need besides.
impl Tree {
    /// The names in a folder, in any order.
    pub(crate) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        self.0.list(&inside(folder)?)
    }

    /// Like [`entry`](Self::entry), for a listing of thousands. It won't unlock a file or read it
    /// through, so it also says whether the size is known.
    pub(crate) fn quick_entry(&self, path: &Path) -> io::Result<(Entry, bool)> {
        self.0.quick_stat(&inside(path)?)
    }

    /// How many names a file has, counting the hard links whose target it is.
    pub(crate) fn link_count(&self, file: &Path) -> u32 {
        self.0.link_count(file)
    }

    /// Whether the same path may give something else later.
    pub(crate) fn may_change(&self) -> bool {
        self.0.may_change()
    }

    /// The encrypted file that holds this path alone, if there is one.
    pub(crate) fn stored_as(&self, path: &Path) -> Option<PathBuf> {
        self.0.stored_as(&inside(path).ok()?)
    }

    /// The vault that this is a version of, and which version it is.
    pub(crate) fn version(&self) -> Option<(&Arc<Vault>, VersionId)> {
        self.0.version()
    }
}

/// The path with only plain names in it.
fn inside(path: &Path) -> io::Result<PathBuf> {
    let steps = path.components().filter_map(|step| match step {
        Component::RootDir | Component::CurDir => None,
        Component::Normal(name) => Some(Ok(name)),
        Component::ParentDir | Component::Prefix(_) => Some(Err(io::ErrorKind::NotFound.into())),
    });
    steps.collect()
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree").finish_non_exhaustive()
    }
}
