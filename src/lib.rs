//! Streaming file encryption in which any segment decrypts alone, and in any order.
//!
//! [`create`] starts a file under a set of [`Locks`]. [`open`] takes one from a path or any other
//! [`Source`], with a [`Keyring`], and gives a [`Plaintext`] to copy, read, seek in or verify. For a
//! slice, [`encrypt`] and [`decrypt`] do it all in one call.
//!
//! ```
//! use std::io::{Read, Seek, SeekFrom, Write};
//! use xtink::{Key, Keyring, Locks};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let key = Key::generate()?;
//! let mut locks = Locks::new();
//! locks.add_key(key.clone())?;
//!
//! let mut writer = xtink::create(Vec::new(), &locks)?;
//! writer.write_all(&[b'.'; 1_000_000])?;
//! writer.write_all(b"the end")?;
//! let file = writer.finish()?; // Without this, the file reads as truncated.
//!
//! let mut keyring = Keyring::new();
//! keyring.add_key(key);
//! let mut plaintext = xtink::open(file, &mut keyring)?;
//!
//! // Only the last segment is read and decrypted.
//! plaintext.seek(SeekFrom::End(-7))?;
//! let mut text = String::new();
//! plaintext.read_to_string(&mut text)?;
//! assert_eq!(text, "the end");
//! # Ok(()) }
//! ```
//!
//! Underneath, a file is a [`Header`] followed by fixed-size records, each a segment wrapped with
//! [Xoofff-Tink](Tink), perhaps inside [`layers`] of parity and armor. A [`RecordOpener`] opens
//! those records one at a time, in any order and with no I/O.
//!
//! No reader releases a byte before its tag has passed, or reports the end of a file before its
//! last record has. The cipher is young, and nothing here has been audited.
//!
//! # Features
//!
//! All are on by default.
//!
//! | feature | adds |
//! |---|---|
//! | `age` | public keys, through the `age` crate |
//! | `fs` | safe output to paths, and the `tree` and `archive` modules |
//! | `http` | `http::Remote`, and the command's URLs and server |
//! | `zstd` | compression, which needs a C compiler |
//! | `vault` | vaults, for the command and for `Tree::open` |
//! | `s3` | object stores, for the command |
//! | `cli` | the `xtink` binary |
//! | `mount` | its `mount` command, on Linux |

// Hundreds of private items serve only the command. The full build uses them all, so that is where
// dead code shows, and none of them needs a `cfg`.
#![cfg_attr(
    not(all(feature = "http", feature = "mount", target_os = "linux")),
    allow(dead_code, unused_imports)
)]

mod aligned;
#[cfg(feature = "fs")]
pub mod archive;
mod armor;
#[cfg(feature = "fs")]
mod attributes;
mod bad_sectors;
mod cache;
#[cfg(feature = "cli")]
mod cli;
mod crypto;
#[cfg(feature = "fs")]
mod entries;
mod error;
mod file;
mod format;
mod frames;
mod kernel;
mod keys;
pub mod layers;
#[cfg(feature = "cli")]
mod mirror;
#[cfg(all(feature = "mount", target_os = "linux"))]
mod mount;
mod name;
#[cfg(feature = "fs")]
mod output;
pub mod parity;
mod read_at;
mod records;
mod recovery;
#[cfg(feature = "http")]
mod remote;
#[cfg(all(feature = "cli", feature = "http"))]
mod serve;
#[cfg(all(feature = "cli", feature = "http"))]
mod share;
#[cfg(feature = "fs")]
mod store;
mod sync;
#[cfg(feature = "fs")]
pub mod tree;
#[cfg(feature = "fs")]
mod vault;
#[cfg(browser_module)]
mod wasm;

/// Reading a file from a web server.
#[cfg(feature = "http")]
pub mod http {
    pub use crate::remote::Remote;
}

/// Compiles the programs in the manual.
#[cfg(all(doctest, feature = "fs", feature = "http"))]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[cfg(feature = "cli")]
pub use cli::main;
pub use crypto::Tink;
#[cfg(feature = "fs")]
pub use entries::Excludes;
pub use error::{Error, ErrorKind, Flaw, Result};
pub use file::{CreateOptions, FileWriter, OnDamage, OpenOptions, Plaintext, Source};
pub use file::{create, decrypt, encrypt, open};
#[cfg(feature = "fs")]
pub use file::{decrypt_file, encrypt_file};
pub use format::{CompressionLevel, Header, KdfCost, RecordOpener, Segment, SegmentSize, SlotKind};
pub use kernel::Backend;
#[cfg(feature = "age")]
pub use keys::{Identity, Prompter};
pub use keys::{Key, Keyring, Locks, Passphrase};
#[cfg(feature = "fs")]
pub use output::{Fault, Outputs};
pub use read_at::ReadAt;
pub use records::{Damage, Report};

// Tests that need private items. They name the crate as the other tests do, to share their helpers.
#[cfg(test)]
extern crate self as xtink;
#[cfg(test)]
#[path = "../tests/unit/mod.rs"]
mod unit_tests;
