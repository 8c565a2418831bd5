//! The age file in a header's slot, which holds the file key.

use std::collections::HashSet;
use std::io::{Read, Write};

use age::DecryptError;
use age_core::format::Stanza;

use super::check_randomness;
use crate::crypto::Secret;
use crate::keys::FileKey;
use crate::{Error, Result};

pub(super) const DAMAGED: Error = Error::DamagedHeader("its public-key slot is not valid");
pub(super) const TOO_MANY: Error = Error::Invalid(
    "too many recipients: the limit is 127 classic or 40 post-quantum ones, and 64 KiB in all; \
     an age1tag recipient counts twice",
);

/// The stanzas and the bytes that a slot still has room for.
#[derive(Clone, Copy)]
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
    /// The room that is left after these stanzas.
    pub(super) fn after(self, stanzas: &[Stanza]) -> Result<Self> {
        let bytes = stanzas.iter().map(stored_len).sum();
        Ok(Self {
            stanzas: self.stanzas.checked_sub(stanzas.len()).ok_or(TOO_MANY)?,
            bytes: self.bytes.checked_sub(bytes).ok_or(TOO_MANY)?,
        })
    }
}

/// A stanza is a line of words after `->`, then Base64 in lines of 64 and a last, shorter one.
fn stored_len(Stanza { tag, args, body }: &Stanza) -> usize {
    let words: usize = args.iter().chain([tag]).map(|word| 1 + word.len()).sum();
    let symbols = (4 * body.len()).div_ceil(3);
    "->\n".len() + words + symbols + symbols / 64 + 1
}

/// The stanzas and labels that a recipient makes, for a dummy key.
pub(super) fn sample(recipient: &dyn age::Recipient) -> Result<(Vec<Stanza>, HashSet<String>)> {
    check_randomness()?;
    let dummy_key = age_core::format::FileKey::new(Box::default());
    recipient
        .wrap_file_key(&dummy_key)
        .map_err(|_| Error::Invalid("the age library refused this recipient"))
}

/// The age file that holds a file key.
pub(super) fn seal(encryptor: age::Encryptor, file_key: &FileKey) -> Result<Vec<u8>> {
    let mut writer = encryptor.wrap_output(Vec::new()).map_err(Error::Write)?;
    writer.write_all(file_key.0.bytes()).map_err(Error::Write)?;
    writer.finish().map_err(Error::Write)
}

/// Opens a slot whose limits have been checked. `explain` gives the error if an identity fails.
pub(super) fn open<'a>(
    file: &[u8],
    identities: impl IntoIterator<Item = &'a dyn age::Identity>,
    explain: impl FnOnce(DecryptError) -> Error,
) -> Result<FileKey> {
    // The unbuffered parser takes quadratic time.
    let decryptor = age::Decryptor::new_buffered(file).map_err(|_| DAMAGED)?;
    let mut reader = decryptor.decrypt(identities.into_iter()).map_err(|error| match error {
        DecryptError::NoMatchingKeys => Error::WrongKey,
        other => explain(other),
    })?;
    let mut key = Secret::default();
    reader.read_exact(key.bytes_mut()).map_err(|_| DAMAGED)?;
    // Nothing may follow the key.
    match reader.read(&mut [0]) {
        Ok(0) => Ok(FileKey(key)),
        _ => Err(DAMAGED),
    }
}
