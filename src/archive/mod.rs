//! A folder as one tar, whose members can be read alone.
//!
//! A [`Packer`] reads as the tar of a folder, with an index at its end. Encrypt that to make an
//! archive, and read the archive as a [`Tree`](crate::tree::Tree).
//!
//! ```
//! use xtink::archive::Packer;
//! use xtink::tree::Tree;
//! use xtink::{CreateOptions, Key, Keyring, Locks};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let scratch = tempfile::tempdir()?;
//! # let notes = scratch.path().join("notes");
//! # std::fs::create_dir(&notes)?;
//! # std::fs::write(notes.join("plan.txt"), "dig here")?;
//! # let key = Key::generate()?;
//! # let mut locks = Locks::new();
//! # locks.add_key(key.clone())?;
//! # let mut keyring = Keyring::new();
//! # keyring.add_key(key);
//! let mut file = Vec::new();
//! CreateOptions::new(&locks).encrypt(Packer::new(notes)?, &mut file)?;
//!
//! let tree = Tree::open(file, keyring)?;
//! assert_eq!(std::io::read_to_string(tree.file("notes/plan.txt")?)?, "dig here");
//! # Ok(()) }
//! ```

// This module sees only plaintext. It reads any uncompressed tar, and trusts nothing in one.
//
//   header          one member's headers, in each dialect of tar
//   index, carrier  the list of members, and how it is stored at the tar's end
//   pack            writing a tar
//   source          a file or a pipe, in which some stretches may be damaged
//   scan            finding the members by their headers, when the index can't be used
//   catalog         listing the members, and reading any part of one
//   member_reader   one pass over the chosen members and their data, for a restore

mod carrier;
mod catalog;
mod header;
mod index;
mod member_reader;
mod pack;
mod scan;
mod source;
mod spool;

pub(crate) use catalog::{Archive, Catalog, check_index};
pub(crate) use header::{BLOCK, is_tar};
pub(crate) use member_reader::MemberReader;
pub(crate) use pack::Framer;
pub use pack::{Fate, Omission, Packer};
