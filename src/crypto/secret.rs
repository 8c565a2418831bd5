//! Key material, and randomness from the operating system.

use std::fmt;

use zeroize::Zeroize;

use crate::{Error, Result};

/// A 32-byte key that is wiped when dropped and never printed.
///
/// It lives on the heap, so that moving it leaves no copies behind.
#[derive(Clone, Default)]
pub(crate) struct Secret(Box<[u8; 32]>);

impl Secret {
    pub(crate) fn random() -> Result<Self> {
        let mut secret = Self::default();
        fill(secret.bytes_mut())?;
        Ok(secret)
    }

    pub(crate) fn bytes(&self) -> &[u8; 32] {
        &self.0
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8; 32] {
        &mut self.0
    }
}

impl Drop for Secret {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<secret>")
    }
}

/// Fresh random bytes, for salts and tokens.
pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    fill(&mut bytes)?;
    Ok(bytes)
}

fn fill(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(|error| Error::Random(error.into()))
}
