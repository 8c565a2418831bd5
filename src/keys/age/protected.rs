//! Keys that are behind a passphrase of their own.

use super::User;
use crate::{Error, Result};

const TRIES: usize = 3;

/// What a keyring has for getting at keys that are behind a passphrase or a plugin.
pub(in crate::keys) struct Means<'a> {
    pub user: &'a User,
    /// A passphrase to try before asking for one.
    pub passphrase: Option<&'a str>,
    /// The most bytes that hashing a passphrase may use.
    pub max_memory: u64,
}

/// What a key file holds, once its passphrase has been asked for. That happens only once.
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
        means: &Means,
        decrypt: impl Fn(&str) -> Result<Option<T>>,
    ) -> Result<&mut T> {
        let name = &self.name;
        let outcome = self.outcome.get_or_insert_with(|| ask(name, means, decrypt));
        outcome.as_mut().map_err(|cause| Error::UnusableKey(cause.clone()))
    }
}

fn ask<T>(
    name: &str,
    means: &Means,
    decrypt: impl Fn(&str) -> Result<Option<T>>,
) -> Result<T, String> {
    let given = means.passphrase.map(|passphrase| passphrase.to_owned().into());
    let typed = (0..TRIES).map_while(|tries| means.user.0.key_passphrase(name, tries > 0));
    let mut failure = format!("{name} needs its passphrase, and none was given");
    for passphrase in given.into_iter().chain(typed) {
        match decrypt(&passphrase).map_err(|error| format!("{name}: {error}"))? {
            Some(keys) => return Ok(keys),
            None => failure = format!("wrong passphrase for {name}"),
        }
    }
    Err(failure)
}
