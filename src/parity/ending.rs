//! Where a file ends, and what follows it.

use std::io;
use std::ops::ControlFlow;

use super::disk::Disk;
use super::page::{Frame, Identity, PAGE};
use super::scanner::{Found, Scanner};
use crate::read_at::{ReadAt, Section};

const FIRST_WINDOW: u64 = 4 * PAGE as u64;
const MAX_WINDOW: u64 = 4 << 20;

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

/// Whether there is any trace of a file other than this one from `offset` on.
pub(super) fn has_trace_of_another(
    source: &impl ReadAt,
    identity: Identity,
    offset: u64,
    size: u64,
) -> io::Result<bool> {
    let mut scanner = Scanner::at(offset);
    let page = scanner.scan(Section(Disk(source), offset..size), |found| {
        let is_foreign = found.is_sound && found.frame.identity != identity;
        if is_foreign { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(page.is_some() || !scanner.starts.is_empty())
}
