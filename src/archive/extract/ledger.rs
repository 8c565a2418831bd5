//! The account of an extraction, which all its threads keep together.

use std::collections::HashSet;
use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::sync::Mutex;

use crate::archive::{Error, Member, Result};
use crate::sync::lock;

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
        let mut entries = lock(&self.0);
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
        lock(&self.0).failed.contains(&start)
    }

    /// Fails once a member has met an error that every later one would meet too.
    pub(super) fn check_disk(&self) -> Result<()> {
        let stopped = Error::Refused("stopped, since the disk takes no more");
        if lock(&self.0).is_disk_unusable { Err(stopped) } else { Ok(()) }
    }

    /// The members that were written, and the bytes in them.
    pub(super) fn totals(&self) -> (u64, u64) {
        let entries = lock(&self.0);
        (entries.members, entries.bytes)
    }
}
