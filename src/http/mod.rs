//! Serving plaintext to a player, and reading encrypted files from a web server, by byte ranges.

mod body;
mod download;
mod range;
mod remote;
mod reply;
mod server;

pub use remote::Remote;
pub use server::Server;
