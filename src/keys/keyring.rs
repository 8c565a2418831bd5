//! The secrets that a reader holds, and opening a header with them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

#[cfg(feature = "age")]
use super::age::{self, Identity};
use super::file_key::{BoxLock, FileKey};
use super::key_text::KeyText;
use super::{Key, Passphrase, text};
use crate::crypto::Secret;
use crate::format::{Header, KdfCost, KdfParams, Slot};
use crate::{Error, Result};

/// The passes that are allowed at the full memory limit. Less memory allows more.
const PASSES_AT_LIMIT: u64 = 16;

/// The keys, age identities and passphrase to try on a file.
///
/// It remembers each hash of its passphrase, so files that were encrypted together cost one Argon2
/// run between them.
#[derive(Debug)]
pub struct Keyring {
    keys: Vec<Key>,
    #[cfg(feature = "age")]
    identities: Vec<Identity>,
    passphrase: Option<Passphrase>,
    hashes: HashMap<KdfParams, Secret>,
    max_kdf_memory: u64,
}

impl Keyring {
    /// An empty keyring.
    pub fn new() -> Self {
        Self {
            keys: Vec::new(),
            #[cfg(feature = "age")]
            identities: Vec::new(),
            passphrase: None,
            hashes: HashMap::new(),
            max_kdf_memory: 1 << 30,
        }
    }

    /// Adds a secret key.
    pub fn add_key(&mut self, key: Key) {
        self.keys.push(key);
    }

    /// Adds an age identity.
    #[cfg(feature = "age")]
    pub fn add_identity(&mut self, identity: Identity) {
        self.identities.push(identity);
    }

    /// Adds every key and age identity in the contents of a key file or an identity file.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKey`].
    pub fn add_key_file(&mut self, contents: &[u8]) -> Result<()> {
        text::for_each_entry(contents, |entry| {
            match KeyText::of(entry) {
                KeyText::Key => self.add_key(Key::decode(entry)?),
                #[cfg(feature = "age")]
                KeyText::Identity => self.add_identity(Identity::decode(entry)?),
                other => return Err(other.refusal()),
            }
            Ok(())
        })
    }

    /// Sets the passphrase, in place of any earlier one.
    pub fn set_passphrase(&mut self, passphrase: Passphrase) {
        self.passphrase = Some(passphrase);
        self.hashes.clear();
    }

    /// Sets the most memory, in bytes, that a file may ask Argon2 to use; the default is 1 GiB.
    /// Memory times passes may be 16 times as much.
    pub fn set_max_kdf_memory(&mut self, bytes: u64) {
        self.max_kdf_memory = bytes;
    }

    /// Checks a file's cost against that limit, as is worth doing before asking for a passphrase.
    ///
    /// # Errors
    ///
    /// [`Error::KdfLimit`].
    pub fn check_kdf_cost(&self, cost: KdfCost) -> Result<()> {
        let (memory, passes) = (cost.memory(), cost.passes());
        let for_passes = (memory / PASSES_AT_LIMIT).saturating_mul(passes.into());
        let needed_limit = memory.max(for_passes);
        if needed_limit > self.max_kdf_memory {
            return Err(Error::KdfLimit { memory, passes, needed_limit });
        }
        Ok(())
    }

    /// Opens one of the header's slots, trying the passphrase last because it is slow.
    pub(crate) fn unlock(&mut self, header: &Header) -> Result<FileKey> {
        let preamble = header.preamble();
        let mut failure = Error::WrongKey;
        let mut passphrase_slot = None;
        for slot in header.key_slots() {
            let opened = match slot {
                Slot::Boxed(None, key_box) => self
                    .keys
                    .iter()
                    .find_map(|Key(key)| BoxLock { key, preamble, params: None }.unlock(key_box)),
                Slot::Boxed(Some(params), key_box) => {
                    passphrase_slot = Some((*params, key_box));
                    None
                }
                Slot::Age(file) => self.unlock_age(file).map_err(|error| failure = error).ok(),
                Slot::Unknown(_) => None,
            };
            if let Some(file_key) = opened {
                return Ok(file_key);
            }
        }
        let Some((params, key_box)) = passphrase_slot else { return Err(failure) };
        let Some(key) = self.hash(params)? else { return Err(failure) };
        BoxLock { key, preamble, params: Some(params) }.unlock(key_box).ok_or(Error::WrongKey)
    }

    fn hash(&mut self, params: KdfParams) -> Result<Option<&Secret>> {
        let Some(passphrase) = &self.passphrase else { return Ok(None) };
        self.check_kdf_cost(params.cost)?;
        Ok(Some(match self.hashes.entry(params) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(passphrase.hash(params)?),
        }))
    }

    #[cfg(feature = "age")]
    fn unlock_age(&self, file: &[u8]) -> Result<FileKey> {
        age::unlock(file, &self.identities)
    }

    #[cfg(not(feature = "age"))]
    fn unlock_age(&self, _: &[u8]) -> Result<FileKey> {
        Err(Error::PublicKeysUnsupported)
    }
}

impl Default for Keyring {
    fn default() -> Self {
        Self::new()
    }
}
