//! Linux, macOS and the BSDs.

mod background;
mod child;
mod descriptors;
mod files;
mod processes;
mod signals;
mod stream;
mod terminal;

pub use background::Background;
pub use child::Child;
pub use descriptors::*;
pub use files::*;
pub use processes::reap_plugins;
pub use signals::*;
pub use stream::Stream;
pub use terminal::Terminal;

/// The first thing that the process does.
pub fn init() {
    note_given_descriptors();
    set_handlers();
}
