//! Opening a header, and the ways to read what follows it.

use std::fmt;
use std::io::{self, Read, Seek, Write};

use super::encryptor::check_context;
use super::opening::{Expected, decrypt_past_damage, verify};
use super::positional::PositionalInput;
use super::records::{HAS_FRAMES, Records};
use super::recovery::UnlockedFile;
use super::sequential::SequentialInput;
use super::{Reader, Recovery, Report, Salvaged, SeekableReader};
use crate::ReadAt;
use crate::format::Header;
use crate::keys::{FileKey, Keyring, Locks};
use crate::{Error, Result};

/// The key to one file's records.
///
/// The methods that take a [`Read`] expect it at the first record, where [`Header::read`] leaves
/// it. Those that use threads treat interruptions as
/// [`Encryptor::encrypt`](crate::Encryptor::encrypt) does.
///
/// The records of a [compressed](Header::compression) or [padded](Header::is_padded) file aren't its
/// plaintext, so this can only rekey one. All else fails with [`Error::Invalid`]: use
/// [`open`](crate::open).
#[derive(Clone)]
pub struct Decryptor {
    header: Header,
    records: Records,
    threads: usize,
    file_key: FileKey,
    context: Vec<u8>,
    /// Whether the caller would take frames for the plaintext.
    refuses_records: bool,
}

impl Decryptor {
    /// Opens one of the header's slots and checks its tag. `context` is empty if the file has none.
    ///
    /// # Errors
    ///
    /// One of kind [`WrongKey`](crate::ErrorKind::WrongKey); [`Error::DamagedHeader`];
    /// [`Error::KdfLimit`] or [`Error::OutOfMemory`] from a passphrase.
    pub fn new(header: &Header, keyring: &mut Keyring, context: &[u8]) -> Result<Self> {
        let decryptor = Self::for_recovery(header, keyring, context)?;
        decryptor.check_header()?;
        Ok(decryptor)
    }

    /// Like [`new`](Self::new), but gets past a damaged header tag.
    ///
    /// Plaintext is no less authentic for it, since the records' key depends on the preamble and
    /// the context. But a wrong context may then show only as every record failing.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new).
    pub fn for_recovery(header: &Header, keyring: &mut Keyring, context: &[u8]) -> Result<Self> {
        check_context(context)?;
        let file_key = match (header.has_context(), context.is_empty()) {
            (true, true) => Err(Error::ContextRequired),
            (false, false) => Err(Error::ContextUnexpected),
            _ => keyring.unlock(header),
        }?;
        if header.has_context() && header.is_intact() && !file_key.authenticates(header, context) {
            return Err(Error::WrongContext);
        }
        let tink = file_key.cipher(header.preamble(), context)?;
        let records = Records::new(tink, header.layout());
        Ok(Self {
            header: header.clone(),
            records,
            threads: 0,
            file_key,
            context: context.into(),
            refuses_records: header.framing().has_frames(),
        })
    }

    /// Sets the threads that may be used, up to 64. The default, 0, is as many as help.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Decrypts all of `input` into `output`, in constant memory and on several threads.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::Write`] and [`Error::DamagedSegment`]. What has been written is
    /// authentic, but not the whole file.
    pub fn decrypt(&self, input: impl Read + Send, output: impl Write + Send) -> Result<()> {
        let input = SequentialInput::records(input, self.records.layout);
        Expected::WholeFile.decrypt(self.records()?, &input, output, self.threads).map(drop)
    }

    /// Like [`decrypt`](Self::decrypt), and faster on a large file, since the threads also read
    /// side by side. `source` is the whole file with its header.
    ///
    /// # Errors
    ///
    /// Those of [`decrypt`](Self::decrypt). A source that shrinks gives [`Error::Read`].
    pub fn decrypt_at(
        &self,
        source: &(impl ReadAt + Sync + ?Sized),
        output: impl Write + Send,
    ) -> Result<()> {
        let size = source.size().map_err(Error::reading)?;
        let input = PositionalInput::file(source, size, self.records.layout);
        Expected::WholeFile.decrypt(self.records()?, &input, output, self.threads).map(drop)
    }

