//! `xtink decrypt` with `--offset`, `--length` or `--segments`.

use std::io::{self, Read};
use std::ops::{Range, RangeInclusive};

use crate::cli::args::Decrypt;
use crate::cli::input::Encrypted;
use crate::cli::output::Output;
use crate::cli::parse::Offset;
use crate::cli::report::{Name, Problem};
use crate::{Decryptor, Error, ReadAt};

#[derive(Clone, Copy)]
pub enum Selection<'a> {
    Bytes(Offset, u64),
    Segments(&'a [RangeInclusive<u64>]),
}

impl<'a> Selection<'a> {
    pub fn of(args: &'a Decrypt) -> Option<Self> {
        match (&args.segments, args.offset, args.length) {
            (Some(segments), ..) => Some(Self::Segments(&segments.0)),
            (None, None, None) => None,
            (None, offset, length) => Some(Self::Bytes(
                offset.unwrap_or(Offset::FromStart(0)),
                length.unwrap_or(u64::MAX),
            )),
        }
    }

    /// Refuses what this input can't do, before anyone is asked for a passphrase.
    pub fn check(self, input: &Encrypted, is_pipe: bool) -> Result<(), Problem> {
        let moves_forward = match self {
            Self::Bytes(Offset::FromStart(0), _) => return Ok(()),
            Self::Bytes(offset, _) => matches!(offset, Offset::FromStart(_)),
            Self::Segments(ranges) => ranges.is_sorted_by(|a, b| a.end() < b.start()),
        };
        // Armor can be read through like a pipe. A server would have to send all of the file.
        let can_read_through = is_pipe || moves_forward && input.file.layers().has_armor();
        if !can_read_through {
            let size = input.file.size();
            return size.map(drop).map_err(|error| Problem::io(&input.name, "read", error));
        }
        if !moves_forward {
            let problem =
                Problem::failed(&input.name, "can't seek backwards, or from the end, in a pipe");
            return Err(
                problem.hint("name a file instead, or select in rising order from the start")
            );
        }
        Ok(())
    }

    pub fn copy(
        self,
        decryptor: &Decryptor,
        input: Encrypted,
        output: &mut Output,
    ) -> crate::Result<()> {
        if input.is_seekable() {
            self.seek(decryptor, input, output)
        } else {
            self.skip(decryptor, input, output)
        }
    }

    fn seek(
        self,
        decryptor: &Decryptor,
        input: Encrypted,
        output: &mut Output,
    ) -> crate::Result<()> {
        let (name, layout) = (input.name, input.header.layout());
        let reader = decryptor.seekable(&input.file)?;
        match self {
            Self::Bytes(offset, length) => {
                let start = match offset {
                    Offset::FromStart(start) => start,
                    Offset::FromEnd(back) => reader.plaintext_size()?.saturating_sub(back),
                };
                // A start at the very limit would make the range empty, and the end unchecked.
                let start = start.min(i64::MAX.unsigned_abs());
                reader.copy_range(start..start.saturating_add(length), output)?;
            }
            Self::Segments(ranges) => {
                let last = layout.last_index(input.file.size().map_err(Error::Read)?);
                if let Some(range) = ranges.iter().find(|range| *range.end() > last) {
                    // Only the last record can tell a short file from one that was cut.
                    reader.plaintext_size()?;
                    return Err(past_the_end(&name, *range.end(), last));
                }
                for range in ranges {
                    reader.copy_range(layout.plaintext_range(range.clone()), &mut *output)?;
                }
            }
        }
        Ok(())
    }

    fn skip(
        self,
        decryptor: &Decryptor,
        input: Encrypted,
        output: &mut Output,
    ) -> crate::Result<()> {
        let (name, layout) = (input.name, input.header.layout());
        let size = input.header.segment_size().get();
        let mut reader = decryptor.reader(input.file);
        let mut position = 0;
        // Copies a range, and returns where that leaves the reader: at its end, or at the file's.
        let mut copy = |range: Range<u64>| -> crate::Result<u64> {
            position += reader.skip(range.start - position)?;
            let mut wanted = reader.by_ref().take(range.end - range.start);
            let copied = io::copy(&mut wanted, output);
            position += copied.map_err(|error| error.downcast().unwrap_or_else(Error::Read))?;
            Ok(position)
        };
        match self {
            Self::Bytes(Offset::FromStart(start) | Offset::FromEnd(start), length) => {
                copy(start..start.saturating_add(length)).map(drop)
            }
            Self::Segments(ranges) => ranges.iter().try_for_each(|range| {
                let last = copy(layout.plaintext_range(range.clone()))? / size;
                if last < *range.end() {
                    Err(past_the_end(&name, *range.end(), last))
                } else {
                    Ok(())
                }
            }),
        }
    }
}

fn past_the_end(name: &Name, segment: u64, last: u64) -> Error {
    let cause = format_args!("segment {segment} is past the end: the last is {last}");
    Error::Read(Problem::failed(name, cause).into())
}
