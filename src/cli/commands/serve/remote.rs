//! Noticing that a file on a server has been replaced, since nothing announces it.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::cli::input::{Encrypted, ReadOptions};
use crate::cli::report::Status;
use crate::cli::trees::OpenTree;
use crate::sync::lock;

/// A page asks for many pictures at once, and one look does for all of them.
const MIN_TIME_BETWEEN_LOOKS: Duration = Duration::from_secs(1);

pub struct RemoteState {
    is_stale: AtomicBool,
    last_look: Mutex<Instant>,
}

impl RemoteState {
    pub fn new() -> Self {
        Self { is_stale: false.into(), last_look: Instant::now().into() }
    }

    /// Whether the tree should be opened again.
    pub fn is_stale(&self) -> bool {
        self.is_stale.load(Relaxed)
    }

    /// For when it can't be opened again, as with a link that has expired.
    pub fn keep(&self) {
        self.is_stale.store(false, Relaxed);
    }

    pub fn look_if_due(&self, open: &OpenTree) {
        let mut last_look = lock(&self.last_look);
        if last_look.elapsed() > MIN_TIME_BETWEEN_LOOKS {
            if has_new_salt(open) == Some(true) {
                self.is_stale.store(true, Relaxed);
            }
            *last_look = Instant::now();
        }
    }

    /// Any failure may come of a change. But an archive is slow to open, and one that is damaged
    /// fails over and over, so then its salt decides.
    pub fn note_failure(&self, open: &OpenTree, status: Status) {
        if status != Status::BadFile || has_new_salt(open) != Some(false) {
            self.is_stale.store(true, Relaxed);
        }
    }
}

/// `None` unless the tree is an archive, and the header that is on the server now can be read.
fn has_new_salt(open: &OpenTree) -> Option<bool> {
    let salt = open.tree.archive_salt()?;
    let now = Encrypted::open(&open.location, &ReadOptions::default()).ok()?;
    Some(now.header.preamble().salt != salt)
}
