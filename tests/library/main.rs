//! Tests of the library, through its public API.

#[cfg(feature = "age")]
mod age;
#[path = "../common/mod.rs"]
mod common;
mod damage;
mod header;
mod io_faults;
mod keys;
mod recovery;
mod seek;
mod streams;
mod support;
mod tink;
mod vectors;
