//! Writing and reading whole files: in order, at random, in parallel, and after damage.

mod batch;
mod decryptor;
mod encryptor;
mod header_io;
mod header_search;
mod keyless;
mod loaded;
mod opening;
mod pipeline;
mod positional;
mod reader;
mod records;
mod recovery;
mod report;
mod seekable;
mod sequential;
mod threads;
mod verify;
mod watched;
mod writer;

pub use decryptor::Decryptor;
pub use encryptor::Encryptor;
pub use keyless::KeylessWalk;
pub use reader::Reader;
pub use recovery::{Recovery, Salvaged};
pub use report::{Damage, Report};
pub use seekable::SeekableReader;
pub use writer::Writer;
