//! An open file, and the choice of the fastest way to do each job on it.

use std::io::{self, BufRead, BufReader, IoSliceMut, PipeWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, Once, PoisonError, RwLock, RwLockWriteGuard};
use std::{fmt, thread};

use super::block_cache::BlockCache;
use super::notice::{Notice, Notify};
use super::source::OpenSource;
use super::zero_filled::ZeroFilled;
use crate::content::{Bytes, Encoding, Stream};
use crate::layers::{Layers, Peeled};
use crate::parity::{self, Health};
use crate::read_at::{self, Section, forward_read_at};
use crate::stream::PastDamage;
use crate::sync::lock;
use crate::{Decryptor, Error, ErrorKind, Header, Keyring, ReadAt, Report, Result, Salvaged};

/// Below this size, threads that read side by side gain nothing.
const LARGE_FILE: u64 = 4 << 20;

/// What to do about damage that parity can't mend. No choice gives out a byte that has failed its
/// tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnDamage {
    /// A read fails if it touches damage, or records that have moved.
    #[default]
    Fail,
    /// A read still fails if it touches damage, but one at an offset finds every intact segment,
    /// also after lost or added bytes, and in a group that its parity can't mend.
    Skip,
    /// Gaps read as zeros, a file whose end is lost stops at its last intact segment, and a damaged
    /// header is tried all the same. The source must be able to seek.
    Zeros,
}

impl OnDamage {
    pub(crate) fn unlock(
        self,
        header: &Header,
        keyring: &mut Keyring,
        context: &[u8],
    ) -> Result<Decryptor> {
        match self {
            Self::Fail | Self::Skip => Decryptor::new(header, keyring, context),
            Self::Zeros => Decryptor::for_recovery(header, keyring, context),
        }
    }
}

/// The plaintext of an open file, from [`open`](crate::open).
///
/// [`Read`] and [`copy_to`](Self::copy_to) work on any source. [`ReadAt`] gives the size, and reads
/// anywhere from many threads at once, if the file [is seekable](Self::is_seekable). If it isn't,
/// [`Seek`] and [`copy_range`](Self::copy_range) only go forward.
///
/// No byte is given out before its tag has passed, and no end before the last record has.
pub struct Plaintext<'a> {
    file: SharedFile<'a>,
    decryptor: Decryptor,
    encoding: Encoding,
    on_damage: OnDamage,
    notify: Notify,
    cache: Option<Arc<BlockCache>>,
    estimates_size: bool,
    told_of_mending: Arc<Once>,
    /// The gaps that there have been notices of, which is all of them once one has been read.
    pub(crate) filled_gaps: Arc<Mutex<Vec<Range<u64>>>>,
    /// It is made when it is first needed, since that may read the end of the file, or search it.
    random: Mutex<Option<Random<'a>>>,
    cursor: Cursor<'a>,
    position: u64,
}

/// What [`Read`] reads from.
enum Cursor<'a> {
    /// Nothing yet, so the file still stands at its first record.
    Unused,
    InOrder(Stream<'a>),
    AtOffset(BufReader<Section<Bytes<'a>>>),
}

/// The plaintext at any offset.
#[derive(Clone)]
pub(crate) struct Random<'a> {
    /// It fails at damage and at a lost end, under any policy.
    pub strict: Bytes<'a>,
    /// It follows the policy.
    pub bytes: Bytes<'a>,
    /// What is wrong with the end, if that is why records have to be searched for.
    pub bad_end: Option<Arc<Error>>,
    salvaged: Option<Arc<Salvaged<SharedFile<'a>>>>,
}

impl<'a> Plaintext<'a> {
    /// `file` is as [`read_header`](super::read_header) leaves it.
    pub(crate) fn new(
        file: Peeled<OpenSource<'a>>,
        decryptor: Decryptor,
        on_damage: OnDamage,
    ) -> Self {
        // What parity can't mend is then passed on, so that the tags show which segments it costs.
        let file = if on_damage == OnDamage::Fail { file } else { file.forgiving() };
        Self {
            file: SharedFile(Arc::new(RwLock::new(file))),
            encoding: Encoding::of(&decryptor.unlocked_file()),
            decryptor: decryptor.for_payload(),
            on_damage,
            notify: Arc::new(drop),
            cache: None,
            estimates_size: false,
            told_of_mending: Arc::new(Once::new()),
            filled_gaps: Arc::default(),
            random: Mutex::default(),
            cursor: Cursor::Unused,
            position: 0,
        }
    }

