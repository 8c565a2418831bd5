//! `xtink decrypt` with `--offset`, `--length` or `--segments`.

use std::io::Seek;

use crate::cli::args::Decrypt;
use crate::cli::input::Encrypted;
use crate::cli::output::Output;
use crate::cli::parse::{Offset, SegmentRange};
use crate::cli::report::{Name, Problem};
use crate::{Plaintext, ReadAt};

/// The part of a file to decrypt.
#[derive(Clone, Copy)]
pub enum Selection<'a> {
    Bytes { offset: Offset, length: u64 },
    Segments(&'a [SegmentRange]),
}

impl<'a> Selection<'a> {
    /// `None` if the options ask for the whole file.
    pub fn of(args: &'a Decrypt) -> Option<Self> {
        if let Some(segments) = &args.segments {
            return Some(Self::Segments(&segments.0));
        }
        if args.offset.is_none() && args.length.is_none() {
            return None;
        }
        Some(Self::Bytes {
            offset: args.offset.unwrap_or(Offset::FromStart(0)),
            length: args.length.unwrap_or(u64::MAX),
        })
    }

    /// Refuses what this input can't do, before anyone is asked for a passphrase.
    pub fn check(self, input: &Encrypted, is_pipe: bool) -> Result<(), Problem> {
        let moves_forward = match self {
            Self::Bytes { offset: Offset::FromStart(0), .. } => return Ok(()),
            Self::Bytes { offset, .. } => matches!(offset, Offset::FromStart(_)),
            Self::Segments(_) if input.header.framing().has_frames() => {
                return Err(segments_hold_frames(&input.name).hint("use --offset and --length"));
            }
            Self::Segments(ranges) => {
                ranges.is_sorted_by(|a, b| a.last.is_some_and(|last| last < b.first))
            }
        };
        if is_pipe && !moves_forward {
            let cause = "can't seek backwards, or from the end, in a pipe";
            let hint = "name a file instead, or select in rising order from the start";
            return Err(Problem::failed(&input.name, cause).hint(hint));
        }
        // A pipe and armor can be read through to the offset. Anything else must be able to seek,
        // or a server would have to send all of the file.
        if is_pipe || moves_forward && input.file.layers().has_armor() {
            return Ok(());
        }
        input.file.size().map(drop).map_err(|error| Problem::io(&input.name, "read", error))
    }

    /// `stored_size` is that of the file inside its layers, if it can seek.
    pub fn copy(
        self,
        plaintext: Plaintext,
        stored_size: Option<u64>,
        name: &Name,
        output: &mut Output,
    ) -> Result<(), Problem> {
        match self {
            Self::Bytes { offset, length } => copy_bytes(plaintext, offset, length, name, output),
            Self::Segments(ranges) => copy_segments(plaintext, ranges, stored_size, name, output),
        }
    }
}

fn copy_bytes(
    mut plaintext: Plaintext,
    offset: Offset,
    length: u64,
    name: &Name,
    output: &mut Output,
) -> Result<(), Problem> {
    let start = match offset {
        Offset::FromStart(start) => start,
        Offset::FromEnd(distance) => {
            let size = plaintext.size().map_err(|error| Problem::io(name, "read", error))?;
            size.saturating_sub(distance)
        }
    };
    // A start at the very limit would make the range empty, and the end unchecked.
    let start = start.min(i64::MAX.unsigned_abs());
    let range = start..start.saturating_add(length);
    plaintext.copy_range(range, output).map(drop).map_err(|error| Problem::of(name, error))
}

fn copy_segments(
    mut plaintext: Plaintext,
    ranges: &[SegmentRange],
    stored_size: Option<u64>,
    name: &Name,
    output: &mut Output,
) -> Result<(), Problem> {
    let unreadable = |error| Problem::io(name, "read", error);
    let layout = plaintext.header().layout();
    // The file must have this segment of a range.
    let needed = |range: &SegmentRange| range.last.unwrap_or(range.first);
    if let Some(last) = stored_size.map(|size| layout.last_index(size))
        && let Some(missing) = ranges.iter().map(needed).find(|&segment| segment > last)
    {
        // Only the last record can tell a short file from one that was cut.
        plaintext.size().map_err(unreadable)?;
        return Err(past_the_end(name, missing, last));
    }
    for range in ranges {
        let bytes = layout.plaintext_range(range.first..=range.last.unwrap_or(u64::MAX));
        plaintext.copy_range(bytes, &mut *output).map_err(|error| Problem::of(name, error))?;
        let reached = layout.segment_at(plaintext.stream_position().map_err(unreadable)?);
        if reached < needed(range) {
            return Err(past_the_end(name, needed(range), reached));
        }
    }
    Ok(())
}

pub fn segments_hold_frames(name: &Name) -> Problem {
    Problem::failed(name, "is compressed or padded, so its segments can't be decrypted alone")
}

fn past_the_end(name: &Name, segment: u64, last: u64) -> Problem {
    Problem::failed(name, format_args!("segment {segment} is past the end: the last is {last}"))
}
