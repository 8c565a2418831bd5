//! `xtink decrypt` with `--offset`, `--length` or `--segments`.

use std::io::Seek;
use std::ops::RangeInclusive;

use crate::cli::args::Decrypt;
use crate::cli::input::Encrypted;
use crate::cli::output::Output;
use crate::cli::parse::Offset;
use crate::cli::report::{Name, Problem};
use crate::{Error, Plaintext, ReadAt};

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
            Self::Segments(_) if input.header.framing().has_frames() => {
                return Err(segments_hold_frames(&input.name).hint("use --offset and --length"));
            }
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

    /// `stored_size` is that of the file inside its layers, if it can seek.
    pub fn copy(
        self,
        mut plaintext: Plaintext,
        stored_size: Option<u64>,
        name: &Name,
        output: &mut Output,
    ) -> crate::Result<()> {
        let ranges = match self {
            Self::Segments(ranges) => ranges,
            Self::Bytes(offset, length) => {
                let start = match offset {
                    Offset::FromStart(start) => start,
                    Offset::FromEnd(back) => {
                        plaintext.size().map_err(Error::reading)?.saturating_sub(back)
                    }
                };
                // A start at the very limit would make the range empty, and the end unchecked.
                let start = start.min(i64::MAX.unsigned_abs());
                return plaintext.copy_range(start..start.saturating_add(length), output).map(drop);
            }
        };
        let layout = plaintext.header().layout();
        if let Some(last) = stored_size.map(|size| layout.last_index(size))
            && let Some(range) = ranges.iter().find(|range| *range.end() > last)
        {
            // Only the last record can tell a short file from one that was cut.
            plaintext.size().map_err(Error::reading)?;
            return Err(past_the_end(name, *range.end(), last));
        }
        for range in ranges {
            plaintext.copy_range(layout.plaintext_range(range.clone()), &mut *output)?;
            let reached = layout.segment_at(plaintext.stream_position().map_err(Error::reading)?);
            if reached < *range.end() {
                return Err(past_the_end(name, *range.end(), reached));
            }
        }
        Ok(())
    }
}

pub fn segments_hold_frames(name: &Name) -> Problem {
    Problem::failed(name, "is compressed or padded, so its segments can't be decrypted alone")
}

fn past_the_end(name: &Name, segment: u64, last: u64) -> Error {
    let cause = format_args!("segment {segment} is past the end: the last is {last}");
    Error::Read(Problem::failed(name, cause).into())
}
