//! Streaming file encryption in which any segment decrypts alone, and in any order.
//!
//! A file is a [`Header`] followed by fixed-size records, each a segment of the plaintext wrapped
//! with [Xoofff-Tink](Tink). An [`Encryptor`] writes one under a set of [`Locks`]. A [`Decryptor`]
//! opens it with a [`Keyring`], and can then stream it, seek in it, verify it or recover it. For a
//! slice, [`encrypt`] and [`decrypt`] do it all in one call. Armor and parity are [`layers`] round a
//! file.
//!
//! ```
//! use std::io::{Read, Seek, SeekFrom, Write};
//! use xtink::{Decryptor, Encryptor, Header, Key, Keyring, Locks};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let key = Key::generate()?;
//! let mut locks = Locks::new();
//! locks.add_key(key.clone())?;
//!
//! let mut writer = Encryptor::new(&locks).writer(Vec::new())?;
//! writer.write_all(&[b'.'; 1_000_000])?;
//! writer.write_all(b"the end")?;
//! let file = writer.finish()?; // Without this, the file reads as truncated.
//!
//! let mut keyring = Keyring::new();
//! keyring.add_key(key);
//! let decryptor = Decryptor::new(&Header::read(&file[..])?, &mut keyring, b"")?;
//!
//! // Only the last record is read and decrypted.
//! let mut reader = decryptor.seekable(&file)?;
//! reader.seek(SeekFrom::End(-7))?;
//! let mut text = String::new();
//! reader.read_to_string(&mut text)?;
//! assert_eq!(text, "the end");
//! # Ok(()) }
//! ```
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
//! | `fs` | safe output to paths, and the `archive` module |
//! | `http` | the `http` module: a range server and a range client |
//! | `cli` | the `xtink` binary |

// Some of what is private serves only the command.
#![cfg_attr(not(all(feature = "cli", feature = "http")), allow(dead_code, unused_imports))]

mod aligned;
#[cfg(feature = "fs")]
pub mod archive;
mod armor;
mod bad_sectors;
#[cfg(feature = "cli")]
mod cli;
mod crypto;
mod error;
#[cfg(feature = "fs")]
mod exclude;
mod format;
#[cfg(feature = "http")]
pub mod http;
mod kernel;
mod keys;
pub mod layers;
mod one_call;
#[cfg(feature = "fs")]
mod output;
pub mod parity;
mod read_at;
mod stream;
mod sync;

#[cfg(feature = "cli")]
pub use cli::main;
pub use crypto::Tink;
pub use error::{Error, ErrorKind, Flaw, Result};
#[cfg(feature = "fs")]
pub use exclude::Excludes;
pub use format::{Header, KdfCost, Layout, SegmentSize, SlotKind};
pub use kernel::Backend;
#[cfg(feature = "age")]
pub use keys::{Identity, Prompter};
pub use keys::{Key, Keyring, Locks, Passphrase};
pub use one_call::{decrypt, encrypt};
#[cfg(feature = "fs")]
pub use one_call::{decrypt_file, encrypt_file};
#[cfg(feature = "fs")]
pub use output::Outputs;
pub use read_at::ReadAt;
pub use stream::{
    Damage, Decryptor, Encryptor, KeylessWalk, Reader, Recovery, Report, Salvaged, SeekableReader,
    Writer,
};
