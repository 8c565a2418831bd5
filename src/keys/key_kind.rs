//! Telling the kinds of key apart by their text, so that one in the wrong place can be named.

use zeroize::Zeroizing;

use super::malformed;
use crate::Error;

/// How an age file starts, unless it is armored.
pub(super) const AGE_FILE: &str = "age-encryption.org/v1";

/// What kind of key a line or a PEM block is, going by how it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyKind {
    Key,
    Identity,
    PluginIdentity,
    EncryptedIdentity,
    Recipient,
    SshPrivate,
    SshPublic,
    /// A key in one of the formats that other programs keep their keys in.
    Foreign,
    Unknown,
}

const STARTS: [(&str, KeyKind); 14] = [
    ("xtink-key-", KeyKind::Key),
    ("age-secret-key-", KeyKind::Identity),
    ("age-plugin-", KeyKind::PluginIdentity),
    ("age-encryption.org", KeyKind::EncryptedIdentity),
    ("-----begin age", KeyKind::EncryptedIdentity),
    ("age1", KeyKind::Recipient),
    ("-----begin openssh private", KeyKind::SshPrivate),
    ("-----begin rsa private", KeyKind::SshPrivate),
    ("ssh-", KeyKind::SshPublic),
    ("ecdsa-", KeyKind::SshPublic),
    ("sk-", KeyKind::SshPublic),
    ("-----begin ", KeyKind::Foreign),
    ("---- begin ssh2", KeyKind::Foreign),
    ("putty-user-key-file", KeyKind::Foreign),
];

impl KeyKind {
    pub(super) fn of(entry: &str) -> Self {
        let entry = Zeroizing::new(entry.to_ascii_lowercase());
        let known = STARTS.iter().find(|(start, _)| entry.starts_with(start));
        known.map_or(Self::Unknown, |&(_, kind)| kind)
    }

    /// Whether an entry is beyond doubt a key of some kind, or the first line of one, and not a
    /// passphrase that happens to start the same way.
    pub(super) fn is_certainly_key(entry: &str) -> bool {
        /// The length of a classic recipient, which is the shortest key.
        const MIN_LEN: usize = 62;
        if entry.starts_with("-----BEGIN ") || entry == AGE_FILE {
            return true;
        }
        match Self::of(entry) {
            Self::SshPublic => entry.contains(" AAAA"),
            Self::Key | Self::Identity | Self::PluginIdentity | Self::Recipient => {
                entry.len() >= MIN_LEN && !entry.contains(' ')
            }
            Self::EncryptedIdentity | Self::SshPrivate | Self::Foreign | Self::Unknown => false,
        }
    }

    /// Why this can't be used where it was found.
    pub(super) fn refusal(self) -> Error {
        malformed(match self {
            Self::Key => "this is a secret key, given where a public key (age1...) belongs",
            Self::Foreign => {
                "keys in this format are not supported; an SSH key must be in OpenSSH's own, \
                 to which ssh-keygen or PuTTYgen can convert it"
            }
            Self::Unknown => {
                "not a key: one starts with XTINK-KEY-1, AGE-SECRET-KEY-, AGE-PLUGIN-, age1 or \
                 ssh-, and stands alone on its line"
            }
            Self::EncryptedIdentity if !cfg!(feature = "age") => {
                "this is an encrypted identity file, but this xtink was built without the `age` \
                 feature"
            }
            _ if !cfg!(feature = "age") => {
                "this is an age or SSH key, but this xtink was built without the `age` feature"
            }
            Self::Identity => {
                "this is a secret age identity, which only opens files; \
                 encrypt to its public key (age1...), which `xtink keygen -y` prints"
            }
            Self::PluginIdentity => {
                "this is a plugin's secret age identity, which only opens files; \
                 encrypt to its public key (age1...), which its file usually has in a comment"
            }
            Self::EncryptedIdentity => {
                "this is an encrypted identity file, which only opens files; \
                 encrypt to its public key (age1...), which `xtink keygen -y` prints"
            }
            Self::SshPrivate => {
                "this is a private SSH key, which only opens files; \
                 encrypt to its public key as a recipient, which is in the .pub file beside it"
            }
            Self::Recipient => {
                "this is a public key, given where a secret key belongs; \
                 it encrypts as a recipient, and its identity file decrypts"
            }
            Self::SshPublic => {
                "this is a public key, given where a secret key belongs; \
                 it encrypts as a recipient, and its private key, the file without .pub, decrypts"
            }
        })
    }
}
