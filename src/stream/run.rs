//! Decrypting a run of records on the pipeline.

use std::io::{Read, Write};
use std::ops::Range;

use super::batch::{Batch, Slicer};
use super::pipeline;
use super::records::Records;
use crate::{Error, Result};

/// What an input should hold.
#[derive(Clone, Debug)]
pub(super) enum Run {
    /// Every record of a file, in order.
    Whole,
    /// Exactly these records, in order.
    Span(Range<u64>),
    /// Any records, each under the index that it stores.
    Detached,
}

impl Run {
    /// Decrypts the records up to the first bad one, and returns the bytes written.
    pub(super) fn decrypt(
        &self,
        records: &Records,
        input: impl Read + Send,
        mut output: impl Write + Send,
        threads: usize,
    ) -> Result<u64> {
        let first = if let Self::Span(span) = self { span.start } else { 0 };
        let mut total = 0;
        let open = |batch: &mut Batch| {
            let mut authentic = 0;
            let outcome = batch.pieces().try_for_each(|(index, piece)| {
                self.open(records, index, piece).map(|len| authentic += len)
            });
            (authentic, outcome)
        };
        let input = Slicer::records(input, records.size, first);
        pipeline::run(input, threads, open, |batch, (authentic, outcome)| {
            batch.write_segments(authentic, &mut output).map_err(Error::Write)?;
            total += authentic as u64;
            outcome
        })?;
        Ok(total)
    }

    fn open(&self, records: &Records, index: u64, piece: &mut [u8]) -> Result<usize> {
        let len = piece.len();
        match self {
            // Only a whole file must end with a short record.
            Self::Span(span) if len == 0 && index == span.end => Ok(0),
            Self::Detached if len == 0 && index > 0 => Ok(0),
            Self::Detached => records
                .open_detached(piece)
                .ok_or(Error::DamagedPart(index * records.size.record_size())),
            _ => records.open(index, piece).map_err(|flaw| records.error(index, len, flaw)),
        }
    }
}
