//! Checking the tag of every record of a file, on the pipeline.

use std::io::Read;
use std::ops::Range;

use super::batch::{Batch, Measure, Slicer};
use super::pipeline;
use super::records::Records;
use super::report::Report;
use crate::read_at::{ReadAt, read_exact_at};
use crate::{Error, Result};

pub(super) fn stream(records: &Records, input: impl Read + Send, threads: usize) -> Result<Report> {
    verify(records, input, threads, |_| Ok(()))
}

/// A tag is checked faster than its record is read, so here each thread does its own reading: the
/// pipeline's one input only measures out the batches.
pub(super) fn at(
    records: &Records,
    source: &(impl ReadAt + Sync),
    body: Range<u64>,
    threads: usize,
) -> Result<Report> {
    verify(records, Measure(body.end - body.start), threads, |batch| {
        let offset = body.start + batch.first * records.size.record_size();
        read_exact_at(source, batch.bytes_mut(), offset).map_err(Error::reading)
    })
}

fn verify(
    records: &Records,
    input: impl Read + Send,
    threads: usize,
    load: impl Fn(&mut Batch) -> Result<()> + Sync,
) -> Result<Report> {
    let check = |batch: &mut Batch| -> Result<Vec<_>> {
        load(batch)?;
        let flaw = |(index, piece): (u64, &mut [u8])| {
            records.check(index, piece).err().map(|flaw| (index, piece.len(), flaw))
        };
        Ok(batch.pieces().filter_map(flaw).collect())
    };
    let mut report = Report::default();
    pipeline::run(Slicer::records(input, records.size, 0), threads, check, |_, flaws| {
        for (index, len, flaw) in flaws? {
            report.note(records.size, index, len, flaw);
        }
        Ok(())
    })?;
    Ok(report)
}
