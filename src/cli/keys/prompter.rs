//! Putting the questions of key files and plugins to the person at the terminal.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use zeroize::Zeroizing;

use super::prompt;
use crate::Prompter;
use crate::cli::os::Terminal;
use crate::cli::report::{self, Console, Name, Problem, escape_text, say};

/// Set once there is nobody to ask, so that this is reported once and not for every file.
static HAS_STOPPED: AtomicBool = AtomicBool::new(false);

pub fn stop_asking() {
    HAS_STOPPED.store(true, Ordering::Relaxed);
}

pub struct TerminalPrompter;

impl Prompter for TerminalPrompter {
    fn key_passphrase(&self, key_file: &str, was_wrong: bool) -> Option<Zeroizing<String>> {
        let name = Name::new(key_file);
        let remark = if was_wrong { prompt::WRONG } else { "" };
        unless_stopped(|| {
            let terminal = prompt::take_terminal(&name, "open files with --passphrase-file too")?;
            prompt::ask(&terminal, &name, &format!("{remark}Passphrase for the key {name}: "))
        })
    }

    /// `--quiet` doesn't hide this, since the plugin may be waiting for a touch.
    fn show(&self, program: &str, message: &str) {
        say(format_args!("{}", prefixed(program, message)));
    }

    fn ask_secret(&self, program: &str, question: &str) -> Option<Zeroizing<String>> {
        unless_stopped(|| {
            let terminal = take_terminal(program, question)?;
            prompt::ask(&terminal, &Name::new(program), &(prefixed(program, question) + " "))
        })
    }

    fn ask_text(&self, program: &str, question: &str) -> Option<String> {
        unless_stopped(|| {
            let terminal = take_terminal(program, question)?;
            report::hidden_during(|| read_line(&terminal, &prefixed(program, question)))
                .map_err(|error| Problem::io(&Name::new(program), "get an answer", error))
        })
    }

    fn confirm(&self, program: &str, question: &str, yes: &str, no: Option<&str>) -> Option<bool> {
        let Some(no) = no else {
            return self.ask_text(program, &format!("{question} [Enter] {yes}:")).map(|_| true);
        };
        loop {
            match self.ask_text(program, &format!("{question} [1] {yes} [2] {no}:"))?.trim() {
                "1" => return Some(true),
                "2" => return Some(false),
                _ => {}
            }
        }
    }
}

/// The library hears only that there was no answer, so the reason is shown here. The exit status
/// is not touched, since another key may yet open the file.
fn unless_stopped<T>(ask: impl FnOnce() -> Result<T, Problem>) -> Option<T> {
    if HAS_STOPPED.load(Ordering::Relaxed) {
        return None;
    }
    match ask() {
        Ok(answer) => Some(answer),
        Err(problem) => {
            Console::new(false).report(&problem);
            stop_asking();
            None
        }
    }
}

/// A plugin's words, with its name on every line so that it can't pass for xtink.
fn prefixed(program: &str, words: &str) -> String {
    let lines = words.trim_end().split('\n').map(|line| escape_text(&format!("{program}: {line}")));
    lines.collect::<Vec<_>>().join("\n")
}

fn take_terminal(program: &str, question: &str) -> Result<Terminal, Problem> {
    Terminal::take().map_err(|_| {
        let cause = format!("asks \"{}\", and there is no terminal to ask on", question.trim());
        Problem::failed(&Name::new(program), cause)
    })
}

fn read_line(terminal: &Terminal, prompt: &str) -> io::Result<String> {
    let (keyboard, mut screen) = terminal.with_echo()?;
    write!(screen, "{prompt} ")?;
    BufReader::new(keyboard).lines().next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))
}
