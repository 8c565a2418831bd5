//! The web pages. Each works without the script, which only makes it quicker to use.
//!
//! A template is a format string, so the compiler checks that all of its fields are filled.

mod error;
mod file;
mod folder;
mod html;
mod layout;
mod listing;
mod neighbours;

pub(super) use error::{error, unknown_address};
pub(super) use file::file;
pub(super) use folder::{PLAYLIST, folder};
pub(super) use layout::{POLICY, Visit};
