//! What the command, the server and the mount ask of a tree, beyond its public methods.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{ArchiveTree, holds_archive};
use super::versions::Versions;
use super::{Stored, Tree, inside};
use crate::Result;
use crate::entries::{Entry, Findings, Kind};
use crate::output::Stamp;
use crate::vault::{Flaw, Head, Vault, VersionId};

/// What a user would call a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    File,
    Archive,
    Folder,
}

impl Tree {
    pub(crate) fn shape(&self) -> Shape {
        match *self.stored {
            Stored::Single(_) => Shape::File,
            Stored::Archive(_) => Shape::Archive,
            _ => Shape::Folder,
        }
    }

    /// The size of what holds it, if that is known.
    pub(crate) fn stored_size(&self) -> Option<u64> {
        self.stored_size
    }

    /// Has a mirror's keys tried, or asked for, before any file is read. Any other tree is unlocked
    /// already. See [`Mirror::try_keys`](super::mirror::Mirror::try_keys).
    pub(crate) fn try_keys(&self, wants_passphrase: impl Fn() -> bool) -> Result<()> {
        match &*self.stored {
            Stored::Mirror(mirror) => mirror.try_keys(wants_passphrase),
            _ => Ok(()),
        }
    }

    /// Whether it is a mirror in which nothing has a suffix, as on a disk that isn't mounted.
    pub(crate) fn is_empty_mirror(&self) -> bool {
        matches!(&*self.stored, Stored::Mirror(mirror) if mirror.is_empty())
    }

    /// Does what would otherwise delay the first lookup, and says what it found.
    pub(crate) fn prepare(&self) -> Result<Findings> {
        match &*self.stored {
            Stored::Archive(archive) => archive.prepare(),
            _ => Ok(Findings::default()),
        }
    }

    /// Whether making its entries took a passphrase or a key file that opened it. Otherwise anyone
    /// may have chosen their owners and modes, as anyone can encrypt to a public key.
    pub(crate) fn is_vouched_for_by_secret(&self) -> bool {
        match &*self.stored {
            Stored::Archive(archive) => archive.is_vouched_for_by_secret(),
            Stored::Version(version) => version.is_vouched_for_by_secret(),
            _ => false,
        }
    }

    /// How many things the listings so far have left out, as being no part of the tree.
    pub(crate) fn skipped(&self) -> u64 {
        match &*self.stored {
            Stored::Mirror(mirror) => mirror.skipped(),
            _ => 0,
        }
    }

    /// After a pass, has the user told if parity has mended any of it.
    pub(crate) fn tell_of_mending(&self) {
        if let Stored::Archive(archive) = &*self.stored {
            archive.tell_of_mending();
        }
    }

    /// The encrypted file that holds this path alone, if there is one.
    pub(crate) fn stored_as(&self, path: &Path) -> Option<PathBuf> {
        let path = inside(path).ok()?;
        match &*self.stored {
            Stored::Mirror(mirror) => Some(mirror.stored_as(&path)),
            Stored::Single(single) => single.stored_as(&path).map(Into::into),
            _ => None,
        }
    }

    /// The names in a folder, in any order.
    pub(crate) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        self.backend().list(&inside(folder)?)
    }

    /// Like [`entry`](Self::entry), for a listing of thousands. It won't unlock a file or read it
    /// through, so it also says whether the size is known.
    pub(crate) fn quick_entry(&self, path: &Path) -> io::Result<(Entry, bool)> {
        match &*self.stored {
            Stored::Mirror(mirror) => mirror.quick_stat(&inside(path)?),
            _ => Ok((self.entry(path)?, true)),
        }
    }

    /// Whether opening it again would give the same. Only an archive is read once and for all.
    pub(crate) fn is_current(&self) -> bool {
        match &*self.stored {
            Stored::Archive(archive) => archive.is_current(),
            _ => true,
        }
    }

    /// What tells an archive from any other.
    pub(crate) fn archive_salt(&self) -> Option<[u8; 32]> {
        match &*self.stored {
            Stored::Archive(archive) => Some(archive.salt()),
            _ => None,
        }
    }

    /// Opens a file of a mirror as an archive, if there is one at this path.
    pub(crate) fn archive_at(&self, path: &Path) -> io::Result<Option<Self>> {
        let Stored::Mirror(mirror) = &*self.stored else { return Ok(None) };
        let Ok(path) = inside(path) else { return Ok(None) };
        let stored = mirror.stored_as(&path);
        let origin = Stamp::of_path(&stored).ok().map(|stamp| (stamp, stored));
        match mirror.plaintext(&path) {
            Ok(plaintext) if holds_archive(&plaintext, &path) => {
                Ok(Some(Self::new(Stored::Archive(ArchiveTree::new(plaintext, origin)))))
            }
            Err(error)
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) =>
            {
                Err(error)
            }
            _ => Ok(None),
        }
    }

    /// The vault that this is a version of, and which version it is.
    pub(crate) fn version(&self) -> Option<(&Arc<Vault>, VersionId)> {
        match &*self.stored {
            Stored::Version(version) => Some(version.version()),
            _ => None,
        }
    }

    pub(crate) fn is_from_vault(&self) -> bool {
        matches!(*self.stored, Stored::Version(_) | Stored::Versions(_))
    }

    /// The paths that a version of a vault doesn't have as they really were.
    pub(crate) fn flaws(&self) -> Vec<(Vec<u8>, Flaw)> {
        match &*self.stored {
            Stored::Version(version) => version.flaws(),
            _ => Vec::new(),
        }
    }

    /// Versions of a vault, each in the folder with this name.
    pub(crate) fn of_versions(vault: Arc<Vault>, folders: BTreeMap<OsString, Head>) -> Self {
        Self::new(Stored::Versions(Versions::new(vault, folders)))
    }

    /// How many names a file has, counting the hard links whose target it is.
    pub(crate) fn link_count(&self, file: &Path) -> u32 {
        self.backend().link_count(file)
    }

    /// Whether the same path may give something else later.
    pub(crate) fn may_change(&self) -> bool {
        match &*self.stored {
            Stored::Folder(_) | Stored::Mirror(_) => true,
            Stored::Single(single) => single.stored().is_some(),
            Stored::Archive(_) | Stored::Version(_) | Stored::Versions(_) => false,
        }
    }
}
