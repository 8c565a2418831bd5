//! The constructions on top of the kernel: Xoofff-Tink, Derive, and the secrets they take.

mod derive;
mod runs;
mod secret;
mod tink;

pub(crate) use derive::derive;
pub(crate) use secret::{Secret, random};
pub use tink::Tink;
pub(crate) use tink::{TRAILER, split_trailer};
