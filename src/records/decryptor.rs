//! Unlocking a header, and decrypting or verifying the records that follow it on several threads.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};

use super::batch::{Batch, PieceKind};
use super::input::{Input, PositionalInput, SequentialInput};
use super::{Reader, Report, SeekableReader, pipeline};
use crate::format::{BadPiece, Header, Layout, Opened, RecordCipher, RecordOpener, check_context};
use crate::keys::{FileKey, Keyring, Locks};
use crate::{Error, ReadAt, Result};

impl RecordOpener {
    /// Unlocks a header, and checks its tag. `context` is empty if the file has none.
    ///
    /// # Errors
    ///
    /// One of kind [`WrongKey`](crate::ErrorKind::WrongKey), [`Error::DamagedHeader`], and
    /// [`Error::KdfLimit`] or [`Error::OutOfMemory`] from a passphrase. [`Error::Invalid`] if the
    /// file is compressed or padded, since its records hold frames and not the plaintext.
    pub fn new(header: &Header, keyring: &mut Keyring, context: &[u8]) -> Result<Self> {
        if header.framing().has_frames() {
            return Err(Error::Invalid(
                "it is compressed or padded, so its segments can't be decrypted alone",
            ));
        }
        Ok(Self(Decryptor::new(header, keyring, context)?.cipher))
    }
}

/// The key to one file's records.
///
/// The methods that take a [`Read`] expect it at the first record, and those that take a [`ReadAt`]
/// expect the whole file with its header. After an error, what has been written is authentic, but
/// is not the whole payload.
#[derive(Clone)]
pub(crate) struct Decryptor {
    header: Header,
    pub(crate) cipher: RecordCipher,
    pub(crate) threads: usize,
    file_key: FileKey,
    context: Vec<u8>,
}

/// What an input should hold.
#[derive(Clone, Copy)]
enum Expected {
    /// Every record of a file, in order.
    WholeFile,
    /// Records in order, up to the one before this index.
    UpTo(u64),
    /// Any records, each under the index that it stores.
    Detached,
}

impl Decryptor {
    /// Opens one of the header's slots and checks its tag. `context` is empty if the file has none.
    pub(crate) fn new(header: &Header, keyring: &mut Keyring, context: &[u8]) -> Result<Self> {
        let decryptor = Self::for_recovery(header, keyring, context)?;
        decryptor.check_header()?;
        Ok(decryptor)
    }

    /// Like [`new`](Self::new), but gets past a damaged header tag.
    ///
    /// Plaintext is no less authentic for it, since the records' key depends on the preamble and
    /// the context. But a wrong context may then show only as every record failing.
    pub(crate) fn for_recovery(
        header: &Header,
        keyring: &mut Keyring,
        context: &[u8],
    ) -> Result<Self> {
        check_context(context)?;
        if header.has_context() && context.is_empty() {
            return Err(Error::ContextRequired);
        }
        if !header.has_context() && !context.is_empty() {
            return Err(Error::ContextUnexpected);
        }
        let file_key = keyring.unlock(header)?;
        if header.has_context() && header.is_intact() && !file_key.authenticates(header, context) {
            return Err(Error::WrongContext);
        }
        let tink = file_key.cipher(header.preamble(), context)?;
        Ok(Self {
            header: header.clone(),
            cipher: RecordCipher::new(tink, header.layout()),
            threads: 0,
            file_key,
            context: context.into(),
        })
    }

    /// Sets the threads that may be used, up to 64. The default, 0, is as many as help.
    pub(crate) fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    pub(crate) fn layout(&self) -> Layout {
        self.cipher.layout
    }

    pub(crate) fn frame_mark(&self) -> [u8; 16] {
        self.file_key.frame_mark()
    }

    /// A header for the same records that `locks` open, and nothing else does.
    ///
    /// The file key stays the same, so this doesn't lock out anyone who kept it or the old header.
    pub(crate) fn rekey(&self, locks: &Locks) -> Result<Header> {
        self.check_header()?;
        locks.lock(&self.file_key, *self.header.preamble(), &self.context)
    }

    /// Like [`rekey`](Self::rekey), but whatever opens the file now will open the new header too.
    pub(crate) fn rekey_keeping(&self, locks: &Locks) -> Result<Header> {
        self.check_header()?;
        locks.lock_beside(&self.header, &self.file_key, &self.context)
    }

    fn check_header(&self) -> Result<()> {
        if !self.file_key.authenticates(&self.header, &self.context) {
            return Err(Error::DamagedHeader("its tag is wrong"));
        }
        Ok(())
    }

    /// A reader of the payload in `input`, which works on the caller's thread.
    pub(crate) fn reader<R: Read>(&self, input: R) -> Reader<R> {
        Reader::new(self.cipher.clone(), input)
    }

    /// A reader of any part of the payload in `source`.
    pub(crate) fn seekable<S: ReadAt>(&self, source: S) -> Result<SeekableReader<S>> {
        SeekableReader::new(self.clone(), source)
    }

    /// Decrypts all of `input` into `output`, in constant memory.
    pub(crate) fn decrypt(&self, input: impl Read + Send, output: impl Write + Send) -> Result<()> {
        self.decrypt_input(&self.in_order(input), Expected::WholeFile, output)?;
        Ok(())
    }

