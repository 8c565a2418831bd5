//! Where data comes from: files, stdin, URLs and other programs.

mod counted;
mod encrypted;
mod live;
mod location;
mod open;
mod producer;

pub use counted::Counted;
pub use encrypted::{Encrypted, PeeledInput, mending_notice, mention_mending};
pub use live::{Live, Pipe};
pub use location::Location;
pub use open::{Input, ReadOptions};
pub use producer::Producer;

pub(crate) use crate::tree::SUFFIX;
