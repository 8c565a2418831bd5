//! Where a file ends, and what follows it.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::disk::Disk;
use super::page::{Frame, GROUP_PAGES, Identity, PAGE};
use super::scanner::{Found, Scanner, starts_another_file};
use crate::read_at::{ReadAt, Section};

const FIRST_WINDOW: u64 = 4 * PAGE as u64;
const MAX_WINDOW: u64 = 4 << 20;

/// The pages of another file that follow this one's.
///
/// Bytes after a file's end are damage, which a repair drops. But if they make up a file of their
/// own, then dropping them would destroy it, and nobody can tell which of the two was wanted.
#[derive(Default)]
pub(super) struct Rival {
    identity: Option<Identity>,
    pages: u64,
    /// How many data pages it was written with, once a page has told.
    data_pages: Option<u64>,
}

impl Rival {
    pub(super) fn see(&mut self, found: &Found) {
        let frame = found.frame;
        if !found.is_sound || self.is_a_file() {
            return;
        }
        if self.identity != Some(frame.identity) {
            *self = Self { identity: Some(frame.identity), ..Self::default() };
        }
        self.pages += 1;
        if let Some(shape) = frame.shape().filter(|shape| shape.is_last()) {
            self.data_pages = Some(frame.group() * GROUP_PAGES as u64 + shape.data as u64);
        }
    }

    pub(super) fn is_a_file(&self) -> bool {
        self.data_pages.is_some_and(|data_pages| self.pages > data_pages)
    }
}

/// The last page in the source that `is_wanted`, and its offset. It searches back from the end, in
/// ever larger steps.
pub(super) fn last_page(
    source: &impl ReadAt,
    size: u64,
    is_wanted: impl Fn(&Found) -> bool,
) -> io::Result<Option<(Frame, u64)>> {
    let (mut end, mut window, mut last) = (size, FIRST_WINDOW, None);
    while last.is_none() && end > 0 {
        let start = end.saturating_sub(window);
        // The windows overlap by a page, for the sake of one that lies across the edge.
        let input = Section(Disk(source), start..size.min(end + PAGE as u64));
        Scanner::at(start).scan(input, |found| {
            if is_wanted(&found) {
                last = Some((found.frame, found.offset));
            }
            ControlFlow::<()>::Continue(())
        })?;
        (end, window) = (start, MAX_WINDOW.min(4 * window));
    }
    Ok(last)
}

/// Whether the source holds another xtink file from `offset` on.
pub(super) fn is_another_file(source: &impl ReadAt, offset: u64, size: u64) -> io::Result<bool> {
    let rest = || Section(Disk(source), offset..size);
    let mut start = Vec::new();
    rest().take(PAGE as u64).read_to_end(&mut start)?;
    let mut rival = Rival::default();
    let see = |found: Found| {
        rival.see(&found);
        if rival.is_a_file() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    Ok(starts_another_file(&start) || Scanner::at(offset).scan(rest(), see)?.is_some())
}
