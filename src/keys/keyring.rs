//! The secrets that a reader holds, and opening a header with them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
#[cfg(feature = "age")]
use std::sync::Arc;

#[cfg(feature = "age")]
use super::age::{Identities, Identity, KeyAccess, Prompter, PublicKey, SharedPrompter};
use super::file_key::{FileKey, KeyBoxCipher};
use super::key_kind::KeyKind;
use super::{Key, Passphrase, text};
use crate::crypto::Secret;
use crate::format::{Header, KdfCost, KdfParams, Slot};
use crate::{Error, Result};

/// The passes that are allowed at the full memory limit. Less memory allows more.
const PASSES_AT_LIMIT: u64 = 16;

/// The keys, age identities and passphrase to try on a file.
///
/// It remembers each hash of its passphrase, so files that were encrypted together cost one Argon2
/// run between them. A key file's passphrase and a plugin's PIN are likewise asked for only once.
#[derive(Debug)]
pub struct Keyring {
    keys: Vec<Key>,
    #[cfg(feature = "age")]
    identities: Identities,
    #[cfg(feature = "age")]
    prompter: SharedPrompter,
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
            identities: Identities::default(),
            #[cfg(feature = "age")]
            prompter: SharedPrompter::default(),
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
        self.identities.add_native(identity);
    }

    /// Adds every usable key in the contents of a key file, an age identity file or a private SSH
    /// key. [`add_named_key_file`](Self::add_named_key_file) also tells which were unusable.
    ///
    /// # Errors
    ///
    /// If none is usable, what is wrong with the first: [`Error::MalformedKey`],
    /// [`Error::UnusableKey`], or [`Error::Plugin`] for a plugin that isn't installed.
    pub fn add_key_file(&mut self, contents: &[u8]) -> Result<()> {
        self.add_named_key_file("the key file", contents).map(drop)
    }

    /// Like [`add_key_file`](Self::add_key_file), but returns what is wrong with each key that was
    /// left out. Prompts and errors about the file's passphrase call it `name`.
    ///
    /// # Errors
    ///
    /// Those of [`add_key_file`](Self::add_key_file).
    #[cfg_attr(not(feature = "age"), expect(unused_variables))]
    pub fn add_named_key_file(&mut self, name: &str, contents: &[u8]) -> Result<Vec<Error>> {
        #[cfg(feature = "age")]
        if contents.starts_with(super::key_kind::AGE_FILE.as_bytes()) {
            self.identities.add_encrypted(name, contents.to_vec())?;
            return Ok(Vec::new());
        }
        text::for_usable_entries(contents, |entry| match KeyKind::of(entry) {
            KeyKind::Key => Key::decode(entry).map(|key| self.add_key(key)),
            #[cfg(feature = "age")]
            _ => self.identities.add(name, entry),
            #[cfg(not(feature = "age"))]
            other => Err(other.refusal()),
        })
    }

    /// Sets who is asked for the passphrase of a key file, and who answers plugins. By default
    /// nobody is. The keyring's own passphrase, if it has one, is tried on a key file first.
    #[cfg(feature = "age")]
    pub fn set_prompter(&mut self, prompter: Arc<dyn Prompter>) {
        self.prompter = SharedPrompter(prompter);
    }

    /// The public key of each age identity and SSH key, for [`Locks`](crate::Locks).
    ///
    /// # Errors
    ///
    /// [`Error::UnusableKey`] if an identity file's passphrase can't be had, and [`Error::Plugin`]
    /// for a plugin's identity, since the protocol has no way to ask for its public key.
    #[cfg(feature = "age")]
    pub fn public_keys(&mut self) -> Result<Vec<String>> {
        let (identities, access) = self.identities();
        identities.public_keys(&access, None)?.into_iter().map(PublicKey::into_text).collect()
    }

    /// Sets the passphrase, in place of any earlier one.
    pub fn set_passphrase(&mut self, passphrase: Passphrase) {
        self.passphrase = Some(passphrase);
        self.hashes.clear();
    }

    /// Sets the most memory, in bytes, that a file may ask Argon2 to use; the default is 1 GiB.
    /// Memory times passes may be 16 times as much. It also limits scrypt, for an identity file.
    pub fn set_max_kdf_memory(&mut self, bytes: u64) {
        self.max_kdf_memory = bytes;
    }

    /// Checks a file's cost against that limit, as is worth doing before asking for a passphrase.
    ///
    /// # Errors
    ///
    /// [`Error::KdfLimit`].
    pub fn check_kdf_cost(&self, cost: KdfCost) -> Result<()> {
        let memory = cost.memory();
        let passes = cost.passes();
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
        for slot in header.key_slots() {
            match slot {
                Slot::Symmetric(None, key_box) => {
                    for Key(key) in &self.keys {
                        let cipher = KeyBoxCipher { key, preamble, params: None };
                        if let Some(file_key) = cipher.unlock(key_box) {
                            return Ok(file_key);
                        }
                    }
                }
                Slot::Age(file) => match self.unlock_age(file) {
                    Ok(file_key) => return Ok(file_key),
                    Err(error) => failure = error,
                },
                Slot::Symmetric(Some(_), _) | Slot::Unknown(_) => {}
            }
        }
        if self.passphrase.is_none() || header.kdf_cost().is_none() {
            return Err(failure);
        }
        self.unlock_by_passphrase(header)
    }

    /// Opens the header's passphrase slot, and tries no other.
    pub(crate) fn unlock_by_passphrase(&mut self, header: &Header) -> Result<FileKey> {
        let (params, key_box) = header.passphrase_slot().ok_or(Error::WrongKey)?;
        let key = self.hash(params)?;
        let cipher = KeyBoxCipher { key, preamble: header.preamble(), params: Some(params) };
        cipher.unlock(key_box).ok_or(Error::WrongKey)
    }

    /// The hash of the passphrase, if it is already known and opens this header.
    pub(super) fn known_hash(&self, header: &Header) -> Option<(&Secret, KdfParams)> {
        let (params, key_box) = header.passphrase_slot()?;
        let key = self.hashes.get(&params)?;
        KeyBoxCipher { key, preamble: header.preamble(), params: Some(params) }.unlock(key_box)?;
        Some((key, params))
    }

    pub(crate) fn passphrase(&self) -> Option<&Passphrase> {
        self.passphrase.as_ref()
    }

    pub(super) fn keys(&self) -> &[Key] {
        &self.keys
    }

    fn hash(&mut self, params: KdfParams) -> Result<&Secret> {
        let passphrase = self.passphrase.as_ref().ok_or(Error::WrongKey)?;
        self.check_kdf_cost(params.cost)?;
        Ok(match self.hashes.entry(params) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(passphrase.hash(params)?),
        })
    }

    #[cfg(feature = "age")]
    pub(super) fn identities(&mut self) -> (&mut Identities, KeyAccess<'_>) {
        let access = KeyAccess {
            prompter: &*self.prompter.0,
            passphrase: self.passphrase.as_ref().map(Passphrase::text),
            max_memory: self.max_kdf_memory,
        };
        (&mut self.identities, access)
    }

    #[cfg(feature = "age")]
    fn unlock_age(&mut self, file: &[u8]) -> Result<FileKey> {
        let (identities, access) = self.identities();
        identities.unlock(file, &access)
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
