//! Counts and failures, shared between threads.

use std::collections::HashSet;
use std::io;
use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::entries::{Entry, Error, Owner, Result, os};
use crate::sync::lock;

pub(crate) type OnFailure<'a> = dyn FnMut(&Entry, Error) + Send + 'a;

/// What has been restored.
#[derive(Debug, Default)]
pub(crate) struct Totals {
    pub entries: u64,
    pub bytes: u64,
    /// How many entries the system wouldn't give their owners. If that wasn't asked for, it is how
    /// many belonged to others, and only root counts them.
    pub lost_owners: u64,
    /// The files and links that a dry run would write, and whether each would replace something.
    pub planned: Vec<(PathBuf, bool)>,
}

/// Entries are known here by their numbers, which count up in the order in which they were read.
pub(super) struct Tally<'a> {
    counts: Mutex<Counts<'a>>,
    same_owner: bool,
    /// This process's own user and group, if it is root and so could restore any.
    root: Option<Owner>,
}

struct Counts<'a> {
    totals: Totals,
    on_failure: &'a mut OnFailure<'a>,
    failed: HashSet<u64>,
    is_disk_unusable: bool,
}

impl<'a> Tally<'a> {
    pub(super) fn new(on_failure: &'a mut OnFailure<'a>, same_owner: bool) -> Self {
        let (totals, failed) = Default::default();
        let counts = Mutex::new(Counts { totals, on_failure, failed, is_disk_unusable: false });
        Self { counts, same_owner, root: os::own_if_root() }
    }

    /// Notes a path that a dry run would write, and whether something is there.
    pub(super) fn plan(&self, path: &Path, replaces: bool) {
        lock(&self.counts).totals.planned.push((path.into(), replaces));
    }

    /// Records how an entry ended.
    pub(super) fn record(&self, number: u64, entry: &Entry, result: Result<()>) {
        let mut counts = lock(&self.counts);
        let Err(error) = result else {
            counts.totals.entries += 1;
            counts.totals.bytes = counts.totals.bytes.saturating_add(entry.size);
            return;
        };
        counts.is_disk_unusable |= matches!(&error, Error::Write(error)
            if matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem));
        if counts.failed.insert(number) {
            (counts.on_failure)(entry, error);
        }
    }

    /// Has `change` give an entry its owner, if that was asked for. A refusal is only counted,
    /// since the data is worth more than its owner.
    pub(super) fn set_owner(&self, entry: &Entry, change: impl FnOnce(Owner) -> io::Result<()>) {
        let is_lost = match self.same_owner {
            true => entry.owner.is_none_or(|owner| change(owner).is_err()),
            false => self.root.zip(entry.owner).is_some_and(|(root, owner)| root != owner),
        };
        lock(&self.counts).totals.lost_owners += u64::from(is_lost);
    }

    pub(super) fn has_failed(&self, number: u64) -> bool {
        lock(&self.counts).failed.contains(&number)
    }

    /// Fails once an entry has met an error that every later one would meet too.
    pub(super) fn check_disk(&self) -> Result<()> {
        let stopped = Error::Refused("stopped, since the disk takes no more");
        if lock(&self.counts).is_disk_unusable { Err(stopped) } else { Ok(()) }
    }

    pub(super) fn into_totals(self) -> Totals {
        std::mem::take(&mut lock(&self.counts).totals)
    }
}