    /// Like [`decrypt`](Self::decrypt), and faster on a large file, since the threads also read
    /// side by side.
    pub(crate) fn decrypt_at(
        &self,
        source: &(impl ReadAt + Sync),
        output: impl Write + Send,
    ) -> Result<()> {
        let input = PositionalInput::file(source, self.layout())?;
        self.decrypt_input(&input, Expected::WholeFile, output)?;
        Ok(())
    }

    /// Decrypts a part: a run of whole records, each under the index that it stores. Nothing checks
    /// their order, or that they are all there.
    pub(crate) fn decrypt_part(
        &self,
        input: impl Read + Send,
        output: impl Write + Send,
    ) -> Result<()> {
        self.decrypt_input(&self.in_order(input), Expected::Detached, output)?;
        Ok(())
    }

    /// Decrypts these segments, whose records are `bytes` of `source`. Returns the bytes written.
    pub(crate) fn decrypt_segments(
        &self,
        segments: Range<u64>,
        source: &(impl ReadAt + Sync),
        bytes: Range<u64>,
        output: impl Write + Send,
    ) -> Result<u64> {
        let input = PositionalInput::records(source, bytes, segments.start, self.layout());
        self.decrypt_input(&input, Expected::UpTo(segments.end), output)
    }

    /// Checks every tag in `input`, without decrypting, and lists all the damage.
    pub(crate) fn verify(&self, input: impl Read + Send) -> Result<Report> {
        self.verify_input(&self.in_order(input))
    }

    /// Like [`verify`](Self::verify), with the threads reading side by side.
    pub(crate) fn verify_at(&self, source: &(impl ReadAt + Sync)) -> Result<Report> {
        self.verify_input(&PositionalInput::file(source, self.layout())?)
    }

    /// Like [`verify`](Self::verify), and also writes each authentic segment. It seeks past the rest.
    pub(crate) fn decrypt_past_damage(
        &self,
        input: impl Read + Send,
        mut output: impl Write + Seek + Send,
    ) -> Result<Report> {
        let mut report = Report::default();
        let open = |batch: &mut Batch| self.cipher.open_past_damage(batch.run());
        pipeline::run(&self.in_order(input), self.threads, open, |batch, bad| {
            write_past_damage(batch, &bad, &mut output).map_err(Error::Write)?;
            report.note_all(self.layout(), bad);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(report)
    }

    fn in_order<R: Read>(&self, records: R) -> SequentialInput<R> {
        SequentialInput::new(records, self.layout(), PieceKind::Records)
    }

    /// Decrypts the records up to the first bad one, and returns the bytes written.
    fn decrypt_input(
        &self,
        input: &impl Input,
        expected: Expected,
        mut output: impl Write + Send,
    ) -> Result<u64> {
        let open = |batch: &mut Batch| match expected {
            Expected::WholeFile | Expected::UpTo(_) => self.cipher.open_run(batch.run()),
            Expected::Detached => self.cipher.open_detached(batch.run()),
        };
        let mut written = 0;
        pipeline::run(input, self.threads, open, |batch, Opened { len, bad }| {
            batch.write_segments(len, &mut output).map_err(Error::Write)?;
            written += len as u64;
            if let Some(bad) = bad {
                expected.check_is_end(bad, self.layout())?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(written)
    }

    fn verify_input(&self, input: &impl Input) -> Result<Report> {
        let mut report = Report::default();
        let check = |batch: &mut Batch| self.cipher.check_run(batch.run());
        pipeline::run(input, self.threads, check, |_, bad| {
            report.note_all(self.layout(), bad);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(report)
    }
}

impl Expected {
    /// An input that ends after a full record shows an empty piece there. That is an error only for
    /// a whole file, which must end with a short record.
    fn check_is_end(self, bad: BadPiece, layout: Layout) -> Result<()> {
        match self {
            Self::UpTo(end) if bad.len == 0 && bad.index == end => Ok(()),
            Self::Detached if bad.len == 0 && bad.index > 0 => Ok(()),
            Self::Detached => Err(Error::DamagedPart(layout.size_of_records(bad.index))),
            Self::WholeFile | Self::UpTo(_) => Err(bad.error(layout)),
        }
    }
}

/// Writes the segments of a batch that has been opened, and seeks past those that are `bad`.
fn write_past_damage(
    batch: &Batch,
    bad: &[BadPiece],
    output: &mut (impl Write + Seek),
) -> io::Result<()> {
    let mut write = |index: u64, segment: &[u8]| {
        if bad.binary_search_by_key(&index, |bad| bad.index).is_ok() {
            output.seek(SeekFrom::Current(segment.len() as i64)).map(drop)
        } else {
            output.write_all(segment)
        }
    };
    let len = batch.layout.plaintext_in(batch.bytes().len() as u64) as usize;
    let mut index = batch.first;
    for segment in batch.segments(len) {
        write(index, segment)?;
        index += 1;
    }
    // A last piece may be too short to hold any bytes, and the output must still hear if it is bad.
    if batch.is_last {
        write(index, &[])?;
    }
    Ok(())
}
