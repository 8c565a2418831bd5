//! Key files, each of which holds the vault's [own keys](super::own_keys) under one key of a user's.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zeroize::Zeroizing;

use super::layout::{self, KeyName};
use super::own_keys::OwnKeys;
use super::storage::Storage;
use super::{Error, Result};
use crate::layers::LayerReader;
use crate::records::Decryptor;
use crate::{Header, Keyring, Locks, SlotKind};

/// Twice what the largest header takes.
const MAX_KEY_FILE: u64 = 256 << 10;

/// One copy of a key file, not yet opened.
pub struct KeyFile {
    pub path: PathBuf,
    pub header: Header,
    /// All of it, from inside its parity.
    pub bytes: Vec<u8>,
}

impl KeyFile {
    fn read(storage: &Storage, path: &Path) -> Result<Self> {
        let read = || {
            let file = LayerReader::new(storage.open(path)?, true)?;
            let mut bytes = Vec::new();
            file.take(MAX_KEY_FILE).read_to_end(&mut bytes).map_err(crate::Error::reading)?;
            Ok(Self { path: path.into(), header: Header::read(&bytes[..])?, bytes })
        };
        read().map_err(|error: crate::Error| Error::at(path, error))
    }

    /// The memory that trying a passphrase on it takes, if it has one.
    fn passphrase_memory(&self) -> Option<u64> {
        self.header.slots().find_map(|slot| match slot {
            SlotKind::Passphrase(cost) => Some(cost.memory()),
            _ => None,
        })
    }

    /// Whether making it took the user's passphrase or key file. Anyone can encrypt to a public
    /// key, and can put slots of other kinds beside that one.
    pub fn needs_secret_to_make(&self) -> bool {
        self.header.slots().all(|slot| matches!(slot, SlotKind::Passphrase(_) | SlotKind::Key))
    }

    pub fn decrypt(&self, decryptor: &Decryptor) -> Result<OwnKeys> {
        let records = &self.bytes[self.header.as_bytes().len()..];
        // It has its full size from the start, since growing would leave a copy behind.
        let mut text = Zeroizing::new(Vec::with_capacity(records.len()));
        let key = decryptor.decrypt(records, &mut *text).and_then(|()| OwnKeys::decode(&text));
        key.map_err(|error| Error::at(&self.path, error))
    }
}

/// Opens any one of several headers, and says which. If none opens, an error that says more than
/// "wrong key" is preferred.
pub fn unlock_any(
    headers: &[&Header],
    keyring: &mut Keyring,
    context: &[u8],
) -> crate::Result<(usize, Decryptor)> {
    let mut failure = crate::Error::WrongKey;
    for (index, header) in headers.iter().enumerate() {
        match Decryptor::new(header, keyring, context) {
            Ok(decryptor) => return Ok((index, decryptor)),
            Err(crate::Error::WrongKey | crate::Error::PublicKeysUnsupported) => {}
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// One of the passphrases, key files and public keys that open a vault, as anyone can see it.
pub struct UserKey {
    pub name: KeyName,
    /// Each copy, or what is wrong with it.
    pub(super) files: [Result<KeyFile>; 2],
}

impl UserKey {
    /// The header of a copy that can be read.
    pub fn header(&self) -> Option<&Header> {
        self.files.iter().flatten().next().map(|file| &file.header)
    }
}

/// Such a key that is yet to be written.
pub struct NewUserKey {
    pub locks: Arc<Locks>,
    pub context: Vec<u8>,
    /// Says whose it is, to anyone who can open the vault.
    pub label: String,
}

/// The keys that open the vault in this folder. Seeing them needs none of them.
pub fn user_keys(folder: &Path) -> Result<Vec<UserKey>> {
    read_user_keys(&Storage::new(folder, false))
}

pub(super) fn read_user_keys(storage: &Storage) -> Result<Vec<UserKey>> {
    let mut keys = Vec::new();
    for name in storage.key_names()? {
        let paths = layout::key_files(&storage.keys_folder(), name);
        let files = paths.map(|path| match KeyFile::read(storage, &path) {
            Err(error) if storage.is_store_failure(&error) => Err(error),
            read => Ok(read),
        });
        let [first, copy] = files;
        keys.push(UserKey { name, files: [first?, copy?] });
    }
    Ok(keys)
}

/// The different key files that can be read, in the order to try them, and what is wrong with the
/// first that can't.
pub(super) fn read_key_files(storage: &Storage) -> Result<(Vec<KeyFile>, Option<Error>)> {
    let mut files = Vec::new();
    let mut damage = None;
    for file in read_user_keys(storage)?.into_iter().flat_map(|key| key.files) {
        match file {
            Ok(file) => files.push(file),
            Err(error) => damage = damage.or(Some(error)),
        }
    }
    files.dedup_by(|copy, first| copy.bytes == first.bytes);
    // Passphrases come last, since they are slow to try. Key files come before public keys, since
    // they also show that the vault is the user's own.
    files.sort_by_key(|file| (file.passphrase_memory(), !file.needs_secret_to_make()));
    Ok((files, damage))
}
