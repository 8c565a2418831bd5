//! Where data comes from: files, stdin, URLs and other programs.

mod counted;
mod encrypted;
mod live;
mod location;
mod open;
mod producer;

pub use counted::Counted;
pub use encrypted::{Encrypted, mention_mending, saved_header};
pub use live::{Live, Pipe};
pub use location::{Location, SUFFIX};
pub use open::{Input, Reading};
pub use producer::Producer;
