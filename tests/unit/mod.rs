//! Tests of private parts of the library. `src/lib.rs` includes them, so they run with `--lib`.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../common/mod.rs"]
mod common;
mod keyless;
mod parity;
mod records;
mod recovery;
mod rekey;
mod support;
#[cfg(feature = "fs")]
mod watched;
