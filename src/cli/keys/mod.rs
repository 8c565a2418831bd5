//! Gathering the keys and passphrases that lock and open files.

mod locker;
mod opener;
mod prompt;
mod secrets;

pub use locker::{LockOptions, Locker};
pub use opener::{Opener, Unlock, kdf_cost};
pub use secrets::{PassphraseSource, VARIABLE};
