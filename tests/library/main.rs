//! Tests of the library, through its public API.

#[cfg(feature = "fs")]
mod archive;
mod armor;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "zstd")]
mod compression;
mod damage;
mod detached;
mod header;
mod io_faults;
mod keys;
mod one_call;
mod open;
mod positional;
mod salvage;
mod seek;
mod streams;
mod support;
mod tink;
#[cfg(feature = "fs")]
mod tree;
mod vectors;
