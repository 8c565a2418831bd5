//! The set of keys that a file is encrypted to.

#[cfg(feature = "age")]
use std::sync::Arc;

#[cfg(feature = "age")]
use super::age::{Prompter, PublicKey, Recipients, SharedPrompter};
use super::comparison::RecipientMark;
use super::file_key::{FileKey, KeyBoxCipher};
use super::key_kind::KeyKind;
use super::{Key, Keyring, Passphrase, text};
use crate::crypto::{Secret, random};
use crate::format::{Header, KdfCost, KdfParams, MAX_SLOTS, Preamble, Slot, SlotKind};
use crate::{Error, Result};

const MIXED: Error = Error::Invalid(
    "public keys can't be mixed with secret keys or a passphrase, \
     since whoever can open a file can also rewrite it",
);
const TOO_MANY: Error = Error::Invalid("a file can have at most 64 keys");

/// Who can open a file: secret keys and a passphrase, or else public keys. Any one of them will do.
///
/// One set serves any number of files. Its passphrase is hashed once, and those files share the
/// Argon2 salt.
#[derive(Debug, Default)]
pub struct Locks {
    secrets: Vec<(Secret, Option<KdfParams>)>,
    #[cfg(feature = "age")]
    recipients: Recipients,
}

impl Locks {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a secret key.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] beside public keys, or past 64 keys.
    pub fn add_key(&mut self, key: Key) -> Result<()> {
        self.check_room_for_secret()?;
        self.secrets.push((key.0, None));
        Ok(())
    }

    /// Adds every key in the contents of a key file.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKey`], and those of [`add_key`](Self::add_key).
    pub fn add_key_file(&mut self, contents: &[u8]) -> Result<()> {
        text::for_each_entry(contents, |entry| match KeyKind::of(entry) {
            KeyKind::Key => self.add_key(Key::decode(entry)?),
            other => Err(other.refusal()),
        })
    }

    /// Hashes a passphrase, which takes the time and memory of `cost`, and adds it.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], [`Error::Invalid`] for a second passphrase, and those of
    /// [`add_key`](Self::add_key).
    pub fn add_passphrase(&mut self, passphrase: &Passphrase, cost: KdfCost) -> Result<()> {
        self.check_room_for_passphrase()?;
        let params = KdfParams { cost, salt: random()? };
        self.secrets.push((passphrase.hash(params)?, Some(params)));
        Ok(())
    }

    /// Adds the passphrase with which `keyring` has opened `header`, if it has and the header's
    /// cost is `cost`, and returns whether it did.
    ///
    /// Nothing is hashed. New files get that header's Argon2 salt, so that one hash opens them all.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], as for [`add_passphrase`](Self::add_passphrase).
    pub fn add_passphrase_of(
        &mut self,
        keyring: &Keyring,
        header: &Header,
        cost: KdfCost,
    ) -> Result<bool> {
        self.check_room_for_passphrase()?;
        match keyring.known_hash(header) {
            Some((hash, params)) if params.cost == cost => {
                self.secrets.push((hash.clone(), Some(params)));
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Adds each secret key of a keyring, and each of its identities as a recipient, so that the
    /// keyring opens what these lock. Its passphrase is not added.
    ///
    /// # Errors
    ///
    /// Those of [`add_key`](Self::add_key) and [`add_recipient`](Self::add_recipient), and
    /// [`Error::UnusableKey`] if an identity file's passphrase can't be had.
    pub fn add_keys_of(&mut self, keyring: &mut Keyring) -> Result<()> {
        for key in keyring.keys() {
            self.add_key(key.clone())?;
        }
        #[cfg(feature = "age")]
        {
            let (identities, access) = keyring.identities();
            for key in identities.public_keys(&access, None)? {
                self.add_public_key(key)?;
            }
        }
        Ok(())
    }

    /// Adds a public key: any of age's (`age1...`), or an Ed25519 or RSA key as a line of an SSH
    /// `.pub` or `authorized_keys` file. A plugin's recipient runs that plugin for each file.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKey`], as always without the `age` feature. [`Error::UnusableKey`] for
    /// another kind of SSH key, and [`Error::Plugin`] for a plugin that isn't installed.
    /// [`Error::Invalid`] beside secret keys, for a post-quantum key beside a classic one, or past
    /// 127 classic keys, 40 post-quantum ones, or as many long RSA keys as fill 64 KiB.
    pub fn add_recipient(&mut self, recipient: &str) -> Result<()> {
        self.check_room_for_recipient()?;
        let recipient = text::trim(recipient);
        #[cfg(feature = "age")]
        return self.recipients.add(recipient);
        #[cfg(not(feature = "age"))]
        Err(KeyKind::of(recipient).refusal())
    }

    /// Adds every public key in the contents of a recipients file.
    ///
    /// # Errors
    ///
    /// Those of [`add_recipient`](Self::add_recipient).
    pub fn add_recipients_file(&mut self, contents: &[u8]) -> Result<()> {
        text::for_each_entry(contents, |entry| self.add_recipient(entry))
    }

    /// Sets who answers the plugins of recipients, and sees their messages. By default nobody does.
    #[cfg(feature = "age")]
    pub fn set_prompter(&mut self, prompter: Arc<dyn Prompter>) {
        self.recipients.prompter = SharedPrompter(prompter);
    }

    /// A copy that has room for a passphrase, or the reason why there is none.
    pub(crate) fn copy_for_passphrase(&self) -> Result<Self> {
        self.check_room_for_passphrase()?;
        let mut copy = Self::new();
        copy.secrets.clone_from(&self.secrets);
        Ok(copy)
    }

    #[cfg(feature = "age")]
    pub(super) fn add_public_key(&mut self, key: PublicKey) -> Result<()> {
        self.check_room_for_recipient()?;
        self.recipients.add_public_key(key)
    }

    /// The keys from key files.
    pub(super) fn secret_keys(&self) -> impl Iterator<Item = &Secret> + Clone {
        self.secrets.iter().filter(|(_, params)| params.is_none()).map(|(key, _)| key)
    }

    pub(super) fn recipient_marks(&self) -> Result<&[RecipientMark]> {
        #[cfg(feature = "age")]
        return self.recipients.marks();
        #[cfg(not(feature = "age"))]
        Ok(&[])
    }

    fn has_passphrase(&self) -> bool {
        self.secrets.iter().any(|(_, params)| params.is_some())
    }

    /// The public keys, each in its canonical spelling. A plugin's identity has none that is known.
    pub(crate) fn recipients(&self) -> &[String] {
        #[cfg(feature = "age")]
        return self.recipients.texts();
        #[cfg(not(feature = "age"))]
        &[]
    }

    pub(crate) fn has_recipients(&self) -> bool {
        #[cfg(feature = "age")]
        return !self.recipients.is_empty();
        #[cfg(not(feature = "age"))]
        false
    }

    fn check_room_for_recipient(&self) -> Result<()> {
        if !self.secrets.is_empty() {
            return Err(MIXED);
        }
        Ok(())
    }

    fn check_room_for_passphrase(&self) -> Result<()> {
        self.check_room_for_secret()?;
        if self.has_passphrase() {
            return Err(Error::Invalid("a file can have only one passphrase"));
        }
        Ok(())
    }

    fn check_room_for_secret(&self) -> Result<()> {
        if self.has_recipients() {
            return Err(MIXED);
        }
        if self.secrets.len() == MAX_SLOTS {
            return Err(TOO_MANY);
        }
        Ok(())
    }

    /// Makes a header that holds `file_key` under each lock.
    pub(crate) fn lock(
        &self,
        file_key: &FileKey,
        preamble: Preamble,
        context: &[u8],
    ) -> Result<Header> {
        let slots = self.slots(file_key, &preamble)?;
        Header::build(preamble, &slots, |bytes| file_key.header_tag(bytes, context))
    }

    /// Makes a header that has the slots of `old`, which hold `file_key`, and one for each lock.
    /// A file has only one passphrase, so a new one replaces the old.
    ///
    /// A slot doesn't depend on the others, so it can be copied without knowing what opens it.
    pub(crate) fn lock_beside(
        &self,
        old: &Header,
        file_key: &FileKey,
        context: &[u8],
    ) -> Result<Header> {
        self.check_can_keep(old)?;
        let mut slots = old.key_slots().to_vec();
        if self.has_passphrase() {
            slots.retain(|slot| !matches!(slot, Slot::Symmetric(Some(_), _)));
        }
        for slot in self.slots(file_key, old.preamble())? {
            // One key always makes the same slot for one file, so a key that it has adds nothing.
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
        if slots.len() > MAX_SLOTS {
            return Err(TOO_MANY);
        }
        Header::build(*old.preamble(), &slots, |bytes| file_key.header_tag(bytes, context))
    }

    fn check_can_keep(&self, old: &Header) -> Result<()> {
        if old.has_slot(SlotKind::Age) {
            return Err(Error::Invalid(
                "its recipients can't be kept, since a file doesn't record who they are; \
                 name again every recipient that should open it",
            ));
        }
        if old.slots().any(|kind| matches!(kind, SlotKind::Unknown(_))) {
            return Err(Error::Invalid(
                "it has a key of a kind that this xtink doesn't know, and can't keep; \
                 name again every key that should open it",
            ));
        }
        if self.has_recipients() {
            return Err(Error::Invalid(
                "its keys can't be kept, since public keys can't be mixed with secret keys or a \
                 passphrase; name only recipients, or only secret keys",
            ));
        }
        Ok(())
    }

    fn slots(&self, file_key: &FileKey, preamble: &Preamble) -> Result<Vec<Slot>> {
        let mut slots = Vec::new();
        for (key, params) in &self.secrets {
            slots.push(KeyBoxCipher { key, preamble, params: *params }.lock(file_key));
        }
        #[cfg(feature = "age")]
        if self.has_recipients() {
            slots.push(Slot::Age(self.recipients.lock(file_key)?));
        }
        if slots.is_empty() {
            return Err(Error::Invalid("there is no key, passphrase or recipient to encrypt to"));
        }
        Ok(slots)
    }
}

/// Each public key in the contents of a recipients file. They needn't be of kinds that can be mixed.
pub(crate) fn recipients_in(contents: &[u8]) -> Result<Vec<String>> {
    let mut recipients = Vec::new();
    text::for_each_entry(contents, |entry| {
        Locks::new().add_recipient(entry)?;
        recipients.push(entry.into());
        Ok(())
    })?;
    Ok(recipients)
}