    pub(crate) fn on_notice(self, notify: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let filled_gaps = self.filled_gaps.clone();
        let notify = move |notice| {
            if let Notice::ZeroFilled(gap) = &notice {
                lock(&filled_gaps).push(gap.offset..gap.offset + gap.length);
            }
            notify(notice);
        };
        Self { notify: Arc::new(notify), ..self }
    }

    /// For many small reads at offsets, which would otherwise each decode a whole block.
    pub(crate) fn with_cache(self, cache: Option<Arc<BlockCache>>) -> Self {
        Self { cache, ..self }
    }

    /// Has [`size_or_estimate`](Self::size_or_estimate) give a size even if the end is damaged.
    pub(crate) fn estimating_size(self, estimates_size: bool) -> Self {
        Self { estimates_size, ..self }
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        self.decryptor.header()
    }

    /// The layers that the file has.
    pub fn layers(&self) -> Layers {
        self.file.shared().layers()
    }

    /// A handle on the damage that the file's parity finds as it is read.
    pub fn health(&self) -> Health {
        self.file.shared().health()
    }

    /// Whether it can be read at any offset. A pipe can't, nor a file with armor.
    pub fn is_seekable(&self) -> bool {
        self.file.size().is_ok()
    }

    /// Writes all that has not been read yet, in constant memory and on several threads.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::Write`], and one of kind [`BadFile`](ErrorKind::BadFile). What has
    /// been written is authentic, but not the whole file.
    pub fn copy_to(mut self, mut output: impl Write + Send) -> Result<()> {
        if !self.is_at_first_record() {
            return self.copy_range(self.position..u64::MAX, output).map(drop);
        }
        self.encoding.decode_all(&mut output, |payload| match self.suits_many_readers() {
            true => self.decryptor.decrypt_at(&self.file, payload),
            false => self.decryptor.decrypt(self.file.clone(), payload),
        })
    }

    /// Writes a range, clipped at the end, and returns the bytes written. Reading goes on from
    /// where it stops.
    ///
    /// # Errors
    ///
    /// Those of [`copy_to`](Self::copy_to). What comes before the damage has been written.
    pub fn copy_range(&mut self, range: Range<u64>, mut output: impl Write + Send) -> Result<u64> {
        if !self.is_seekable() {
            self.seek(SeekFrom::Start(range.start)).map_err(Error::reading)?;
            return read_at::copy(self.take(range.end.saturating_sub(range.start)), output);
        }
        let len = self.random()?.bytes.copy_range(range.clone(), &mut output)?;
        self.seek(SeekFrom::Start(range.start + len)).map_err(Error::reading)?;
        Ok(len)
    }

    /// Checks every tag, and lists all the damage. What parity mends shows only in the
    /// [`health`](Self::health).
    ///
    /// # Errors
    ///
    /// [`Error::Read`], as for a pipe that has been read from. Under [`OnDamage::Fail`], also
    /// [`Error::BeyondRepair`]. Other damage is no error here: see [`Report::is_ok`].
    pub fn verify(mut self) -> Result<Report> {
        self.check_tags()
    }

    /// Like [`verify`](Self::verify). It leaves nothing to read in order.
    pub(crate) fn check_tags(&mut self) -> Result<Report> {
        let has_frames = matches!(self.encoding, Encoding::Frames(_));
        if self.is_at_first_record() && (has_frames || !self.suits_many_readers()) {
            self.encoding.verify(&self.decryptor, self.file.clone())
        } else if has_frames {
            let records = self.header().size()..self.file.size().map_err(Error::reading)?;
            self.encoding.verify(&self.decryptor, Section(&self.file, records))
        } else {
            self.decryptor.seekable(&self.file)?.verify()
        }
    }

    /// Checks every tag in order, and meanwhile has another thread `read` as much of the plaintext
    /// as it wants. This is for a file that can't be read twice, or only at a price.
    pub(crate) fn check_tags_and_read<T: Send>(
        &mut self,
        read: impl FnOnce(&mut dyn BufRead) -> Option<T> + Send,
    ) -> Result<(Report, Option<T>)> {
        let Self { decryptor, encoding, file, .. } = &*self;
        thread::scope(|scope| {
            let started = io::pipe().and_then(|(records, copy)| {
                let plaintext = encoding.in_order(Box::new(decryptor.reader(records)));
                let read = || read(&mut PastDamage(plaintext));
                Ok((copy, thread::Builder::new().spawn_scoped(scope, read)?))
            });
            let (copy, reader) = started.ok().unzip();
            let report = encoding.verify(decryptor, Tee(file.clone(), copy))?;
            Ok((report, reader.and_then(|reader| reader.join().ok().flatten())))
        })
    }

