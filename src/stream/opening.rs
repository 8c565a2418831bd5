//! Decrypting records, or only checking their tags, on the pipeline.

use std::io::Write;
use std::ops::ControlFlow;

use super::batch::Batch;
use super::pipeline::{self, Input};
use super::records::{BadPiece, Opened, Records};
use super::report::Report;
use crate::{Error, Layout, Result};

/// What an input should hold.
#[derive(Clone, Copy, Debug)]
pub(super) enum Expected {
    /// Every record of a file, in order.
    WholeFile,
    /// Records in order, up to the one before this index.
    UpTo(u64),
    /// Any records, each under the index that it stores.
    Detached,
}

impl Expected {
    /// Decrypts the records up to the first bad one, and returns the bytes written.
    pub(super) fn decrypt(
        self,
        records: &Records,
        input: &impl Input,
        mut output: impl Write + Send,
        threads: usize,
    ) -> Result<u64> {
        let open = |batch: &mut Batch| match self {
            Self::WholeFile | Self::UpTo(_) => records.open_batch(batch),
            Self::Detached => records.open_detached(batch),
        };
        let mut written = 0;
        pipeline::run(input, threads, open, |batch, Opened { len, bad }| {
            batch.write_segments(len, &mut output).map_err(Error::Write)?;
            written += len as u64;
            bad.map_or(Ok(()), |bad| self.check_is_end(bad, records.layout))
                .map(ControlFlow::Continue)
        })?;
        Ok(written)
    }

    /// An input that ends after a full record shows an empty piece there. Only a whole file must
    /// have a short record instead.
    fn check_is_end(self, bad: BadPiece, layout: Layout) -> Result<()> {
        match self {
            Self::UpTo(end) if bad.len == 0 && bad.index == end => Ok(()),
            Self::Detached if bad.len == 0 && bad.index > 0 => Ok(()),
            Self::Detached => Err(Error::DamagedPart(layout.size_of_records(bad.index))),
            Self::WholeFile | Self::UpTo(_) => Err(bad.error(layout)),
        }
    }
}

/// Checks the tag of every record of a file.
pub(super) fn verify(records: &Records, input: &impl Input, threads: usize) -> Result<Report> {
    let mut report = Report::default();
    let check = |batch: &mut Batch| records.check_batch(batch);
    pipeline::run(input, threads, check, |_, bad| {
        bad.into_iter().for_each(|bad| report.note(records.layout, bad));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(report)
}
