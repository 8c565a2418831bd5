//! Opening and checking a vault's packs, and the options that new ones are written with.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::version::{Id, Pack};
use super::{Error, Result, Vault};
use crate::file::read_header;
use crate::layers::Layers;
use crate::parity::Percent;
use crate::sync::lock;
use crate::{CreateOptions, OnDamage, Plaintext, ReadAt};

/// How many packs stay open for the next file that is wanted from them.
const OPEN_PACKS: usize = 4;

impl Vault {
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

    /// Forgets the open packs, so that one that has been replaced is opened again.
    pub fn close_packs(&self) {
        lock(&self.open_packs).clear();
    }

    pub(super) fn open_pack(&self, pack: &Pack, on_damage: OnDamage) -> Result<Plaintext<'static>> {
        let path = self.storage.pack_path(pack.id);
        let plaintext = self.open_file(&path, on_damage)?;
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
        if self.storage.info(&path).is_ok_and(|file| file.size == pack.file_size) {
            return Ok(());
        }
        let found = self.measure_pack(pack.id)?;
        if found.salt != pack.salt || found.size != pack.size {
            return Err(Error::damaged(path, "has been cut short or swapped"));
        }
        Ok(())
    }

    /// What a pack's file shows without the key.
    pub(super) fn measure_pack(&self, id: Id) -> Result<Pack> {
        let path = self.storage.pack_path(id);
        let measure = || {
            let (file, header) = read_header(self.storage.open(&path)?.into(), OnDamage::Fail)?;
            let size = file.size().map_err(crate::Error::reading)?;
            let file_size = self.storage.info(&path)?.size;
            Ok(Pack { id, salt: header.preamble().salt, size, file_size, bytes: 0 })
        };
        measure().map_err(|error| Error::of_file(&path, error))
    }

    /// The parity for new packs: the vault's own, or else what `protect` has given its `latest` pack.
    pub(super) fn parity_after(&self, latest: Option<&Pack>) -> Option<Percent> {
        if let Some(percent) = self.settings().parity {
            return Some(percent);
        }
        let latest = latest?;
        let path = self.storage.pack_path(latest.id);
        // A cloud client may have to fetch a file that is opened, and the size shows a bare one.
        if self.storage.info(&path).ok()?.size == latest.size {
            return None;
        }
        let stored = self.storage.open(&path).ok()?;
        let (file, _) = read_header(stored.into(), OnDamage::Fail).ok()?;
        file.layers().parity()
    }

    /// A pack that isn't compressed is padded inside its tar instead, so that any release opens it.
    pub(super) fn pack_options(&self, parity: Option<Percent>) -> CreateOptions<'_> {
        let level = self.settings().level;
        CreateOptions::new(&self.locks)
            .threads(self.options.threads)
            .layers(Layers::default().with_parity(parity))
            .compress(level)
            .pad(level.is_some())
    }
}
