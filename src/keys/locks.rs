//! The set of keys that a file is encrypted to.

#[cfg(feature = "age")]
use super::age::Recipients;
use super::file_key::{BoxLock, FileKey};
use super::key_text::KeyText;
use super::{Key, Passphrase, text};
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
        text::for_each_entry(contents, |entry| match KeyText::of(entry) {
            KeyText::Key => self.add_key(Key::decode(entry)?),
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
        self.check_room_for_secret()?;
        if self.has_passphrase() {
            return Err(Error::Invalid("a file can have only one passphrase"));
        }
        let params = KdfParams { cost, salt: random()? };
        self.secrets.push((passphrase.hash(params)?, Some(params)));
        Ok(())
    }

    /// Adds an age public key: `age1...` or `age1pq1...`.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKey`], as always without the `age` feature. [`Error::Invalid`] beside
    /// secret keys, beside the other kind of public key, or past 127 classic or 40 post-quantum
    /// ones.
    pub fn add_recipient(&mut self, recipient: &str) -> Result<()> {
        if !self.secrets.is_empty() {
            return Err(MIXED);
        }
        let recipient = text::trim(recipient);
        match KeyText::of(recipient) {
            #[cfg(feature = "age")]
            KeyText::Recipient => self.recipients.add(recipient),
            other => Err(other.refusal()),
        }
    }

    /// Adds every public key in the contents of a recipients file.
    ///
    /// # Errors
    ///
    /// Those of [`add_recipient`](Self::add_recipient).
    pub fn add_recipients_file(&mut self, contents: &[u8]) -> Result<()> {
        text::for_each_entry(contents, |entry| self.add_recipient(entry))
    }

    fn has_passphrase(&self) -> bool {
        self.secrets.iter().any(|(_, params)| params.is_some())
    }

    fn has_recipients(&self) -> bool {
        #[cfg(feature = "age")]
        return !self.recipients.is_empty();
        #[cfg(not(feature = "age"))]
        false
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
        for slot in self.slots(file_key, old.preamble())? {
            // One key always makes the same box for one file, so a key that it has adds nothing.
            let is_same = |kept: &Slot| match (kept, &slot) {
                (Slot::Boxed(_, kept), Slot::Boxed(_, new)) => kept == new,
                _ => false,
            };
            if !slots.iter().any(is_same) {
                slots.push(slot);
            }
        }
        if slots.len() > MAX_SLOTS {
            return Err(TOO_MANY);
        }
        Header::build(*old.preamble(), &slots, |bytes| file_key.header_tag(bytes, context))
    }

    fn check_can_keep(&self, old: &Header) -> Result<()> {
        let refusal = old.slots().find_map(|kind| match kind {
            SlotKind::Age => Some(
                "its recipients can't be kept, since a file doesn't record who they are; \
                 name again every recipient that should open it",
            ),
            SlotKind::Unknown(_) => Some(
                "it has a key of a kind that this xtink doesn't know, and can't keep; \
                 name again every key that should open it",
            ),
            _ if self.has_recipients() => Some(
                "its keys can't be kept, since public keys can't be mixed with secret keys or a \
                 passphrase; name only recipients, or only secret keys",
            ),
            SlotKind::Passphrase(_) if self.has_passphrase() => Some(
                "its passphrase can't be kept, since a file can have only one; \
                 name the new passphrase, and again every key file that should open it",
            ),
            SlotKind::Passphrase(_) | SlotKind::Key => None,
        });
        refusal.map_or(Ok(()), |cause| Err(Error::Invalid(cause)))
    }

    fn slots(&self, file_key: &FileKey, preamble: &Preamble) -> Result<Vec<Slot>> {
        let slots = self
            .secrets
            .iter()
            .map(|(key, params)| BoxLock { key, preamble, params: *params }.lock(file_key));
        #[cfg(feature = "age")]
        let slots = slots.chain(self.recipients.lock(file_key)?);
        let slots: Vec<_> = slots.collect();
        if slots.is_empty() {
            return Err(Error::Invalid("there is no key, passphrase or recipient to encrypt to"));
        }
        Ok(slots)
    }
}
