//! Counts and failures, shared between threads.

use std::collections::HashSet;
use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Losses;
use crate::entries::{Entry, Error, Result};
use crate::output::Occupant;
use crate::sync::lock;

pub(crate) type OnFailure<'a> = dyn FnMut(&Entry, Error) + Send + 'a;

/// What has been restored.
#[derive(Debug, Default)]
pub(crate) struct Totals {
    pub entries: u64,
    pub losses: Losses,
    /// The files and links that a dry run would write, and what is in the way of each.
    pub planned: Vec<(PathBuf, Occupant)>,
    /// The keys that were in the way: where each was, and where it is.
    pub moved_keys: Vec<(PathBuf, PathBuf)>,
}

/// Entries are known here by their numbers, which count up in the order in which they were read.
pub(super) struct Tally<'a>(Mutex<Counts<'a>>);

struct Counts<'a> {
    totals: Totals,
    on_failure: &'a mut OnFailure<'a>,
    failed: HashSet<u64>,
    withdrawn: HashSet<PathBuf>,
    is_disk_unusable: bool,
}

impl<'a> Tally<'a> {
    pub(super) fn new(on_failure: &'a mut OnFailure<'a>) -> Self {
        Self(Mutex::new(Counts {
            totals: Totals::default(),
            on_failure,
            failed: HashSet::new(),
            withdrawn: HashSet::new(),
            is_disk_unusable: false,
        }))
    }

    /// Notes a path that a dry run would write.
    pub(super) fn plan(&self, path: &Path, occupant: Occupant) {
        lock(&self.0).totals.planned.push((path.into(), occupant));
    }

    pub(super) fn note_moved_key(&self, from: &Path, to: PathBuf) {
        lock(&self.0).totals.moved_keys.push((from.into(), to));
    }

    /// Records how an entry ended.
    pub(super) fn record(&self, number: u64, entry: &Entry, result: Result<()>) {
        let mut counts = lock(&self.0);
        let Err(error) = result else {
            counts.totals.entries += 1;
            return;
        };
        if let Error::Write(error) = &error
            && matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem)
        {
            counts.is_disk_unusable = true;
        }
        if counts.failed.insert(number) {
            (counts.on_failure)(entry, error);
        }
    }

    /// Takes back an entry that was recorded as written at `path`.
    pub(super) fn withdraw(&self, path: &Path) {
        let mut counts = lock(&self.0);
        counts.totals.entries = counts.totals.entries.saturating_sub(1);
        counts.withdrawn.insert(path.into());
    }

    pub(super) fn has_failed(&self, number: u64) -> bool {
        lock(&self.0).failed.contains(&number)
    }

    /// Fails once an entry has met an error that every later one would meet too.
    pub(super) fn check_disk(&self) -> Result<()> {
        if lock(&self.0).is_disk_unusable {
            return Err(Error::Refused("stopped, since the disk takes no more"));
        }
        Ok(())
    }

    pub(super) fn into_totals(self) -> Totals {
        let mut counts = lock(&self.0);
        let mut totals = std::mem::take(&mut counts.totals);
        totals.planned.retain(|(path, _)| !counts.withdrawn.contains(path));
        totals
    }
}
