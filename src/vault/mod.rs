//! A vault: every version of some folders, in ordinary xtink files that are written once.
//!
//! ```text
//! keys/ID.xtk             the vault's own keys, under one passphrase, key file or public key
//! versions/NUMBER-ID.xtk  one version: the whole tree, and the runs that make up each file
//! packs/XX/ID.xtk         an archive of the files and pieces that were new in some version
//! ```
//!
//! Packs are flushed before the version that names them is written, and a version is removed before
//! its packs are. So a run that is killed leaves only packs that nothing needs.

mod backup;
mod codecs;
mod compare;
mod digests;
mod error;
mod files;
mod history;
mod keys;
mod layout;
mod own_keys;
mod packs;
mod piece_list;
mod pieces;
mod prune;
mod reading;
mod state;
mod storage;
mod text;
mod user_keys;
mod verify;
mod version;

pub(crate) use crate::output::{enclosing_vault, is_vault};
pub(crate) use crate::{Error, Result};
pub(crate) use backup::{BackupOptions, Command, EarlierCopy, Event, Summary, backup};
pub(crate) use compare::{Change, count_changes};
pub(crate) use error::Cause;
pub(crate) use files::{OpenOptions, Vault};
pub(crate) use history::{At, count_versions};
pub(crate) use keys::{NewUserKey, UserKey, unlock_any, user_keys};
pub(crate) use own_keys::Settings;
pub(crate) use packs::read_run;
pub(crate) use prune::{PruneOptions, Pruned, prune};
pub(crate) use reading::{FileReader, sort_by_place};
pub(crate) use state::state_folder;
pub(crate) use storage::{Access, Lock, is_vault_in_store};
pub(crate) use verify::{Verdict, verify};
pub(crate) use version::{
    Body, Counts, Exclusions, Flaw, Head, Id, Item, Origin, Pack, Time, Version, VersionId,
};
