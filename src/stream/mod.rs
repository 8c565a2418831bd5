//! Writing and reading whole files: in order, at random, in parallel, and after damage.

mod access;
mod batch;
mod decrypted;
mod decryptor;
mod encryptor;
mod keyless;
mod opening;
mod pipeline;
pub(crate) mod pool;
mod positional;
mod read_header;
mod reader;
mod records;
mod recovery;
mod report;
mod sealer;
mod seekable;
mod sequential;
mod writer;

pub(crate) use access::{InOrder, PastDamage, RandomAccess};
pub use decryptor::Decryptor;
pub use encryptor::Encryptor;
pub(crate) use encryptor::SMALL_FILE;
pub use keyless::KeylessWalk;
pub use reader::Reader;
pub use recovery::{Recovery, Salvaged};
pub(crate) use recovery::{UnlockedFile, fill_gap};
pub use report::{Damage, Report};
pub(crate) use sealer::PayloadSealer;
pub use seekable::SeekableReader;
pub use writer::Writer;
