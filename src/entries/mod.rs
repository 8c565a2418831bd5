//! Files, folders and links, wherever they are kept: describing them, choosing among them, finding
//! them on a disk and putting them back on one.

mod describe;
mod entry;
mod error;
mod exclude;
mod holes;
pub(crate) mod os;
mod reader;
pub(crate) mod restore;
mod selection;
mod walk;

pub(crate) use describe::{Description, describe};
pub use entry::{Entry, Kind};
pub(crate) use entry::{
    MAX_NAME, NAME_TOO_LONG, TOO_DEEP, composed, is_too_deep, mode_without_acl, tidy,
};
pub use exclude::Excludes;
pub(crate) use holes::data_runs;
pub(crate) use os::Owner;
pub(crate) use reader::{EntryReader, Findings, Gap, Next};
pub(crate) use selection::Selection;
pub(crate) use walk::{Unreadable, Walk, WalkedFile};

pub(crate) use crate::{Error, Result};
