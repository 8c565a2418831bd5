//! Telling the user what reading a tree meets, without repeating it.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Mutex;

use crate::cli::input::mending_notice;
use crate::cli::report::{Console, Name, Problem, damage, say};
use crate::file::Notice;
use crate::sync::lock;

/// After this many different messages, the old ones may be shown again.
const MAX_REMEMBERED: usize = 10_000;

/// A player asks for a bad segment over and over, so each message is shown once.
pub struct Warnings {
    console: &'static Console,
    shown: Mutex<HashSet<String>>,
}

impl Warnings {
    pub fn new(console: &'static Console) -> Self {
        Self { console, shown: Mutex::default() }
    }

    /// Shows a problem and counts it.
    pub fn report(&self, problem: Problem) {
        if self.is_new(problem.to_string()) {
            self.console.report(&problem);
        }
    }

    /// Names damage that `--salvage` has got past. It doesn't fail the run, but not even `--quiet`
    /// hides it, since what is played is then not what was encrypted.
    pub fn warn(&self, name: &Name, text: impl Display) {
        let message = format!("xtink: warning: {name}: {text}");
        if self.is_new(message.clone()) {
            say(format_args!("{message}"));
        }
    }

    pub fn tell(&self, name: &Name, notice: Notice) {
        match notice {
            Notice::Mended => self.console.notice(mending_notice(name)),
            Notice::LostEnd(size) => {
                self.warn(
                    name,
                    format_args!("its end is lost, so only its first {size} bytes are served"),
                );
            }
            Notice::ZeroFilled(gap) => {
                self.warn(
                    name,
                    format_args!("zeros stand in for damaged {}", damage::describe(&gap)),
                );
            }
        }
    }

    fn is_new(&self, message: String) -> bool {
        let mut shown = lock(&self.shown);
        if shown.len() == MAX_REMEMBERED {
            shown.clear();
        }
        shown.insert(message)
    }
}
