//! Checking a long stretch of undamaged records on several threads.

use std::ops::ControlFlow;

use super::scan::{Found, identify};
use crate::ReadAt;
use crate::stream::batch::Batch;
use crate::stream::pipeline;
use crate::stream::positional::Positional;
use crate::stream::records::Records;

/// Bounds the memory for one call's result.
const MAX_RECORDS: u64 = 16 * 1024;

/// Some of the authentic records that stand back to back from `start`, in a source of `size` bytes.
///
/// This is only a short cut, so it stops at any trouble and leaves that to the scan.
pub(super) fn records_from(
    records: &Records,
    source: &(impl ReadAt + Sync),
    (start, size): (u64, u64),
    threads: usize,
) -> Vec<Found> {
    let layout = records.layout;
    let check = |batch: &mut Batch| -> Vec<_> {
        let offsets = (batch.first..).map(|i| start + layout.size_of_records(i));
        let pieces = batch.bytes().chunks(layout.record_len()).zip(offsets);
        pieces.map(|(piece, offset)| identify(records, piece, offset)).collect()
    };
    let bytes = start..size.min(start + layout.size_of_records(MAX_RECORDS));
    let mut all = Vec::new();
    _ = pipeline::run(
        &Positional::records(source, bytes, 0, layout),
        threads,
        check,
        |_, found| {
            let is_whole = found.iter().all(Option::is_some);
            all.extend(found.into_iter().map_while(|one| one));
            Ok(if is_whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        },
    );
    all
}
