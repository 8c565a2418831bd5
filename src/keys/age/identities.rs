//! Everything that a keyring can open a public-key slot with, and the order to try it in.

use std::fmt;
use std::io::Read;

use age::DecryptError;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use zeroize::Zeroizing;

use super::identity::MISTYPED;
use super::plugin::{Plugin, PluginKey};
use super::prompter::Protected;
use super::slot::{self, DAMAGED};
use super::{Identity, KeyAccess, PublicKey, split_pem, ssh};
use crate::keys::key_kind::KeyKind;
use crate::keys::{FileKey, malformed, text};
use crate::{Error, Result};

const DAMAGED_FILE: Error = malformed("the encrypted identity file is damaged or cut short");

/// A keyring's age identities and SSH keys, by what it takes to use them.
#[derive(Default)]
pub(in crate::keys) struct Identities {
    native: Vec<Identity>,
    ssh: Vec<age::ssh::Identity>,
    /// The public keys of both `ssh` and `protected_ssh`.
    ssh_public_keys: Vec<SshPublicKey>,
    protected_ssh: Vec<ProtectedSshKey>,
    plugins: Vec<Plugin>,
    encrypted: Vec<EncryptedIdentityFile>,
}

impl Identities {
    pub(in crate::keys) fn add_native(&mut self, identity: Identity) {
        self.native.push(identity);
    }

    /// Adds an entry of the key file called `name`.
    pub(in crate::keys) fn add(&mut self, name: &str, entry: &str) -> Result<()> {
        match KeyKind::of(entry) {
            KeyKind::Identity => Identity::decode(entry).map(|identity| self.add_native(identity)),
            KeyKind::SshPrivate => self.add_ssh(name, entry),
            KeyKind::PluginIdentity => self.add_for_plugin(entry),
            KeyKind::EncryptedIdentity => {
                let (_, body) = split_pem(entry).map_err(|_| DAMAGED_FILE)?;
                let file = STANDARD.decode(body.split_whitespace().collect::<String>());
                self.add_encrypted(name, file.map_err(|_| DAMAGED_FILE)?)
            }
            other => Err(other.refusal()),
        }
    }

    fn add_ssh(&mut self, name: &str, block: &str) -> Result<()> {
        let (key, recipient) = ssh::private_key(block)?;
        let stanza_start = ssh::stanza_start(&recipient)?;
        let public = SshPublicKey { text: recipient.to_string(), stanza_start };
        if let age::ssh::Identity::Encrypted(key) = key {
            self.protected_ssh.push(ProtectedSshKey {
                key,
                public: public.clone(),
                opened: Protected::new(name),
            });
        } else {
            self.ssh.push(key);
        }
        self.ssh_public_keys.push(public);
        Ok(())
    }

    /// An identity is kept even if its plugin is missing, so that a file which nothing else opens
    /// is blamed on that.
    fn add_for_plugin(&mut self, entry: &str) -> Result<()> {
        let entry = Zeroizing::new(entry.to_ascii_uppercase());
        let key = PluginKey::identity(&entry.parse().map_err(|_| MISTYPED)?);
        let installed = key.find_program().map(drop);
        Plugin::add(&mut self.plugins, key);
        installed
    }

    /// Adds an identity file that is itself an age file, encrypted with a passphrase.
    pub(in crate::keys) fn add_encrypted(&mut self, name: &str, file: Vec<u8>) -> Result<()> {
        if !age::Decryptor::new_buffered(&file[..]).map_err(|_| DAMAGED_FILE)?.is_scrypt() {
            return Err(malformed(
                "this age file is encrypted to public keys, and an encrypted identity file must \
                 have a passphrase; decrypt it with age into a pipe",
            ));
        }
        self.encrypted.push(EncryptedIdentityFile {
            name: name.into(),
            file,
            opened: Protected::new(name),
        });
        Ok(())
    }

    /// Opens a slot, with as few prompts as it can: first with the keys that need none, then with
    /// the SSH keys that the slot names, and only then with plugins and encrypted identity files.
    pub(in crate::keys) fn unlock(&mut self, slot: &[u8], access: &KeyAccess) -> Result<FileKey> {
        let mut attempts = Attempts::default();
        let mut unprotected: Vec<_> = self.native.iter().map(Identity::as_age).collect();
        unprotected.extend(self.ssh.iter().map(|key| key as &dyn age::Identity));
        if !unprotected.is_empty()
            && let Some(file_key) = attempts.note(slot::open(slot, unprotected, |_| DAMAGED))
        {
            return Ok(file_key);
        }
        for key in &mut self.protected_ssh {
            if let Some(file_key) = attempts.note(key.unlock(slot, access)) {
                return Ok(file_key);
            }
        }
        for plugin in &self.plugins {
            for key in 0..plugin.keys.len() {
                if let Some(file_key) = attempts.note(plugin.unlock(key, slot, access.prompter)) {
                    return Ok(file_key);
                }
            }
        }
        for file in &mut self.encrypted {
            let result = file.open(access).and_then(|identities| identities.unlock(slot, access));
            if let Some(file_key) = attempts.note(result) {
                return Ok(file_key);
            }
        }
        Err(attempts.first_error.unwrap_or(Error::WrongKey))
    }

