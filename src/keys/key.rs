//! Secret keys, and their text form.

use bech32::primitives::decode::CheckedHrpstring;
use bech32::{Bech32m, Hrp};
use zeroize::Zeroizing;

use super::malformed;
use crate::Result;
use crate::crypto::{Secret, derive};

const PREFIX: Hrp = Hrp::parse_unchecked("xtink-key-");

/// The prefix, the separator, 32 bytes at five bits a character, and the checksum.
const ENCODED_LEN: usize = 10 + 1 + 52 + 6;

/// A 32-byte secret key, as a key file holds. Wiped when dropped.
#[derive(Clone, Debug)]
pub struct Key(pub(super) Secret);

impl Key {
    /// A fresh key.
    ///
    /// # Errors
    ///
    /// [`Error::Random`](crate::Error::Random).
    pub fn generate() -> Result<Self> {
        Secret::random().map(Self)
    }

    /// A key from uniformly random bytes. For anything less, use a
    /// [`Passphrase`](crate::Passphrase).
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        let mut secret = Secret::default();
        secret.bytes_mut().copy_from_slice(bytes);
        Self(secret)
    }

    /// The key as a line of a key file: `XTINK-KEY-1...`.
    pub fn encode(&self) -> Zeroizing<String> {
        let mut text = Zeroizing::new(String::with_capacity(ENCODED_LEN));
        bech32::encode_upper_to_fmt::<Bech32m, String>(&mut text, PREFIX, self.0.bytes())
            .expect("32 bytes are within Bech32m's length limit");
        text
    }

    /// Another secret, for the use that `label` names.
    pub(crate) fn derive(&self, label: &str) -> Secret {
        let mut derived = Secret::default();
        derive(label, &[self.0.bytes()], derived.bytes_mut());
        derived
    }

    pub(crate) fn decode(entry: &str) -> Result<Self> {
        if entry.len() != ENCODED_LEN {
            return Err(malformed(
                "the key is mistyped: it must be 69 characters long, and alone on its line",
            ));
        }
        let mistyped = || malformed("the key is mistyped: its checksum is wrong");
        let entry = Zeroizing::new(entry.to_ascii_uppercase());
        let checked = CheckedHrpstring::new::<Bech32m>(&entry).map_err(|_| mistyped())?;
        if checked.hrp() != PREFIX || checked.validate_segwit_padding().is_err() {
            return Err(mistyped());
        }
        let mut secret = Secret::default();
        for (to, from) in secret.bytes_mut().iter_mut().zip(checked.byte_iter()) {
            *to = from;
        }
        Ok(Self(secret))
    }
}
