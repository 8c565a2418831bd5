//! Checking a long stretch of undamaged records on several threads.

use std::ops::{ControlFlow, Range};

use super::found::Found;
use crate::ReadAt;
use crate::stream::batch::Batch;
use crate::stream::pipeline;
use crate::stream::positional::Positional;
use crate::stream::records::Records;

/// Bounds the memory for one call's result.
const MAX_RECORDS: u64 = 16 * 1024;

/// Some of the full records `first`, `first + 1`... that stand back to back at the start of `bytes`.
///
/// This is only a short cut, so it stops at any trouble and leaves that to the scan.
pub(super) fn records_in_order(
    records: &Records,
    source: &(impl ReadAt + Sync),
    Range { start, end }: Range<u64>,
    first: u64,
    threads: usize,
) -> Vec<Found> {
    let layout = records.layout;
    let bytes = start..end.min(start + layout.size_of_records(MAX_RECORDS));
    let input = Positional::records(source, bytes, first, layout);
    let count = |batch: &mut Batch| records.count_authentic(batch.first, batch.split_mut().0);
    let mut found = Vec::new();
    _ = pipeline::run(&input, threads, count, |batch, count| {
        let offsets = (batch.first - first..).map(|i| start + layout.size_of_records(i));
        let authentic = batch.bytes().chunks(layout.record_len()).take(count).zip(offsets);
        found.extend(authentic.filter_map(|(record, at)| Found::already_checked(record, at)));
        let is_whole = batch.first + count as u64 == batch.end();
        Ok(if is_whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    found
}
