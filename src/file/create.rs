//! From a plaintext and locks to a file, with whatever layers it is to have.

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::OnceLock;

use crate::content::{self, Encoder, FrameWriter};
use crate::format::Framing;
use crate::layers::{LayeredWriter, Layers};
use crate::{
    CompressionLevel, Encryptor, Error, Header, Locks, ReadAt, Result, SegmentSize, Writer,
};

/// Starts a new file in `output`, which any of `locks` opens. [`CreateOptions`] has the settings.
///
/// # Errors
///
/// [`Error::Write`](crate::Error::Write), and [`Error::Invalid`](crate::Error::Invalid) for no
/// locks.
pub fn create<W: Write>(output: W, locks: &Locks) -> Result<FileWriter<W>> {
    CreateOptions::new(locks).create(output)
}

/// The settings for new files. Each file gets a fresh key and salt, so one of these can make many.
#[derive(Clone, Copy, Debug)]
pub struct CreateOptions<'a> {
    encryptor: Encryptor<'a>,
    layers: Layers,
    framing: Framing,
}

impl<'a> CreateOptions<'a> {
    /// The settings that [`create`] uses.
    pub fn new(locks: &'a Locks) -> Self {
        Self {
            encryptor: Encryptor::new(locks),
            layers: Layers::default(),
            framing: Framing::default(),
        }
    }

    /// Binds files to associated data of up to 64 KiB. It isn't stored, and is needed to open them.
    #[must_use]
    pub fn context(self, context: &'a [u8]) -> Self {
        Self { encryptor: self.encryptor.context(context), ..self }
    }

    /// Sets the segment size.
    #[must_use]
    pub fn segment_size(self, segment_size: SegmentSize) -> Self {
        Self { encryptor: self.encryptor.segment_size(segment_size), ..self }
    }

    /// Sets the threads that may be used, up to 64. The default, 0, is as many as help.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { encryptor: self.encryptor.threads(threads), ..self }
    }

    /// Sets the armor and the parity.
    #[must_use]
    pub fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Compresses with zstd, in frames that keep random access. The default is `None`.
    ///
    /// The size of a compressed file says something about its contents. Without the `zstd` feature,
    /// making one fails with [`Error::Invalid`](crate::Error::Invalid).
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
        Self { encryptor: self.encryptor.keep_header(header), ..self }
    }

    /// Starts a new file with these settings.
    ///
    /// # Errors
    ///
    /// Those of [`create`].
    pub fn create<W: Write>(&self, output: W) -> Result<FileWriter<W>> {
        let mut output = self.layers.writer(output)?;
        Ok(FileWriter(match self.encoder(&mut output)? {
            Some(encoder) => Inner::Frames(Box::new(encoder.writer(output))),
            None => Inner::Identity(self.encryptor.writer(output)?),
        }))
    }

    /// Makes a whole file of `input`, in constant memory and on several threads.
    ///
    /// # Errors
    ///
    /// Those of [`Encryptor::encrypt`]. The output then reads as truncated.
    pub fn encrypt(&self, input: impl Read + Send, output: impl Write + Send) -> Result<()> {
        let mut output = self.layers.writer(output)?;
        match self.encoder(&mut output)? {
            Some(encoder) => encoder.encrypt(input, &mut output)?,
            None => self.encryptor.encrypt(input, &mut output)?,
        }
        output.finish().map(drop)
    }

    /// Like [`encrypt`](Self::encrypt), by the rules of [`Encryptor::encrypt_watched`].
    pub(crate) fn encrypt_watched(
        &self,
        input: &mut (impl Read + ReadAt + Send + Sync),
        output: impl Write + Send,
        before_last: impl FnOnce(u64) -> io::Result<bool>,
    ) -> Result<u64> {
        if self.framing.has_frames() {
            content::check_size(input.size().map_err(Error::reading)?)?;
        }
        let mut output = self.layers.writer(output)?;
        let len = match self.encoder(&mut output)? {
            Some(encoder) => encoder.encrypt_watched(input, &mut output, before_last)?,
            None => self.encryptor.encrypt_watched(input, &mut output, before_last)?,
        };
        output.finish().map(|_| len)
    }

    /// Refuses a plaintext of this size at once, if a file with these settings can't hold it.
    pub(crate) fn check_size(&self, size: u64) -> Result<()> {
        if self.framing.has_frames() { content::check_size(size) } else { Ok(()) }
    }

    /// Starts the file, if it is to have frames.
    fn encoder(&self, output: &mut impl Write) -> Result<Option<Encoder>> {
        let start = || Encoder::start(&self.encryptor, self.framing, output);
        self.framing.has_frames().then(start).transpose()
    }
}

/// Encrypts what is written to it.
///
/// **Call [`finish`](Self::finish).** A writer that is dropped, or that has failed, never ends its
/// file, so a file that was cut off can't pass for a whole one.
#[must_use = "without `finish`, the file is truncated"]
pub struct FileWriter<W>(Inner<LayeredWriter<W>>);

enum Inner<W> {
    Identity(Writer<W>),
    Frames(Box<FrameWriter<W>>),
}

impl<W: Write> FileWriter<W> {
    /// Ends the file, flushes the output and returns it.
    ///
    /// # Errors
    ///
    /// [`Error::Write`](crate::Error::Write), if this or any earlier write failed.
    pub fn finish(self) -> Result<W> {
        match self.0 {
            Inner::Identity(writer) => writer.finish()?.finish(),
            Inner::Frames(writer) => writer.finish()?.finish(),
        }
    }

    fn inner(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Inner::Identity(writer) => writer,
            Inner::Frames(writer) => writer,
        }
    }
}

impl<W: Write> Write for FileWriter<W> {
    fn write(&mut self, plaintext: &[u8]) -> io::Result<usize> {
        self.inner().write(plaintext)
    }

    /// Flushes the output. A partly filled segment or frame stays behind, since only the last may be short.
    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}

impl<W> fmt::Debug for FileWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileWriter").finish_non_exhaustive()
    }
}
