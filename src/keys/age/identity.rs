//! age's own identities.

use std::fmt;

use age::secrecy::ExposeSecret;
use age::{pq, x25519};
use zeroize::Zeroizing;

use super::check_randomness;
use crate::keys::malformed;
use crate::{Error, Result};

pub(super) const MISTYPED: Error =
    malformed("the identity is mistyped: its checksum or length is wrong");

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
        check_randomness()?;
        Ok(Self(Scheme::PostQuantum(Box::new(pq::Identity::generate()))))
    }

    /// A fresh X25519 identity. Its public key is 62 characters long, not 1,959, but a quantum
    /// computer could break it.
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn generate_classic() -> Result<Self> {
        check_randomness()?;
        Ok(Self(Scheme::Classic(Box::new(x25519::Identity::generate()))))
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
        scheme.map(Self).map_err(|_| MISTYPED)
    }

    pub(super) fn as_age(&self) -> &dyn age::Identity {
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
