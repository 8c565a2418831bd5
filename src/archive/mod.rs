//! A folder as one tar, whose members can be read alone.
//!
//! A [`Packer`] reads as the tar of a folder, with an index at its end. An [`Archive`] lists a tar
//! and reads any part of one member, and an [`Extractor`] writes members out. Both take any
//! uncompressed tar, and neither trusts what it holds. This module sees only plaintext.
//!
//! ```
//! use xtink::archive::{Archive, Packer};
//! use xtink::{Decryptor, Encryptor, Header, Key, Keyring, Locks, ReadAt};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let scratch = tempfile::tempdir()?;
//! # let notes = scratch.path().join("notes");
//! # std::fs::create_dir(&notes)?;
//! # std::fs::write(notes.join("plan.txt"), "dig here")?;
//! # let (key, mut locks, mut keyring) = (Key::generate()?, Locks::new(), Keyring::new());
//! # locks.add_key(key.clone())?;
//! # keyring.add_key(key);
//! let mut file = Vec::new();
//! Encryptor::new(&locks).encrypt(Packer::new(notes)?, &mut file)?;
//!
//! let decryptor = Decryptor::new(&Header::read(&file[..])?, &mut keyring, b"")?;
//! let plaintext = decryptor.seekable(&file)?;
//! let archive = Archive::open(&plaintext)?;
//! let member = archive.catalog().find(b"notes/plan.txt").ok_or("no such member")?;
//! let mut word = [0; 4];
//! archive.contents(&member)?.read_at(&mut word, 4)?;
//! assert_eq!(&word, b"here");
//! # Ok(()) }
//! ```

mod carrier;
mod catalog;
mod error;
mod extract;
mod header;
mod index;
mod member;
mod originals;
mod os;
mod pack;
mod past_damage;
mod resync;
mod seekable;
mod selection;
mod sniff;
mod source;
mod walk;

pub use catalog::Catalog;
pub use error::{Error, Result};
pub use extract::{Extractor, Outcome};
pub use member::{Kind, Member};
pub use pack::{Fate, Omission, Packer};
pub use past_damage::past_damage;
pub(crate) use seekable::check_index;
pub use seekable::{Archive, Contents};
pub use selection::Selection;
pub use sniff::is_tar;
pub use walk::Gap;
