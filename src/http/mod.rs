//! Serving plaintext to a player, and reading encrypted files from a web server, by byte ranges.

use std::sync::{Mutex, MutexGuard, PoisonError};

mod client;
mod range;
mod server;

pub use client::Remote;
pub use server::{Details, Entry, Plaintext, Running, Server, Token, Tree, sort_naturally};

/// Nothing here leaves its data half changed, so a panic on another thread is no reason to stop.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
