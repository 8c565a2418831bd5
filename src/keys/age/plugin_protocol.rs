//! One run of an age plugin, in age's plugin protocol (c2sp.org/age-plugin).
//!
//! We send our commands and `done`. Then the plugin sends its own, and we answer each, until it
//! sends `done` too. Every message is an age stanza.
//!
//! The age library has a client too, but it gives a plugin the whole environment, with the user's
//! passphrase in it.

use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use age_core::format::{Stanza, read};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use zeroize::Zeroizing;

use crate::keys::PASSPHRASE_VARIABLE;

/// The bytes of a stanza's body that fill one line of Base64.
const BYTES_PER_LINE: usize = 48;

/// Room for any message with a secret in it, since a buffer that grows leaves a copy behind.
const BUFFER_SIZE: usize = 4096;

/// A running plugin.
pub(super) struct Connection {
    // The pipes are dropped first, which tells the plugin to exit.
    to_plugin: ChildStdin,
    from_plugin: BufReader<ChildStdout>,
    process: Process,
    /// Whether `AGEDEBUG=plugin` asks for the exchange to be shown on stderr.
    is_shown: bool,
}

impl Connection {
    /// `state_machine` is `recipient-v1` to wrap a key, or `identity-v1` to unwrap one.
    pub(super) fn start(program: &Path, state_machine: &str) -> io::Result<Self> {
        let is_shown = env::var_os("AGEDEBUG").is_some_and(|value| value == "plugin");
        let mut child = Command::new(program.canonicalize()?)
            .arg(format!("--age-plugin={state_machine}"))
            .env_remove(PASSPHRASE_VARIABLE)
            // As in age, a plugin can't rely on the user's working folder.
            .current_dir(env::temp_dir())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(if is_shown { Stdio::inherit() } else { Stdio::null() })
            .spawn()?;
        Ok(Self {
            to_plugin: child.stdin.take().expect("stdin is piped"),
            from_plugin: BufReader::new(child.stdout.take().expect("stdout is piped")),
            process: Process { child, is_done: false },
            is_shown,
        })
    }

    /// Sends a stanza: a line of words, then the body in Base64, whose last line is short.
    pub(super) fn send(&mut self, words: &[&str], body: &[u8]) -> io::Result<()> {
        let mut text = Zeroizing::new(String::with_capacity(BUFFER_SIZE));
        text.push_str("->");
        for word in words {
            text.push(' ');
            text.push_str(word);
        }
        text.push('\n');
        let (full_lines, last_line) = body.as_chunks::<BYTES_PER_LINE>();
        for line in full_lines {
            BASE64.encode_string(line, &mut text);
            text.push('\n');
        }
        BASE64.encode_string(last_line, &mut text);
        text.push('\n');
        self.show(&text);
        self.to_plugin.write_all(text.as_bytes())
    }

    /// The plugin's next command, or `None` once it is done.
    pub(super) fn receive(&mut self) -> io::Result<Option<Stanza>> {
        let mut text = Zeroizing::new(String::with_capacity(BUFFER_SIZE));
        let command: Stanza = loop {
            let start_of_line = text.len();
            if self.from_plugin.read_line(&mut text)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.show(&text[start_of_line..]);
            match read::age_stanza(text.as_bytes()) {
                Ok((_, stanza)) => break stanza.into(),
                Err(error) if error.is_incomplete() => {}
                Err(_) => return Err(io::ErrorKind::InvalidData.into()),
            }
        };
        if command.tag == "done" {
            self.process.is_done = true;
            return Ok(None);
        }
        Ok(Some(command))
    }

    fn show(&self, text: &str) {
        if self.is_shown {
            _ = io::stderr().write_all(text.as_bytes());
        }
    }
}

/// A plugin's process, which is waited for when dropped. One that isn't done is killed first.
struct Process {
    child: Child,
    is_done: bool,
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_done {
            _ = self.child.kill();
        }
        _ = self.child.wait();
    }
}
