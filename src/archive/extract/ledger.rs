//! The account of an extraction, which all its threads keep together.

use std::collections::HashSet;
use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::attributes::Owners;
use crate::archive::{Error, Member, Result};
use crate::sync::lock;

pub(super) type OnFailure<'a> = dyn FnMut(&Member, Error) + Send + 'a;

pub(super) struct Ledger<'a> {
    entries: Mutex<Entries<'a>>,
    pub owners: Owners,
}

struct Entries<'a> {
    on_failure: &'a mut OnFailure<'a>,
    /// Where the members start that have failed.
    failed: HashSet<u64>,
    is_disk_unusable: bool,
    members: u64,
    bytes: u64,
    planned: Vec<(PathBuf, bool)>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(on_failure: &'a mut OnFailure<'a>, same_owner: bool) -> Self {
        let entries = Entries {
            on_failure,
            failed: HashSet::new(),
            is_disk_unusable: false,
            members: 0,
            bytes: 0,
            planned: Vec::new(),
        };
        Self { entries: Mutex::new(entries), owners: Owners::new(same_owner) }
    }

    /// Notes a path that a dry run would write, and whether something is there.
    pub(super) fn plan(&self, path: &Path, replaces: bool) {
        lock(&self.entries).planned.push((path.into(), replaces));
    }

    /// Records how a member ended.
    pub(super) fn record(&self, member: &Member, result: Result<()>) {
        let mut entries = lock(&self.entries);
        let Err(error) = result else {
            entries.members += 1;
            entries.bytes = entries.bytes.saturating_add(member.size);
            return;
        };
        entries.is_disk_unusable |= matches!(&error, Error::Write(error)
            if matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem));
        if entries.failed.insert(member.bytes.start) {
            (entries.on_failure)(member, error);
        }
    }

    pub(super) fn has_failed(&self, start: u64) -> bool {
        lock(&self.entries).failed.contains(&start)
    }

    /// Fails once a member has met an error that every later one would meet too.
    pub(super) fn check_disk(&self) -> Result<()> {
        let stopped = Error::Refused("stopped, since the disk takes no more");
        if lock(&self.entries).is_disk_unusable { Err(stopped) } else { Ok(()) }
    }

    /// The members that were written, the bytes in them, and the paths that were only planned.
    pub(super) fn into_totals(self) -> (u64, u64, Vec<(PathBuf, bool)>) {
        let mut entries = lock(&self.entries);
        (entries.members, entries.bytes, std::mem::take(&mut entries.planned))
    }
}
