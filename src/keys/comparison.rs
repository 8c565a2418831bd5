//! Comparing a keyring with a header's slots, so that a replaced file keeps exactly its keys.

#[cfg(feature = "age")]
use super::age::PublicKey;
use super::file_key::KeyBoxCipher;
use super::{Key, Keyring, Locks};
use crate::Result;
use crate::format::{Header, Slot, age_stanzas};

impl Keyring {
    /// How many of the header's slots for key files none of these keys opens.
    pub(crate) fn count_missing_keys(&self, header: &Header) -> usize {
        let is_missing = |slot: &&Slot| {
            matches!(slot, Slot::Symmetric(None, _))
                && !self.keys().iter().any(|key| opens(key, slot, header))
        };
        header.key_slots().iter().filter(is_missing).count()
    }

    /// How many of these keys and identities the header lacks. No plugin is asked about its own.
    pub(crate) fn count_extra_keys(&mut self, header: &Header) -> Result<usize> {
        let extra = self.keys().len() - self.keys_in(header).count();
        #[cfg(feature = "age")]
        let extra = {
            let (identities, access) = self.identities();
            let all = identities.public_keys(&access, None)?.len();
            extra + all - self.identities_in(header)?.len()
        };
        Ok(extra)
    }

    fn keys_in(&self, header: &Header) -> impl Iterator<Item = &Key> {
        let slots = header.key_slots();
        self.keys().iter().filter(move |key| slots.iter().any(|slot| opens(key, slot, header)))
    }

    #[cfg(feature = "age")]
    fn identities_in(&mut self, header: &Header) -> Result<Vec<PublicKey>> {
        let Some(slot) = header.age_slot() else { return Ok(Vec::new()) };
        let (identities, access) = self.identities();
        identities.public_keys(&access, Some(slot))
    }
}

impl Locks {
    /// Like [`add_keys_of`](Self::add_keys_of), for only those that `header` has.
    ///
    /// A plugin doesn't tell the public key of its identity, so that is added only if there are no
    /// recipients yet. Otherwise it might be there twice.
    pub(crate) fn add_keys_in(&mut self, header: &Header, keyring: &mut Keyring) -> Result<()> {
        keyring.keys_in(header).try_for_each(|key| self.add_key(key.clone()))?;
        #[cfg(feature = "age")]
        {
            let mut keys = keyring.identities_in(header)?;
            keys.retain(|key| matches!(key, PublicKey::Text(_)) || !self.has_recipients());
            keys.into_iter().try_for_each(|key| self.add_public_key(key))?;
        }
        Ok(())
    }
}

impl Header {
    /// All that it shows of each recipient: the kind of stanza and, for an SSH key, its short hash.
    pub(crate) fn recipient_marks(&self) -> Vec<&[u8]> {
        let marks = age_stanzas(self.age_slot().unwrap_or_default()).map(|stanza| {
            let words = if stanza.starts_with(b"ssh-") { 2 } else { 1 };
            &stanza[..memchr::memchr_iter(b' ', stanza).nth(words - 1).unwrap_or(stanza.len())]
        });
        // The age library adds a random stanza that is for nobody.
        marks.filter(|mark| !mark.ends_with(b"-grease")).collect()
    }

    fn age_slot(&self) -> Option<&[u8]> {
        self.key_slots().iter().find_map(|slot| match slot {
            Slot::Age(file) => Some(&file[..]),
            _ => None,
        })
    }
}

fn opens(Key(key): &Key, slot: &Slot, header: &Header) -> bool {
    let lock = KeyBoxCipher { key, preamble: header.preamble(), params: None };
    matches!(slot, Slot::Symmetric(None, key_box) if lock.unlock(key_box).is_some())
}
