//! The keys that people already have, and adding keys to a file. Plugins are found on the PATH, so
//! the command's tests cover those.

#[cfg(feature = "age")]
mod identity_files;
mod keeping;
mod passphrase_files;
#[cfg(feature = "age")]
mod ssh;
#[cfg(feature = "age")]
mod support;

use std::panic::{RefUnwindSafe, UnwindSafe};

/// This is checked by compiling.
const _: () = {
    const fn has_every_auto_trait<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    has_every_auto_trait::<(xtink::Locks, xtink::Keyring, xtink::Decryptor, xtink::Passphrase)>();
    #[cfg(feature = "age")]
    has_every_auto_trait::<xtink::Identity>();
};
