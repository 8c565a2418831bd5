//! One run of a plugin: passing its questions on, and answering those that it has asked before.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use age::secrecy::SecretString;
use zeroize::Zeroizing;

use super::{User, printable};
use crate::Result;
use crate::sync::lock;

/// Secret answers, by their question.
type Answers = HashMap<String, Zeroizing<String>>;

/// The secret answers that have worked with one plugin, for each of its keys.
///
/// The age library starts a plugin anew for each file, so without these a tree would ask for the
/// PIN once a file.
#[derive(Default)]
pub(super) struct Memory(Mutex<HashMap<usize, Answers>>);

impl Memory {
    /// Runs a plugin through `run`. Other threads wait, since a token and a person can each attend
    /// to only one thing.
    ///
    /// A token locks after a few wrong PINs. So an answer is remembered only once it has worked, it
    /// is given only once in a run, and it is forgotten the first time that a run with it fails.
    ///
    /// A plugin may ask the same question for each of its keys, so answers are kept apart by `key`,
    /// the index of the only one that this run is given. A run with several remembers nothing.
    pub(super) fn converse<T>(
        &self,
        program: &str,
        key: Option<usize>,
        user: &User,
        run: impl Fn(Conversation) -> Result<T>,
    ) -> Result<T> {
        let (mut by_key, mut discarded) = (lock(&self.0), Answers::new());
        let remembered = key.map_or(&mut discarded, |key| by_key.entry(key).or_default());
        loop {
            let state = State { unused: remembered.clone(), ..State::default() };
            let state = Arc::new(Mutex::new(state));
            let (program, user) = (program.into(), user.clone());
            let result = run(Conversation { program, user, state: state.clone() });
            let State { unused, typed } = std::mem::take(&mut *lock(&state));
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

#[derive(Clone)]
pub(super) struct Conversation {
    program: String,
    user: User,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// The remembered answers that this run hasn't had yet.
    unused: Answers,
    typed: Answers,
}

impl age::Callbacks for Conversation {
    fn display_message(&self, message: &str) {
        self.user.0.show(&self.program, &printable(message));
    }

    fn confirm(&self, question: &str, yes: &str, no: Option<&str>) -> Option<bool> {
        let no = no.map(printable);
        self.user.0.confirm(&self.program, &printable(question), &printable(yes), no.as_deref())
    }

    fn request_public_string(&self, question: &str) -> Option<String> {
        self.user.0.ask_text(&self.program, &printable(question))
    }

    fn request_passphrase(&self, question: &str) -> Option<SecretString> {
        let mut state = lock(&self.state);
        if let Some(answer) = state.unused.remove(question) {
            return Some(answer.as_str().into());
        }
        let answer = self.user.0.ask_secret(&self.program, &printable(question))?;
        state.typed.insert(question.into(), answer.clone());
        Some(answer.as_str().into())
    }
}
