//! Comparing keys with a header's slots, so that no key is lost when the header is replaced.

use std::fmt;

#[cfg(feature = "age")]
use super::age::PublicKey;
use super::file_key::KeyBoxCipher;
use super::{Keyring, Locks};
use crate::Result;
use crate::crypto::Secret;
use crate::format::{Header, KeyBox, Slot, age_stanzas};

/// How a file's keys would change if it were replaced.
#[derive(Clone, Copy)]
pub(crate) enum KeyChange {
    LosesUnknownKey,
    LosesKeys { lost: usize, all: usize },
    LosesPassphrase,
    LosesRecipients { lost: usize, all: usize },
    GainsPassphrase,
    GainsKey,
}

impl fmt::Display for KeyChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LosesUnknownKey => {
                write!(f, "would lose a key of a kind that this xtink doesn't know")
            }
            Self::LosesKeys { all: 1, .. } => write!(f, "would lose its key"),
            Self::LosesKeys { lost, all } => write!(f, "would lose {lost} of its {all} keys"),
            Self::LosesPassphrase => write!(f, "would lose its passphrase"),
            Self::LosesRecipients { all: 1, .. } => write!(f, "would lose its recipient"),
            Self::LosesRecipients { lost, all } => {
                write!(f, "would lose {lost} of its {all} recipients")
            }
            Self::GainsPassphrase => write!(f, "has no passphrase, and would gain one"),
            Self::GainsKey => write!(f, "would gain a key that doesn't open it now"),
        }
    }
}

impl Locks {
    /// The first difference between the keys of `old` and these. `has_passphrase` says whether a
    /// passphrase will be added to them, which the caller must check against `old`.
    pub(crate) fn change_from(
        &self,
        old: &Header,
        has_passphrase: bool,
    ) -> Result<Option<KeyChange>> {
        if let Some(change) = lost_keys(old, self.secret_keys()) {
            return Ok(Some(change));
        }
        let had_passphrase = old.kdf_cost().is_some();
        let old_marks = old.recipient_marks();
        let new_marks = self.recipient_marks()?;
        let lost = without(&old_marks, new_marks).len();
        let gains_recipient = !without(new_marks, &old_marks).is_empty();
        let gains_key = self.secret_keys().any(|key| !old.has_key(key));

        Ok(if had_passphrase && !has_passphrase {
            Some(KeyChange::LosesPassphrase)
        } else if lost > 0 {
            Some(KeyChange::LosesRecipients { lost, all: old_marks.len() })
        } else if has_passphrase && !had_passphrase {
            Some(KeyChange::GainsPassphrase)
        } else if gains_key || gains_recipient {
            Some(KeyChange::GainsKey)
        } else {
            None
        })
    }

    /// The keys and recipients that `old` would lose in a rekey to these locks, leaving out those
    /// that are in `given`, which has opened it. The passphrase is not compared.
    pub(crate) fn loss_beyond(
        &self,
        given: &mut Keyring,
        old: &Header,
    ) -> Result<Option<KeyChange>> {
        if let Some(change) = lost_keys(old, self.secret_keys().chain(given.secret_keys())) {
            return Ok(Some(change));
        }
        // An only recipient is the one that opened the file.
        let old_marks = old.recipient_marks();
        if old_marks.len() < 2 {
            return Ok(None);
        }
        let dropped = without(&old_marks, self.recipient_marks()?);
        if dropped.is_empty() {
            return Ok(None);
        }
        // Recipients of one kind look alike, so one that is dropped is taken to be somebody else's
        // if it can be.
        let given_marks = given.recipient_marks_in(old)?;
        let others = without(&old_marks, &given_marks);
        let mut lost = dropped.len() - without(&dropped, &others).len();
        if given_marks.is_empty() {
            // A plugin opened the file, so one of the others is the user's after all.
            lost = lost.min(others.len() - 1);
        }
        if lost == 0 {
            return Ok(None);
        }
        Ok(Some(KeyChange::LosesRecipients { lost, all: old_marks.len() }))
    }

    /// Like [`add_keys_of`](Self::add_keys_of), for only those that `header` has.
    ///
    /// A plugin doesn't tell the public key of its identity, so that is added only if there are no
    /// recipients yet. Otherwise it might be there twice.
    pub(crate) fn add_keys_in(&mut self, header: &Header, keyring: &mut Keyring) -> Result<()> {
        for key in keyring.keys().iter().filter(|key| header.has_key(&key.0)) {
            self.add_key(key.clone())?;
        }
        #[cfg(feature = "age")]
        {
            let had_recipients = self.has_recipients();
            for key in keyring.identities_in(header)? {
                if matches!(key, PublicKey::Text(_)) || !had_recipients {
                    self.add_public_key(key)?;
                }
            }
        }
        Ok(())
    }
}

