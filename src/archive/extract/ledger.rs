//! The account of an extraction, which all its threads keep together.

use std::collections::HashSet;
use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::archive::{Error, Member, Result};

pub(super) type OnFailure<'a> = dyn FnMut(&Member, Error) + Send + 'a;

pub(super) struct Ledger<'a>(Mutex<Entries<'a>>);

struct Entries<'a> {
    on_failure: &'a mut OnFailure<'a>,
    /// Where the members start that have failed.
    failed: HashSet<u64>,
    is_disk_unusable: bool,
    members: u64,
    bytes: u64,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(on_failure: &'a mut OnFailure<'a>) -> Self {
        let failed = HashSet::new();
        Self(Mutex::new(Entries {
            on_failure,
            failed,
            is_disk_unusable: false,
            members: 0,
            bytes: 0,
        }))
    }

    /// Records how a member ended.
    pub(super) fn record(&self, member: &Member, result: Result<()>) {
        let mut entries = self.entries();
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
        self.entries().failed.contains(&start)
    }

    /// Fails once a member has met an error that every later one would meet too.
    pub(super) fn check_disk(&self) -> Result<()> {
        let stopped = Error::Refused("stopped, since the disk takes no more");
        if self.entries().is_disk_unusable { Err(stopped) } else { Ok(()) }
    }

    /// The members that were written, and the bytes in them.
    pub(super) fn totals(&self) -> (u64, u64) {
        let entries = self.entries();
        (entries.members, entries.bytes)
    }

    fn entries(&self) -> MutexGuard<'_, Entries<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
