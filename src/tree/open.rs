//! From a source to a tree: telling a vault from a mirror, an archive and a file, and unlocking it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::archive::{ArchiveTree, holds_archive};
use super::file::File;
use super::mirror::Mirror;
use super::prefix::InStore;
use super::single::Single;
use super::{Stored, Tree};
use crate::file::{BlockCache, Observed, read_header};
use crate::output::Stamp;
use crate::records::Decryptor;
use crate::sync::lock;
use crate::vault::{self, Vault, is_vault};
use crate::{Error, Header, Keyring, OnDamage, Plaintext, ReadAt, Result, SegmentSize, Source};

/// Enough for a hundred programs to have a frame each, and for thirty players.
const MOUNT_CACHE: usize = 256 << 20;
const SERVER_CACHE: usize = 64 << 20;

/// Unlocks headers for an [`Opener`], from any thread. `name` is what a prompt may call the file.
pub(crate) trait Keys: Send + Sync {
    fn unlock(&self, header: &Header, on_damage: OnDamage, name: &Path) -> Result<Decryptor>;

    /// Unlocks any one of a vault's key files, and says which.
    fn unlock_any(&self, headers: &[&Header], name: &Path) -> Result<(usize, Decryptor)>;
}

impl Keys for Mutex<Keyring> {
    fn unlock(&self, header: &Header, on_damage: OnDamage, _: &Path) -> Result<Decryptor> {
        on_damage.unlock(header, &mut lock(self), b"")
    }

    fn unlock_any(&self, headers: &[&Header], _: &Path) -> Result<(usize, Decryptor)> {
        vault::unlock_any(headers, &mut lock(self), b"")
    }
}

/// How a tree is going to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// From its start to its end, saving all that can be saved.
    OnePass,
    /// Any part of it, when another program asks.
    Serve,
    /// The same, but reads are small, and damage fails only those that touch it, even at a file's end.
    Mount,
}

/// When a file is taken for an archive, rather than for a tree of that one file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AsArchive {
    Always,
    Never,
    IfItHoldsOne,
}

/// What a source has turned out to be.
pub(crate) enum Opened {
    Tree(Tree),
    /// The caller chooses among its versions.
    Vault(Arc<Vault>),
}

/// Opens trees, and the files in them as they are needed. Any thread may use it.
pub(crate) struct Opener {
    keys: Arc<dyn Keys>,
    purpose: Purpose,
    /// These apply to every encrypted file, and not only to a vault's.
    options: vault::OpenOptions,
}

impl Opener {
    /// If it `salvages`, zeros stand in for damage. This sets the options for damage and caching.
    pub(crate) fn new(
        keys: Arc<dyn Keys>,
        purpose: Purpose,
        salvages: bool,
        mut options: vault::OpenOptions,
    ) -> Arc<Self> {
        options.on_damage = match purpose {
            _ if salvages => OnDamage::Zeros,
            Purpose::Serve => OnDamage::Fail,
            Purpose::OnePass | Purpose::Mount => OnDamage::Skip,
        };
        options.cache = match purpose {
            Purpose::OnePass => None,
            Purpose::Serve => Some(BlockCache::new(SERVER_CACHE)),
            Purpose::Mount => Some(BlockCache::new(MOUNT_CACHE)),
        };
        Arc::new(Self { keys, purpose, options })
    }

    /// Opens whatever a source is. This is the one place that tells the kinds apart.
    ///
    /// Messages call the source `name`. If it is a single file, that is `file_name` in its tree.
    pub(crate) fn open(
        self: &Arc<Self>,
        source: Source<'static>,
        name: &Path,
        file_name: OsString,
        as_archive: AsArchive,
    ) -> Result<Opened> {
        if let Some(path) = source.path_in_store() {
            match InStore::look_at(path)? {
                InStore::Vault => return self.vault(path).map(Opened::Vault),
                InStore::Folder(_) => return self.mirror(path).map(Opened::Tree),
                InStore::Object => {}
            }
        }
        match source.path().filter(|path| path.is_dir()) {
            Some(folder) if is_vault(folder) => self.vault(folder).map(Opened::Vault),
            Some(folder) => self.mirror(folder).map(Opened::Tree),
            None => self.file(source, name, file_name, as_archive).map(Opened::Tree),
        }
    }

