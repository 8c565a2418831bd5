//! One way to open a file, whatever layers it has, and one way to make one.

mod block_cache;
mod create;
mod notice;
mod one_call;
mod open;
mod plaintext;
mod source;
mod zero_filled;

pub(crate) use block_cache::BlockCache;
pub use create::{CreateOptions, FileWriter, create};
pub(crate) use notice::Notice;
pub use one_call::{decrypt, encrypt};
#[cfg(feature = "fs")]
pub use one_call::{decrypt_file, encrypt_file};
pub(crate) use open::{FileOpener, KeyringOpener, read_header, unverified_size};
pub use open::{OpenOptions, open};
pub use plaintext::{OnDamage, Plaintext};
pub(crate) use source::OpenSource;
pub use source::Source;
