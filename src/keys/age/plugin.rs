//! age plugins: other programs that wrap and unwrap a key, usually with a hardware token.
//!
//! A plugin's name comes only from a key or a recipient that the user gave. Nothing in an encrypted
//! file can choose one.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, slice, thread};

use age::DecryptError;
use age::secrecy::ExposeSecret;
use age_core::format::{FileKey as AgeKey, Stanza};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use zeroize::Zeroizing;

use super::plugin_protocol::Connection;
use super::{Prompter, slot};
use crate::keys::FileKey;
use crate::sync::lock;
use crate::{Error, Result};

/// After this long the user is told who is waited for, since a token may want a touch.
const SLOW_RUN: Duration = Duration::from_secs(10);

const WRONG_KEY: &str = "gave a key that is not this file's";

/// An identity or a recipient that only a plugin understands.
#[derive(Clone)]
pub(in crate::keys) struct PluginKey {
    /// `age-plugin-NAME`
    program: String,
    /// The command that gives it to the plugin.
    command: &'static str,
    text: Zeroizing<String>,
}

impl PluginKey {
    pub(super) fn identity(identity: &age::plugin::Identity) -> Self {
        Self::new(identity.plugin(), "add-identity", identity.to_string())
    }

    pub(super) fn recipient(recipient: &age::plugin::Recipient) -> Self {
        Self::new(recipient.plugin(), "add-recipient", recipient.to_string())
    }

    fn new(name: &str, command: &'static str, text: String) -> Self {
        Self { program: format!("age-plugin-{name}"), command, text: Zeroizing::new(text) }
    }

    /// Looks for the plugin's program, without running it.
    pub(super) fn find_program(&self) -> Result<PathBuf> {
        // Under WSL, a plugin that talks to a token is usually a Windows program.
        which::which(&self.program)
            .or_else(|_| which::which(format!("{}.exe", self.program)))
            .map_err(|_| self.error("is not installed: no folder on the PATH has it"))
    }

    pub(super) fn error(&self, cause: impl Into<String>) -> Error {
        Error::Plugin { program: self.program.clone(), cause: cause.into() }
    }
}

/// Secret answers, such as PINs, by their question.
type Answers = HashMap<String, Zeroizing<String>>;

/// A plugin, with all of its identities or all of its recipients.
pub(super) struct Plugin {
    /// There is at least one.
    pub keys: Vec<PluginKey>,
    /// The answers that have worked, by the index of their key. A plugin is started for each file,
    /// so without these a folder would ask for the PIN once for each.
    answers: Mutex<HashMap<usize, Answers>>,
}

impl Plugin {
    /// Adds a key to its plugin in a list.
    pub(super) fn add(plugins: &mut Vec<Self>, key: PluginKey) {
        match plugins.iter_mut().find(|plugin| plugin.keys[0].program == key.program) {
            Some(plugin) => plugin.keys.push(key),
            None => plugins.push(Self { keys: vec![key], answers: Mutex::default() }),
        }
    }

    pub(super) fn error(&self, cause: &str) -> Error {
        self.keys[0].error(cause)
    }

    /// The stanzas for all of its recipients, and the labels that say what they may be mixed with.
    pub(super) fn wrap(
        &self,
        key: &AgeKey,
        prompter: &dyn Prompter,
    ) -> Result<(Vec<Stanza>, HashSet<String>)> {
        let wrap = |run: &mut Run| run.wrap(key);
        if self.keys.len() == 1 {
            return self.run_with_key(0, prompter, wrap);
        }
        // No answer is remembered, since it can't be told which key a question is about.
        let _turn = lock(&self.answers);
        wrap(&mut Run::new(&self.keys, prompter, Answers::new()))
    }

    /// Opens a slot with one of its identities. Each has a run of its own, since only then is it
    /// known which one a PIN is for.
    pub(super) fn unlock(
        &self,
        key: usize,
        slot: &[u8],
        prompter: &dyn Prompter,
    ) -> Result<FileKey> {
        self.run_with_key(key, prompter, |run| {
            let identity = PluginIdentity { run: Cell::new(Some(run)), error: Cell::new(None) };
            slot::open(slot, [&identity as _], |_| {
                identity.error.take().unwrap_or_else(|| self.error(WRONG_KEY))
            })
        })
    }