    /// The public key of each identity. With a `slot`, those that don't open it are left out. A
    /// plugin's always stay, since trying one may take a PIN and a touch.
    pub(in crate::keys) fn public_keys(
        &mut self,
        access: &KeyAccess,
        slot: Option<&[u8]>,
    ) -> Result<Vec<PublicKey>> {
        let mut keys = Vec::new();
        for identity in &self.native {
            if slot.is_none_or(|slot| slot::open(slot, [identity.as_age()], |_| DAMAGED).is_ok()) {
                keys.push(PublicKey::Text(identity.recipient()));
            }
        }
        for key in &self.ssh_public_keys {
            if slot.is_none_or(|slot| key.is_in(slot)) {
                keys.push(PublicKey::Text(key.text.clone()));
            }
        }
        for plugin in &self.plugins {
            keys.extend(plugin.keys.iter().cloned().map(PublicKey::InPlugin));
        }
        for file in &mut self.encrypted {
            keys.extend(file.open(access)?.public_keys(access, slot)?);
        }
        Ok(keys)
    }
}

/// The attempts to open one slot. A key that fails doesn't stop the others from being tried, but if
/// none works, its error says more than "wrong key".
#[derive(Default)]
struct Attempts {
    first_error: Option<Error>,
}

impl Attempts {
    fn note(&mut self, result: Result<FileKey>) -> Option<FileKey> {
        match result {
            Ok(file_key) => return Some(file_key),
            Err(Error::WrongKey) => {}
            Err(error) => _ = self.first_error.get_or_insert(error),
        }
        None
    }
}

impl fmt::Debug for Identities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<secret>")
    }
}

#[derive(Clone)]
struct SshPublicKey {
    text: String,
    stanza_start: String,
}

impl SshPublicKey {
    fn is_in(&self, slot: &[u8]) -> bool {
        memchr::memmem::find(slot, self.stanza_start.as_bytes()).is_some()
    }
}

/// A private SSH key that has a passphrase.
struct ProtectedSshKey {
    key: age::ssh::EncryptedKey,
    public: SshPublicKey,
    opened: Protected<age::ssh::Identity>,
}

impl ProtectedSshKey {
    fn unlock(&mut self, slot: &[u8], access: &KeyAccess) -> Result<FileKey> {
        if !self.public.is_in(slot) {
            return Err(Error::WrongKey);
        }
        let identity = self.opened.open(access, |passphrase| {
            Ok(self.key.decrypt(passphrase.into()).ok().map(age::ssh::Identity::from))
        })?;
        slot::open(slot, [&*identity as _], |_| DAMAGED)
    }
}

/// An identity file that age has encrypted with a passphrase.
struct EncryptedIdentityFile {
    name: String,
    file: Vec<u8>,
    opened: Protected<Identities>,
}

impl EncryptedIdentityFile {
    fn open(&mut self, access: &KeyAccess) -> Result<&mut Identities> {
        self.opened.open(access, |passphrase| {
            let Some(contents) = decrypt(&self.file, passphrase, access.max_memory)? else {
                return Ok(None);
            };
            let mut identities = Identities::default();
            text::for_usable_entries(&contents, |entry| match KeyKind::of(entry) {
                KeyKind::Key => Err(malformed(
                    "an encrypted identity file can't hold an xtink key; \
                     decrypt it with age into a pipe",
                )),
                _ => identities.add(&self.name, entry),
            })?;
            Ok(Some(identities))
        })
    }
}

/// The contents of an age file that has a passphrase, or `None` if this one is wrong.
fn decrypt(file: &[u8], passphrase: &str, max_memory: u64) -> Result<Option<Zeroizing<Vec<u8>>>> {
    let mut identity = age::scrypt::Identity::new(passphrase.into());
    // At age's settings, scrypt's work factor is the logarithm of its memory in KiB.
    identity.set_max_work_factor((max_memory / 1024).max(1).ilog2() as u8);
    let decryptor = age::Decryptor::new_buffered(file).map_err(|_| DAMAGED_FILE)?;
    let mut reader = match decryptor.decrypt([&identity as _].into_iter()) {
        Ok(reader) => reader,
        Err(DecryptError::DecryptionFailed) => return Ok(None),
        Err(DecryptError::ExcessiveWork { .. }) => {
            return Err(Error::Invalid("its passphrase costs more memory than the limit"));
        }
        Err(_) => return Err(DAMAGED_FILE),
    };
    // The plaintext is shorter than the file, so this never grows and leaves a copy behind.
    let mut contents = Zeroizing::new(Vec::with_capacity(file.len()));
    reader.read_to_end(&mut contents).map_err(|_| DAMAGED_FILE)?;
    Ok(Some(contents))
}
