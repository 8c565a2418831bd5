//! Decrypting records, or only checking their tags, on the pipeline.

use std::io::{self, Seek, SeekFrom, Write};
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

/// Like [`verify`], and writes each authentic segment. For each other piece it seeks forward.
pub(super) fn decrypt_past_damage(
    records: &Records,
    input: &impl Input,
    mut output: impl Write + Seek + Send,
    threads: usize,
) -> Result<Report> {
    let (layout, mut report) = (records.layout, Report::default());
    let open = |batch: &mut Batch| records.open_past_damage(batch);
    let mut write = |batch: &Batch, bad: &[BadPiece]| -> io::Result<()> {
        let len = layout.plaintext_in(batch.bytes().len() as u64) as usize;
        // A last piece may be too short to hold any segment.
        let pieces = batch.segments(len).chain(batch.is_last.then_some(&[][..]));
        for (segment, index) in pieces.zip(batch.first..) {
            match bad.binary_search_by_key(&index, |bad| bad.index) {
                Ok(_) => _ = output.seek(SeekFrom::Current(segment.len() as i64))?,
                Err(_) => output.write_all(segment)?,
            }
        }
        Ok(())
    };
    pipeline::run(input, threads, open, |batch, bad| {
        write(batch, &bad).map_err(Error::Write)?;
        bad.into_iter().for_each(|bad| report.note(layout, bad));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(report)
}
