//! Writing a new file front to back, with holes where it has long runs of zeros.

use std::fs::File;
use std::io::{self, IoSlice, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::os;

/// The unit in which zeros are looked for.
const BLOCK: usize = 4096;

/// A shorter hole saves too little to be worth a system call and a break in the file.
const MIN_HOLE: usize = 32 * 1024;

/// A first write up to this size, which is a header, waits to go out with the second. That saves a
/// call, and lets the file system allocate a small file in one piece.
const MAX_HELD: usize = 512;

#[derive(Debug)]
pub(super) struct SparseFile {
    pub file: File,
    /// The length so far, with any hole at the end.
    len: u64,
    /// The first bytes, if they have not been written yet.
    held: Vec<u8>,
    /// The length of the hole at the end. The file's own offset is still at its start.
    hole: u64,
    /// Asked of the file system at the first long run of zeros.
    allows_holes: Option<bool>,
}

impl SparseFile {
    pub(super) fn new(file: File) -> Self {
        Self { file, len: 0, held: Vec::new(), hole: 0, allows_holes: None }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    /// Adds zeros without writing them.
    pub(super) fn skip(&mut self, len: u64) {
        self.len += len;
        self.hole += len;
    }

    /// Gives the file its full length, which a hole at the end doesn't.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.write_held()?;
        if self.hole > 0 && self.pass_hole()? {
            self.file.set_len(self.len)?;
        }
        Ok(())
    }

    /// Writes or skips some of `slices`, and returns how much.
    pub(super) fn write(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        if self.len == 0
            && let [first] = slices
            && first.len() <= MAX_HELD
        {
            self.held = first.to_vec();
            self.len = first.len() as u64;
            return Ok(first.len());
        }
        let hole = first_hole(slices, self.hole > 0).filter(|_| self.allows_holes());
        if let Some(Range { start: 0, end: len }) = hole {
            self.skip(len as u64);
            return Ok(len);
        }
        if slices.iter().all(|slice| slice.is_empty()) {
            return Ok(0);
        }
        if self.hole > 0 {
            self.write_held()?;
            self.pass_hole()?;
        }
        let written = match hole {
            Some(hole) => self.write_after_held(&first_bytes(slices, hole.start))?,
            None => self.write_after_held(slices)?,
        };
        self.len += written as u64;
        Ok(written)
    }

    fn allows_holes(&mut self) -> bool {
        *self.allows_holes.get_or_insert_with(|| os::allows_holes(&self.file))
    }

    /// Seeks past the hole if the file system allows, or else fills it with zeros. Returns whether
    /// it is still a hole.
    fn pass_hole(&mut self) -> io::Result<bool> {
        let hole = std::mem::take(&mut self.hole);
        if self.allows_holes() {
            match self.file.seek(SeekFrom::Start(self.len)) {
                Ok(_) => return Ok(true),
                Err(error) if error.kind() == io::ErrorKind::NotSeekable => {}
                Err(error) => return Err(error),
            }
        }
        let mut zeros = io::BufReader::with_capacity(256 * 1024, io::repeat(0).take(hole));
        io::copy(&mut zeros, &mut self.file)?;
        Ok(false)
    }

    /// Returns how much of `slices` was written.
    fn write_after_held(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        while !self.held.is_empty() {
            let all = [&[IoSlice::new(&self.held)], slices].concat();
            let written = self.file.write_vectored(&all)?;
            let held = self.held.len();
            self.held.drain(..written.min(held));
            if written == 0 || written > held {
                return Ok(written.saturating_sub(held));
            }
        }
        self.file.write_vectored(slices)
    }

    fn write_held(&mut self) -> io::Result<()> {
        self.file.write_all(&std::mem::take(&mut self.held))
    }
}

/// The first run of zeros that is long enough for a hole. Zeros that continue a hole count, however
/// few they are.
fn first_hole(slices: &[IoSlice], after_hole: bool) -> Option<Range<usize>> {
    static ZEROS: [u8; BLOCK] = [0; BLOCK];
    let is_hole = |start, end| end - start >= MIN_HOLE || after_hole && start == 0 && end > 0;
    let mut start = 0;
    let mut end = 0;
    for block in slices.iter().flat_map(|slice| slice.chunks(BLOCK)) {
        if *block != ZEROS[..block.len()] {
            if is_hole(start, end) {
                break;
            }
            start = end + block.len();
        }
        end += block.len();
    }
    if is_hole(start, end) { Some(start..end) } else { None }
}

/// The first `len` bytes of `slices`.
fn first_bytes<'a>(slices: &'a [IoSlice], mut len: usize) -> Vec<IoSlice<'a>> {
    let mut first = Vec::new();
    for slice in slices {
        let taken = slice.len().min(len);
        if taken > 0 {
            first.push(IoSlice::new(&slice[..taken]));
        }
        len -= taken;
    }
    first
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn the_bytes_are_the_same_wherever_the_zeros_and_the_writes_fall() {
        let runs = [(0, 40_000), (7, 1), (0, 5000), (7, 9000), (0, 200_000), (7, 3), (0, 70_001)];
        for first in 0..runs.len() {
            let bytes: Vec<u8> = runs[first..].iter().flat_map(|&(b, n)| vec![b; n]).collect();
            for (slice, call) in [(100, 1), (1024, 512), (4097, 9), (65536, 2), (1 << 20, 1)] {
                let mut sparse = SparseFile::new(tempfile::tempfile().unwrap());
                for call in bytes.chunks(slice * call) {
                    let mut slices: Vec<_> = call.chunks(slice).map(IoSlice::new).collect();
                    let mut slices = &mut slices[..];
                    while !slices.is_empty() {
                        let written = sparse.write(slices).unwrap();
                        IoSlice::advance_slices(&mut slices, written);
                    }
                }
                sparse.finish().unwrap();
                let mut read = Vec::new();
                sparse.file.rewind().and_then(|()| sparse.file.read_to_end(&mut read)).unwrap();
                assert!(read == bytes, "from run {first}, in slices of {slice}");
            }
        }
    }
}
