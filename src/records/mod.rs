//! Writing and reading a file's records: in order, at random and in parallel.
//!
//! Everything here deals in the payload. For a compressed or padded file that is not the plaintext.

pub(crate) mod batch;
mod decryptor;
pub(crate) mod input;
mod keyless;
pub(crate) mod pipeline;
pub(crate) mod pool;
mod queue;
pub(crate) mod read_header;
mod reader;
mod report;
mod sealer;
mod seekable;
mod writer;

pub(crate) use decryptor::Decryptor;
pub(crate) use keyless::KeylessWalk;
pub(crate) use reader::{InOrder, PastDamage, Reader};
pub use report::{Damage, Report};
pub(crate) use sealer::{Sealed, Sealer};
pub(crate) use seekable::{RandomAccess, SeekableReader, SegmentBuffer};
pub(crate) use writer::Writer;
