//! Starting a new file.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::batch::Batch;
use super::pipeline::{self, Input};
use super::positional::PositionalInput;
use super::records::Records;
use super::sealer::{PayloadSealer, Sealed};
use super::sequential::SequentialInput;
use super::writer::Writer;
use crate::crypto::random;
use crate::format::{Framing, Preamble, SegmentSize};
use crate::keys::{FileKey, Locks};
use crate::{Error, Header, ReadAt, Result};

const MAX_CONTEXT: usize = 64 * 1024;

/// A file up to this size is read in order to its end. Threads would gain it nothing, and the files
/// of `/proc` and `/sys`, which misstate their size, are all this small.
pub(crate) const SMALL_FILE: u64 = 2 << 20;

/// The settings for new files. Each file gets a fresh key and salt, so one of these can make many.
#[derive(Clone, Copy, Debug)]
pub struct Encryptor<'a> {
    locks: &'a Locks,
    context: &'a [u8],
    segment_size: SegmentSize,
    threads: usize,
    kept_header: Option<&'a OnceLock<Header>>,
}

impl<'a> Encryptor<'a> {
    /// Settings for files that any of `locks` opens.
    pub fn new(locks: &'a Locks) -> Self {
        Self {
            locks,
            context: &[],
            segment_size: SegmentSize::default(),
            threads: 0,
            kept_header: None,
        }
    }

    /// Binds files to associated data of up to 64 KiB. It isn't stored, and is needed to open them.
    #[must_use]
    pub fn context(self, context: &'a [u8]) -> Self {
        Self { context, ..self }
    }

    /// Sets the segment size.
    #[must_use]
    pub fn segment_size(self, segment_size: SegmentSize) -> Self {
        Self { segment_size, ..self }
    }

    /// Sets the threads that may be used, up to 64. The default, 0, is as many as help.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Has the header of the next file put in `header`.
    pub(crate) fn keep_header(self, header: &'a OnceLock<Header>) -> Self {
        Self { kept_header: Some(header), ..self }
    }

    /// Encrypts all of `input` into `output`, in constant memory and on several threads.
    ///
    /// A read that fails with [`Interrupted`](std::io::ErrorKind::Interrupted) is tried again
    /// unless the output has failed. An input that can stall for long should return that now and
    /// then, or such a failure will wait for it.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Write`], after which the output lacks its last record and so
    /// reads as truncated. [`Error::Invalid`] for no locks or too long a context.
    pub fn encrypt(&self, input: impl Read + Send, mut output: impl Write + Send) -> Result<()> {
        let records = self.start(&mut output)?;
        self.seal(&records, &SequentialInput::segments(input, records.layout), output)
    }

    /// Like [`encrypt`](Self::encrypt), and faster on a large file, since the threads also read
    /// side by side. It takes exactly the bytes that [`ReadAt::size`] counts at the start.
    ///
    /// # Errors
    ///
    /// Those of [`encrypt`](Self::encrypt). A source that shrinks gives [`Error::Changed`].
    pub fn encrypt_at(
        &self,
        source: &(impl ReadAt + Sync + ?Sized),
        mut output: impl Write + Send,
    ) -> Result<()> {
        let size = source.size().map_err(Error::reading)?;
        let records = self.start(&mut output)?;
        self.seal(&records, &PositionalInput::segments(source, size, records.layout), output)
    }

    /// Encrypts a file that another program may be changing, and returns the bytes that it took.
    ///
    /// A small file is read in order to its end, and a large one as
    /// [`encrypt_at`](Self::encrypt_at) reads it. Just before the last record is written,
    /// `before_last` gets that number of bytes, and can look at the file's size and time. If it
    /// returns `true`, as it should for a file that has grown, those bytes are read once more to
    /// make sure that they are still what was encrypted.
    ///
    /// # Errors
    ///
    /// Those of [`encrypt`](Self::encrypt) and of `before_last`, and [`Error::Changed`]. The output
    /// then lacks its last record.
    pub fn encrypt_watched<S: Read + ReadAt + Send + Sync>(
        &self,
        input: &mut S,
        mut output: impl Write + Send,
        before_last: impl FnOnce(u64) -> io::Result<bool>,
    ) -> Result<u64> {
        let records = self.start(&mut output)?;
        let (size, layout) = (input.size().map_err(Error::reading)?, records.layout);
        let sealed = if size <= SMALL_FILE {
            self.seal_but_last(
                &records,
                &SequentialInput::segments(&mut *input, layout),
                &mut output,
            )?
        } else {
            self.seal_but_last(
                &records,
                &PositionalInput::segments(input, size, layout),
                &mut output,
            )?
        };
        if before_last(sealed.length).map_err(Error::reading)? {
            // These records use the same indices again, so they must never leave this process.
            let again = PositionalInput::segments(input, sealed.length, layout);
            sealed.check_same(&self.seal_but_last(&records, &again, io::sink())?)?;
        }
        sealed.finish(output).map(|()| sealed.length)
    }

    /// Writes a header to `output`, and returns a writer for the plaintext.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], and [`Error::Invalid`] for no locks or too long a context.
    pub fn writer<W: Write>(&self, mut output: W) -> Result<Writer<W>> {
        Ok(Writer::new(self.start(&mut output)?, output))
    }

    /// Writes the header of a new file, and returns what seals its records.
    fn start(&self, output: &mut impl Write) -> Result<Records> {
        self.sealer(Framing::default(), output).map(|sealer| sealer.records)
    }

    /// Writes the header of a new file. The caller makes the payload that `framing` promises.
    pub(crate) fn sealer(
        &self,
        framing: Framing,
        output: &mut impl Write,
    ) -> Result<PayloadSealer> {
        check_context(self.context)?;
        let file_key = FileKey::generate()?;
        let preamble =
            Preamble::new(self.segment_size, !self.context.is_empty(), framing, random()?);
        let tink = file_key.cipher(&preamble, self.context)?;
        let header = self.locks.lock(&file_key, preamble, self.context)?;
        output.write_all(header.as_bytes()).map_err(Error::Write)?;
        let records = Records::new(tink, header.layout());
        if let Some(kept) = self.kept_header {
            _ = kept.set(header);
        }
        Ok(PayloadSealer { records, threads: self.threads, frame_mark: file_key.frame_mark() })
    }

    fn seal(
        &self,
        records: &Records,
        input: &impl Input,
        mut output: impl Write + Send,
    ) -> Result<()> {
        let seal = |batch: &mut Batch| records.seal_batch(batch);
        pipeline::run(input, self.threads, seal, |batch, ()| {
            output.write_all(batch.bytes()).and_then(|()| output.flush()).map_err(Error::Write)?;
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Seals all of `input`, and writes the full records.
    fn seal_but_last(
        &self,
        records: &Records,
        input: &impl Input,
        mut output: impl Write + Send,
    ) -> Result<Sealed> {
        let mut sealed = Sealed::default();
        let seal = |batch: &mut Batch| records.seal_batch(batch);
        pipeline::run(input, self.threads, seal, |batch, ()| {
            sealed.add(records.layout, batch, &mut output).map(ControlFlow::Continue)
        })?;
        Ok(sealed)
    }
}

pub(super) fn check_context(context: &[u8]) -> Result<()> {
    if context.len() > MAX_CONTEXT {
        return Err(Error::Invalid("the context is longer than the limit of 64 KiB"));
    }
    Ok(())
}
