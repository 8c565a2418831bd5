//! Telling the kinds of key apart by their text, so that one in the wrong place can be named.

use zeroize::Zeroizing;

use super::malformed;
use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyText {
    Key,
    Identity,
    Recipient,
    Ssh,
    Plugin,
    EncryptedIdentity,
    Unknown,
}

impl KeyText {
    pub(super) fn of(entry: &str) -> Self {
        let entry = Zeroizing::new(entry.to_ascii_lowercase());
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| entry.starts_with(prefix));
        // In Bech32 the last `1` ends the prefix. A plugin's recipients have its name in theirs.
        let prefix = entry.rsplit_once('1').map_or("", |(prefix, _)| prefix);
        let plugin = prefix.strip_prefix("age1").is_some_and(|name| {
            let is_name = (1..=16).contains(&name.len()) && entry.len() != "age1".len() + 58;
            is_name && !name.starts_with("pq")
        });

        if starts(&["xtink-key-"]) {
            Self::Key
        } else if starts(&["age-secret-key-"]) {
            Self::Identity
        } else if plugin || starts(&["age-plugin-"]) {
            Self::Plugin
        } else if starts(&["age1"]) {
            Self::Recipient
        } else if starts(&["ssh-", "ecdsa-", "sk-", "-----begin openssh", "-----begin rsa"]) {
            Self::Ssh
        } else if starts(&["age-encryption.org", "-----begin age"]) {
            Self::EncryptedIdentity
        } else {
            Self::Unknown
        }
    }

    /// Whether an entry is beyond doubt a key of some kind, or the first line of one, and not a
    /// passphrase that happens to start the same way.
    pub(super) fn is_evident(entry: &str) -> bool {
        /// The shortest of them is a classic recipient.
        const MIN_LEN: usize = 62;
        match Self::of(entry) {
            _ if entry.starts_with("-----BEGIN ") || entry == "age-encryption.org/v1" => true,
            Self::Ssh => entry.contains(" AAAA"),
            Self::EncryptedIdentity | Self::Unknown => false,
            _ => entry.len() >= MIN_LEN && !entry.contains(' '),
        }
    }

    /// Why this can't be used where it was found.
    pub(super) fn refusal(self) -> Error {
        malformed(match self {
            Self::Key => "this is a secret key, given where a public key (age1...) belongs",
            Self::Identity | Self::Recipient if !cfg!(feature = "age") => {
                "this is an age key, but this xtink was built without the `age` feature"
            }
            Self::Identity => {
                "this is a secret age identity, which only opens files; \
                 encrypt to its public key (age1...), which its file usually has in a comment"
            }
            Self::Recipient => {
                "this is a public key, given where a secret key belongs; \
                 it encrypts as a recipient, and its identity file decrypts"
            }
            Self::Ssh => "SSH keys are not supported",
            Self::Plugin => "age plugins are not supported",
            Self::EncryptedIdentity => {
                "encrypted identity files are not supported; decrypt it with age into a pipe"
            }
            Self::Unknown => {
                "not a key: one starts with XTINK-KEY-1, AGE-SECRET-KEY- or age1, \
                 and stands alone on its line"
            }
        })
    }
}