impl Keyring {
    /// Whether one of these secret keys opens the header. Passphrases and identities don't count.
    pub(crate) fn has_key_of(&self, header: &Header) -> bool {
        self.secret_keys().any(|key| header.has_key(key))
    }

    fn secret_keys(&self) -> impl Iterator<Item = &Secret> + Clone {
        self.keys().iter().map(|key| &key.0)
    }
}

#[cfg(feature = "age")]
impl Keyring {
    /// Whether one of these identities doesn't open the header. No plugin is asked about its own.
    pub(crate) fn has_identity_outside(&mut self, header: &Header) -> Result<bool> {
        let (identities, access) = self.identities();
        let all = identities.public_keys(&access, None)?.len();
        Ok(self.identities_in(header)?.len() < all)
    }

    /// The marks of the identities that open the header, apart from those of plugins.
    fn recipient_marks_in(&mut self, header: &Header) -> Result<Vec<RecipientMark>> {
        let mut locks = Locks::new();
        for key in self.identities_in(header)? {
            if let PublicKey::Text(text) = key {
                locks.add_recipient(&text)?;
            }
        }
        Ok(locks.recipient_marks()?.into())
    }

    fn identities_in(&mut self, header: &Header) -> Result<Vec<PublicKey>> {
        let Some(slot) = header.age_slot() else { return Ok(Vec::new()) };
        let (identities, access) = self.identities();
        identities.public_keys(&access, Some(slot))
    }
}

#[cfg(not(feature = "age"))]
impl Keyring {
    pub(crate) fn has_identity_outside(&mut self, _: &Header) -> Result<bool> {
        Ok(false)
    }

    fn recipient_marks_in(&mut self, _: &Header) -> Result<Vec<RecipientMark>> {
        Ok(Vec::new())
    }
}

impl Header {
    fn has_key(&self, key: &Secret) -> bool {
        self.key_boxes().any(|key_box| self.opens_with(key, key_box))
    }

    fn opens_with(&self, key: &Secret, key_box: &KeyBox) -> bool {
        KeyBoxCipher { key, preamble: self.preamble(), params: None }.unlock(key_box).is_some()
    }

    /// The boxes of the slots for key files.
    fn key_boxes(&self) -> impl Iterator<Item = &KeyBox> {
        self.key_slots().iter().filter_map(|slot| match slot {
            Slot::Symmetric(None, key_box) => Some(key_box),
            _ => None,
        })
    }

    fn recipient_marks(&self) -> Vec<RecipientMark> {
        recipient_marks(self.age_slot().unwrap_or_default())
    }

    fn age_slot(&self) -> Option<&[u8]> {
        self.key_slots().iter().find_map(|slot| match slot {
            Slot::Age(file) => Some(&file[..]),
            _ => None,
        })
    }
}

/// What `old` would lose of its key files and unknown keys, if only `keys` stayed.
fn lost_keys<'a>(
    old: &Header,
    keys: impl Iterator<Item = &'a Secret> + Clone,
) -> Option<KeyChange> {
    if old.key_slots().iter().any(|slot| matches!(slot, Slot::Unknown(_))) {
        return Some(KeyChange::LosesUnknownKey);
    }
    let is_lost = |key_box: &&KeyBox| !keys.clone().any(|key| old.opens_with(key, key_box));
    match old.key_boxes().filter(is_lost).count() {
        0 => None,
        lost => Some(KeyChange::LosesKeys { lost, all: old.key_boxes().count() }),
    }
}

/// All that a header shows of one recipient: its kind and, for an SSH key, a short hash.
pub(super) type RecipientMark = String;

/// The mark of each recipient of an age file.
pub(super) fn recipient_marks(age_file: &[u8]) -> Vec<RecipientMark> {
    let mut marks = Vec::new();
    let mut previous_kind = String::new();
    for stanza in age_stanzas(age_file) {
        let stanza = String::from_utf8_lossy(stanza);
        let mut words = stanza.split(' ');
        let kind = words.next().unwrap_or_default();
        match kind {
            // The age library adds a random stanza that is for nobody.
            _ if kind.ends_with("-grease") => {}
            // A tagged recipient has either version of its stanza, or the first and then this.
            "p256tagv2" | "mlkem768p256tagv2" => {
                let first_version = kind.trim_end_matches("v2");
                if previous_kind != first_version {
                    marks.push(first_version.into());
                }
            }
            "ssh-ed25519" | "ssh-rsa" => {
                marks.push(format!("{kind} {}", words.next().unwrap_or_default()));
            }
            _ => marks.push(kind.into()),
        }
        previous_kind = kind.into();
    }
    marks
}

/// What is left of `marks` when one is taken away for each of `others` that equals it.
fn without(marks: &[RecipientMark], others: &[RecipientMark]) -> Vec<RecipientMark> {
    let mut left = marks.to_vec();
    for other in others {
        if let Some(index) = left.iter().position(|mark| mark == other) {
            left.swap_remove(index);
        }
    }
    left
}