    /// See [`Peeled::check`].
    pub(crate) fn check_parity(&mut self) -> Result<Option<parity::Report>> {
        self.file.exclusive().check()
    }

    /// The plaintext from its start, which fails once for each damaged stretch and then goes on.
    /// A file has only one such stream.
    pub(crate) fn past_damage(&self) -> impl BufRead + use<'a> {
        PastDamage(self.stream())
    }

    pub(crate) fn random(&self) -> Result<Random<'a>> {
        let mut random = lock(&self.random);
        match &*random {
            Some(random) => Ok(random.clone()),
            None => Ok(random.insert(self.open_random()?).clone()),
        }
    }

    /// The plaintext at any offset, with no search for records that have moved.
    pub(crate) fn in_place(&self) -> Result<Bytes<'a>> {
        self.encoding.random_access(Arc::new(self.decryptor.seekable(self.file.clone())?))
    }

    /// Its size, even if that takes reading all of it.
    pub(crate) fn measure(mut self) -> io::Result<u64> {
        match self.is_seekable() {
            true => Ok(self.size_or_estimate()?),
            false => self.seek(SeekFrom::Start(u64::MAX)),
        }
    }

    /// An estimate takes in at least one byte that can't be read, so that whoever reads that much
    /// meets the damage and not a false end.
    pub(crate) fn size_or_estimate(&self) -> Result<u64> {
        let random = self.random()?;
        match (random.bytes.size().map_err(Error::reading), random.bad_end.as_deref()) {
            (Err(Error::DamagedSegment { bytes: lost, .. }), bad_end) if self.estimates_size => {
                let by_stored_size = match bad_end {
                    Some(Error::DamagedSegment { bytes, .. }) => bytes.end,
                    _ => lost.end,
                };
                Ok(by_stored_size.max(lost.start + 1))
            }
            (size, _) => size,
        }
    }

    pub(crate) fn on_damage(&self) -> OnDamage {
        self.on_damage
    }

    /// What a search for moved records has found to be lost, if reading needed such a search.
    pub(crate) fn lost_after_search(&self) -> Result<Option<Report>> {
        let Some(payload) = self.random()?.salvaged else { return Ok(None) };
        self.encoding.plaintext_damage(payload.clone(), payload.report()?).map(Some)
    }

    /// Gives [`Notice::Mended`], once, if it applies to what has been read so far.
    pub(crate) fn tell_of_mending(&self) {
        self.mending_check()();
    }

    /// What [`tell_of_mending`](Self::tell_of_mending) does, for a caller that outlives `self`.
    pub(crate) fn mending_check(&self) -> impl Fn() + Send + Sync + use<> {
        let (health, notify, told) =
            (self.health(), self.notify.clone(), self.told_of_mending.clone());
        move || {
            if health.is_damaged() && !health.is_beyond_repair() {
                told.call_once(|| notify(Notice::Mended));
            }
        }
    }

    fn open_random(&self) -> Result<Random<'a>> {
        let mut bad_end = None;
        if self.on_damage != OnDamage::Zeros {
            let payload = self.decryptor.seekable(self.file.clone())?;
            // If the last record is in its place, the others very likely are.
            match (self.on_damage == OnDamage::Skip).then(|| payload.plaintext_size()) {
                Some(Err(error)) if error.kind() == ErrorKind::BadFile => {
                    bad_end = Some(error.into())
                }
                Some(Err(error)) => return Err(error),
                _ => {
                    let bytes = self.decoded(Arc::new(payload))?;
                    return Ok(Random { strict: bytes.clone(), bytes, bad_end, salvaged: None });
                }
            }
        }
        let salvaged = self.decryptor.salvage(self.file.clone())?;
        let (size, salvaged) = (salvaged.len(), Arc::new(salvaged.strict()));
        let strict = self.decoded(salvaged.clone())?;
        if let (Encoding::Frames(_), Some(_)) = (&self.encoding, &bad_end) {
            // That error has the offsets of the payload.
            bad_end = strict.size().err().map(|error| Error::reading(error).into()).or(bad_end);
        }
        let mut bytes = strict.clone();
        if self.on_damage == OnDamage::Zeros {
            let (payload, encoding) = (salvaged.clone(), self.encoding.clone());
            let find_gaps =
                move || Ok(encoding.plaintext_damage(payload.clone(), payload.report()?)?.damaged);
            let size = self.encoding.size_left(salvaged.clone(), size)?;
            bytes = Arc::new(ZeroFilled::new(bytes, size, find_gaps, self.notify.clone())?);
        }
        Ok(Random { strict, bytes, bad_end, salvaged: Some(salvaged) })
    }

    fn decoded(&self, payload: Bytes<'a>) -> Result<Bytes<'a>> {
        let Some(cache) = &self.cache else { return self.encoding.random_access(payload) };
        let (plaintext, block_size) = self.encoding.blocks(payload, self.header())?;
        Ok(cache.wrap(plaintext, block_size))
    }

    fn stream(&self) -> Stream<'a> {
        self.encoding.in_order(Box::new(self.decryptor.reader(self.file.clone())))
    }

    /// A header that had to be searched for leaves the file at no known place.
    fn is_at_first_record(&self) -> bool {
        matches!(self.cursor, Cursor::Unused) && self.on_damage != OnDamage::Zeros
    }

    /// Whether reading all of it is quicker at offsets, side by side, than as a stream.
    fn suits_many_readers(&self) -> bool {
        !self.file.prefers_order() && self.file.size().is_ok_and(|size| size > LARGE_FILE)
    }

    fn reader(&mut self) -> Result<&mut dyn BufRead> {
        if self.is_at_first_record() {
            self.cursor = Cursor::InOrder(self.stream());
        }
        match self.cursor {
            Cursor::InOrder(ref mut stream) => Ok(stream),
            Cursor::AtOffset(ref mut reader) => Ok(reader),
            Cursor::Unused => self.move_to(0).and_then(|()| self.reader()),
        }
    }

    fn move_to(&mut self, position: u64) -> Result<()> {
        let rest = Section(self.random()?.bytes, position..u64::MAX);
        let capacity = self.header().segment_size().get() as usize;
        self.cursor = Cursor::AtOffset(BufReader::with_capacity(capacity, rest));
        self.position = position;
        Ok(())
    }
}

