//! Gathering the keys and passphrases that lock and open files.

mod key_files;
mod locker;
mod opener;
mod prompt;
#[cfg(feature = "age")]
mod prompter;
mod secrets;
mod user_keys;

#[cfg(feature = "age")]
pub use key_files::all_keys;
pub use locker::{LockOptions, Locker};
pub use opener::{Opener, cheaper_passphrase};
pub use secrets::PassphraseSource;
pub use user_keys::{NewUserKeys, locks_for_prompt, locks_for_recipients, locks_for_secrets};

pub(crate) use crate::keys::PASSPHRASE_VARIABLE as VARIABLE;