    /// Decrypts a part: a run of whole records, each under the index that it stores.
    ///
    /// Each segment is authentic, but nothing checks their order or that they are all there. For
    /// that, see [`recover`](Self::recover).
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::Write`] and [`Error::DamagedPart`].
    pub fn decrypt_part(&self, input: impl Read + Send, output: impl Write + Send) -> Result<()> {
        let input = SequentialInput::records(input, self.records.layout);
        Expected::Detached.decrypt(self.records()?, &input, output, self.threads).map(drop)
    }

    /// Checks every tag in `input`, without decrypting, and lists all the damage.
    ///
    /// # Errors
    ///
    /// [`Error::Read`]. Damage is not an error here: see [`Report::is_ok`].
    pub fn verify(&self, input: impl Read + Send) -> Result<Report> {
        let input = SequentialInput::records(input, self.records.layout);
        verify(self.records()?, &input, self.threads)
    }

    /// A reader of the plaintext of `input`.
    pub fn reader<R: Read>(&self, input: R) -> Reader<R> {
        Reader::new(self.records.clone(), input, self.refuses_records)
    }

    /// A reader of any part of the plaintext of `source`, which is the whole file with its header.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the source can't tell its size.
    pub fn seekable<S: ReadAt>(&self, source: S) -> Result<SeekableReader<S>> {
        SeekableReader::new(self.records()?.clone(), self.threads, source)
    }

    /// Finds every authentic record in `count` sources: damaged copies of the file, or parts of it,
    /// in any order. Pieces that another program cut with no regard for records are joined too, if
    /// they come in order or each holds a whole record.
    ///
    /// `open` gives a source by its number. It is called again whenever one is needed, so that
    /// there may be more sources than the system lets one process hold open.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Conflict`].
    pub fn recover<S, F>(&self, count: usize, open: F) -> Result<Recovery<F>>
    where
        S: ReadAt + Sync,
        F: FnMut(usize) -> io::Result<S>,
    {
        Recovery::new(self.file_to_recover()?, count, open)
    }

    /// Like [`recover`](Self::recover), but first finds the header among the sources, as
    /// [`Header::find`] does in one.
    ///
    /// `unlock` gets each header to try, up to eight, with the number of its source. It would call
    /// [`for_recovery`](Self::for_recovery). If the sources hold several files that open, this takes
    /// the one that the most of them belong to, and among equals the first.
    ///
    /// ```
    /// # use xtink::{Decryptor, Encryptor, Key, Keyring, Locks};
    /// # fn main() -> xtink::Result<()> {
    /// # let (key, mut locks, mut keyring) = (Key::generate()?, Locks::new(), Keyring::new());
    /// # locks.add_key(key.clone())?;
    /// # keyring.add_key(key);
    /// let mut file = b"Last login: Monday\n".to_vec();
    /// Encryptor::new(&locks).encrypt(&b"a backup"[..], &mut file)?;
    ///
    /// let mut recovery = Decryptor::find_and_recover(1, |_| Ok(&file), |_, header| {
    ///     Decryptor::for_recovery(header, &mut keyring, b"")
    /// })?;
    /// let mut plaintext = std::io::Cursor::new(Vec::new());
    /// recovery.write_to(&mut plaintext)?;
    /// assert!(recovery.report().is_ok() && plaintext.get_ref() == b"a backup");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`recover`](Self::recover); [`Error::NoHeader`]; and if no header opens, the first
    /// that `unlock` gave.
    pub fn find_and_recover<S, F, E>(
        count: usize,
        open: F,
        mut unlock: impl FnMut(usize, &Header) -> Result<Self, E>,
    ) -> Result<Recovery<F>, E>
    where
        S: ReadAt + Sync,
        F: FnMut(usize) -> io::Result<S>,
        E: From<Error>,
    {
        Recovery::with_best_header(count, open, |source, header| {
            Ok(unlock(source, header)?.file_to_recover()?)
        })
    }

    /// A reader of any part of what is left of a cut or damaged file. `source` is the whole file,
    /// and usually only its end is read here.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Conflict`]; [`Error::DamagedSegment`] if no segment at all is
    /// authentic.
    pub fn salvage<S: ReadAt + Sync>(&self, source: S) -> Result<Salvaged<S>> {
        Salvaged::new(self.file_to_recover()?, source)
    }

    /// A header for the same records that `locks` open, and nothing else does.
    ///
    /// The file key stays the same, so this doesn't lock out anyone who kept it or the old header.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for no locks, and [`Error::DamagedHeader`] after
    /// [`for_recovery`](Self::for_recovery) on a header whose tag is wrong.
    pub fn rekey(&self, locks: &Locks) -> Result<Header> {
        self.check_header()?;
        locks.lock(&self.file_key, *self.header.preamble(), &self.context)
    }

    /// Like [`rekey`](Self::rekey), but whatever opens the file now will open the new header too.
    ///
    /// # Errors
    ///
    /// Those of [`rekey`](Self::rekey), and [`Error::Invalid`] where the format can't hold both: with
    /// public keys on either side, a second passphrase, or more than 64 keys.
    pub fn rekey_keeping(&self, locks: &Locks) -> Result<Header> {
        self.check_header()?;
        locks.lock_beside(&self.header, &self.file_key, &self.context)
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// Gives out the payload of any file, for a caller that decodes it.
    pub(crate) fn for_payload(self) -> Self {
        Self { refuses_records: false, ..self }
    }

    /// Like [`verify`](Self::verify), and also writes each authentic segment. It seeks past the rest.
    pub(crate) fn decrypt_past_damage(
        &self,
        input: impl Read + Send,
        output: impl Write + Seek + Send,
    ) -> Result<Report> {
        let input = SequentialInput::records(input, self.records.layout);
        decrypt_past_damage(self.records()?, &input, output, self.threads)
    }

    pub(crate) fn unlocked_file(&self) -> UnlockedFile {
        let (header, records) = (self.header.clone(), self.records.clone());
        let frame_mark = self.file_key.frame_mark();
        UnlockedFile { header, records, threads: self.threads, frame_mark }
    }

    fn file_to_recover(&self) -> Result<UnlockedFile> {
        self.records().map(|_| self.unlocked_file())
    }

    fn records(&self) -> Result<&Records> {
        if self.refuses_records { Err(HAS_FRAMES) } else { Ok(&self.records) }
    }

    fn check_header(&self) -> Result<()> {
        let authentic = self.file_key.authenticates(&self.header, &self.context);
        authentic.then_some(()).ok_or(Error::DamagedHeader("its tag is wrong"))
    }
}

impl fmt::Debug for Decryptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decryptor").field("header", &self.header).finish_non_exhaustive()
    }
}
