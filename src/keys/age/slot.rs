//! The age file in a header's slot, which holds the file key.

use std::collections::HashSet;
use std::io::{Read, Write};

use age::DecryptError;
use age_core::format::Stanza;

use super::check_randomness;
use crate::crypto::Secret;
use crate::format::Slot;
use crate::keys::FileKey;
use crate::{Error, Result};

pub(super) const DAMAGED: Error = Error::DamagedHeader("its public-key slot is not valid");
pub(super) const TOO_MANY: Error = Error::Invalid(
    "too many recipients: the limit is 127 classic or 40 post-quantum ones, and 64 KiB in all",
);

/// The stanzas and the bytes that a slot still has room for.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlotCapacity {
    stanzas: usize,
    bytes: usize,
}

impl Default for SlotCapacity {
    /// A reader allows 128 stanzas and 64 KiB. The age library adds a random stanza of its own, and
    /// that, the first line, the MAC and the payload come to less than 400 bytes.
    fn default() -> Self {
        Self { stanzas: 127, bytes: usize::from(u16::MAX) - 400 }
    }
}

impl SlotCapacity {
    /// The room that these stanzas would leave.
    pub(super) fn less(self, stanzas: &[Stanza]) -> Result<Self> {
        let bytes = stanzas.iter().map(stored_len).sum();
        match (self.stanzas.checked_sub(stanzas.len()), self.bytes.checked_sub(bytes)) {
            (Some(stanzas), Some(bytes)) => Ok(Self { stanzas, bytes }),
            _ => Err(TOO_MANY),
        }
    }
}

/// A stanza is a line of words after `->`, then Base64 in lines of 64 and a last, shorter one.
fn stored_len(Stanza { tag, args, body }: &Stanza) -> usize {
    let words: usize = args.iter().chain([tag]).map(|word| 1 + word.len()).sum();
    let symbols = (4 * body.len()).div_ceil(3);
    "->\n".len() + words + symbols + symbols / 64 + 1
}

/// The stanzas and labels that a recipient makes, here of a key that protects nothing.
pub(super) fn sample(recipient: &dyn age::Recipient) -> Result<(Vec<Stanza>, HashSet<String>)> {
    check_randomness()?;
    recipient
        .wrap_file_key(&throwaway_key())
        .map_err(|_| Error::Invalid("the age library refused this recipient"))
}

pub(super) fn throwaway_key() -> age_core::format::FileKey {
    age_core::format::FileKey::new(Box::default())
}

pub(super) fn seal(encryptor: age::Encryptor, file_key: &FileKey) -> Result<Slot> {
    let file = encryptor.wrap_output(Vec::new()).and_then(|mut writer| {
        writer.write_all(file_key.0.bytes())?;
        writer.finish()
    });
    file.map(Slot::Age).map_err(Error::Write)
}

/// Opens a slot whose limits have been checked. `blame` explains an identity's failure.
pub(super) fn open<'a>(
    file: &[u8],
    identities: impl IntoIterator<Item = &'a dyn age::Identity>,
    blame: impl FnOnce(DecryptError) -> Error,
) -> Result<FileKey> {
    // The unbuffered parser takes quadratic time.
    let decryptor = age::Decryptor::new_buffered(file).map_err(|_| DAMAGED)?;
    let mut reader = decryptor.decrypt(identities.into_iter()).map_err(|error| match error {
        DecryptError::NoMatchingKeys => Error::WrongKey,
        other => blame(other),
    })?;
    let mut key = Secret::default();
    match reader.read_exact(key.bytes_mut()).and_then(|()| reader.read(&mut [0])) {
        Ok(0) => Ok(FileKey(key)),
        _ => Err(DAMAGED),
    }
}

/// The first attempt that opens a slot. A key that fails doesn't stop the others from being tried,
/// but if none works, its error says more than "wrong key".
pub(super) fn first_success(attempts: impl Iterator<Item = Result<FileKey>>) -> Result<FileKey> {
    let mut failure = None;
    for attempt in attempts {
        match attempt {
            Ok(file_key) => return Ok(file_key),
            Err(Error::WrongKey) => {}
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    Err(failure.unwrap_or(Error::WrongKey))
}
