use std::sync::{Arc, Mutex};

use xtink::{Keyring, Locks, Prompter, Result};
use zeroize::Zeroizing;

use crate::support::*;

/// Types these passphrases in turn, and notes each question.
pub struct Typist(Vec<&'static str>, Mutex<Vec<(String, bool)>>);

impl Typist {
    pub fn new(passphrases: &[&'static str]) -> Arc<Self> {
        Arc::new(Self(passphrases.into(), Mutex::default()))
    }

    pub fn questions(&self) -> Vec<(String, bool)> {
        self.1.lock().unwrap().clone()
    }

    /// A keyring that asks this typist, with one key file called `mine`.
    pub fn keyring(self: &Arc<Self>, contents: impl AsRef<[u8]>) -> Keyring {
        let mut keyring = Keyring::new();
        keyring.set_prompter(self.clone());
        assert!(keyring.add_named_key_file("mine", contents.as_ref()).unwrap().is_empty());
        keyring
    }
}

impl Prompter for Typist {
    fn key_passphrase(&self, key_file: &str, was_wrong: bool) -> Option<Zeroizing<String>> {
        let mut questions = self.1.lock().unwrap();
        questions.push((key_file.into(), was_wrong));
        self.0.get(questions.len() - 1).map(|&text| Zeroizing::new(text.into()))
    }
}

/// A file for the recipients in the contents of a recipients file.
pub fn file_for(recipients: impl AsRef<[u8]>) -> Vec<u8> {
    let mut locks = Locks::new();
    locks.add_recipients_file(recipients.as_ref()).unwrap();
    encrypt_with(options(&locks), b"data")
}

/// Opens a file that `file_for` made, or gives the message.
pub fn attempt(file: &[u8], keyring: &mut Keyring) -> Result<(), String> {
    let plaintext = decrypt_with(file, keyring, b"").map_err(|error| error.to_string())?;
    assert_eq!(plaintext, b"data");
    Ok(())
}

/// A text of several lines, as it arrives through editors, YAML and a secret store.
pub fn travelled_forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        crlf.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        crlf.into(),
        format!("# mine\n  {}", text.replace('\n', " \n\n  ")).into(),
        text.replace('\n', " ").into(),
    ]
}
