//! Linux, macOS and the BSDs.

mod background;
mod child;
mod descriptors;
mod files;
mod signals;
mod stream;
mod terminal;

pub use background::Background;
pub use child::Child;
pub use descriptors::*;
pub use files::*;
pub use signals::*;
pub use stream::Stream;
pub use terminal::Terminal;

use rustix::process::{Resource, getrlimit, setrlimit};

/// The first thing that the process does.
pub fn init() {
    forbid_core_dumps();
    note_given_descriptors();
    set_handlers();
}

/// A core dump would hold keys and plaintext. Children, such as an editor, inherit the limit.
fn forbid_core_dumps() {
    // Linux ignores a limit of 0 when it pipes dumps to a crash reporter, but makes no dump of
    // either kind when the limit is 1.
    let bytes = if cfg!(target_os = "linux") { 1 } else { 0 };
    let mut limit = getrlimit(Resource::Core);
    limit.current = Some(limit.maximum.map_or(bytes, |maximum| maximum.min(bytes)));
    _ = setrlimit(Resource::Core, limit);
}
