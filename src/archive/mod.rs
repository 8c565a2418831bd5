//! A folder as one tar, whose members can be read alone.

mod carrier;
mod catalog;
mod error;
mod header;
mod index;
mod member;
mod resync;
mod seekable;
mod sniff;
mod source;
mod walk;

pub use catalog::Catalog;
pub use error::{Error, Result};
pub use member::{Kind, Member};
pub use seekable::{Archive, Contents};
pub use sniff::is_tar;
pub use walk::Gap;
