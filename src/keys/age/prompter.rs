//! Asking the user for a private key's passphrase, and passing on the questions of plugins.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use zeroize::Zeroizing;

use crate::{Error, Result};

const TRIES: usize = 3;

/// Asks the user for the passphrase of a private key, and passes on what age plugins say.
///
/// By default each method gives no answer, which fails only the key that needed one. `program` is a
/// plugin's name, such as `age-plugin-yubikey`. Its messages have no control characters but line ends
/// and tabs. A method may be called on any thread.
#[allow(unused_variables)]
pub trait Prompter: Send + Sync + RefUnwindSafe {
    /// Asks for the passphrase of a private SSH key or an encrypted identity file.
    ///
    /// It is called when the file is first needed, and up to twice more with `was_wrong` set. A
    /// keyring never asks again for that file, even after a failure.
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

/// The prompter of a keyring or a set of locks. The default gives no answers.
#[derive(Clone)]
pub(in crate::keys) struct SharedPrompter(pub Arc<dyn Prompter>);

impl Default for SharedPrompter {
    fn default() -> Self {
        struct NoAnswers;
        impl Prompter for NoAnswers {}
        Self(Arc::new(NoAnswers))
    }
}

impl fmt::Debug for SharedPrompter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompter").finish_non_exhaustive()
    }
}

/// What it takes to use a key that needs a passphrase or a plugin.
pub(in crate::keys) struct KeyAccess<'a> {
    pub prompter: &'a dyn Prompter,
    /// A passphrase to try before asking for one.
    pub passphrase: Option<&'a str>,
    /// The most bytes that hashing a passphrase may use.
    pub max_memory: u64,
}

/// A key that a passphrase protects. It is unlocked on first use, and the outcome is kept.
pub(super) struct Protected<T> {
    name: String,
    outcome: Option<Result<T, String>>,
}

impl<T> Protected<T> {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), outcome: None }
    }

    /// The keys. `decrypt` is given each passphrase to try, and returns `None` for a wrong one.
    pub(super) fn open(
        &mut self,
        access: &KeyAccess,
        decrypt: impl Fn(&str) -> Result<Option<T>>,
    ) -> Result<&mut T> {
        let name = &self.name;
        let outcome = self.outcome.get_or_insert_with(|| ask(name, access, decrypt));
        outcome.as_mut().map_err(|cause| Error::UnusableKey(cause.clone()))
    }
}

/// Tries the passphrase that was given, and then asks for one. The error is a message.
fn ask<T>(
    name: &str,
    access: &KeyAccess,
    decrypt: impl Fn(&str) -> Result<Option<T>>,
) -> Result<T, String> {
    let decrypt =
        |passphrase: &str| decrypt(passphrase).map_err(|error| format!("{name}: {error}"));
    if let Some(passphrase) = access.passphrase
        && let Some(keys) = decrypt(passphrase)?
    {
        return Ok(keys);
    }
    let mut has_tried = access.passphrase.is_some();
    for attempt in 0..TRIES {
        let Some(passphrase) = access.prompter.key_passphrase(name, attempt > 0) else { break };
        if let Some(keys) = decrypt(&passphrase)? {
            return Ok(keys);
        }
        has_tried = true;
    }
    if has_tried {
        Err(format!("wrong passphrase for {name}"))
    } else {
        Err(format!("{name} needs its passphrase, and none was given"))
    }
}
