//! Sealing a payload on several threads while it is being made.

use std::io::{self, Write};

use super::batch::{Batch, Pieces};
use super::pipeline;
use super::pool::{self, Pool};
use super::records::Records;
use super::writer::Writer;
use crate::{Error, Layout, Result};

/// A new file whose header has been written.
pub(crate) struct PayloadSealer {
    pub(super) records: Records,
    pub threads: usize,
    pub frame_mark: [u8; 16],
}

impl PayloadSealer {
    /// Seals what `produce` writes, and writes every record but the last to `output`.
    ///
    /// A second call uses the same indices again, so its output must never leave this process.
    pub(crate) fn seal<T>(
        &self,
        mut output: impl Write + Send,
        produce: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
    ) -> Result<(Sealed, T)> {
        let (layout, mut sealed) = (self.records.layout, Sealed::default());
        let seal = |(): &mut (), batch: &mut Option<Batch>| {
            batch.iter_mut().for_each(|batch| self.records.seal_batch(batch));
            Ok(())
        };
        let write = |batch: &mut Option<Batch>| {
            batch.iter().try_for_each(|batch| sealed.add(layout, batch, &mut output))
        };
        let produced = pool::run(self.threads, seal, write, |pool| {
            let mut batcher = Batcher { pool, layout, batch: None, first: 0, filled: 0 };
            let produced = produce(&mut batcher)?;
            batcher.submit(true).map(|()| produced)
        })?;
        Ok((sealed, produced))
    }

    /// Seals on the caller's thread instead.
    pub(crate) fn writer<W: Write>(self, output: W) -> Writer<W> {
        Writer::new(self.records, output)
    }
}

/// A file whose records have all been sealed, and all but the last written.
#[derive(Default)]
pub(crate) struct Sealed {
    pub(super) length: u64,
    last_record: Vec<u8>,
    /// The XOR of all tags. It stands for the payload, since nobody can steer a tag without the key.
    digest: [u8; 32],
}

impl Sealed {
    /// Takes in a sealed batch, and writes its full records.
    pub(super) fn add(
        &mut self,
        layout: Layout,
        batch: &Batch,
        output: &mut impl Write,
    ) -> Result<()> {
        let (bytes, stride) = (batch.bytes(), layout.record_len());
        for tag in bytes.chunks(stride).filter_map(<[u8]>::last_chunk::<32>) {
            self.digest.iter_mut().zip(tag).for_each(|(sum, byte)| *sum ^= byte);
        }
        let (full, short) = bytes.split_at(bytes.len() - bytes.len() % stride);
        self.length += layout.plaintext_in(bytes.len() as u64);
        self.last_record.extend(short);
        output.write_all(full).map_err(Error::Write)
    }

    /// Fails unless a second reading of the input has given the same records.
    pub(crate) fn check_same(&self, again: &Self) -> Result<()> {
        (self.digest == again.digest).then_some(()).ok_or(Error::Changed)
    }

    /// Writes the last record, which makes the file whole.
    pub(crate) fn finish(&self, mut output: impl Write) -> Result<()> {
        output.write_all(&self.last_record).and_then(|()| output.flush()).map_err(Error::Write)
    }
}

/// Gathers what is written into batches of segments.
struct Batcher<'a> {
    pool: &'a mut dyn Pool<Option<Batch>>,
    layout: Layout,
    batch: Option<Batch>,
    /// The index of the batch's first segment, and the bytes that have been put in it.
    first: u64,
    filled: usize,
}

impl Batcher<'_> {
    fn batch(&mut self) -> &mut Batch {
        let layout = self.layout;
        self.batch.get_or_insert_with(|| Batch::new(layout, pipeline::full_room(layout)))
    }

    fn submit(&mut self, is_last: bool) -> Result<()> {
        let (first, filled) = (self.first, self.filled);
        self.batch().hold(Pieces::Segments, first, filled, is_last);
        (self.first, self.filled) = (self.batch().end(), 0);
        self.pool.submit(&mut self.batch, is_last)
    }
}

impl Write for Batcher<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (segment, record) = (self.layout.segment_len(), self.layout.record_len());
        let (index, skip) = (self.filled / segment, self.filled % segment);
        let len = (&mut self.batch().buffer_mut()[index * record..][skip..segment]).write(bytes)?;
        self.filled += len;
        if self.filled == self.batch().room() * segment {
            self.submit(false)?;
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