    /// Does a job with the answers that have worked for one key. Other threads wait, since a token
    /// and a person can each attend to only one thing.
    ///
    /// A token locks after a few wrong PINs. So an answer is remembered only once it has worked, it
    /// is given only once in a run, and it is forgotten the first time that a run with it fails.
    fn run_with_key<T>(
        &self,
        key: usize,
        prompter: &dyn Prompter,
        job: impl Fn(&mut Run) -> Result<T>,
    ) -> Result<T> {
        let mut answers = lock(&self.answers);
        let remembered = answers.entry(key).or_default();
        loop {
            let mut run = Run::new(slice::from_ref(&self.keys[key]), prompter, remembered.clone());
            let result = job(&mut run);
            let gave_old_answer = run.unused.len() < remembered.len();
            if result.is_ok() {
                remembered.extend(run.typed);
            } else if gave_old_answer {
                remembered.clear();
                continue;
            }
            return result;
        }
    }
}

/// A run as the age library's identity. That library's errors can't hold ours, so the true one is
/// left in `error`.
struct PluginIdentity<'a, 'b> {
    run: Cell<Option<&'a mut Run<'b>>>,
    error: Cell<Option<Error>>,
}

impl age::Identity for PluginIdentity<'_, '_> {
    fn unwrap_stanza(&self, stanza: &Stanza) -> Option<Result<AgeKey, DecryptError>> {
        self.unwrap_stanzas(slice::from_ref(stanza))
    }

    fn unwrap_stanzas(&self, stanzas: &[Stanza]) -> Option<Result<AgeKey, DecryptError>> {
        match self.run.take()?.unwrap(stanzas) {
            Ok(key) => key.map(Ok),
            Err(error) => {
                self.error.set(Some(error));
                Some(Err(DecryptError::DecryptionFailed))
            }
        }
    }
}

/// One run of a plugin, with some of its keys.
struct Run<'a> {
    keys: &'a [PluginKey],
    prompter: &'a dyn Prompter,
    /// The remembered answers that this run hasn't given yet.
    unused: Answers,
    /// The answers that the user has typed in this run.
    typed: Answers,
}

/// What a plugin has sent in a run, besides its questions.
#[derive(Default)]
struct Reply {
    stanzas: Vec<Stanza>,
    labels: HashSet<String>,
    file_key: Option<Zeroizing<Vec<u8>>>,
    errors: Vec<String>,
}

impl<'a> Run<'a> {
    fn new(keys: &'a [PluginKey], prompter: &'a dyn Prompter, remembered: Answers) -> Self {
        Self { keys, prompter, unused: remembered, typed: Answers::new() }
    }

    fn wrap(&mut self, key: &AgeKey) -> Result<(Vec<Stanza>, HashSet<String>)> {
        let reply = self.exchange("recipient-v1", |plugin| {
            plugin.send(&["extension-labels"], b"")?;
            plugin.send(&["wrap-file-key"], key.expose_secret())
        })?;
        self.check_errors(&reply)?;
        if reply.stanzas.is_empty() {
            return Err(self.keys[0].error("failed: it gave no stanza, and no reason"));
        }
        if reply.stanzas.iter().any(|stanza| stanza.tag == "scrypt") {
            return Err(
                self.keys[0].error("encrypts with a passphrase, which xtink does by itself")
            );
        }
        Ok((reply.stanzas, reply.labels))
    }

    /// The key in these stanzas, or `None` if none of them is for this identity.
    fn unwrap(&mut self, stanzas: &[Stanza]) -> Result<Option<AgeKey>> {
        let reply = self.exchange("identity-v1", |plugin| {
            for stanza in stanzas {
                let mut words = vec!["recipient-stanza", "0", &stanza.tag];
                words.extend(stanza.args.iter().map(String::as_str));
                plugin.send(&words, &stanza.body)?;
            }
            Ok(())
        })?;
        let Some(bytes) = &reply.file_key else {
            self.check_errors(&reply)?;
            return Ok(None);
        };
        let bytes: &[u8; 16] = bytes[..].try_into().map_err(|_| self.keys[0].error(WRONG_KEY))?;
        Ok(Some(AgeKey::init_with_mut(|key| key.copy_from_slice(bytes))))
    }

    fn check_errors(&self, reply: &Reply) -> Result<()> {
        if reply.errors.is_empty() {
            return Ok(());
        }
        Err(self.keys[0].error(format!("failed: {}", reply.errors.join("; "))))
    }

