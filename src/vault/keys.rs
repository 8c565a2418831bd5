//! The vault's key, and the ways in: the files that each hold it under one of the users' own keys.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zeroize::Zeroizing;

use super::layout::{self, Layout};
use super::version::Id;
use super::{Error, Result};
use crate::crypto::Secret;
use crate::layers::Peeled;
use crate::parity::Percent;
use crate::{CompressionLevel, Decryptor, Header, Key, Keyring, Locks, SlotKind};

const FORMAT: &str = "# xtink vault 1";

/// Twice what the largest header takes.
const MAX_KEY_FILE: u64 = 256 << 10;

/// How a vault's packs are written. It is chosen once, when the vault is made.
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
        let Settings { parity, level } = self.settings;
        let parity = parity.map(|percent| format!("# parity {percent}\n")).unwrap_or_default();
        let level = level.map(|level| format!("# level {level}\n")).unwrap_or_default();
        Zeroizing::new([FORMAT, "\n", &parity, &level, &self.key.encode(), "\n"].concat())
    }

    fn decode(text: &[u8]) -> crate::Result<Self> {
        let foreign = || crate::Error::DamagedVault("doesn't hold the key of a vault".into());
        let too_new = || crate::Error::TooNew("the vault has an unknown format or setting".into());
        let text = str::from_utf8(text).ok().filter(|text| text.starts_with("# xtink vault "));
        let mut lines = text.ok_or_else(foreign)?.lines();
        lines.next().filter(|&first| first == FORMAT).ok_or_else(too_new)?;
        let key = lines.next_back().and_then(|line| Key::decode(line).ok()).ok_or_else(foreign)?;
        let mut settings = Settings::default();
        for line in lines {
            match line.rsplit_once(' ') {
                Some(("# parity", it)) => {
                    settings.parity = Some(it.parse().map_err(|_| too_new())?)
                }
                Some(("# level", it)) => settings.level = Some(it.parse().map_err(|_| too_new())?),
                _ => return Err(too_new()),
            }
        }
        Ok(Self { key, settings })
    }

    pub fn digest_key(&self) -> Secret {
        self.key.derive("xtink/1 vault digest")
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
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let file = Peeled::new(File::open(path).map_err(crate::Error::Read)?, true)?;
            let mut bytes = Vec::new();
            file.take(MAX_KEY_FILE).read_to_end(&mut bytes).map_err(crate::Error::reading)?;
            Ok(Self { path: path.into(), header: Header::read(&bytes[..])?, bytes })
        };
        read().map_err(|error: crate::Error| Error::new(path, error))
    }

    /// The memory that trying a passphrase on it takes, if it has one.
    pub fn cost(&self) -> Option<u64> {
        self.header.slots().find_map(|slot| match slot {
            SlotKind::Passphrase(cost) => Some(cost.memory()),
            _ => None,
        })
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
    let layout = Layout(folder.into());
    let files = |id| layout::key_files(&layout.keys(), id).map(|path| KeyFile::read(&path));
    Ok(layout.ways_in()?.into_iter().map(|id| WayIn { id, files: files(id) }).collect())
}
