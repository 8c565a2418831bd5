//! The library tests' helpers, and those that need private items.

use std::io::Cursor;

pub use self::public::*;
use super::common;
use crate::records::Decryptor;
use crate::recovery::{Checks, Recovery};
use crate::{Header, Report};

#[allow(dead_code, reason = "the library tests use the rest")]
#[path = "../library/support.rs"]
mod public;

/// The key to the records of a file that `keyring` opens.
pub fn decryptor(file: &[u8]) -> Decryptor {
    Decryptor::new(&Header::parse(file).unwrap(), &mut keyring(), b"").unwrap()
}

pub fn recover(decryptor: &Decryptor, sources: &[&[u8]]) -> (Vec<u8>, Report) {
    let mut recovery =
        Recovery::new(decryptor.clone(), Checks::Tags, sources.len(), |i| Ok(sources[i])).unwrap();
    let mut output = Cursor::new(Vec::new());
    recovery.write_to(&mut output).unwrap();
    (output.into_inner(), recovery.report())
}
