//! Writing and reading whole files: in order, at random, in parallel, and after damage.

mod aligned;
mod batch;
mod decryptor;
mod encryptor;
mod header_io;
mod pipeline;
mod reader;
mod records;
mod recovery;
mod report;
mod run;
mod seekable;
mod verify;
mod writer;

pub use decryptor::Decryptor;
pub use encryptor::Encryptor;
pub use reader::Reader;
pub use recovery::Recovery;
pub use report::{Damage, Report};
pub use seekable::SeekableReader;
pub use writer::Writer;
