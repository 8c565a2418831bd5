//! The web pages. Each works without the script, which only makes it quicker to use.
//!
//! askama compiles the templates, which `askama.toml` tells it are here, and escapes every value.

mod error;
mod file;
mod folder;
mod layout;
mod listing;
mod values;

pub(super) use error::{error, unknown_address};
pub(super) use file::file;
pub(super) use folder::{PLAYLIST, folder};
pub(super) use layout::{POLICY, Visit};
