//! Starting a new file, and sealing its payload on several threads.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;

use super::batch::{Batch, PieceKind};
use super::input::{Input, PositionalInput, SequentialInput};
use super::pipeline;
use super::pool::{self, Pool};
use super::writer::Writer;
use crate::crypto::random;
use crate::format::{Framing, Layout, Preamble, RecordCipher, check_context};
use crate::keys::FileKey;
use crate::{Error, Header, Locks, ReadAt, Result, SegmentSize};

/// Seals the records of one new file.
///
/// Each of its methods numbers the records from 0, and an index must never be used for two
/// payloads. So only the output of one call may leave this process.
pub(crate) struct Sealer {
    cipher: RecordCipher,
    file_key: FileKey,
    threads: usize,
}

impl Sealer {
    /// Makes a fresh key and salt, and the header that holds them. The caller writes that, and makes
    /// the payload that `framing` promises.
    pub(crate) fn new(
        locks: &Locks,
        context: &[u8],
        segment_size: SegmentSize,
        framing: Framing,
        threads: usize,
    ) -> Result<(Self, Header)> {
        check_context(context)?;
        let file_key = FileKey::generate()?;
        let preamble = Preamble::new(segment_size, !context.is_empty(), framing, random()?);
        let tink = file_key.cipher(&preamble, context)?;
        let header = locks.lock(&file_key, preamble, context)?;
        let cipher = RecordCipher::new(tink, header.layout());
        Ok((Self { cipher, file_key, threads }, header))
    }

    pub(crate) fn frame_mark(&self) -> [u8; 16] {
        self.file_key.frame_mark()
    }

    /// Seals on the caller's thread, as the payload is written.
    pub(crate) fn into_writer<W: Write>(self, output: W) -> Writer<W> {
        Writer::new(self.cipher, output)
    }

    /// Seals and writes all of a stream. Each batch is flushed, so a slow pipe is not held back.
    pub(crate) fn seal_stream(
        &self,
        payload: impl Read + Send,
        mut output: impl Write + Send,
    ) -> Result<()> {
        let input = SequentialInput::new(payload, self.cipher.layout, PieceKind::Segments);
        self.seal_batches(&input, |batch| {
            output.write_all(batch.bytes()).map_err(Error::Write)?;
            output.flush().map_err(Error::Write)
        })
    }

    /// Seals all of a stream, and writes every record but the last.
    pub(crate) fn seal_in_order(
        &self,
        payload: impl Read + Send,
        mut output: impl Write + Send,
    ) -> Result<Sealed> {
        let input = SequentialInput::new(payload, self.cipher.layout, PieceKind::Segments);
        let mut sealed = Sealed::default();
        self.seal_batches(&input, |batch| sealed.add(batch, &mut output))?;
        Ok(sealed)
    }

    /// The same for the first `size` bytes of a source, which the threads read side by side. One
    /// that has fewer gives [`Error::Changed`].
    pub(crate) fn seal_at_offsets(
        &self,
        payload: &(impl ReadAt + Sync),
        size: u64,
        mut output: impl Write + Send,
    ) -> Result<Sealed> {
        let input = PositionalInput::segments(payload, size, self.cipher.layout);
        let mut sealed = Sealed::default();
        self.seal_batches(&input, |batch| sealed.add(batch, &mut output))?;
        Ok(sealed)
    }

    /// The same for whatever `produce` writes.
    pub(crate) fn seal_produced<T>(
        &self,
        mut output: impl Write + Send,
        produce: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
    ) -> Result<(Sealed, T)> {
        const SUBMITTED: &str = "a batch is made before it is submitted";
        let mut sealed = Sealed::default();
        let seal = |(): &mut (), batch: &mut Option<Batch>| {
            self.cipher.seal_run(batch.as_mut().expect(SUBMITTED).run());
            Ok(())
        };
        let write =
            |batch: &mut Option<Batch>| sealed.add(batch.as_ref().expect(SUBMITTED), &mut output);
        let produced = pool::run(self.threads, seal, write, |pool| {
            let layout = self.cipher.layout;
            let mut batcher = Batcher { pool, layout, batch: None, first: 0, filled: 0 };
            let produced = produce(&mut batcher)?;
            batcher.submit(true)?;
            Ok(produced)
        })?;
        Ok((sealed, produced))
    }

    fn seal_batches(
        &self,
        input: &impl Input,
        mut write: impl FnMut(&Batch) -> Result<()> + Send,
    ) -> Result<()> {
        let seal = |batch: &mut Batch| self.cipher.seal_run(batch.run());
        pipeline::run(input, self.threads, seal, |batch, ()| {
            write(batch)?;
            Ok(ControlFlow::Continue(()))
        })
    }
}

/// A file whose records have all been sealed, and all but the last written.
#[derive(Default)]
pub(crate) struct Sealed {
    pub payload_len: u64,
    last_record: Vec<u8>,
    /// The XOR of all tags. It stands for the payload, since nobody can steer a tag without the key.
    digest: [u8; 32],
}

impl Sealed {
    /// Takes in a sealed batch, and writes its full records.
    fn add(&mut self, batch: &Batch, output: &mut impl Write) -> Result<()> {
        let bytes = batch.bytes();
        let record_len = batch.layout.record_len();
        for tag in bytes.chunks(record_len).filter_map(<[u8]>::last_chunk::<32>) {
            for (sum, byte) in self.digest.iter_mut().zip(tag) {
                *sum ^= byte;
            }
        }
        let (full, short) = bytes.split_at(bytes.len() - bytes.len() % record_len);
        self.payload_len += batch.layout.plaintext_in(bytes.len() as u64);
        self.last_record.extend(short);
        output.write_all(full).map_err(Error::Write)
    }

    /// Whether another call of the same [`Sealer`] was given the same payload.
    pub(crate) fn has_same_payload(&self, other: &Self) -> bool {
        self.digest == other.digest
    }

    /// Writes the last record, which makes the file whole.
    pub(crate) fn finish(self, mut output: impl Write) -> Result<()> {
        output.write_all(&self.last_record).map_err(Error::Write)?;
        output.flush().map_err(Error::Write)
    }
}

/// Gathers what is written into batches of segments.
struct Batcher<'a> {
    pool: Pool<'a, Option<Batch>>,
    layout: Layout,
    batch: Option<Batch>,
    /// The index of the batch's first segment.
    first: u64,
    /// The bytes that have been put in the batch.
    filled: usize,
}

impl Batcher<'_> {
    fn batch(&mut self) -> &mut Batch {
        let layout = self.layout;
        self.batch.get_or_insert_with(|| Batch::new(layout, pipeline::full_capacity(layout)))
    }

    fn submit(&mut self, is_last: bool) -> Result<()> {
        let first = self.first;
        let filled = std::mem::take(&mut self.filled);
        self.batch().set_filled(PieceKind::Segments, first, filled, is_last);
        self.first = self.batch().end();
        self.pool.submit(&mut self.batch, is_last)
    }
}

impl Write for Batcher<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let segment_len = self.layout.segment_len();
        let record_start = self.filled / segment_len * self.layout.record_len();
        let in_segment = self.filled % segment_len;
        let mut room = &mut self.batch().buffer_mut()[record_start..][in_segment..segment_len];
        let len = room.write(bytes)?;
        self.filled += len;
        if self.filled == self.batch().capacity() * segment_len {
            self.submit(false)?;
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
