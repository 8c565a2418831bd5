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
#[cfg(feature = "cli")]
mod details;
mod file;
mod folder;
mod mirror;
mod open;
mod prefix;
mod single;
mod traversal;
mod vault;
mod vault_file;
#[cfg(feature = "cli")]
mod verify;
mod versions;

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

#[cfg(feature = "cli")]
pub(crate) use self::archive::{has_tar_name, holds_archive};
use self::backend::Backend;
#[cfg(feature = "cli")]
pub(crate) use self::details::Shape;
pub use self::file::File;
pub(crate) use self::mirror::{
    LINK_SUFFIX, SUFFIX, input_of, is_apple_double, plain_name, read_link_target,
};
pub(crate) use self::open::{AsArchive, Keys, Opened, Opener, Purpose};
pub(crate) use self::prefix::InStore;
#[cfg(feature = "cli")]
pub(crate) use self::verify::{Losses, Verdict, verify};
pub use crate::entries::{Entry, Kind};
use crate::entries::{EntryReader, Findings, Next, Selection, restore};
use crate::vault::{At, Vault, VersionId};
use crate::{Error, Keyring, Outputs, Result, Source};

/// Files, folders and links, whose plaintext can be read from many threads. Clones share it all.
///
/// Paths are relative to its top, whose own path is empty.
#[derive(Clone)]
pub struct Tree {
    stored: Arc<Stored>,
    /// The size of what holds it, if that is known.
    stored_size: Option<u64>,
}

/// The ways in which a tree can be stored.
enum Stored {
    Folder(folder::Folder),
    Single(single::Single),
    Mirror(mirror::Mirror),
    Archive(archive::ArchiveTree),
    Version(vault::VaultTree),
    Versions(versions::Versions),
}

impl Tree {
    /// Opens a folder of `.xtk` files as a mirror, a file that holds a tar as an archive, and any
    /// other as a tree of that one file. A pipe or a file with armor must be an archive, and allows
    /// one call of [`entries`](Self::entries) or [`restore`](Self::restore).
    ///
    /// A vault gives its newest version. Unlike the command, this doesn't compare the vault with
    /// the one that was at its path before.
    ///
    /// Damage costs a restore only the entries that it touches, as with [`OnDamage::Skip`](crate::OnDamage::Skip).
    ///
    /// # Errors
    ///
    /// Those of [`open`](crate::open).
    pub fn open(source: impl Into<Source<'static>>, keyring: Keyring) -> Result<Self> {
        let source = source.into();
        let name = source.path().unwrap_or("file".as_ref()).to_owned();
        let file_name = name.file_name().unwrap_or("file".as_ref());
        let file_name = plain_name(file_name).unwrap_or(file_name).to_owned();

        let keys = Arc::new(Mutex::new(keyring));
        let opener = Opener::new(keys, Purpose::OnePass, false, Default::default());
        match opener.open(source, &name, file_name, AsArchive::IfItHoldsOne) {
            Ok(Opened::Tree(tree)) => Ok(tree),
            Ok(Opened::Vault(vault)) => Self::of_version(&vault, vault.find(At::Newest)?),
            // The caller knows what it has named.
            Err(Error::At { path, cause }) if path == name => Err(*cause),
            Err(error) => Err(error),
        }
    }

    /// A folder of plain files. No path leads out of it, even through a symlink.
    ///
    /// # Errors
    ///
    /// If it can't be listed.
    pub fn of_folder(folder: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::new(Stored::Folder(folder::Folder::new(folder.as_ref())?)))
    }

    /// One version of a vault. This reads the whole list of its entries.
    pub(crate) fn of_version(vault: &Arc<Vault>, id: VersionId) -> Result<Self> {
        let version = vault.version(id)?;
        let stored_size = Some(version.head.counts.bytes);
        let stored = Stored::Version(vault::VaultTree::new(vault.clone(), version));
        Ok(Self { stored_size, ..Self::new(stored) })
    }

    fn new(stored: Stored) -> Self {
        Self { stored: Arc::new(stored), stored_size: None }
    }

    /// Every entry, each folder before what is in it.
    ///
    /// # Errors
    ///
    /// The first that keeps the list from being complete. After that, [`io::ErrorKind::NotFound`]
    /// from the other methods may mean that an entry was lost.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        let findings = self.visit(Selection::default(), &mut |next| {
            match next {
                Next::Intact(entry) | Next::Above(entry) => entries.push(entry),
                Next::Lost(_, cause) => return Err(cause),
            }
            Ok(())
        })?;
        findings.check()?;
        Ok(entries)
    }

    /// What is at a path. A symlink is not followed.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`], or what reading meets.
    pub fn entry(&self, path: impl AsRef<Path>) -> io::Result<Entry> {
        self.backend().stat(&inside(path.as_ref())?)
    }

    /// Opens a file, or a hard link to one. In a mirror it must have no armor, which can't seek.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`], [`io::ErrorKind::IsADirectory`], or what reading meets.
    pub fn file(&self, path: impl AsRef<Path>) -> io::Result<File> {
        self.backend().open(&inside(path.as_ref())?)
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
        self.check_restore_target(folder.as_ref(), outputs)?;
        let mut reader = self.reader(Selection::default())?;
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

    /// Makes sure that a restore into `folder` can't spoil what the tree is read from.
    pub(crate) fn check_restore_target(&self, folder: &Path, outputs: &Outputs) -> Result<()> {
        match &*self.stored {
            Stored::Mirror(mirror) => mirror.check_restore_target(folder, outputs),
            _ => Ok(()),
        }
    }

    /// Starts a pass over the chosen entries and their data.
    pub(crate) fn reader(&self, selection: Selection) -> Result<Box<dyn EntryReader + '_>> {
        self.backend().reader(selection)
    }

    /// A pass that needs no data.
    pub(crate) fn visit(
        &self,
        selection: Selection,
        each: &mut dyn FnMut(Next) -> Result<()>,
    ) -> Result<Findings> {
        if let Stored::Archive(archive) = &*self.stored {
            return archive.visit(selection, each);
        }
        let mut reader = self.reader(selection)?;
        while let Some(next) = reader.next()? {
            each(next)?;
        }
        Ok(reader.finish())
    }

    fn backend(&self) -> &dyn Backend {
        match &*self.stored {
            Stored::Folder(folder) => folder,
            Stored::Single(single) => single,
            Stored::Mirror(mirror) => mirror,
            Stored::Archive(archive) => archive,
            Stored::Version(version) => version,
            Stored::Versions(versions) => versions,
        }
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