    /// Starts the plugin, sends it the keys and the request, and answers it until it is done.
    fn exchange(
        &mut self,
        state_machine: &str,
        send_request: impl FnOnce(&mut Connection) -> io::Result<()>,
    ) -> Result<Reply> {
        let key = &self.keys[0];
        let prompter = self.prompter;
        let mut plugin = Connection::start(&key.find_program()?, state_machine)
            .map_err(|error| key.error(format!("can't be started: {error}")))?;

        let reply = thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            // The reminder is only a courtesy, so the run goes on if its thread can't start.
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                if ended.recv_timeout(SLOW_RUN) == Err(RecvTimeoutError::Timeout) {
                    prompter.show(&key.program, "waiting for this plugin...");
                }
            });
            for key in self.keys {
                plugin.send(&[key.command, &key.text], b"")?;
            }
            send_request(&mut plugin)?;
            plugin.send(&["done"], b"")?;

            let mut reply = Reply::default();
            while let Some(command) = plugin.receive()? {
                self.answer(command, &mut plugin, &mut reply)?;
            }
            Ok(reply)
        });
        reply.map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::InvalidData => {
                key.error("said something that is not in age's plugin protocol")
            }
            _ => key.error("hung up without an answer"),
        })
    }

    fn answer(
        &mut self,
        command: Stanza,
        plugin: &mut Connection,
        reply: &mut Reply,
    ) -> io::Result<()> {
        let Stanza { tag, args, body } = command;
        let program = &self.keys[0].program;
        let words: Vec<_> = args.iter().map(String::as_str).collect();
        match (tag.as_str(), &words[..]) {
            ("msg", _) => self.prompter.show(program, &printable(&body)),
            ("request-public", _) => {
                let answer = self.prompter.ask_text(program, &printable(&body));
                return send_answer(plugin, answer.as_ref());
            }
            ("request-secret", _) => {
                let answer = self.secret_answer(printable(&body));
                return send_answer(plugin, answer.as_deref());
            }
            ("confirm", [yes, others @ ..]) => {
                let yes = decode_choice(yes)?;
                let no = others.first().copied().map(decode_choice).transpose()?;
                let choice = self.prompter.confirm(program, &printable(&body), &yes, no.as_deref());
                return match choice {
                    Some(true) => plugin.send(&["ok", "yes"], b""),
                    Some(false) => plugin.send(&["ok", "no"], b""),
                    None => plugin.send(&["fail"], b""),
                };
            }
            // The 0 is the index of the file, and a run is for only one.
            ("recipient-stanza", ["0", tag, ..]) => {
                reply.stanzas.push(Stanza { tag: (*tag).into(), args: args[2..].into(), body });
            }
            ("file-key", ["0"]) => reply.file_key = Some(Zeroizing::new(body)),
            ("labels", _) => reply.labels.extend(args),
            ("error", _) => {
                reply.errors.push(format!("({}) {}", words.join(" "), printable(&body).trim()));
            }
            ("confirm" | "recipient-stanza" | "file-key", _) => {
                return Err(io::ErrorKind::InvalidData.into());
            }
            _ => return plugin.send(&["unsupported"], b""),
        }
        plugin.send(&["ok"], b"")
    }

    fn secret_answer(&mut self, question: String) -> Option<Zeroizing<String>> {
        if let Some(answer) = self.unused.remove(&question) {
            return Some(answer);
        }
        let answer = self.prompter.ask_secret(&self.keys[0].program, &question)?;
        self.typed.insert(question, answer.clone());
        Some(answer)
    }
}

fn send_answer(plugin: &mut Connection, answer: Option<&String>) -> io::Result<()> {
    match answer {
        Some(answer) => plugin.send(&["ok"], answer.as_bytes()),
        None => plugin.send(&["fail"], b""),
    }
}

fn decode_choice(word: &str) -> io::Result<String> {
    let text = BASE64.decode(word).map_err(|_| io::ErrorKind::InvalidData)?;
    Ok(printable(&text))
}

/// Text from a plugin, which may have several lines, without anything that would steer a terminal.
fn printable(text: &[u8]) -> String {
    let is_unsafe = |c: char| crate::name::is_unprintable(c) && !matches!(c, '\n' | '\t');
    String::from_utf8_lossy(text).replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}")
}
