//! One way to open a file, whatever layers it has, one way to make one, and one to join its parts.

mod block_cache;
mod create;
#[cfg(feature = "cli")]
pub(crate) mod extent;
#[cfg(feature = "cli")]
pub(crate) mod join;
#[cfg(feature = "fs")]
mod observed;
mod one_call;
mod open;
mod plaintext;
#[cfg(feature = "cli")]
pub(crate) mod rekey;
mod source;
#[cfg(feature = "cli")]
pub(crate) mod split;
mod zero_filled;

pub(crate) use block_cache::BlockCache;
pub use create::{CreateOptions, FileWriter, create};
#[cfg(feature = "fs")]
pub(crate) use observed::Observed;
pub use one_call::{decrypt, encrypt};
#[cfg(feature = "fs")]
pub use one_call::{decrypt_file, encrypt_file};
pub use open::{OnDamage, OpenOptions, open};
pub(crate) use open::{read_header, unverified_size};
pub(crate) use plaintext::Notice;
pub use plaintext::Plaintext;
pub(crate) use source::OpenSource;
pub use source::Source;
#[cfg(feature = "cli")]
pub(crate) use source::UrlOptions;
