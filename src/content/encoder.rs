//! Writing a plaintext as frames.

use std::io::{self, Read, Write};

use super::format::{self, FRAME_SIZE, Label, MAX_FRAMES, PADDING_MAGIC, PAIR, Signature, Table};
use super::frame::{self, Compressor};
use crate::aligned::Aligned;
use crate::format::Framing;
use crate::read_at::Section;
use crate::stream::pool::{self, Pool};
use crate::stream::{Encryptor, PayloadSealer, SMALL_FILE, Writer};
use crate::sync::thread_count;
use crate::{Error, ReadAt, Result};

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

/// A new compressed or padded file, whose header has been written.
pub(crate) struct Encoder {
    sealer: PayloadSealer,
    framing: Framing,
}

impl Encoder {
    pub(crate) fn start(
        encryptor: &Encryptor,
        framing: Framing,
        output: &mut impl Write,
    ) -> Result<Self> {
        framing.level.map_or(Ok(()), |_| frame::check_supported())?;
        Ok(Self { sealer: encryptor.sealer(framing, output)?, framing })
    }

    /// As [`Encryptor::encrypt`].
    pub(crate) fn encrypt(self, input: impl Read, mut output: impl Write + Send) -> Result<()> {
        let (sealed, _) = self.sealer.seal(&mut output, |payload| self.encode(input, payload))?;
        sealed.finish(output)
    }

    /// As [`Encryptor::encrypt_watched`]. The same plaintext always gives the same frames, so a
    /// second reading is compared by its records.
    pub(crate) fn encrypt_watched(
        self,
        input: &mut (impl Read + ReadAt),
        mut output: impl Write + Send,
        must_read_again: impl FnOnce(u64) -> io::Result<bool>,
    ) -> Result<u64> {
        let size = input.size().map_err(Error::reading)?;
        // A large file may grow faster than it can be compressed.
        let first = input.by_ref().take(if size <= SMALL_FILE { u64::MAX } else { size });
        let (sealed, len) = self.sealer.seal(&mut output, |payload| self.encode(first, payload))?;
        if must_read_again(len).map_err(Error::reading)? {
            let again = Section(&*input, 0..len);
            let (again, _) = self.sealer.seal(io::sink(), |payload| self.encode(again, payload))?;
            sealed.check_same(&again)?;
        }
        sealed.finish(output).map(|()| len)
    }

    /// As [`Encryptor::writer`].
    pub(crate) fn writer<W: Write>(self, output: W) -> FrameWriter<W> {
        let (assembler, compressor, chunk) =
            (self.assembler(), Default::default(), Default::default());
        FrameWriter {
            output: self.sealer.writer(output),
            assembler,
            compressor,
            chunk,
            failed: false,
        }
    }

    fn assembler(&self) -> Assembler {
        let signature = Signature::new(self.sealer.frame_mark);
        Assembler { signature, framing: self.framing, table: Table::default() }
    }

