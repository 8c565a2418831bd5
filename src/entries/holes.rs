//! Finding a file's holes, so that they need not be read.

use std::fs::File;
use std::io;
use std::ops::Range;

use super::os;

/// A shorter hole is stored as zeros.
const MIN_HOLE: u64 = 32 << 10;

/// This keeps a file's map of runs under the limit that readers of a tar put on it.
const MAX_RUNS: usize = 100_000;

/// The size of a tar's blocks.
const BLOCK: u64 = 512;

/// The parts of a file's first `size` bytes that lie between its large holes.
pub(crate) fn data_runs(file: &File, size: u64) -> io::Result<Vec<Range<u64>>> {
    let mut runs = Vec::new();
    let mut min_hole = MIN_HOLE;
    let mut offset = 0;
    while offset < size
        && let Some(data) = os::next_data(file, offset)?
        && data.start < size
    {
        // Other tars take each run to be whole blocks, unless it ends the file.
        let start = data.start - data.start % BLOCK;
        offset = data.end.clamp(data.start + 1, size).next_multiple_of(BLOCK).min(size);
        add_run(&mut runs, start..offset, min_hole);
        while runs.len() > MAX_RUNS {
            min_hole *= 2;
            for run in std::mem::take(&mut runs) {
                add_run(&mut runs, run, min_hole);
            }
        }
    }
    Ok(runs)
}

/// Adds a run, or extends the last one if the hole between them is shorter than `min_hole`.
fn add_run(runs: &mut Vec<Range<u64>>, run: Range<u64>, min_hole: u64) {
    match runs.last_mut() {
        Some(last) if run.start.saturating_sub(last.end) < min_hole => last.end = run.end,
        _ => runs.push(run),
    }
}
