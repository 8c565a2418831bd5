//! Tests of the library, through its public API.

#[cfg(feature = "age")]
mod age;
#[cfg(feature = "fs")]
mod archive;
mod armor;
mod brought_keys;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "zstd")]
mod compression;
mod damage;
mod header;
#[cfg(feature = "http")]
mod http;
mod io_faults;
mod keys;
mod one_call;
mod open;
mod parity;
mod recovery;
mod salvage;
mod seek;
mod streams;
mod support;
mod tink;
#[cfg(feature = "fs")]
mod tree;
mod vectors;
