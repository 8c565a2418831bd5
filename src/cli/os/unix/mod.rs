//! Linux, macOS and the BSDs.

mod children;
mod descriptors;
mod files;
mod ignored;
mod signals;
mod stream;
mod terminal;

pub use children::{Child, reap_plugins};
pub use descriptors::*;
pub use files::*;
pub use signals::*;
pub use stream::Stream;
pub use terminal::Terminal;

/// The first thing that the process does.
pub fn init() {
    note_given_descriptors();
    set_handlers();
}
