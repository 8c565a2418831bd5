//! What the user is told: names, problems, notices, progress and JSON.

mod console;
pub mod damage;
mod escape;
pub mod json;
mod name;
mod problem;
mod progress;
pub mod url;

pub use console::{Console, Repeats, print, say};
pub use escape::{PRIVATE_KEY, as_text, escape_text};
pub use name::Name;
pub use problem::{Problem, Status};
pub use progress::{Progress, hidden_during};

/// Says why a request to a server is being held up.
pub fn say_retrying(name: &Name, cause: &str) {
    say(format_args!("xtink: {name}: {}; trying again", escape_text(cause)));
}
