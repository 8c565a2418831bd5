//! The text of a version, and of the record that a prune leaves. docs/format.md describes both.
//!
//! Each is lines of fields with tabs between them. Whoever has the vault's key can write one, so
//! nothing in it is trusted: a version that parses is a well-formed tree within the limits.

mod lines;
mod prune_record;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::io;

pub use self::prune_record::PruneRecord;
pub use self::read::{read_head, read_version};
pub use self::write::{check_size, write_version};

const VERSION_FORMAT: &str = "xtink-version";
const CHECKPOINT_FORMAT: &str = "xtink-checkpoint";

/// The heads of all the versions may be in memory at once.
const MAX_HEAD: u64 = 4 << 20;
const HEAD_TOO_LONG: &str = "a version's sources and patterns are limited to 4 MiB";

#[derive(Debug)]
pub enum Error {
    Read(io::Error),
    /// It is in a later format.
    TooNew,
    /// What is wrong, and on which line.
    Malformed(&'static str, u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Version,
    /// What an unfinished backup had stored.
    Checkpoint,
}
