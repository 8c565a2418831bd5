//! What a member gets besides its name and its bytes.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::archive::header::{Header, Owner};
use crate::archive::{Member, os};

#[derive(Clone, Copy)]
pub(super) struct Attributes {
    pub mode: u32,
    pub seconds: i64,
    pub nanoseconds: u32,
    /// `None` if it isn't known.
    pub owner: Option<Owner>,
}

impl Attributes {
    pub(super) fn of(header: &Header) -> Self {
        let (nanoseconds, owner) = (header.nanoseconds, Some(header.owner));
        Self { nanoseconds, owner, ..Self::listed(&header.member) }
    }

    /// As much as an index tells.
    pub(super) fn listed(member: &Member) -> Self {
        Self { mode: member.mode, seconds: member.modified, nanoseconds: 0, owner: None }
    }

    /// The modification time, if this system can express it.
    pub(super) fn modified(&self) -> Option<SystemTime> {
        let seconds = Duration::from_secs(self.seconds.unsigned_abs());
        let time = match self.seconds {
            0.. => UNIX_EPOCH.checked_add(seconds),
            _ => UNIX_EPOCH.checked_sub(seconds),
        };
        time?.checked_add(Duration::from_nanos(self.nanoseconds.into()))
    }
}

/// Whether members get their stored owners, and a count of those that should have and didn't.
pub(super) struct Owners {
    restores: bool,
    /// This process's own user and group, if it is root and so could restore any.
    root: Option<Owner>,
    lost: AtomicU64,
}

impl Owners {
    pub(super) fn new(restores: bool) -> Self {
        Self { restores, root: os::own_if_root(), lost: AtomicU64::new(0) }
    }

    /// Has `change` give a member its owner, if that was asked for. A refusal is only counted,
    /// since the data is worth more than its owner.
    pub(super) fn give(&self, owner: Option<Owner>, change: impl FnOnce(Owner) -> io::Result<()>) {
        let is_lost = match self.restores {
            true => owner.is_none_or(|owner| change(owner).is_err()),
            false => self.root.zip(owner).is_some_and(|(root, owner)| root != owner),
        };
        self.lost.fetch_add(is_lost.into(), Ordering::Relaxed);
    }

    pub(super) fn lost(&self) -> u64 {
        self.lost.load(Ordering::Relaxed)
    }
}