    /// Writes the whole payload, and returns the bytes of plaintext.
    fn encode(&self, mut input: impl Read, payload: &mut (dyn Write + Send)) -> Result<u64> {
        // Unlike the cipher, zstd has work for every core.
        let threads = thread_count(self.sealer.threads, usize::MAX, 0);
        let mut assembler = self.assembler();
        let compress =
            |compressor: &mut _, chunk: &mut Chunk| chunk.compress(compressor, self.framing);
        let emit = |chunk: &mut Chunk| assembler.add(chunk, payload);
        pool::run(threads, compress, emit, |pool| {
            let mut chunk = Chunk::default();
            loop {
                let is_last = chunk.fill(&mut input, pool)?;
                pool.submit(&mut chunk, is_last)?;
                if is_last {
                    return Ok(());
                }
            }
        })?;
        assembler.finish(payload)
    }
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
    fn fill(&mut self, input: &mut impl Read, pool: &dyn Pool<Self>) -> Result<bool> {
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
    /// Writes a chunk that has been through the compressor, and empties it.
    fn add(&mut self, chunk: &mut Chunk, payload: &mut dyn Write) -> Result<()> {
        if chunk.len == 0 {
            return Ok(());
        } else if self.table.frames() == MAX_FRAMES {
            return Err(TOO_LARGE);
        }
        let is_stored = chunk.compressed.is_empty();
        let len = if is_stored { frame::stored_len(chunk.len) } else { chunk.compressed.len() };
        let label = Label { offset: self.table.size, frame_len: len as u32 };
        self.table.add_frame(label.frame_len, chunk.len as u64)?;
        let written =
            payload.write_all(&label.encode(&self.signature)).and_then(|()| match is_stored {
                true => frame::write_stored(chunk.plaintext(), payload),
                false => payload.write_all(&chunk.compressed),
            });
        chunk.len = 0;
        written.map_err(Error::Write)
    }

    /// Returns the bytes of plaintext.
    fn finish(mut self, payload: &mut dyn Write) -> Result<u64> {
        self.write_end(payload).map(|()| self.table.size).map_err(Error::Write)
    }

    fn write_end(&mut self, payload: &mut dyn Write) -> io::Result<()> {
        payload
            .write_all(&Label { offset: self.table.size, frame_len: 0 }.encode(&self.signature))?;
        for len in if self.framing.is_padded { self.table.pad() } else { &[] } {
            let zeros = len - PAIR as u32;
            payload.write_all(&format::pair(PADDING_MAGIC, zeros))?;
            io::copy(&mut io::repeat(0).take(zeros.into()), payload)?;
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
    failed: bool,
}

impl<W: Write> FrameWriter<W> {
    /// As [`Writer::finish`].
    pub(crate) fn finish(mut self) -> Result<W> {
        self.write_frame()?;
        self.assembler.finish(&mut self.output)?;
        self.output.finish()
    }

    fn write_frame(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.failed, true) {
            return Err(Error::Write(io::Error::other("an earlier write failed")));
        }
        self.chunk.compress(&mut self.compressor, self.assembler.framing)?;
        self.assembler.add(&mut self.chunk, &mut self.output)?;
        self.failed = false;
        Ok(())
    }
}

impl<W: Write> Write for FrameWriter<W> {
    fn write(&mut self, plaintext: &[u8]) -> io::Result<usize> {
        if self.chunk.is_full() || self.failed {
            self.write_frame()?;
        }
        self.chunk.room().write(plaintext).inspect(|len| self.chunk.len += len)
    }

    /// Flushes the output. The frame that is being filled stays behind.
    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

#[cfg(all(test, feature = "fs", feature = "zstd"))]
mod tests {
    use std::fs::{self, File};

    use crate::{CreateOptions, Error, Key, Keyring, Locks};

    #[test]
    fn a_file_that_grows_is_sealed_only_if_what_was_read_is_still_there() {
        let (mut locks, mut keyring) = (Locks::new(), Keyring::new());
        locks.add_key(Key::from_bytes(&[7; 32])).unwrap();
        keyring.add_key(Key::from_bytes(&[7; 32]));
        let options = CreateOptions::new(&locks).compress(Some(Default::default())).threads(3);
        let (log, old) = (tempfile::NamedTempFile::new().unwrap(), b"a line\n".repeat(1_000_000));

        for (first_line, is_same) in [(b"a line\n", true), (b"A line\n", false)] {
            fs::write(&log, &old).unwrap();
            let grow = |_| fs::write(&log, [first_line, &old[..]].concat()).map(|()| true);
            let mut file = Vec::new();
            let sealed = options.encrypt_watched(&mut File::open(&log).unwrap(), &mut file, grow);
            let opened = crate::decrypt(&mut keyring, &file);
            if is_same {
                assert!(sealed.unwrap() == old.len() as u64 && opened.unwrap() == old);
            } else {
                assert!(matches!(sealed, Err(Error::Changed)) && opened.is_err());
            }
        }
    }
}