    pub(crate) fn vault(&self, folder: &Path) -> Result<Arc<Vault>> {
        let unlock = |headers: &[&Header]| self.keys.unlock_any(headers, folder);
        Vault::open(folder, self.options.clone(), unlock).map(Arc::new)
    }

    /// This unlocks nothing yet.
    pub(crate) fn mirror(self: &Arc<Self>, folder: &Path) -> Result<Tree> {
        let mirror = Mirror::new(folder, self.clone()).map_err(Error::Read)?;
        Ok(Tree::new(Stored::Mirror(mirror)))
    }

    fn file(
        self: &Arc<Self>,
        source: Source<'static>,
        name: &Path,
        file_name: OsString,
        as_archive: AsArchive,
    ) -> Result<Tree> {
        let path = source.path().filter(|path| path.is_file()).map(Path::to_owned);
        // The stamp comes first, so that a file that is replaced meanwhile is opened again.
        let origin = path.clone().and_then(|path| Some((Stamp::of_path(&path).ok()?, path)));
        let input = source.open()?;
        let stored_size = input.size().ok();
        let plaintext = self.plaintext(Source::new(input), name)?;

        let is_archive = as_archive == AsArchive::Always
            || as_archive != AsArchive::Never && is_archive(&plaintext, file_name.as_ref());
        if is_archive {
            let archive = ArchiveTree::new(plaintext, origin);
            return Ok(Tree { stored_size, ..Tree::new(Stored::Archive(archive)) });
        }
        let file = File::new(&plaintext)?;
        let single = match path {
            // A run may name more files than can be open, so this one is closed if it can be.
            Some(path) => Single::at_path(file_name, path, self.clone()),
            None => Single::kept_open(file_name, file),
        };
        Ok(Tree { stored_size, ..Tree::new(Stored::Single(single)) })
    }

    /// Opens one encrypted file.
    pub(super) fn plaintext(
        &self,
        source: Source<'static>,
        name: &Path,
    ) -> Result<Plaintext<'static>> {
        let vault::OpenOptions { on_damage, cache, on_read, notify, .. } = self.options.clone();
        let input = Observed { source: source.open()?, name: name.into(), on_read };
        // What can't seek is refused before anyone is asked for a passphrase.
        self.check_seeking(&input)?;
        let (file, header) = read_header(Source::new(input), on_damage)?;
        self.check_seeking(&file)?;
        let decryptor = self.unlock(&header, name)?;

        // A server reads whole segments, but never a whole frame. A small file is one segment, which
        // its reader keeps.
        let is_small = file.size().is_ok_and(|size| size < SegmentSize::default().get());
        let needs_cache =
            header.framing().has_frames() || self.purpose == Purpose::Mount && !is_small;
        let name = name.to_owned();
        Ok(Plaintext::new(file, decryptor, on_damage)
            .with_cache(cache.filter(|_| needs_cache))
            .estimating_size(self.purpose == Purpose::Mount)
            .on_notice(move |notice| notify(&name, notice)))
    }

    pub(super) fn unlock(&self, header: &Header, name: &Path) -> Result<Decryptor> {
        self.keys.unlock(header, self.options.on_damage, name)
    }

    fn check_seeking(&self, source: &dyn ReadAt) -> Result<()> {
        if self.purpose != Purpose::OnePass {
            source.size().map_err(Error::reading)?;
        }
        Ok(())
    }
}

/// What can't seek can only be read as an archive.
fn is_archive(plaintext: &Plaintext, name: &Path) -> bool {
    !plaintext.is_seekable() || holds_archive(plaintext, name)
}
