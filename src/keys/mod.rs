//! Passphrases, keys and public keys, and how they lock and unlock a header.

#[cfg(feature = "age")]
mod age;
mod comparison;
mod file_key;
mod key;
mod key_kind;
mod keyring;
mod locks;
mod passphrase;
#[cfg(feature = "fs")]
mod secret_search;
mod text;
#[cfg(any(feature = "cli", browser_module))]
pub(crate) mod words;

#[cfg(feature = "age")]
pub use self::age::{Identity, Prompter};
pub(crate) use comparison::KeyChange;
pub(crate) use file_key::FileKey;
pub use key::Key;
pub use keyring::Keyring;
pub use locks::Locks;
pub(crate) use locks::recipients_in;
pub use passphrase::Passphrase;
#[cfg(feature = "fs")]
pub(crate) use secret_search::holds_secret_key;
#[cfg(feature = "cli")]
pub(crate) use text::patterns_in;

use crate::Error;

/// The environment variable that gives the command a passphrase. No other program may inherit it.
pub(crate) const PASSPHRASE_VARIABLE: &str = "XTINK_PASSPHRASE";

const fn malformed(cause: &'static str) -> Error {
    Error::MalformedKey { line: None, cause }
}