impl BufRead for Plaintext<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.reader()?.fill_buf()?.is_empty() {
            self.tell_of_mending();
        }
        self.reader()?.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        _ = self.reader().map(|reader| reader.consume(len));
        self.position += len as u64;
    }
}

impl Read for Plaintext<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

/// A file that isn't seekable stops at its end, and the position that is returned says so.
impl Seek for Plaintext<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = read_at::seek_position(to, self.position, self)?;
        match (position.checked_sub(self.position), self.file.size()) {
            (Some(0), _) => {}
            (_, Ok(_)) => self.move_to(position)?,
            (None, Err(cause)) => return Err(cause),
            (Some(distance), Err(_)) => {
                self.reader()?;
                if let Cursor::InOrder(stream) = &mut self.cursor {
                    self.position += stream.skip(distance)?;
                }
            }
        }
        Ok(self.position)
    }
}

impl ReadAt for Plaintext<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.random()?.bytes.read_at(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        self.random()?.bytes.size()
    }

    fn prefers_order(&self) -> bool {
        self.file.prefers_order()
    }
}

impl fmt::Debug for Plaintext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plaintext").field("position", &self.position).finish_non_exhaustive()
    }
}

/// The file inside its layers, shared between one reader in order and any number at offsets.
#[derive(Clone)]
struct SharedFile<'a>(Arc<RwLock<Peeled<OpenSource<'a>>>>);

impl<'a> SharedFile<'a> {
    fn shared(&self) -> impl std::ops::Deref<Target = Peeled<OpenSource<'a>>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn exclusive(&self) -> RwLockWriteGuard<'_, Peeled<OpenSource<'a>>> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for SharedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.exclusive().read(buffer)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.exclusive().read_vectored(buffers)
    }
}

forward_read_at!(impl for SharedFile<'_> => |this| this.shared(););

/// Copies what is read into a pipe, for as long as the other end wants it.
struct Tee<R>(R, Option<PipeWriter>);

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        self.1.take_if(|copy| copy.write_all(&buffer[..len]).is_err());
        Ok(len)
    }
}
