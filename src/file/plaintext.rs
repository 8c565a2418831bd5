//! An open file, and the choice of the fastest way to do each job on it.

use std::io::{self, BufRead, IoSliceMut, PipeWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, Once, PoisonError, RwLock, RwLockWriteGuard};
use std::{fmt, thread};

use super::block_cache::BlockCache;
use super::open::OnDamage;
use super::source::OpenSource;
use super::zero_filled::ZeroFilled;
use crate::frames::{Bytes, Encoding, Stream};
use crate::layers::{LayerReader, Layers};
use crate::parity::{self, Health};
use crate::read_at::{self, Section, forward_read_at};
use crate::records::{Decryptor, PastDamage, SegmentBuffer};
use crate::recovery::Salvaged;
use crate::sync::lock;
use crate::{Damage, Error, ErrorKind, Header, ReadAt, Report, Result};

/// Below this size, threads that read side by side gain nothing.
const LARGE_FILE: u64 = 4 << 20;

/// Damage that reading has got past, and that the user should hear of.
pub(crate) enum Notice {
    /// Parity has mended what was read, but the file itself is still damaged.
    Mended,
    /// The end of the file is lost, and only this many bytes are left.
    LostEnd(u64),
    /// These bytes are lost, and read as zeros.
    ZeroFilled(Damage),
}

pub(super) type Notify = Arc<dyn Fn(Notice) + Send + Sync>;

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
    mending_notice: Arc<Once>,
    /// The gaps that read as zeros. It lists all of them as soon as any one has been read.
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
    AtOffset(Bytes<'a>, SegmentBuffer),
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
        file: LayerReader<OpenSource<'a>>,
        decryptor: Decryptor,
        on_damage: OnDamage,
    ) -> Self {
        // What parity can't mend is then passed on, so that the tags show which segments it costs.
        let file = if on_damage == OnDamage::Fail { file } else { file.forgiving() };
        Self {
            file: SharedFile(Arc::new(RwLock::new(file))),
            encoding: Encoding::of(&decryptor),
            decryptor,
            on_damage,
            notify: Arc::new(drop),
            cache: None,
            estimates_size: false,
            mending_notice: Arc::new(Once::new()),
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
            self.copy_range(self.position..u64::MAX, output)?;
            return Ok(());
        }
        self.encoding.decode_all(&mut output, |payload| {
            if self.suits_many_readers() {
                self.decryptor.decrypt_at(&self.file, payload)
            } else {
                self.decryptor.decrypt(self.file.clone(), payload)
            }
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
            self.decryptor.verify_at(&self.file)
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
            // If the system has no pipe or thread to give, the tags are still checked.
            let mut pipe = None;
            let mut reader = None;
            if let Ok((records, writing_end)) = io::pipe() {
                let plaintext = encoding.in_order(Box::new(decryptor.reader(records)));
                let read = || read(&mut PastDamage(plaintext));
                reader = thread::Builder::new().spawn_scoped(scope, read).ok();
                if reader.is_some() {
                    pipe = Some(writing_end);
                }
            }
            let report = encoding.verify(decryptor, Tee { input: file.clone(), pipe })?;
            let found = reader.and_then(|reader| reader.join().ok()).flatten();
            Ok((report, found))
        })
    }

    /// See [`LayerReader::check`].
    pub(crate) fn check_parity(&mut self) -> Result<Option<parity::Report>> {
        self.file.exclusive().check()
    }

    /// The plaintext from its start, which fails once for each damaged stretch and then goes on.
    /// A file has only one such stream.
    pub(crate) fn past_damage(&self) -> impl BufRead + use<'a> {
        PastDamage(self.stream())
    }

    /// The plaintext at any offset, as the policy on damage has it.
    pub(crate) fn random(&self) -> Result<Random<'a>> {
        let mut random = lock(&self.random);
        if let Some(random) = &*random {
            return Ok(random.clone());
        }
        Ok(random.insert(self.open_random()?).clone())
    }

    /// The plaintext at any offset, with no search for records that have moved.
    pub(crate) fn in_place(&self) -> Result<Bytes<'a>> {
        self.encoding.random_access(Arc::new(self.decryptor.seekable(self.file.clone())?))
    }

    /// Its size, even if that takes reading all of it.
    pub(crate) fn measure(mut self) -> io::Result<u64> {
        if self.is_seekable() {
            Ok(self.size_or_estimate()?)
        } else {
            self.seek(SeekFrom::Start(u64::MAX))
        }
    }

    /// Its size, or if the end is damaged and [estimates](Self::estimating_size) are on, a guess.
    /// The guess includes at least one byte that can't be read, so that whoever reads that much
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
        let health = self.health();
        let notify = self.notify.clone();
        let notice = self.mending_notice.clone();
        move || {
            if health.is_damaged() && !health.is_beyond_repair() {
                notice.call_once(|| notify(Notice::Mended));
            }
        }
    }

    fn open_random(&self) -> Result<Random<'a>> {
        if self.on_damage == OnDamage::Zeros {
            return self.open_salvaged(None);
        }
        let payload = self.decryptor.seekable(self.file.clone())?;
        // If the last record is in its place, the others very likely are.
        if self.on_damage == OnDamage::Skip
            && let Err(error) = payload.payload_size()
        {
            if error.kind() != ErrorKind::BadFile {
                return Err(error);
            }
            return self.open_salvaged(Some(error));
        }
        let bytes = self.decoded(Arc::new(payload))?;
        Ok(Random { strict: bytes.clone(), bytes, bad_end: None, salvaged: None })
    }

    /// Opens it with a search for records that have moved.
    fn open_salvaged(&self, mut bad_end: Option<Error>) -> Result<Random<'a>> {
        let salvaged = Arc::new(Salvaged::new(self.decryptor.clone(), self.file.clone())?);
        let strict = self.decoded(salvaged.clone())?;
        // The error that was given has the offsets of the payload, which frames don't share.
        if bad_end.is_some()
            && matches!(self.encoding, Encoding::Frames(_))
            && let Err(error) = strict.size()
        {
            bad_end = Some(Error::reading(error));
        }
        let mut bytes = strict.clone();
        if self.on_damage == OnDamage::Zeros {
            let payload = salvaged.clone();
            let encoding = self.encoding.clone();
            let find_gaps =
                move || Ok(encoding.plaintext_damage(payload.clone(), payload.report()?)?.damaged);
            let size = self.encoding.size_left(salvaged.clone(), salvaged.len())?;
            bytes = Arc::new(ZeroFilled::new(bytes, size, find_gaps, self.notify.clone())?);
        }
        Ok(Random { strict, bytes, bad_end: bad_end.map(Arc::new), salvaged: Some(salvaged) })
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

    /// Chooses what [`Read`] reads from, unless that has been done.
    fn start_cursor(&mut self) -> Result<()> {
        if self.is_at_first_record() {
            self.cursor = Cursor::InOrder(self.stream());
        } else if let Cursor::Unused = self.cursor {
            self.read_at_offsets()?;
        }
        Ok(())
    }

    fn read_at_offsets(&mut self) -> Result<()> {
        let buffer = SegmentBuffer::new(self.header().layout());
        self.cursor = Cursor::AtOffset(self.random()?.bytes, buffer);
        Ok(())
    }

    /// The next bytes. There are none only at the end.
    fn buffered(&mut self) -> io::Result<&[u8]> {
        self.start_cursor()?;
        match &mut self.cursor {
            Cursor::Unused => unreachable!("it has been started"),
            Cursor::InOrder(stream) => stream.fill_buf(),
            Cursor::AtOffset(bytes, buffer) => {
                if !buffer.contains(self.position) {
                    bytes.fill(buffer, self.position)?;
                }
                Ok(buffer.rest_of_segment(self.position))
            }
        }
    }
}

