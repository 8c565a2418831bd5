//! Public keys. The file key travels as a small age file, so all of the cryptography is age's.

// The crate deprecates X25519 in favour of post-quantum keys, but it is what most people hold.
#![allow(deprecated)]

use std::fmt;
use std::io::{Read, Write};

use age::secrecy::ExposeSecret;
use age::{DecryptError, pq, x25519};
use zeroize::Zeroizing;

use super::file_key::FileKey;
use super::malformed;
use crate::crypto::{Secret, random};
use crate::format::Slot;
use crate::{Error, Result};

/// A slot allows 128 stanzas, and the age library adds one of its own.
const MAX_CLASSIC: usize = 127;
/// A slot holds 64 KiB, and each of these takes 1.6 KB.
const MAX_POST_QUANTUM: usize = 40;

/// The secret half of an age key pair. Wiped when dropped.
pub struct Identity(Scheme);

enum Scheme {
    Classic(Box<x25519::Identity>),
    PostQuantum(Box<pq::Identity>),
}

impl Identity {
    /// A fresh post-quantum identity.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn generate() -> Result<Self> {
        // The age library panics if the system has no random bytes, so find that out first.
        random::<1>()?;
        Ok(Self(Scheme::PostQuantum(Box::new(pq::Identity::generate()))))
    }

    /// The identity as a line of an identity file: `AGE-SECRET-KEY-...`.
    pub fn encode(&self) -> Zeroizing<String> {
        let text = match &self.0 {
            Scheme::Classic(identity) => identity.to_string(),
            Scheme::PostQuantum(identity) => identity.to_string(),
        };
        Zeroizing::new(text.expose_secret().to_owned())
    }

    /// The public half, for [`Locks::add_recipient`](crate::Locks::add_recipient).
    pub fn recipient(&self) -> String {
        match &self.0 {
            Scheme::Classic(identity) => identity.to_public().to_string(),
            Scheme::PostQuantum(identity) => identity.to_public().to_string(),
        }
    }

    pub(super) fn decode(entry: &str) -> Result<Self> {
        let entry = Zeroizing::new(entry.to_ascii_uppercase());
        let scheme = if entry.starts_with("AGE-SECRET-KEY-PQ-") {
            entry.parse().map(Box::new).map(Scheme::PostQuantum)
        } else {
            entry.parse().map(Box::new).map(Scheme::Classic)
        };
        let mistyped = |_| malformed("the identity is mistyped: its checksum or length is wrong");
        scheme.map(Self).map_err(mistyped)
    }

    fn as_age(&self) -> &dyn age::Identity {
        match &self.0 {
            Scheme::Classic(identity) => &**identity,
            Scheme::PostQuantum(identity) => &**identity,
        }
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Identity(<secret>)")
    }
}

/// The public keys of one file, all of one kind.
#[derive(Debug, Default)]
pub(super) struct Recipients {
    classic: Vec<x25519::Recipient>,
    post_quantum: Vec<pq::Recipient>,
}

impl Recipients {
    pub(super) fn is_empty(&self) -> bool {
        self.classic.is_empty() && self.post_quantum.is_empty()
    }

    pub(super) fn add(&mut self, entry: &str) -> Result<()> {
        let entry = entry.to_ascii_lowercase();
        if entry.starts_with("age1pq1") {
            push(&mut self.post_quantum, &entry, MAX_POST_QUANTUM, self.classic.is_empty())
        } else if is_low_order(&entry) {
            Err(malformed("the recipient is mistyped: no identity has that public key"))
        } else {
            push(&mut self.classic, &entry, MAX_CLASSIC, self.post_quantum.is_empty())
        }
    }

    /// The slot for these recipients, if there are any.
    pub(super) fn lock(&self, file_key: &FileKey) -> Result<Option<Slot>> {
        if self.is_empty() {
            return Ok(None);
        }
        let classic = self.classic.iter().map(|r| r as &dyn age::Recipient);
        let post_quantum = self.post_quantum.iter().map(|r| r as &dyn age::Recipient);
        let encryptor = age::Encryptor::with_recipients(classic.chain(post_quantum))
            .map_err(|_| Error::Invalid("the age library refused these recipients"))?;
        let file = encryptor.wrap_output(Vec::new()).and_then(|mut writer| {
            writer.write_all(file_key.0.bytes())?;
            writer.finish()
        });
        Ok(Some(Slot::Age(file.map_err(Error::Write)?)))
    }
}

/// Whether every secret shared with this X25519 recipient would be zero. The age library accepts
/// such a key, and then panics when it encrypts to it.
fn is_low_order(entry: &str) -> bool {
    let point = bech32::decode(entry).ok().and_then(|(_, bytes)| bytes.try_into().ok());
    point.is_some_and(|point| x25519_dalek::x25519([7; 32], point) == [0; 32])
}

fn push<R>(list: &mut Vec<R>, entry: &str, limit: usize, only_kind: bool) -> Result<()>
where
    R: std::str::FromStr + PartialEq,
{
    let recipient = entry
        .parse()
        .map_err(|_| malformed("the recipient is mistyped: its checksum or length is wrong"))?;
    if !only_kind {
        return Err(Error::Invalid(
            "post-quantum and classic recipients can't be mixed: the classic ones would undo the \
             protection",
        ));
    }
    if !list.contains(&recipient) {
        if list.len() == limit {
            return Err(Error::Invalid(
                "too many recipients: the limit is 127 classic or 40 post-quantum ones",
            ));
        }
        list.push(recipient);
    }
    Ok(())
}

/// Opens the body of a slot whose limits have been checked.
pub(super) fn unlock(file: &[u8], identities: &[Identity]) -> Result<FileKey> {
    const DAMAGED: Error = Error::DamagedHeader("its public-key slot is not valid");
    if identities.is_empty() {
        return Err(Error::WrongKey);
    }
    // The unbuffered parser takes quadratic time.
    let decryptor = age::Decryptor::new_buffered(file).map_err(|_| DAMAGED)?;
    let mut reader = match decryptor.decrypt(identities.iter().map(Identity::as_age)) {
        Ok(reader) => reader,
        Err(DecryptError::NoMatchingKeys) => return Err(Error::WrongKey),
        Err(_) => return Err(DAMAGED),
    };
    let mut key = Secret::default();
    match reader.read_exact(key.bytes_mut()).and_then(|()| reader.read(&mut [0])) {
        Ok(0) => Ok(FileKey(key)),
        _ => Err(DAMAGED),
    }
}
