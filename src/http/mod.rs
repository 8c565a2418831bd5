//! Serving plaintext to a player, and reading encrypted files from a web server, by byte ranges.

mod client;
mod range;
mod server;

pub use client::Remote;
pub(crate) use server::{
    Collection, Failure, PAGE_QUERY, Subtitles, Version, is_subtitle, sort_naturally,
};
pub use server::{Details, Entry, Plaintext, Running, Server, Token, Tree};
