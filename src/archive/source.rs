//! The two kinds of plaintext behind one interface: those that can be read anywhere, and pipes.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::Arc;

use crate::ReadAt;
use crate::entries::{Error, Result};

/// The default segment size. Reads end on a multiple of it, since a segment is decrypted whole.
const STEP: u64 = 64 << 10;

/// The largest segment size. With a smaller buffer such segments would each be decrypted many times.
const MAX_READ: u64 = 4 << 20;

/// A jump forward by less than this costs more as a new request than as bytes read and dropped.
const SHORT_GAP: u64 = 256 << 10;

/// A plaintext in which some stretches may be damaged.
pub(super) trait TarSource {
    /// Some of the bytes from `offset` on, and none only at the end. A pipe forgets what lies
    /// before `offset`, unless that is [held](Self::hold).
    fn bytes_at(&mut self, offset: u64) -> Result<&[u8]>;

    /// Keeps the bytes from `offset` on for reading again, until this is called with `None`.
    fn hold(&mut self, _offset: Option<u64>) {}

    /// Says where the next reads will end, if that is known, so that they can be fetched at once.
    fn expect_reads_to(&mut self, _end: Option<u64>) {}

    /// The length of the plaintext, once its end has passed. A pipe is read up to there and dropped.
    fn size(&mut self) -> Result<u64>;

    /// The `len` bytes at `offset`. The caller has checked `len` against a limit.
    fn read(&mut self, offset: u64, len: u64) -> Result<Vec<u8>> {
        let mut all = Vec::with_capacity(len as usize);
        while all.len() < len as usize {
            let missing = len as usize - all.len();
            let position = offset + all.len() as u64;
            match self.bytes_at(position)? {
                [] => return Err(Error::cut_inside_member(position)),
                bytes => all.extend_from_slice(&bytes[..missing.min(bytes.len())]),
            }
        }
        Ok(all)
    }
}

/// Where good bytes may start again after `error` was met at `offset`. It is `None` if all that
/// follows is lost.
pub(super) fn end_of_damage(error: &Error, offset: u64) -> Option<u64> {
    let Error::Damaged(damage) = error else { return None };
    damage.end_of_damage(offset)
}

/// A buffer over a plaintext that can be read anywhere.
pub(super) struct SeekableSource<P> {
    plaintext: P,
    buffer: Vec<u8>,
    /// Where the buffer lies in the plaintext, and how much of it is filled.
    start: u64,
    len: usize,
    expected_end: Option<u64>,
    /// The latest damage, so that a segment that many members share is fetched only once.
    damage: Option<Arc<Error>>,
}

impl<P: ReadAt> SeekableSource<P> {
    pub(super) fn new(plaintext: P) -> Self {
        Self { plaintext, buffer: Vec::new(), start: 0, len: 0, expected_end: None, damage: None }
    }

    /// How much to read at `offset`. With no expected end, it doubles while reads follow on.
    fn read_len(&self, offset: u64) -> usize {
        let gap = offset.checked_sub(self.start + self.len as u64);
        let wanted = match self.expected_end {
            Some(end) => end.saturating_sub(offset),
            None if gap.is_some_and(|gap| gap < SHORT_GAP) => 2 * self.len as u64,
            None => 0,
        };
        let skipped = offset % STEP;
        let len_from_step = (skipped + wanted.clamp(1, MAX_READ)).next_multiple_of(STEP);
        (len_from_step - skipped) as usize
    }

    fn fill(&mut self, offset: u64) -> Result<()> {
        if let Some(damage) = &self.damage
            && damage.end_of_damage(offset).is_some()
        {
            return Err(Error::Damaged(Arc::clone(damage)));
        }
        let len = self.read_len(offset);
        if self.buffer.len() < len {
            self.buffer = vec![0; len];
        }
        self.start = offset;
        self.len = 0;
        let read = retry_interrupted(|| self.plaintext.read_at(&mut self.buffer[..len], offset));
        if let Err(Error::Damaged(damage)) = &read {
            self.damage = Some(Arc::clone(damage));
        }
        self.len = read?;
        Ok(())
    }
}

