//! The questions that keys have for their user.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use zeroize::Zeroizing;

/// Asks the user for the passphrase of a key file, and passes on what age plugins say.
///
/// By default each method gives no answer, which fails only the key that needed one. `program` is a
/// plugin's name, such as `age-plugin-yubikey`. Its words have no control characters but line ends
/// and tabs. A method may be called on any thread.
#[allow(unused_variables)]
pub trait Prompter: Send + Sync + RefUnwindSafe {
    /// Asks for the passphrase of a private SSH key or an encrypted identity file.
    ///
    /// It is called when the file is first needed, and up to twice more with `was_wrong` set. A
    /// keyring never asks again for that file, whatever came of it.
    fn key_passphrase(&self, key_file: &str, was_wrong: bool) -> Option<Zeroizing<String>> {
        None
    }

    /// Shows a plugin's message, such as a request to touch a token.
    fn show(&self, program: &str, message: &str) {}

    /// Asks a plugin's question without showing the answer, which is usually a PIN.
    ///
    /// An answer that worked is given again when the plugin asks the same, about the same key, for
    /// another file.
    fn ask_secret(&self, program: &str, question: &str) -> Option<Zeroizing<String>> {
        None
    }

    /// Asks a plugin's question whose answer is no secret.
    fn ask_text(&self, program: &str, question: &str) -> Option<String> {
        None
    }

    /// Offers a plugin's one or two choices, and returns whether the user took `yes`.
    fn confirm(&self, program: &str, question: &str, yes: &str, no: Option<&str>) -> Option<bool> {
        None
    }
}

/// Whoever answers for a keyring or a set of locks.
#[derive(Clone)]
pub(in crate::keys) struct User(pub Arc<dyn Prompter>);

impl Default for User {
    fn default() -> Self {
        struct Nobody;
        impl Prompter for Nobody {}
        Self(Arc::new(Nobody))
    }
}

impl fmt::Debug for User {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("User").finish_non_exhaustive()
    }
}
