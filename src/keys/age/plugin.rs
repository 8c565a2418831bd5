//! age plugins: other programs that wrap and unwrap a key, usually with a hardware token.
//!
//! A plugin's name comes only from a key or a recipient that the user gave. Nothing in an encrypted
//! file can choose one.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::{Arc, Mutex};

use age::plugin::{Identity, IdentityPluginV1, Recipient, RecipientPluginV1};
use age::secrecy::SecretString;
use age::{DecryptError, EncryptError, NoCallbacks, Recipient as _};
use age_core::format::Stanza;
use zeroize::Zeroizing;

use super::{SharedPrompter, slot};
use crate::keys::FileKey;
use crate::sync::lock;
use crate::{Error, Result};

const MISSING: &str = "is not installed: no folder on the PATH has it";

/// A plugin, with all of its identities or all of its recipients.
pub(super) struct Plugin<K> {
    name: String,
    pub keys: Vec<K>,
    answers: AnswerCache,
    is_known_to_start: bool,
}

impl<K> Plugin<K> {
    /// Adds a key to its plugin in a list.
    pub(super) fn add(plugins: &mut Vec<Self>, name: String, key: K) {
        let index = plugins.iter().position(|plugin| plugin.name == name).unwrap_or_else(|| {
            let answers = AnswerCache::default();
            plugins.push(Self { name, keys: Vec::new(), answers, is_known_to_start: false });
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
    pub(super) fn unlock(&mut self, file: &[u8], prompter: &SharedPrompter) -> Result<FileKey> {
        slot::first_success((0..self.keys.len()).map(|key| self.unlock_with(key, file, prompter)))
    }

    fn unlock_with(
        &mut self,
        key: usize,
        file: &[u8],
        prompter: &SharedPrompter,
    ) -> Result<FileKey> {
        let result =
            self.answers.run_plugin(&program(&self.name), Some(key), prompter, |callbacks| {
                let plugin = IdentityPluginV1::new(&self.name, &self.keys[key..=key], callbacks);
                let plugin = plugin.map_err(|_| self.failure(MISSING))?;
                slot::open(file, [&plugin as _], |error| {
                    self.failure(match error {
                        DecryptError::Io(error) => describe_io_error(&error),
                        DecryptError::Plugin(errors) => describe_refusal(&errors),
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
    /// don't fit. When it wraps it tells them apart, so this wraps a dummy key for no recipient.
    fn check_starts(&self) -> Result<()> {
        let plugin = RecipientPluginV1::new(&self.name, &[], &[], NoCallbacks);
        match plugin.map_err(|_| self.failure(MISSING))?.wrap_file_key(&slot::throwaway_key()) {
            Err(EncryptError::Io(error)) if protocol_error(&error).is_none() => {
                Err(self.failure(describe_io_error(&error)))
            }
            _ => Ok(()),
        }
    }
}

/// What a plugin is told to wrap a key for.
pub(super) enum PluginRecipient {
    Recipient(Recipient),
    Identity(Identity),
}

impl Plugin<PluginRecipient> {
    /// The stanzas for all of its recipients, and the labels that say what they may be mixed with.
    pub(super) fn wrap(
        &self,
        key: &age_core::format::FileKey,
        prompter: &SharedPrompter,
    ) -> Result<(Vec<Stanza>, HashSet<String>)> {
        let (mut recipients, mut identities) = (Vec::new(), Vec::new());
        for recipient in &self.keys {
            match recipient {
                PluginRecipient::Recipient(recipient) => recipients.push(recipient.clone()),
                PluginRecipient::Identity(identity) => identities.push(identity.clone()),
            }
        }
        let only_key = (self.keys.len() == 1).then_some(0);
        let (stanzas, labels) =
            self.answers.run_plugin(&program(&self.name), only_key, prompter, |callbacks| {
                let plugin =
                    RecipientPluginV1::new(&self.name, &recipients, &identities, callbacks);
                plugin.map_err(|_| self.failure(MISSING))?.wrap_file_key(key).map_err(|error| {
                    self.failure(match error {
                        EncryptError::Io(error) => describe_io_error(&error),
                        EncryptError::Plugin(errors) => describe_refusal(&errors),
                        other => describe_refusal(&[other]),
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
fn describe_refusal(errors: &[impl ToString]) -> String {
    let errors: Vec<_> = errors.iter().map(|error| printable(error.to_string().trim())).collect();
    format!("failed: {}", errors.join("; "))
}

/// The message for an I/O error while running a plugin.
fn describe_io_error(error: &io::Error) -> String {
    protocol_error(error).map_or_else(|| format!("can't be started: {error}"), String::from)
}

fn protocol_error(error: &io::Error) -> Option<&'static str> {
    match error.kind() {
        io::ErrorKind::ConnectionAborted | io::ErrorKind::BrokenPipe => {
            Some("hung up without an answer")
        }
        io::ErrorKind::InvalidData => Some("said something that is not in age's plugin protocol"),
        _ => None,
    }
}

/// Secret answers, by their question.
type Answers = HashMap<String, Zeroizing<String>>;

/// The secret answers that have worked with one plugin, for each of its keys.
///
/// The age library starts a plugin anew for each file, so without these a tree would ask for the
/// PIN once a file.
#[derive(Default)]
struct AnswerCache(Mutex<HashMap<usize, Answers>>);

impl AnswerCache {
    /// Runs a plugin through `run`. Other threads wait, since a token and a person can each attend
    /// to only one thing.
    ///
    /// A token locks after a few wrong PINs. So an answer is remembered only once it has worked, it
    /// is given only once in a run, and it is forgotten the first time that a run with it fails.
    ///
    /// A plugin may ask the same question for each of its keys, so answers are kept apart by `key`,
    /// the index of the only one that this run is given. A run with several remembers nothing.
    fn run_plugin<T>(
        &self,
        program: &str,
        key: Option<usize>,
        prompter: &SharedPrompter,
        run: impl Fn(PluginCallbacks) -> Result<T>,
    ) -> Result<T> {
        let (mut by_key, mut discarded) = (lock(&self.0), Answers::new());
        let remembered = key.map_or(&mut discarded, |key| by_key.entry(key).or_default());
        loop {
            let state = RunAnswers { unused: remembered.clone(), ..RunAnswers::default() };
            let state = Arc::new(Mutex::new(state));
            let (program, prompter) = (program.into(), prompter.clone());
            let result = run(PluginCallbacks { program, prompter, state: state.clone() });
            let RunAnswers { unused, typed } = std::mem::take(&mut *lock(&state));
            match result {
                Ok(_) => remembered.extend(typed),
                Err(_) if unused.len() < remembered.len() => {
                    remembered.clear();
                    continue;
                }
                Err(_) => {}
            }
            return result;
        }
    }
}

/// Answers the questions of one run of a plugin, from the cache or by asking the user.
#[derive(Clone)]
struct PluginCallbacks {
    program: String,
    prompter: SharedPrompter,
    state: Arc<Mutex<RunAnswers>>,
}

#[derive(Default)]
struct RunAnswers {
    /// The remembered answers that this run hasn't had yet.
    unused: Answers,
    typed: Answers,
}

impl age::Callbacks for PluginCallbacks {
    fn display_message(&self, message: &str) {
        self.prompter.0.show(&self.program, &printable(message));
    }

    fn confirm(&self, question: &str, yes: &str, no: Option<&str>) -> Option<bool> {
        let no = no.map(printable);
        self.prompter.0.confirm(&self.program, &printable(question), &printable(yes), no.as_deref())
    }

    fn request_public_string(&self, question: &str) -> Option<String> {
        self.prompter.0.ask_text(&self.program, &printable(question))
    }

    fn request_passphrase(&self, question: &str) -> Option<SecretString> {
        let mut state = lock(&self.state);
        if let Some(answer) = state.unused.remove(question) {
            return Some(answer.as_str().into());
        }
        let answer = self.prompter.0.ask_secret(&self.program, &printable(question))?;
        state.typed.insert(question.into(), answer.clone());
        Some(answer.as_str().into())
    }
}

/// Text from a plugin, without the control characters that would steer a terminal.
fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}")
}