impl<P: ReadAt> TarSource for SeekableSource<P> {
    fn bytes_at(&mut self, offset: u64) -> Result<&[u8]> {
        if !(self.start..self.start + self.len as u64).contains(&offset) {
            self.fill(offset)?;
        }
        Ok(&self.buffer[(offset - self.start) as usize..self.len])
    }

    fn expect_reads_to(&mut self, end: Option<u64>) {
        self.expected_end = end;
    }

    fn size(&mut self) -> Result<u64> {
        self.plaintext.size().map_err(Error::reading_archive)
    }
}

/// A plaintext that can only be read in order.
///
/// If a read fails with a damaged segment, the next is taken to start after that segment.
pub(super) struct PipeSource<R> {
    input: R,
    /// The chunks that are kept, in order and with nothing between them.
    chunks: VecDeque<Chunk>,
    /// Where the last chunk ends.
    position: u64,
    held: Option<u64>,
    /// The buffer of a chunk that has been dropped.
    spare: Vec<u8>,
}

/// What one read of a pipe gave: bytes, or a damaged range.
struct Chunk {
    start: u64,
    /// The last chunk never ends: it is empty if the plaintext is whole, and damage if it isn't.
    end: u64,
    bytes: Result<Vec<u8>, Arc<Error>>,
}

impl<R: BufRead> PipeSource<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, chunks: VecDeque::new(), position: 0, held: None, spare: Vec::new() }
    }

    fn read_chunk(&mut self) -> Result<()> {
        let start = self.position;
        let mut buffer = std::mem::take(&mut self.spare);
        buffer.clear();
        let read = retry_interrupted(|| {
            let bytes = self.input.fill_buf()?;
            buffer.extend_from_slice(&bytes[..bytes.len().min(MAX_READ as usize)]);
            Ok(buffer.len())
        });
        let chunk = match read {
            Ok(0) => Chunk { start, end: u64::MAX, bytes: Ok(buffer) },
            Ok(len) => {
                self.input.consume(len);
                Chunk { start, end: start + len as u64, bytes: Ok(buffer) }
            }
            Err(Error::Damaged(damage)) => {
                let end = damage.end_of_damage(start).unwrap_or(u64::MAX);
                Chunk { start, end, bytes: Err(damage) }
            }
            Err(error) => return Err(error),
        };
        self.position = chunk.end;
        self.chunks.push_back(chunk);
        Ok(())
    }
}

impl<R: BufRead> TarSource for PipeSource<R> {
    fn bytes_at(&mut self, offset: u64) -> Result<&[u8]> {
        // Even the last chunk doesn't cover the largest offset.
        let offset = offset.min(u64::MAX - 1);
        let kept = self.held.unwrap_or(offset);
        loop {
            while self.chunks.front().is_some_and(|chunk| chunk.end <= kept) {
                if let Some(Chunk { bytes: Ok(buffer), .. }) = self.chunks.pop_front() {
                    self.spare = buffer;
                }
            }
            if offset < self.position {
                break;
            }
            self.read_chunk()?;
        }
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.end <= offset)];
        let passed = Error::Refused("a pipe can't be read again");
        let skip = offset.checked_sub(chunk.start).ok_or(passed)?;
        let bytes = chunk.bytes.as_ref().map_err(|damage| Error::Damaged(Arc::clone(damage)))?;
        Ok(&bytes[skip.min(bytes.len() as u64) as usize..])
    }

    fn hold(&mut self, offset: Option<u64>) {
        self.held = offset;
    }

    fn size(&mut self) -> Result<u64> {
        let mut offset = self.chunks.front().map_or(self.position, |chunk| chunk.start);
        loop {
            match self.bytes_at(offset)?.len() {
                0 => return Ok(offset),
                len => offset += len as u64,
            }
        }
    }
}

/// Repeats a read for as long as it is interrupted.
fn retry_interrupted(mut read: impl FnMut() -> io::Result<usize>) -> Result<usize> {
    loop {
        match read() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result.map_err(Error::reading_archive),
        }
    }
}
