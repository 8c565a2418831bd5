//! Between the payload, which is what the records hold, and the plaintext, which is what users see.
//!
//! The modules below this one deal in the payload, and those above it in the plaintext. Only this
//! one knows how the offsets of the two relate.

use std::io::Write;
use std::sync::Arc;

use crate::stream::{InOrder, RandomAccess};
use crate::{Decryptor, Header, Report, Result};

pub(crate) type Stream<'a> = Box<dyn InOrder + Send + Sync + 'a>;
pub(crate) type Bytes<'a> = Arc<dyn RandomAccess + 'a>;

/// How a file's plaintext is stored in its payload.
#[derive(Clone)]
pub(crate) enum Encoding {
    /// The payload is the plaintext.
    Identity,
}

impl Encoding {
    pub(crate) fn of(_: &Decryptor) -> Self {
        Self::Identity
    }

    /// The size of the plaintext in a payload of this size, if that can be told with no key.
    pub(crate) fn plaintext_size(_: &Header, payload_size: u64) -> Option<u64> {
        Some(payload_size)
    }

    /// Writes all of the plaintext. `write_payload` writes all of the payload.
    pub(crate) fn decode_all(
        &self,
        output: &mut (dyn Write + Send),
        write_payload: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        write_payload(output)
    }

    pub(crate) fn in_order<'a>(&self, payload: Stream<'a>) -> Stream<'a> {
        payload
    }

    pub(crate) fn random_access<'a>(&self, payload: Bytes<'a>) -> Result<Bytes<'a>> {
        Ok(payload)
    }

    /// A report on the payload, with its offsets turned into those of the plaintext.
    pub(crate) fn plaintext_damage(&self, payload: Report) -> Report {
        payload
    }
}
