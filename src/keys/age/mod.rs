//! Public keys. The file key travels as a small age file, so all of the cryptography is age's.

// The crate deprecates X25519 and SSH keys in favour of post-quantum ones, but they are what most
// people hold.
#![allow(deprecated)]

mod identities;
mod identity;
mod plugin;
mod plugin_protocol;
mod prompter;
mod recipients;
mod slot;
mod ssh;
mod tagged;

pub(super) use identities::Identities;
pub use identity::Identity;
pub use prompter::Prompter;
pub(super) use prompter::{KeyAccess, SharedPrompter};
pub(super) use recipients::{PublicKey, Recipients};

use super::malformed;
use crate::{Error, Result};

/// The age library panics if the system has no random bytes, so this finds that out first.
fn check_randomness() -> Result<()> {
    crate::crypto::random::<1>()?;
    Ok(())
}

/// The label and the body of a PEM block whose lines have been run together.
fn split_pem(block: &str) -> Result<(&str, &str)> {
    const CUT: Error = malformed("the key is cut short or mistyped: its END line is not there");
    let rest = block.strip_prefix("-----BEGIN ").ok_or(CUT)?;
    let (label, rest) = rest.split_once("-----").ok_or(CUT)?;
    let body = rest.strip_suffix(&format!("-----END {label}-----")).ok_or(CUT)?;
    Ok((label, body))
}
