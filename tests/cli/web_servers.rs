//! Web servers as they really are: wrong replies, several connections, and URLs that expire.

mod connections;
mod expiry;
mod replies;
