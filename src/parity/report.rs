//! What is known of the damage to a file with parity.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use super::Percent;
use super::group::Loss;
use super::page::{FileIdentity, GroupShape};
use crate::Error;

const DAMAGED: u8 = 1;
const BEYOND_REPAIR: u8 = 2;

/// The damage that a reader has found so far. Every clone sees the same, from any thread.
///
/// It tells only of pages, so it stays clean for a file that has no parity.
#[derive(Clone, Debug, Default)]
pub struct Health(Option<Arc<AtomicU8>>);

impl Health {
    pub(super) fn new() -> Self {
        Self(Some(Arc::default()))
    }

    /// Whether anything has been found that isn't as it was written, mended or not.
    pub fn is_damaged(&self) -> bool {
        self.level() >= DAMAGED
    }

    /// Whether any of that can't be repaired.
    pub fn is_beyond_repair(&self) -> bool {
        self.level() >= BEYOND_REPAIR
    }

    pub(super) fn note_damage(&self) {
        self.raise(DAMAGED);
    }

    pub(super) fn note_loss(&self) {
        self.raise(BEYOND_REPAIR);
    }

    fn level(&self) -> u8 {
        self.0.as_ref().map_or(0, |level| level.load(Ordering::Relaxed))
    }

    fn raise(&self, to: u8) {
        if let Some(level) = &self.0 {
            level.fetch_max(to, Ordering::Relaxed);
        }
    }
}

/// The state of every page of a file. It is displayed as a clause that says what is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Report {
    /// The parity that the file was written with.
    pub percent: Percent,
    /// The pages that it was written with. If its end is lost, those up to the last that is left.
    pub pages: u64,
    /// How many of those are changed, unreadable or missing.
    pub bad_pages: u64,
    /// The sound pages that aren't where they were written, as after bytes were lost or added.
    pub moved_pages: u64,
    /// The bytes by which the file is longer than it was written.
    pub extra_bytes: u64,
    /// The bad pages in the group that has the most.
    pub reach_used: u64,
    /// The bad pages that a group can have and still be mended.
    pub reach: u64,
    /// The first damage that can't be repaired.
    pub(super) loss: Option<Loss>,
    pub(super) identity: FileIdentity,
    /// The groups that have bad pages, or that other bytes follow.
    pub(super) damaged_groups: Vec<u64>,
}

impl Report {
    /// Whether other bytes come before the first page, as when the file is inside an archive.
    pub(crate) fn has_bytes_in_front(&self) -> bool {
        self.extra_bytes > 0 && self.moved_pages + self.bad_pages == self.pages
    }

    pub(super) fn new(identity: FileIdentity) -> Self {
        Self {
            percent: identity.percent,
            pages: 0,
            bad_pages: 0,
            moved_pages: 0,
            extra_bytes: 0,
            reach_used: 0,
            reach: 0,
            loss: None,
            identity,
            damaged_groups: Vec::new(),
        }
    }

    /// Whether the file is byte for byte as it was written.
    pub fn is_intact(&self) -> bool {
        self.bad_pages == 0
            && self.moved_pages == 0
            && self.extra_bytes == 0
            && self.is_repairable()
    }

    /// Whether it is intact, or can be made so.
    pub fn is_repairable(&self) -> bool {
        self.loss.is_none()
    }

    /// Why it can't be repaired, as an [`Error::BeyondRepair`].
    pub fn error(&self) -> Option<Error> {
        self.loss.map(Error::from)
    }

    /// Whether the reason is that the input holds a second file.
    pub(crate) fn has_second_file(&self) -> bool {
        self.loss.is_some_and(|loss| loss.is_second_file())
    }

    /// Counts `groups` groups of this shape, each of which has `sound` sound pages.
    pub(super) fn add(&mut self, groups: u64, shape: GroupShape, sound: usize) {
        let bad = (shape.pages() - sound) as u64;
        self.pages += groups * shape.pages() as u64;
        self.bad_pages += groups * bad;
        self.reach_used = self.reach_used.max(bad);
        self.reach = shape.parity as u64;
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pages, bad_pages, extra_bytes, reach_used, reach, .. } = *self;
        if let Some(error) = self.error() {
            return error.fmt(f);
        }
        match (bad_pages, extra_bytes) {
            (0, 0) if self.is_intact() => write!(f, "no bad pages in {pages}")?,
            (0, 0) => write!(f, "pages out of order")?,
            (0, 1) => write!(f, "1 added byte")?,
            (0, _) => write!(f, "{extra_bytes} added bytes")?,
            (1, _) => write!(f, "1 bad page in {pages}")?,
            (_, _) => write!(f, "{bad_pages} bad pages in {pages}")?,
        }
        let share = (100 * reach_used).div_ceil(reach.max(1));
        write!(f, ", {share}% of the parity's reach ({reach_used} of {reach} pages in a group)")
    }
}
