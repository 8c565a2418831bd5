//! Writing a plaintext as frames.

use std::io::{self, Read, Write};

use super::format::{self, FRAME_SIZE, Label, MAX_FRAMES, PADDING_MAGIC, PAIR, Signature, Table};
use super::frame::{self, Compressor};
use crate::aligned::Aligned;
use crate::format::Framing;
use crate::records::Writer;
use crate::records::pool::{self, Pool};
use crate::sync::thread_count;
use crate::{Error, Result};

/// Most files are small, and clearing room for a whole frame would cost more than compressing them.
const FIRST_BUFFER: usize = 64 * 1024;

const TOO_LARGE: Error = Error::Invalid("a compressed or padded file can hold at most 32 TiB");

/// Refuses a plaintext that is too large for frames.
pub(crate) fn check_size(size: u64) -> Result<()> {
    if size > MAX_FRAMES * FRAME_SIZE {
        return Err(TOO_LARGE);
    }
    Ok(())
}

/// Writes the whole payload for `input`, on several threads, and returns the bytes of plaintext.
pub(crate) fn encode(
    mut input: impl Read,
    framing: Framing,
    mark: [u8; 16],
    threads: usize,
    payload: &mut (dyn Write + Send),
) -> Result<u64> {
    // Unlike the cipher, zstd has work for every core.
    let threads = thread_count(threads, usize::MAX, 0);
    let mut assembler = Assembler::new(framing, mark);
    let compress = |compressor: &mut _, chunk: &mut Chunk| chunk.compress(compressor, framing);
    let emit = |chunk: &mut Chunk| assembler.add(chunk, payload);
    pool::run(threads, compress, emit, |mut pool| {
        let mut chunk = Chunk::default();
        loop {
            let is_last = chunk.fill(&mut input, &pool)?;
            pool.submit(&mut chunk, is_last)?;
            if is_last {
                return Ok(());
            }
        }
    })?;
    assembler.finish(payload)
}

/// The plaintext of one frame, and what zstd has made of it.
#[derive(Default)]
struct Chunk {
    buffer: Option<Aligned>,
    len: usize,
    /// Empty if the plaintext is to be stored.
    compressed: Vec<u8>,
}

impl Chunk {
    fn plaintext(&self) -> &[u8] {
        self.buffer.as_ref().map_or(&[], |buffer| &buffer[..self.len])
    }

    fn is_full(&self) -> bool {
        self.len as u64 == FRAME_SIZE
    }

    /// Where the next bytes go.
    fn room(&mut self) -> &mut [u8] {
        let buffer = self.buffer.get_or_insert_with(|| Aligned::new(FIRST_BUFFER));
        if self.len == buffer.len() {
            let small = std::mem::replace(buffer, Aligned::new(FRAME_SIZE as usize));
            buffer[..self.len].copy_from_slice(&small);
        }
        &mut buffer[self.len..]
    }

    /// Reads until it is full, and returns whether the input ended first.
    fn fill(&mut self, input: &mut impl Read, pool: &Pool<Self>) -> Result<bool> {
        while !self.is_full() {
            match input.read(self.room()) {
                Ok(0) => return Ok(true),
                Ok(len) => self.len += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => pool.check()?,
                Err(error) => return Err(Error::reading(error)),
            }
        }
        Ok(false)
    }

    fn compress(&mut self, compressor: &mut Compressor, framing: Framing) -> Result<()> {
        let Some(buffer) = &self.buffer else { return Ok(()) };
        compressor.compress(&buffer[..self.len], framing.level, &mut self.compressed)
    }
}

/// Writes the frames with their labels, and then the padding and the table.
struct Assembler {
    signature: Signature,
    framing: Framing,
    table: Table,
}

impl Assembler {
    fn new(framing: Framing, mark: [u8; 16]) -> Self {
        Self { signature: Signature::new(mark), framing, table: Table::default() }
    }

    /// Writes a chunk that has been through the compressor, and empties it.
    fn add(&mut self, chunk: &mut Chunk, payload: &mut dyn Write) -> Result<()> {
        if chunk.len == 0 {
            return Ok(());
        }
        if self.table.frames() == MAX_FRAMES {
            return Err(TOO_LARGE);
        }
        let is_stored = chunk.compressed.is_empty();
        let len = if is_stored { frame::stored_len(chunk.len) } else { chunk.compressed.len() };
        let label = Label { offset: self.table.size, frame_len: len as u32 };
        self.table.add_frame(label.frame_len, chunk.len as u64)?;
        payload.write_all(&label.encode(&self.signature)).map_err(Error::Write)?;
        if is_stored {
            frame::write_stored(chunk.plaintext(), payload).map_err(Error::Write)?;
        } else {
            payload.write_all(&chunk.compressed).map_err(Error::Write)?;
        }
        chunk.len = 0;
        Ok(())
    }

    /// Writes what follows the frames, and returns the bytes of plaintext.
    fn finish(mut self, payload: &mut dyn Write) -> Result<u64> {
        self.write_end(payload).map_err(Error::Write)?;
        Ok(self.table.size)
    }

    fn write_end(&mut self, payload: &mut dyn Write) -> io::Result<()> {
        let last_label = Label { offset: self.table.size, frame_len: 0 };
        payload.write_all(&last_label.encode(&self.signature))?;
        if self.framing.is_padded {
            for len in self.table.pad() {
                let zeros = len - PAIR as u32;
                payload.write_all(&format::pair(PADDING_MAGIC, zeros))?;
                io::copy(&mut io::repeat(0).take(zeros.into()), payload)?;
            }
        }
        payload.write_all(&self.table.bytes(0).collect::<Vec<_>>())
    }
}

/// Frames and encrypts what is written to it, on the caller's thread.
pub(crate) struct FrameWriter<W> {
    output: Writer<W>,
    assembler: Assembler,
    compressor: Compressor,
    chunk: Chunk,
    /// A failure sticks, since part of a frame may be out.
    has_failed: bool,
}

impl<W: Write> FrameWriter<W> {
    pub(crate) fn new(output: Writer<W>, framing: Framing, mark: [u8; 16]) -> Self {
        Self {
            output,
            assembler: Assembler::new(framing, mark),
            compressor: Compressor::default(),
            chunk: Chunk::default(),
            has_failed: false,
        }
    }

    /// Ends the frames and the records, flushes the output and returns it.
    pub(crate) fn finish(mut self) -> Result<W> {
        self.write_frame()?;
        self.assembler.finish(&mut self.output)?;
        self.output.finish()
    }

    fn write_frame(&mut self) -> Result<()> {
        if self.has_failed {
            return Err(Error::Write(io::Error::other("an earlier write failed")));
        }
        self.has_failed = true;
        self.chunk.compress(&mut self.compressor, self.assembler.framing)?;
        self.assembler.add(&mut self.chunk, &mut self.output)?;
        self.has_failed = false;
        Ok(())
    }
}

impl<W: Write> Write for FrameWriter<W> {
    fn write(&mut self, plaintext: &[u8]) -> io::Result<usize> {
        if self.chunk.is_full() || self.has_failed {
            self.write_frame()?;
        }
        let len = self.chunk.room().write(plaintext)?;
        self.chunk.len += len;
        Ok(len)
    }

    /// Flushes the output. The frame that is being filled stays behind.
    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
