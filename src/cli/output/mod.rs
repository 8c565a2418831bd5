//! Where data goes. New files are staged and committed by the library's `output` module, and this
//! adds what only a command has: stdout, terminals, devices and descriptors.

mod destination;
mod direct;
mod folder;
mod live;
mod rewritable;
mod terminal;
mod writer;

pub use destination::Destination;
pub use direct::{check_stdout, confirm};
pub use folder::check_folder;
pub use live::keep_flushing;
pub use rewritable::{Rewritable, rewrite_object};
pub use writer::{Contents, Output, check_object};
