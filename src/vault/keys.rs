//! The vault's key, and the ways in: the files that each hold it under one of the users' own keys.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zeroize::Zeroizing;

use super::layout;
use super::storage::Storage;
use super::version::Id;
use super::{Error, Result};
use crate::crypto::Secret;
use crate::layers::Peeled;
use crate::parity::Percent;
use crate::records::Decryptor;
use crate::{CompressionLevel, Header, Key, Keyring, Locks, SlotKind};

const FORMAT: &str = "# xtink vault 1";

/// Twice what the largest header takes.
const MAX_KEY_FILE: u64 = 256 << 10;

/// How a vault's packs are written, as it was chosen when the vault was made. A version may give
/// another level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub parity: Option<Percent>,
    pub level: Option<CompressionLevel>,
}

/// What a key file of a vault holds. As text it is an ordinary key file, with comments.
pub struct VaultKey {
    pub key: Key,
    pub settings: Settings,
}

impl VaultKey {
    pub fn encode(&self) -> Zeroizing<String> {
        let mut comments = format!("{FORMAT}\n");
        if let Some(percent) = self.settings.parity {
            comments += &format!("# parity {percent}\n");
        }
        if let Some(level) = self.settings.level {
            comments += &format!("# level {level}\n");
        }
        Zeroizing::new([comments.as_str(), &self.key.encode(), "\n"].concat())
    }

    fn decode(text: &[u8]) -> crate::Result<Self> {
        let foreign = || crate::Error::DamagedVault("doesn't hold the key of a vault".into());
        let too_new = || crate::Error::TooNew("the vault has an unknown format or setting".into());

        let mut lines = str::from_utf8(text).map_err(|_| foreign())?.lines();
        match lines.next() {
            Some(FORMAT) => {}
            Some(first) if first.starts_with("# xtink vault ") => return Err(too_new()),
            _ => return Err(foreign()),
        }
        let last = lines.next_back().ok_or_else(foreign)?;
        let key = Key::decode(last).map_err(|_| foreign())?;

        let mut settings = Settings::default();
        for line in lines {
            if let Some(percent) = line.strip_prefix("# parity ") {
                settings.parity = Some(percent.parse().map_err(|_| too_new())?);
            } else if let Some(level) = line.strip_prefix("# level ") {
                settings.level = Some(level.parse().map_err(|_| too_new())?);
            } else {
                return Err(too_new());
            }
        }
        Ok(Self { key, settings })
    }

    pub fn digest_key(&self) -> Secret {
        self.key.derive("xtink/1 vault digest")
    }

    pub fn sparse_digest_key(&self) -> Secret {
        self.key.derive("xtink/2 vault sparse digest")
    }

    /// Where files are cut depends on this, so that the cuts of a known file can't be foretold.
    pub fn cutting_seed(&self) -> u64 {
        let derived = self.key.derive("xtink/2 vault cuts");
        u64::from_le_bytes(std::array::from_fn(|i| derived.bytes()[i]))
    }

    /// Tells this key from every other, and gives nothing of it away.
    pub fn fingerprint(&self) -> String {
        let derived = self.key.derive("xtink/1 vault fingerprint");
        derived.bytes()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// One copy of the file of a way in, not yet opened.
pub struct KeyFile {
    pub path: PathBuf,
    pub header: Header,
    /// All of it, from inside its parity.
    pub bytes: Vec<u8>,
}

impl KeyFile {
    fn read(storage: &Storage, path: &Path) -> Result<Self> {
        let read = || {
            let file = Peeled::new(storage.open(path)?, true)?;
            let mut bytes = Vec::new();
            file.take(MAX_KEY_FILE).read_to_end(&mut bytes).map_err(crate::Error::reading)?;
            Ok(Self { path: path.into(), header: Header::read(&bytes[..])?, bytes })
        };
        read().map_err(|error: crate::Error| Error::new(path, error))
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

    pub fn decrypt(&self, decryptor: &Decryptor) -> Result<VaultKey> {
        let records = &self.bytes[self.header.as_bytes().len()..];
        // It has its full size from the start, since growing would leave a copy behind.
        let mut text = Zeroizing::new(Vec::with_capacity(records.len()));
        let key = decryptor.decrypt(records, &mut *text).and_then(|()| VaultKey::decode(&text));
        key.map_err(|error| Error::new(&self.path, error))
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

/// A way in, as anyone can see it.
pub struct WayIn {
    pub id: Id,
    /// Each copy, or what is wrong with it.
    pub(super) files: [Result<KeyFile>; 2],
}

impl WayIn {
    /// The header of a copy that can be read.
    pub fn header(&self) -> Option<&Header> {
        self.files.iter().flatten().next().map(|file| &file.header)
    }
}

/// A way in that is yet to be written.
pub struct NewWayIn {
    pub locks: Arc<Locks>,
    pub context: Vec<u8>,
    /// Says whose it is, to anyone who can open the vault.
    pub label: String,
}

/// The ways into the vault in this folder. This needs no key.
pub fn ways_in(folder: &Path) -> Result<Vec<WayIn>> {
    read_ways_in(&Storage::new(folder, false))
}

pub(super) fn read_ways_in(storage: &Storage) -> Result<Vec<WayIn>> {
    let mut ways = Vec::new();
    for id in storage.ways_in()? {
        let paths = layout::key_files(&storage.keys_folder(), id);
        ways.push(WayIn { id, files: paths.map(|path| KeyFile::read(storage, &path)) });
    }
    Ok(ways)
}

/// The different key files that can be read, in the order to try them, and what is wrong with the
/// first that can't.
pub(super) fn read_key_files(storage: &Storage) -> Result<(Vec<KeyFile>, Option<Error>)> {
    let mut files = Vec::new();
    let mut damage = None;
    for file in read_ways_in(storage)?.into_iter().flat_map(|way| way.files) {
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
