//! Serving plaintext. Each module here uses only those above it.
//!
//! | module | job |
//! |---|---|
//! | `token`, `names`, `media` | what goes in a URL, and what a name says about a file |
//! | `plaintext`, `tree` | what the caller provides |
//! | `pages` | a folder as a web page and as a playlist |
//! | `site` | what each path leads to, and the files that are open |
//! | `blocks`, `body` | reading plaintext within a bound on memory |
//! | `reply` | the rules of HTTP |
//! | `connections` | accepting clients within a bound on their number |
//! | `listener` | the public types |

mod blocks;
mod body;
mod connections;
mod listener;
mod media;
mod names;
mod pages;
mod plaintext;
mod reply;
mod site;
mod token;
mod tree;

pub use listener::{Running, Server};
pub(crate) use names::sort_naturally;
pub use plaintext::Plaintext;
pub use token::Token;
pub use tree::{Details, Entry, Tree};
