//! Serving plaintext. Each module here uses only those above it.
//!
//! | module | job |
//! |---|---|
//! | `token`, `names`, `query` | what goes in a URL |
//! | `media`, `subtitles` | what a name says about a file |
//! | `text`, `webvtt`, `sound` | what a file's contents say |
//! | `failure` | what a client may be told about an error |
//! | `plaintext`, `tree` | what the caller provides |
//! | `site` | what each path leads to, and which files are open or damaged |
//! | `pages/` | the web pages, with their templates, style sheet and script |
//! | `routes` | what each URL gives: a file, a page, a playlist or subtitles |
//! | `blocks`, `body` | reading plaintext within a bound on memory |
//! | `reply` | the rules of HTTP |
//! | `peer` | which user a client belongs to |
//! | `connections` | accepting clients within a bound on their number |
//! | `listener` | the public types |

mod blocks;
mod body;
mod connections;
mod failure;
mod listener;
mod media;
mod names;
mod pages;
#[cfg(all(target_os = "linux", feature = "fs"))]
mod peer;
mod plaintext;
mod query;
mod reply;
mod routes;
mod site;
mod sound;
mod subtitles;
mod text;
mod token;
mod tree;
mod webvtt;

pub(crate) use failure::Failure;
pub use listener::{Running, Server};
pub(crate) use names::sort_naturally;
pub use plaintext::Plaintext;
pub(crate) use query::PAGE_QUERY;
pub(crate) use subtitles::{Subtitles, is_subtitle};
pub use token::Token;
pub(crate) use tree::{Collection, Version};
pub use tree::{Details, Entry, Tree};
