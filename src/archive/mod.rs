//! A folder as one tar, whose members can be read alone.
//!
//! A [`Packer`] reads as the tar of a folder, with an index at its end. An [`Archive`] lists a tar
//! and reads any part of one member, and an [`Extractor`] writes members out. Both take any
//! uncompressed tar, and neither trusts what it holds. This module sees only plaintext. To read
//! an encrypted archive, a [`Tree`](crate::tree::Tree) is usually simpler.
//!
//! ```
//! use xtink::archive::{Archive, Packer};
//! use xtink::{CreateOptions, Key, Keyring, Locks, ReadAt};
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
//! CreateOptions::new(&locks).encrypt(Packer::new(notes)?, &mut file)?;
//!
//! let plaintext = xtink::open(file, &mut keyring)?;
//! let archive = Archive::open(&plaintext)?;
//! let member = archive.catalog().find(b"notes/plan.txt").ok_or("no such member")?;
//! let mut word = [0; 4];
//! archive.contents(&member)?.read_at(&mut word, 4)?;
//! assert_eq!(&word, b"here");
//! # Ok(()) }
//! ```

mod carrier;
mod catalog;
mod extractor;
mod header;
mod index;
mod member_reader;
mod pack;
mod scan;
mod seekable;
mod sniff;
mod source;

use std::io::{BufRead, Read};

pub use catalog::Catalog;
pub use extractor::{Extractor, Outcome};
pub(crate) use member_reader::MemberReader;
pub(crate) use pack::Framer;
pub use pack::{Fate, Omission, Packer};
pub(crate) use seekable::check_index;
pub use seekable::{Archive, Contents};
pub use sniff::is_tar;

use crate::Reader;
pub use crate::entries::{Entry as Member, Error, Gap, Kind, Result, Selection};
use crate::stream::PastDamage;

/// Makes a reader fail only once for each damaged segment, and then go on after it.
///
/// This is what [`Catalog::read`] and [`Extractor::new`] need in order to save the members beyond
/// the damage. They learn from each error how many bytes are missing. Any other caller must do the
/// same.
pub fn past_damage<R: Read>(reader: Reader<R>) -> impl BufRead {
    PastDamage(Box::new(reader))
}
