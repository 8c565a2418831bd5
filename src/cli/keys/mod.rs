//! Gathering the keys and passphrases that lock and open files.

mod key_files;
mod locker;
mod opener;
mod prompt;
#[cfg(feature = "age")]
mod prompter;
mod secrets;
mod ways_in;

#[cfg(feature = "age")]
pub use key_files::all_keys;
pub use locker::{LockOptions, Locker};
pub use opener::{Opener, cheaper_passphrase};
pub use secrets::PassphraseSource;
pub use ways_in::NewWaysIn;

pub(crate) use crate::keys::PASSPHRASE_VARIABLE as VARIABLE;
