//! Opening, reading and checking a vault's packs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::version::{Head, Id, Pack};
use super::{Error, OpenOptions, Result, Vault};
use crate::cache::{self, Cache};
use crate::file::{BlockCache, read_header};
use crate::frames::FRAME_SIZE;
use crate::parity::Percent;
use crate::store::Reads;
use crate::{CompressionLevel, OnDamage, Plaintext, ReadAt, output};

/// The runs of one file may alternate between this many packs.
const OPEN_PACKS: usize = 64;
const DESCRIPTORS_PER_PACK: usize = 8;

/// Room for all the frames that those runs may alternate between.
const CACHED_BYTES: usize = 128 << 20;

/// The packs that stay open for the next file that is wanted from them.
pub(super) struct OpenPacks {
    packs: Cache<(Id, [u8; 32]), Arc<Plaintext<'static>>>,
    /// They share this, or each would keep frames of its own.
    blocks: Arc<BlockCache>,
}

impl OpenPacks {
    pub(super) fn new(options: &OpenOptions) -> Self {
        let count = (output::open_file_limit() / DESCRIPTORS_PER_PACK).clamp(2, OPEN_PACKS);
        let blocks = options
            .cache
            .clone()
            .unwrap_or_else(|| BlockCache::with_remote_blocks(CACHED_BYTES, FRAME_SIZE));
        Self { packs: cache::counted(count), blocks }
    }
}

impl Vault {
    /// Opens a pack, or gives it again if that was done lately.
    pub fn pack(&self, pack: &Pack) -> Result<Arc<Plaintext<'static>>> {
        self.open_packs.packs.get_or_insert_with(&(pack.id, pack.salt), || {
            // Only a server or a mount brings a cache, and its clients decide what is read next.
            let reads = if self.options.cache.is_some() { Reads::Ranges } else { Reads::Blocks };
            let plaintext = self.open_pack_for(pack, self.options.on_damage, reads)?;
            Ok(Arc::new(plaintext.with_cache(Some(self.open_packs.blocks.clone()))))
        })
    }

    /// Has each pack opened afresh when it is next wanted, in case it has been replaced.
    pub fn close_packs(&self) {
        self.open_packs.packs.clear();
    }

    /// Fills `buffer` from a pack's plaintext.
    pub(super) fn read_pack(&self, pack: &Pack, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let plaintext = self.pack(pack)?;
        let mut filled = 0;
        while filled < buffer.len() {
            filled += read_run(&plaintext, &mut buffer[filled..], offset + filled as u64)?;
        }
        Ok(())
    }

    pub(super) fn open_pack(&self, pack: &Pack, on_damage: OnDamage) -> Result<Plaintext<'static>> {
        self.open_pack_for(pack, on_damage, Reads::Whole)
    }

    fn open_pack_for(
        &self,
        pack: &Pack,
        on_damage: OnDamage,
        reads: Reads,
    ) -> Result<Plaintext<'static>> {
        let path = self.storage.pack_path(pack.id);
        let file =
            self.storage.open_for(&path, reads).map_err(|error| Error::of_file(&path, error))?;
        let plaintext = self.decrypt(file.into(), &path, on_damage, self.keys.keyring(0))?;
        if plaintext.header().preamble().salt != pack.salt {
            return Err(Error::damaged(path, "has been swapped for another file"));
        }
        Ok(plaintext)
    }

    /// Makes sure that a pack is not known to be `damaged`, and is there at its size. It is opened
    /// only if its file has another size than it was written with, as after `protect`.
    pub(super) fn check_pack(&self, pack: &Pack, damaged: &BTreeSet<Id>) -> Result<()> {
        let path = self.storage.pack_path(pack.id);
        if damaged.contains(&pack.id) {
            return Err(Error::damaged(path, "was found to be damaged"));
        }
        let failed = |error| Error::of_file(&path, error);
        if self.storage.info(&path).map_err(failed)?.size == pack.file_size {
            return Ok(());
        }
        let stored = self.storage.open(&path).map_err(failed)?;
        let (file, header) = read_header(stored.into(), OnDamage::Fail).map_err(failed)?;
        let size = file.size().map_err(|error| failed(Error::reading(error)))?;
        if header.preamble().salt != pack.salt || size != pack.size {
            return Err(Error::damaged(path, "has been cut short or swapped"));
        }
        Ok(())
    }

    /// The parity for new packs: the vault's own, or else what `protect` has given its `latest` pack.
    pub(super) fn parity_after(&self, latest: Option<&Pack>) -> Result<Option<Percent>> {
        let Some(latest) = latest.filter(|_| self.settings().parity.is_none()) else {
            return Ok(self.settings().parity);
        };
        let path = self.storage.pack_path(latest.id);
        let find = || {
            // A cloud client may have to fetch a file that is opened, and the size shows a bare one.
            if self.storage.info(&path)?.size == latest.size {
                return Ok(None);
            }
            let (file, _) = read_header(self.storage.open(&path)?.into(), OnDamage::Fail)?;
            Ok(file.layers().parity())
        };
        match find().map_err(|error| Error::of_file(&path, error)) {
            Err(error) if error.is_damage() => Ok(None),
            found => found,
        }
    }

    /// The level of compression for the version after `last`, with 0 for none.
    pub fn level_after(&self, last: Option<&Head>) -> u8 {
        let at_first = self.settings().level.map_or(0, CompressionLevel::get);
        last.and_then(|last| last.level).unwrap_or(at_first)
    }
}

/// Reads some bytes from where a version says that there are some, so the end of the pack is damage.
pub fn read_run(pack: &Plaintext, buffer: &mut [u8], offset: u64) -> Result<usize> {
    let len = pack.read_at(buffer, offset).map_err(Error::reading)?;
    pack.tell_of_mending();
    if len == 0 {
        return Err(Error::DamagedVault("its pack is cut short".into()));
    }
    Ok(len)
}
