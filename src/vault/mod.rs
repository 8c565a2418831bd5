//! A vault: every version of one folder, in ordinary xtink files that are written once.
//!
//! ```text
//! keys/ID.xtk             the vault's key, under one passphrase, key file or public key
//! versions/NUMBER-ID.xtk  one version: the whole tree, and where each file's bytes lie
//! packs/XX/ID.xtk         an archive of the files that were new in some version
//! ```
//!
//! Packs are flushed before the version that names them is written, and a version is removed before
//! its packs are. So a run that is killed leaves only packs that nothing needs.

mod backup;
mod codecs;
mod error;
mod files;
mod history;
mod keys;
mod layout;
mod packs;
mod prune;
mod state;
mod storage;
mod text;
mod verify;
mod version;
mod ways_in;

pub(crate) use crate::output::{enclosing_vault, is_vault};
pub(crate) use crate::{Error, Result};
pub(crate) use backup::{BackupOptions, Change, EarlierCopy, Event, Sizes, Summary, backup};
pub(crate) use error::Cause;
pub(crate) use files::{OpenOptions, Vault};
pub(crate) use history::{At, count_versions};
pub(crate) use keys::{NewWayIn, Settings, WayIn, unlock_any, ways_in};
pub(crate) use prune::{PruneOptions, Pruned, prune};
pub(crate) use state::state_folder;
pub(crate) use storage::{Access, Lock, is_vault_in_store};
pub(crate) use verify::{Verdict, verify};
pub(crate) use version::{Body, Contents, Counts, Head, Id, Item, Time, Version, VersionId};
