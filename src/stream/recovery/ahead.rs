//! Checking a long stretch of undamaged records on several threads.

use super::scan::{Found, identify};
use crate::Error;
use crate::read_at::{ReadAt, read_exact_at};
use crate::stream::batch::{Batch, Measure, Slicer};
use crate::stream::pipeline;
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
    let record = records.size.record_size();
    let check = |batch: &mut Batch| {
        let offset = start + batch.first * record;
        read_exact_at(source, batch.bytes_mut(), offset).map_err(Error::reading)?;
        let identify = |(i, piece): (u64, &mut [u8])| identify(records, piece, start + i * record);
        Ok(batch.pieces().map(identify).collect::<Vec<_>>())
    };
    let input = Measure((size - start).min(MAX_RECORDS * record));
    let mut all = Vec::new();
    _ = pipeline::run(Slicer::records(input, records.size, 0), threads, check, |_, found| {
        found?
            .into_iter()
            .try_for_each(|one| one.map(|one| all.push(one)).ok_or(Error::NotAuthentic))
    });
    all
}