impl BufRead for Plaintext<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.buffered()?.is_empty() {
            self.tell_of_mending();
            return Ok(&[]);
        }
        self.buffered()
    }

    fn consume(&mut self, len: usize) {
        if let Cursor::InOrder(stream) = &mut self.cursor {
            stream.consume(len);
        }
        self.position += len as u64;
    }
}

impl Read for Plaintext<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.buffered()?.read(buffer)?;
        if len == 0 {
            self.tell_of_mending();
        }
        self.consume(len);
        Ok(len)
    }
}

/// A file that isn't seekable stops at its end, and the position that is returned says so.
impl Seek for Plaintext<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = read_at::seek_position(to, self.position, self)?;
        if position == self.position || matches!(self.cursor, Cursor::AtOffset(..)) {
            self.position = position;
            return Ok(position);
        }
        match self.file.size() {
            Ok(_) => {
                self.read_at_offsets()?;
                self.position = position;
            }
            Err(why_not_seekable) if position < self.position => return Err(why_not_seekable),
            Err(_) => {
                self.start_cursor()?;
                if let Cursor::InOrder(stream) = &mut self.cursor {
                    self.position += stream.skip(position - self.position)?;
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
struct SharedFile<'a>(Arc<RwLock<LayerReader<OpenSource<'a>>>>);

impl<'a> SharedFile<'a> {
    fn shared(&self) -> impl std::ops::Deref<Target = LayerReader<OpenSource<'a>>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn exclusive(&self) -> RwLockWriteGuard<'_, LayerReader<OpenSource<'a>>> {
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
struct Tee<R> {
    input: R,
    pipe: Option<PipeWriter>,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        if let Some(pipe) = &mut self.pipe
            && pipe.write_all(&buffer[..len]).is_err()
        {
            self.pipe = None;
        }
        Ok(len)
    }
}
