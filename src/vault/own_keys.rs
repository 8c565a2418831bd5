//! The vault's own keys, which every file but a key file is under.
//!
//! A vault starts with one. It gets another whenever a user's key is dropped or replaced, and later
//! files are under that. Digests and the fingerprint come from the first, so they never change.

use zeroize::Zeroizing;

use crate::crypto::Secret;
use crate::parity::Percent;
use crate::{CompressionLevel, Error, Key, Keyring, Result};

const FORMAT: &str = "# xtink vault ";
const FROM_VERSION: &str = "# from version ";

/// How a vault's packs are written, as it was chosen when the vault was made. A version may give
/// another level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub parity: Option<Percent>,
    pub level: Option<CompressionLevel>,
}

/// What a key file of a vault holds. As text it is an ordinary key file, with comments.
#[derive(Clone)]
pub struct OwnKeys {
    /// From the newest to the first, each with the lowest number of a version that may not be under
    /// an earlier key.
    keys: Vec<(Key, u64)>,
    pub settings: Settings,
}

impl OwnKeys {
    pub fn generate(settings: Settings) -> Result<Self> {
        Ok(Self { keys: vec![(Key::generate()?, 0)], settings })
    }

    /// These, and a new one for the versions from this number on.
    pub fn renewed(&self, from_version: u64) -> Result<Self> {
        let mut renewed = self.clone();
        renewed.keys.insert(0, (Key::generate()?, from_version));
        Ok(renewed)
    }

    pub fn encode(&self) -> Zeroizing<String> {
        let format = if self.keys.len() == 1 { 1 } else { 2 };
        // It has its full size from the start, since growing would leave a copy behind.
        let mut text = Zeroizing::new(String::with_capacity(200 * (self.keys.len() + 1)));
        *text += &format!("{FORMAT}{format}\n");
        if let Some(percent) = self.settings.parity {
            *text += &format!("# parity {percent}\n");
        }
        if let Some(level) = self.settings.level {
            *text += &format!("# level {level}\n");
        }
        for (key, from_version) in &self.keys {
            if *from_version > 0 {
                *text += &format!("{FROM_VERSION}{from_version}\n");
            }
            *text += &key.encode();
            *text += "\n";
        }
        text
    }

    pub fn decode(text: &[u8]) -> Result<Self> {
        let foreign = || Error::DamagedVault("doesn't hold the key of a vault".into());
        let too_new = || Error::TooNew("the vault has an unknown format or setting".into());

        let mut lines = str::from_utf8(text).map_err(|_| foreign())?.lines();
        match lines.next().and_then(|first| first.strip_prefix(FORMAT)) {
            Some("1" | "2") => {}
            Some(_) => return Err(too_new()),
            None => return Err(foreign()),
        }
        let mut own = Self { keys: Vec::new(), settings: Settings::default() };
        let mut from_version = 0;
        for line in lines {
            if let Some(percent) = line.strip_prefix("# parity ") {
                own.settings.parity = Some(percent.parse().map_err(|_| too_new())?);
            } else if let Some(level) = line.strip_prefix("# level ") {
                own.settings.level = Some(level.parse().map_err(|_| too_new())?);
            } else if let Some(number) = line.strip_prefix(FROM_VERSION) {
                from_version = number.parse().map_err(|_| foreign())?;
            } else if line.starts_with('#') {
                return Err(too_new());
            } else {
                let key = Key::decode(line).map_err(|_| foreign())?;
                own.keys.push((key, std::mem::take(&mut from_version)));
            }
        }
        if own.keys.is_empty() { Err(foreign()) } else { Ok(own) }
    }

    pub fn newest(&self) -> &Key {
        &self.keys[0].0
    }

    /// The keys that the version with this number may be under. For 0, that is all of them.
    pub fn keyring(&self, version: u64) -> Keyring {
        let mut keyring = Keyring::new();
        for (key, from_version) in &self.keys {
            keyring.add_key(key.clone());
            if *from_version <= version {
                break;
            }
        }
        keyring
    }

    pub fn digest_key(&self) -> Secret {
        self.first().derive("xtink/1 vault digest")
    }

    pub fn sparse_digest_key(&self) -> Secret {
        self.first().derive("xtink/2 vault sparse digest")
    }

    /// Where files are cut depends on this, so that the cuts of a known file can't be foretold.
    pub fn cutting_seed(&self) -> u64 {
        let derived = self.first().derive("xtink/2 vault cuts");
        u64::from_le_bytes(std::array::from_fn(|i| derived.bytes()[i]))
    }

    /// Tells this vault from every other.
    pub fn fingerprint(&self) -> String {
        fingerprint(self.first())
    }

    /// The same for each of its keys, from the newest on.
    pub fn key_fingerprints(&self) -> impl Iterator<Item = String> {
        self.keys.iter().map(|(key, _)| fingerprint(key))
    }

    fn first(&self) -> &Key {
        &self.keys[self.keys.len() - 1].0
    }
}

/// Tells a key from every other, and gives nothing of it away.
fn fingerprint(key: &Key) -> String {
    let derived = key.derive("xtink/1 vault fingerprint");
    derived.bytes()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
