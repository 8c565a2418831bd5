//! Opening and checking a vault's packs, and the options that new ones are written with.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{Vault, explain};
use super::version::{Id, Pack};
use super::{Error, Result};
use crate::file::read_header;
use crate::layers::Layers;
use crate::parity::Percent;
use crate::sync::lock;
use crate::{CreateOptions, OnDamage, Plaintext, ReadAt};

/// How many packs stay open for the next file that is wanted from them.
const OPEN_PACKS: usize = 4;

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
