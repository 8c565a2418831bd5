//! The secret in a URL.

use std::fmt;
use std::str::FromStr;

use super::names::hex;
use crate::crypto::random;
use crate::{Error, Result};

/// The first part of a served URL's path. Whoever knows it can read what lies under it.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// A token of 128 random bits.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn generate() -> Result<Self> {
        Ok(Self(hex(&random::<16>()?)))
    }

    /// The token as it appears in a URL.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The token for the second, third and later of the URLs that would otherwise be the same.
    pub(crate) fn numbered(&self, number: u64) -> Self {
        if number == 1 { self.clone() } else { Self(format!("{}-{number}", self.0)) }
    }
}

impl FromStr for Token {
    type Err = Error;

    /// Takes from 16 to 256 ASCII letters, digits, hyphens and underscores.
    fn from_str(text: &str) -> Result<Self> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(16..=256).contains(&text.len()) || !text.bytes().all(is_allowed) {
            return Err(Error::Invalid("a token is 16 to 256 letters, digits, '-' and '_'"));
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Token").finish_non_exhaustive()
    }
}
