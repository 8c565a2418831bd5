//! From a plaintext and locks to a file, with whatever layers it is to have.

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::OnceLock;

use crate::format::Framing;
use crate::frames::{self, FrameWriter};
use crate::layers::{LayerWriter, Layers};
use crate::read_at::Section;
use crate::records::{Sealed, Sealer, Writer};
use crate::{CompressionLevel, Error, Header, Locks, ReadAt, Result, SegmentSize};

/// A file up to this size is read in order to its end. Threads would gain it nothing, and the files
/// of `/proc` and `/sys`, which misstate their size, are all this small.
const SMALL_FILE: u64 = 2 << 20;

/// Starts a new file in `output`, which any of `locks` opens. [`CreateOptions`] has the settings.
///
/// # Errors
///
/// [`Error::Write`], and [`Error::Invalid`] for no locks or too long a context.
pub fn create<W: Write>(output: W, locks: &Locks) -> Result<FileWriter<W>> {
    CreateOptions::new(locks).create(output)
}

/// The settings for new files. Each file gets a fresh key and salt, so one of these can make many.
#[derive(Clone, Copy, Debug)]
pub struct CreateOptions<'a> {
    locks: &'a Locks,
    context: &'a [u8],
    segment_size: SegmentSize,
    threads: usize,
    layers: Layers,
    framing: Framing,
    kept_header: Option<&'a OnceLock<Header>>,
}

