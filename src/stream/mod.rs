//! Writing and reading a file's records: in order, at random, in parallel, and after damage.
//!
//! Everything here deals in the payload. For a compressed or padded file that is not the plaintext.

mod batch;
mod decryptor;
mod input;
mod keyless;
mod pipeline;
pub(crate) mod pool;
mod queue;
mod read_header;
mod reader;
mod recovery;
mod report;
mod sealer;
mod seekable;
mod writer;

pub(crate) use decryptor::Decryptor;
pub(crate) use keyless::KeylessWalk;
pub(crate) use reader::{InOrder, PastDamage, Reader};
pub(crate) use recovery::{Recovery, Salvaged, write_gap};
pub use report::{Damage, Report};
pub(crate) use sealer::{Sealed, Sealer};
pub(crate) use seekable::{RandomAccess, SeekableReader, SegmentBuffer};
pub(crate) use writer::Writer;
