//! Writing and reading whole files: in order, at random, in parallel, and after damage.

mod access;
mod batch;
mod decrypted;
mod decryptor;
mod encryptor;
mod keyless;
mod opening;
mod pipeline;
mod positional;
mod read_header;
mod reader;
mod records;
mod recovery;
mod report;
mod seekable;
mod sequential;
mod writer;

pub(crate) use access::{InOrder, PastDamage, RandomAccess};
pub use decryptor::Decryptor;
pub use encryptor::Encryptor;
pub use keyless::KeylessWalk;
pub use reader::Reader;
pub(crate) use recovery::fill_gap;
pub use recovery::{Recovery, Salvaged};
pub use report::{Damage, Report};
pub use seekable::SeekableReader;
pub use writer::Writer;
