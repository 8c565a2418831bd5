//! Checking the tag of every record of a file, on the pipeline.

use std::ops::ControlFlow;

use super::batch::Batch;
use super::pipeline::{self, Input};
use super::records::Records;
use super::report::Report;
use crate::Result;

pub(super) fn verify(records: &Records, input: &impl Input, threads: usize) -> Result<Report> {
    let mut report = Report::default();
    let check = |batch: &mut Batch| records.check_batch(batch);
    pipeline::run(input, threads, check, |_, bad| {
        bad.into_iter().for_each(|bad| report.note(records.layout, bad));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(report)
}
