//! The maps of sparse files, whose holes take no room in a tar.

use std::ops::Range;

use super::pax::decimal;
use super::{BLOCK, Block, MAX_HEADERS, TOO_LARGE, read_block};
use crate::archive::source::TarSource;
use crate::entries::{Error, Result};

/// A run of a file's bytes that the archive stores.
#[derive(Clone, Copy, Debug)]
pub(in crate::archive) struct Extent {
    /// Where it belongs in the file.
    pub offset: u64,
    pub len: u64,
    /// Where it is in the plaintext.
    pub stored_at: u64,
}

pub(super) fn bad_map(offset: u64) -> Error {
    Error::MalformedTar { offset, cause: "the map of a sparse file is not valid" }
}

/// Reads GNU's old kind of map, which starts in `header` and may go on in the blocks at `position`.
pub(super) fn read_gnu_map(
    source: &mut dyn TarSource,
    header: &tar::GnuHeader,
    position: &mut u64,
) -> Result<Vec<u64>> {
    let start = *position;
    let mut map = Vec::new();
    let mut add = |runs: &[tar::GnuSparseHeader]| -> Result<()> {
        for run in runs.iter().filter(|run| !run.is_empty()) {
            for number in [run.offset(), run.length()] {
                map.push(number.map_err(|_| bad_map(start))?);
            }
        }
        Ok(())
    };
    add(&header.sparse)?;
    let mut goes_on = header.is_extended();
    while goes_on {
        let mut more = tar::GnuExtSparseHeader::new();
        *more.as_mut_bytes() = next_block(source, start, position)?;
        add(more.sparse())?;
        goes_on = more.is_extended();
    }
    Ok(map)
}

/// Reads the kind of map that opens a file's data: a count of runs, and then an offset and a length
/// for each, all on lines of their own.
pub(super) fn read_text_map(source: &mut dyn TarSource, position: &mut u64) -> Result<Vec<u64>> {
    let start = *position;
    let mut line = Vec::new();
    let mut numbers = Vec::new();
    loop {
        for byte in next_block(source, start, position)? {
            if byte != b'\n' {
                line.push(byte);
                continue;
            }
            numbers.push(decimal::<u64>(&line).ok_or_else(|| bad_map(start))?);
            line.clear();
            if numbers[0].checked_mul(2) == Some(numbers.len() as u64 - 1) {
                return Ok(numbers.split_off(1));
            }
        }
    }
}

/// The map that [`read_text_map`] reads, for a file of `size` bytes, padded to whole blocks.
pub(super) fn text_map(runs: &[Range<u64>], size: u64) -> Vec<u8> {
    let mut text = format!("{}\n", runs.len() + 1);
    for run in runs {
        text += &format!("{}\n{}\n", run.start, run.end - run.start);
    }
    // GNU tar makes a file as long as its last run says, so an empty one marks the end.
    text += &format!("{size}\n0\n");
    let mut map = text.into_bytes();
    map.resize(map.len().next_multiple_of(BLOCK as usize), 0);
    map
}

/// Reads the block at `position` of a map that starts at `start`, and moves past it.
fn next_block(source: &mut dyn TarSource, start: u64, position: &mut u64) -> Result<Block> {
    if *position - start >= MAX_HEADERS {
        return Err(Error::Limit(TOO_LARGE));
    }
    *position += BLOCK;
    read_block(source, *position - BLOCK)
}

/// Lays out a map of offsets and lengths. It is `None` unless the runs are in order, lie within a
/// file of `size` bytes and fit in `data`.
pub(super) fn extents(map: &[u64], size: u64, data: Range<u64>) -> Option<Vec<Extent>> {
    let (runs, []) = map.as_chunks() else { return None };
    let mut extents = Vec::with_capacity(runs.len());
    let mut covered = 0;
    let mut stored_at = data.start;
    for &[offset, len] in runs {
        if offset < covered {
            return None;
        }
        if len > 0 {
            extents.push(Extent { offset, len, stored_at });
        }
        covered = offset.checked_add(len)?;
        stored_at = stored_at.checked_add(len)?;
    }
    if covered <= size && stored_at <= data.end { Some(extents) } else { None }
}
