//! age plugins: other programs that wrap and unwrap a key, usually with a hardware token.
//!
//! A plugin's name comes only from a key or a recipient that the user gave. Nothing in an encrypted
//! file can choose one.

use std::collections::HashSet;
use std::io;

use age::plugin::{Identity, IdentityPluginV1, Recipient, RecipientPluginV1};
use age::{DecryptError, EncryptError, NoCallbacks, Recipient as _};
use age_core::format::Stanza;

use super::conversation::Memory;
use super::{User, printable, slot};
use crate::keys::FileKey;
use crate::{Error, Result};

const MISSING: &str = "is not installed: no folder on the PATH has it";

/// A plugin, with all of its identities or all of its recipients.
pub(super) struct Plugin<K> {
    name: String,
    pub keys: Vec<K>,
    memory: Memory,
    is_known_to_start: bool,
}

impl<K> Plugin<K> {
    /// Adds a key to its plugin in a list.
    pub(super) fn add(plugins: &mut Vec<Self>, name: String, key: K) {
        let index = plugins.iter().position(|plugin| plugin.name == name).unwrap_or_else(|| {
            let memory = Memory::default();
            plugins.push(Self { name, keys: Vec::new(), memory, is_known_to_start: false });
            plugins.len() - 1
        });
        plugins[index].keys.push(key);
    }

    pub(super) fn failure(&self, cause: impl Into<String>) -> Error {
        failure(&self.name, cause)
    }
}

/// Looks for a plugin's program, without running it.
pub(super) fn check_installed(name: &str) -> Result<()> {
    IdentityPluginV1::new(name, &[], NoCallbacks).map(drop).map_err(|_| failure(name, MISSING))
}

impl Plugin<Identity> {
    /// Runs the plugin once for each identity, since only then is it known which one a PIN is for.
    /// One that fails doesn't stop the others from being tried.
    pub(super) fn unlock(&mut self, file: &[u8], user: &User) -> Result<FileKey> {
        let mut failure = None;
        for key in 0..self.keys.len() {
            match self.unlock_with(key, file, user) {
                Ok(file_key) => return Ok(file_key),
                Err(Error::WrongKey) => {}
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        Err(failure.unwrap_or(Error::WrongKey))
    }

    fn unlock_with(&mut self, key: usize, file: &[u8], user: &User) -> Result<FileKey> {
        let result = self.memory.converse(&program(&self.name), Some(key), user, |conversation| {
            let plugin = IdentityPluginV1::new(&self.name, &self.keys[key..=key], conversation);
            let plugin = plugin.map_err(|_| self.failure(MISSING))?;
            slot::open(file, [&plugin as _], |error| {
                self.failure(match error {
                    DecryptError::Io(error) => breakdown(&error),
                    DecryptError::Plugin(errors) => refusal(&errors),
                    _ => "gave a key that is not this file's".into(),
                })
            })
        });
        match result {
            Ok(_) => self.is_known_to_start = true,
            Err(Error::WrongKey) if !self.is_known_to_start => {
                self.check_starts()?;
                self.is_known_to_start = true;
            }
            Err(_) => {}
        }
        result
    }

    /// When it unwraps, the age library takes a program that can't be started for one whose keys
    /// don't fit. When it wraps it tells them apart, so this wraps nothing for nobody.
    fn check_starts(&self) -> Result<()> {
        let plugin = RecipientPluginV1::new(&self.name, &[], &[], NoCallbacks);
        match plugin.map_err(|_| self.failure(MISSING))?.wrap_file_key(&slot::throwaway_key()) {
            Err(EncryptError::Io(error)) if breakdown_after_start(&error).is_none() => {
                Err(self.failure(breakdown(&error)))
            }
            _ => Ok(()),
        }
    }
}

/// What a plugin is told to wrap a key for.
pub(super) enum Addressee {
    Recipient(Recipient),
    Identity(Identity),
}

impl Plugin<Addressee> {
    /// The stanzas for all of its recipients, and the labels that say what they may be mixed with.
    pub(super) fn wrap(
        &self,
        key: &age_core::format::FileKey,
        user: &User,
    ) -> Result<(Vec<Stanza>, HashSet<String>)> {
        let (mut recipients, mut identities) = (Vec::new(), Vec::new());
        for addressee in &self.keys {
            match addressee {
                Addressee::Recipient(recipient) => recipients.push(recipient.clone()),
                Addressee::Identity(identity) => identities.push(identity.clone()),
            }
        }
        let only_key = (self.keys.len() == 1).then_some(0);
        let (stanzas, labels) =
            self.memory.converse(&program(&self.name), only_key, user, |conversation| {
                let plugin =
                    RecipientPluginV1::new(&self.name, &recipients, &identities, conversation);
                plugin.map_err(|_| self.failure(MISSING))?.wrap_file_key(key).map_err(|error| {
                    self.failure(match error {
                        EncryptError::Io(error) => breakdown(&error),
                        EncryptError::Plugin(errors) => refusal(&errors),
                        other => refusal(&[other]),
                    })
                })
            })?;
        if stanzas.iter().any(|stanza| stanza.tag == "scrypt") {
            return Err(self.failure("encrypts with a passphrase, which xtink does by itself"));
        }
        Ok((stanzas, labels))
    }
}

fn program(name: &str) -> String {
    format!("age-plugin-{name}")
}

pub(super) fn failure(name: &str, cause: impl Into<String>) -> Error {
    Error::Plugin { program: program(name), cause: cause.into() }
}

/// What a plugin said when it refused.
fn refusal(errors: &[impl ToString]) -> String {
    let errors: Vec<_> = errors.iter().map(|error| printable(error.to_string().trim())).collect();
    format!("failed: {}", errors.join("; "))
}

/// Why the talk with a plugin broke down.
fn breakdown(error: &io::Error) -> String {
    breakdown_after_start(error).map_or_else(|| format!("can't be started: {error}"), String::from)
}

fn breakdown_after_start(error: &io::Error) -> Option<&'static str> {
    match error.kind() {
        io::ErrorKind::ConnectionAborted | io::ErrorKind::BrokenPipe => {
            Some("hung up without an answer")
        }
        io::ErrorKind::InvalidData => Some("said something that is not in age's plugin protocol"),
        _ => None,
    }
}