impl<'a> CreateOptions<'a> {
    /// The settings that [`create`] uses.
    pub fn new(locks: &'a Locks) -> Self {
        Self {
            locks,
            context: &[],
            segment_size: SegmentSize::default(),
            threads: 0,
            layers: Layers::default(),
            framing: Framing::default(),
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

    /// Sets the armor and the parity.
    #[must_use]
    pub fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Compresses with zstd, in frames that keep random access. The default is `None`.
    ///
    /// The size of a compressed file says something about its contents. Without the `zstd` feature,
    /// making one fails with [`Error::Invalid`].
    #[must_use]
    pub fn compress(self, level: Option<CompressionLevel>) -> Self {
        Self { framing: Framing { level, ..self.framing }, ..self }
    }

    /// Sets whether sizes are rounded up by Padmé, so that a file can't be recognised by its length.
    #[must_use]
    pub fn pad(self, is_padded: bool) -> Self {
        Self { framing: Framing { is_padded, ..self.framing }, ..self }
    }

    /// Has the header of the next file put in `header`, since its layers would hide it.
    pub(crate) fn keep_header(self, header: &'a OnceLock<Header>) -> Self {
        Self { kept_header: Some(header), ..self }
    }

    /// Starts a new file with these settings.
    ///
    /// # Errors
    ///
    /// Those of [`create`].
    pub fn create<W: Write>(&self, output: W) -> Result<FileWriter<W>> {
        let (sealer, output) = self.start(output)?;
        if !self.framing.has_frames() {
            return Ok(FileWriter(Inner::Plain(sealer.into_writer(output))));
        }
        let mark = sealer.frame_mark();
        let writer = FrameWriter::new(sealer.into_writer(output), self.framing, mark);
        Ok(FileWriter(Inner::Frames(Box::new(writer))))
    }

    /// Makes a whole file of `input`, in constant memory and on several threads.
    ///
    /// A read that fails with [`Interrupted`](io::ErrorKind::Interrupted) is tried again unless the
    /// output has failed. An input that can stall for long should return that now and then, or such
    /// a failure will wait for it.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], and those of [`create`]. The output then reads as truncated.
    pub fn encrypt(&self, input: impl Read + Send, output: impl Write + Send) -> Result<()> {
        let (sealer, mut output) = self.start(output)?;
        if self.framing.has_frames() {
            let (sealed, _) = self.seal_frames(&sealer, input, &mut output)?;
            sealed.finish(&mut output)?;
        } else {
            sealer.seal_stream(input, &mut output)?;
        }
        output.finish()?;
        Ok(())
    }

    /// Encrypts a file that another program may be changing, and returns the bytes that it took.
    ///
    /// A small file is read to its end. Of a large one, which may grow faster than it is read, only
    /// the bytes that it has at the start are taken.
    ///
    /// Just before the last record is written, `must_compare` gets that number of bytes, and can
    /// look at the file's size and time. If it returns `true`, as it should for a file that has
    /// grown, those bytes are read once more. If they differ, this fails with [`Error::Changed`].
    pub(crate) fn encrypt_watched(
        &self,
        input: &mut (impl Read + ReadAt + Send + Sync),
        output: impl Write + Send,
        must_compare: impl FnOnce(u64) -> io::Result<bool>,
    ) -> Result<u64> {
        let size = input.size().map_err(Error::reading)?;
        self.check_size(size)?;
        let (sealer, mut output) = self.start(output)?;
        let (sealed, len) = if size <= SMALL_FILE {
            self.seal_to_end(&sealer, &mut *input, &mut output)?
        } else {
            self.seal_start(&sealer, input, size, &mut output)?
        };
        if must_compare(len).map_err(Error::reading)? {
            // The same plaintext always gives the same records. These use the same indices again,
            // so they must never leave this process.
            let (again, _) = self.seal_start(&sealer, input, len, io::sink())?;
            if !sealed.has_same_payload(&again) {
                return Err(Error::Changed);
            }
        }
        sealed.finish(&mut output)?;
        output.finish()?;
        Ok(len)
    }

    /// Refuses a plaintext of this size at once, if a file with these settings can't hold it.
    pub(crate) fn check_size(&self, size: u64) -> Result<()> {
        if self.framing.has_frames() { frames::check_size(size) } else { Ok(()) }
    }

    /// Puts the layers round `output`, and writes the header of a new file.
    fn start<W: Write>(&self, output: W) -> Result<(Sealer, LayerWriter<W>)> {
        frames::check_supported(self.framing)?;
        let (sealer, header) =
            Sealer::new(self.locks, self.context, self.segment_size, self.framing, self.threads)?;
        let mut output = self.layers.writer(output)?;
        output.write_all(header.as_bytes()).map_err(Error::Write)?;
        if let Some(kept) = self.kept_header {
            _ = kept.set(header);
        }
        Ok((sealer, output))
    }

    /// Seals all of `input`, and writes every record but the last. Also returns the bytes read.
    fn seal_to_end(
        &self,
        sealer: &Sealer,
        input: impl Read + Send,
        output: impl Write + Send,
    ) -> Result<(Sealed, u64)> {
        if self.framing.has_frames() {
            return self.seal_frames(sealer, input, output);
        }
        let sealed = sealer.seal_in_order(input, output)?;
        let len = sealed.payload_len;
        Ok((sealed, len))
    }

    /// The same for the first `len` bytes of `input`.
    fn seal_start(
        &self,
        sealer: &Sealer,
        input: &(impl ReadAt + Sync),
        len: u64,
        output: impl Write + Send,
    ) -> Result<(Sealed, u64)> {
        if self.framing.has_frames() {
            return self.seal_frames(sealer, Section(input, 0..len), output);
        }
        Ok((sealer.seal_at_offsets(input, len, output)?, len))
    }

    fn seal_frames(
        &self,
        sealer: &Sealer,
        input: impl Read,
        output: impl Write + Send,
    ) -> Result<(Sealed, u64)> {
        sealer.seal_produced(output, |payload| {
            frames::encode(input, self.framing, sealer.frame_mark(), self.threads, payload)
        })
    }
}

/// Encrypts what is written to it.
///
/// **Call [`finish`](Self::finish).** A writer that is dropped, or that has failed, never ends its
/// file, so a file that was cut off can't pass for a whole one.
#[must_use = "without `finish`, the file is truncated"]
pub struct FileWriter<W>(Inner<LayerWriter<W>>);

enum Inner<W> {
    Plain(Writer<W>),
    Frames(Box<FrameWriter<W>>),
}

impl<W: Write> FileWriter<W> {
    /// Ends the file, flushes the output and returns it.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], if this or any earlier write failed.
    pub fn finish(self) -> Result<W> {
        match self.0 {
            Inner::Plain(writer) => writer.finish()?.finish(),
            Inner::Frames(writer) => writer.finish()?.finish(),
        }
    }

    fn inner(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Inner::Plain(writer) => writer,
            Inner::Frames(writer) => writer,
        }
    }
}

impl<W: Write> Write for FileWriter<W> {
    fn write(&mut self, plaintext: &[u8]) -> io::Result<usize> {
        self.inner().write(plaintext)
    }

    /// Flushes the output. A partly filled segment or frame stays behind, since only the last may
    /// be short.
    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}

impl<W> fmt::Debug for FileWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileWriter").finish_non_exhaustive()
    }
}
