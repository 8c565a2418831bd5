//! Putting one file together from parts, pieces and damaged copies, whatever layers each has.
//!
//! A [`Recovery`] finds the records. This takes the layers off its sources, lets it read each as
//! often as it needs to, and says what else the inputs hold.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use memchr::memmem;

use super::source::{OpenSource, Source};
use crate::bad_sectors::ZeroBadSectors;
use crate::crypto::TRAILER;
use crate::layers::{LayerReader, Layers};
use crate::parity::{Candidate, Health, PAGE};
use crate::read_at::{self, ReadAt, Section, read_exact_at};
use crate::records::Decryptor;
use crate::recovery::{Checks, Recovery, is_likely_trailer};
use crate::sync::lock;
use crate::{Error, ErrorKind, Header, Result, SegmentSize};

/// The most files in one input among which a given header chooses. Each costs a scan.
const MAX_CANDIDATES: usize = 8;

/// A part without its layers.
pub(crate) type PartReader<'a> = Box<dyn ReadAt + Send + Sync + 'a>;

/// Opens a part by its number.
pub(crate) type OpenPart<'a> = Box<dyn Fn(usize) -> io::Result<PartReader<'a>> + Sync + 'a>;

/// Whether damage to a header or to the disk is an error, or something to get past.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Strict,
    Forgiving,
}

/// Something in an input that is not of the file that was put together.
pub(crate) enum Leftover {
    /// Another xtink file, at this offset. It may be somebody's only copy.
    OtherFile(u64),
    /// Two xtink files, at these offsets, of which a given header has chosen at most one.
    TwoFiles([u64; 2]),
    /// Armor or parity that couldn't be taken off all the way.
    DamagedLayers,
    /// So many other bytes.
    Bytes { count: u64, are_unreadable: bool },
}

/// All the parts of one file. Its methods name an input by its place among those that were given.
pub(crate) struct Parts {
    mode: Mode,
    parts: Vec<Part>,
    /// The part that was given as the header, if one was.
    header: Option<Part>,
    /// The input whose read has failed most recently.
    last_failed: AtomicUsize,
}

impl Parts {
    pub(crate) fn new(mut inputs: Vec<Part>, header: Option<Part>, mode: Mode) -> Self {
        for (number, part) in inputs.iter_mut().enumerate() {
            part.input = number;
        }
        if let Some(whole) = Part::concatenate(&inputs) {
            inputs = vec![whole];
        }
        // A given header may be any file's, and only the tags can tell which.
        let limit = if header.is_some() { MAX_CANDIDATES } else { 1 };
        let searches_bare_files = header.is_some() && mode == Mode::Forgiving;
        let mut parts = Vec::new();
        for part in inputs {
            let candidates = part.find_candidates(searches_bare_files);
            if candidates.is_empty() {
                parts.push(part);
                continue;
            }
            for chosen in 0..candidates.len().min(limit) {
                parts.push(part.one_of(candidates.clone(), chosen));
            }
        }
        Self { mode, parts, header, last_failed: AtomicUsize::new(0) }
    }

    pub(crate) fn count(&self) -> usize {
        self.parts.len()
    }

    /// The bytes that one reading of all the parts takes.
    pub(crate) fn size(&self) -> u64 {
        self.parts.iter().map(|part| part.size).sum()
    }

    /// The input that an [`Error::Read`] came from.
    pub(crate) fn failed_input(&self) -> usize {
        self.last_failed.load(Relaxed)
    }

    /// The first input in which one file lies over another, and the offsets of the two. Nothing
    /// tells which of them is wanted, unless a header is given.
    pub(crate) fn overlaid(&self) -> Option<(usize, [u64; 2])> {
        for part in &self.parts {
            if let [first, rest @ ..] = &part.candidates[..]
                && let Some(other) = rest.iter().find(|file| !file.is_appended)
            {
                return Some((part.input, [first.offset, other.offset]));
            }
        }
        None
    }

    /// The header that was given, if one was.
    ///
    /// In place of a header, the first page that is left of a file among several will do. That
    /// file's own header is then used, which its parity may have to mend.
    pub(crate) fn given_header(&self) -> Option<Result<Header>> {
        let given = self.header.as_ref()?;
        let found = given.find_header(self.mode);
        if found.is_err()
            && let Some(part) = self.parts.iter().find(|part| part.starts_like(given))
        {
            return Some(part.find_header(self.mode));
        }
        Some(found)
    }

    /// Finds the records that `decryptor` opens. `on_read` gets the length of each read.
    pub(crate) fn recover_with<'a>(
        &'a self,
        decryptor: Decryptor,
        checks: Checks,
        on_read: impl Fn(u64) + Send + Sync + 'a,
    ) -> Result<Recovery<OpenPart<'a>>> {
        Recovery::new(decryptor, checks, self.count(), self.opener(on_read))
    }

    /// The same for the best of the headers in the parts. `unlock` gets each with its input.
    pub(crate) fn recover<'a>(
        &'a self,
        checks: Checks,
        mut unlock: impl FnMut(usize, &Header) -> Option<Decryptor>,
        on_read: impl Fn(u64) + Send + Sync + 'a,
    ) -> Result<Recovery<OpenPart<'a>>> {
        Recovery::with_best_header(checks, self.count(), self.opener(on_read), |number, header| {
            unlock(self.parts[number].input, header)
        })
    }

    /// After [`Error::NoHeader`], why each input has none.
    pub(crate) fn header_errors(&self) -> impl Iterator<Item = (usize, Error)> {
        self.parts.iter().filter_map(|part| Some((part.input, part.find_header(self.mode).err()?)))
    }

    /// What else the inputs hold.
    pub(crate) fn leftovers(
        &self,
        recovery: &mut Recovery<OpenPart>,
    ) -> Result<Vec<(usize, Leftover)>> {
        let mut leftovers = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            let count = recovery.stray_bytes(number);
            let leftover = if let [first, second, ..] = &part.candidates[..] {
                if part.chosen > 0 {
                    continue;
                }
                match self.header {
                    Some(_) => Leftover::TwoFiles([first.offset, second.offset]),
                    None => Leftover::OtherFile(second.offset),
                }
            } else if let Some(offset) = recovery.other_file_in(number)? {
                Leftover::OtherFile(offset)
            } else if let Some(offset) = part.armor_that_follows(count) {
                Leftover::OtherFile(offset)
            } else if part.has_damaged_layers {
                Leftover::DamagedLayers
            } else if count > 0 {
                Leftover::Bytes { count, are_unreadable: part.has_bad_sectors.load(Relaxed) }
            } else {
                continue;
            };
            leftovers.push((part.input, leftover));
        }
        Ok(leftovers)
    }

    /// The inputs whose parity has found damage, each with the worst that it has found.
    pub(crate) fn parity_damage(&self) -> impl Iterator<Item = (usize, Health)> {
        self.parts.iter().filter_map(|part| Some((part.input, part.parity_damage()?)))
    }

    fn opener<'a>(&'a self, on_read: impl Fn(u64) + Send + Sync + 'a) -> OpenPart<'a> {
        let on_read = Arc::new(on_read);
        Box::new(move |number| {
            let part = &self.parts[number];
            let on_failure = move || self.last_failed.store(part.input, Relaxed);
            let file = part.file_to_read().inspect_err(|_| on_failure())?;
            let file = Observed { file, on_read: on_read.clone(), on_failure };
            Ok(part.without_layers(file, self.mode)?)
        })
    }
}

/// One input: a part, a piece, a copy of the whole file, or a header.
pub(crate) struct Part {
    /// Its place among the inputs.
    input: usize,
    stored: Stored,
    /// Its size as it is stored.
    size: u64,
    layers: Layers,
    /// Whether those couldn't be taken off, or not all the way to its end.
    has_damaged_layers: bool,
    /// What was inside its armor, which has no offsets of its own.
    unarmored: Option<Arc<File>>,
    /// The files in it, in order, if it holds several that parity would hide from one scan.
    candidates: Vec<Candidate>,
    /// Which of those this part stands for.
    chosen: usize,
    /// The damage that its parity has found, for each time that it was opened.
    health: Mutex<Vec<Health>>,
    has_bad_sectors: AtomicBool,
}

#[derive(Clone)]
enum Stored {
    /// It is opened anew each time, since there may be more parts than a process can hold open.
    Path(PathBuf),
    /// A temporary copy. It is ciphertext, so it gives nothing away.
    Copy(Arc<File>),
}

impl Part {
    /// A part in a file that can be read at any offset, and the damage to its layers if it has any.
    ///
    /// An [`Error::Write`] is about a temporary file.
    pub(crate) fn at_path(path: PathBuf) -> Result<(Self, Option<Error>)> {
        Self::examine(Stored::Path(path))
    }

    /// The same for an input that can be read only once.
    pub(crate) fn copy_of(input: impl Read) -> Result<(Self, Option<Error>)> {
        let copy = tempfile::tempfile().map_err(Error::Write)?;
        read_at::copy(input, &copy)?;
        Self::examine(Stored::Copy(Arc::new(copy)))
    }

    fn new(stored: Stored, size: u64) -> Self {
        Self {
            input: 0,
            stored,
            size,
            layers: Layers::default(),
            has_damaged_layers: false,
            unarmored: None,
            candidates: Vec::new(),
            chosen: 0,
            health: Mutex::default(),
            has_bad_sectors: AtomicBool::new(false),
        }
    }

    /// Sees which layers it has, and takes off any armor.
    fn examine(stored: Stored) -> Result<(Self, Option<Error>)> {
        let file = stored.open()?;
        let mut part = Self::new(stored, file.size().map_err(Error::Read)?);
        // Searching each of thousands of parts for layers would take longer than decrypting them.
        if is_bare_records(&file, part.size) {
            return Ok((part, None));
        }
        let mut damage = None;
        match part.layer_reader(file) {
            Ok(reader) => {
                part.layers = reader.layers();
                if part.layers.has_armor() {
                    let copy = tempfile::tempfile().map_err(Error::Write)?;
                    match read_at::copy(reader, &copy) {
                        Ok(_) => {}
                        Err(error) if error.kind() == ErrorKind::BadFile => damage = Some(error),
                        Err(error) => return Err(error),
                    }
                    part.unarmored = Some(Arc::new(copy));
                }
            }
            Err(error) if error.kind() == ErrorKind::BadFile => damage = Some(error),
            // It is then read as if it were bare, which meets any failure of the disk again.
            Err(_) => {}
        }
        part.has_damaged_layers = damage.is_some();
        Ok((part, damage))
    }

    /// The one file that `pieces` make when they are laid end to end, if it has layers and is whole.
    /// A recovery joins the pieces of a bare file, but it never sees those of the layers round one.
    fn concatenate(pieces: &[Self]) -> Option<Self> {
        let [first, _, ..] = pieces else { return None };
        if first.has_sound_layers() {
            return None;
        }
        let copy = tempfile::tempfile().ok()?;
        for piece in pieces {
            read_at::copy(Section(piece.stored.open().ok()?, 0..u64::MAX), &copy).ok()?;
        }
        let (whole, _) = Self::examine(Stored::Copy(Arc::new(copy))).ok()?;
        if whole.has_sound_layers() && !whole.layers.is_bare() { Some(whole) } else { None }
    }

    /// The files in this part, if it holds several. Unless it `searches_bare_files`, one that
    /// starts without parity is taken to have none.
    fn find_candidates(&self, searches_bare_files: bool) -> Vec<Candidate> {
        if self.layers.has_armor() || (self.layers.is_bare() && !searches_bare_files) {
            return Vec::new();
        }
        // A failure to read is left to the scan for records, which will meet it too.
        let found = self.stored.open().and_then(|file| LayerReader::candidates(&as_source(file)));
        found.unwrap_or_default()
    }

    /// A part that stands for one of the files in this one.
    fn one_of(&self, candidates: Vec<Candidate>, chosen: usize) -> Self {
        Self { input: self.input, candidates, chosen, ..Self::new(self.stored.clone(), self.size) }
    }

    /// Whether this stands for a file among several whose first page is the one `other` starts with.
    fn starts_like(&self, other: &Self) -> bool {
        let Some(file) = self.candidates.get(self.chosen) else { return false };
        let page_at = |part: &Self, offset| {
            let mut page = vec![0; PAGE];
            read_exact_at(&part.stored.open().ok()?, &mut page, offset).ok()?;
            Some(page)
        };
        let page = page_at(self, file.offset);
        page.is_some() && page == page_at(other, 0)
    }

    fn find_header(&self, mode: Mode) -> Result<Header> {
        Header::find(&self.without_layers(self.file_to_read()?, mode)?)
    }

    /// Whether nothing is known to be wrong with any layers that it has.
    fn has_sound_layers(&self) -> bool {
        !self.has_damaged_layers && self.parity_damage().is_none()
    }

    fn parity_damage(&self) -> Option<Health> {
        let readings = lock(&self.health);
        let damaged = readings.iter().filter(|health| health.is_damaged());
        damaged.max_by_key(|health| health.is_beyond_repair()).cloned()
    }

    fn file_to_read(&self) -> Result<Arc<File>> {
        match &self.unarmored {
            Some(copy) => Ok(copy.clone()),
            None => self.stored.open(),
        }
    }

    /// The version 1 file, or the part of one, in what [`file_to_read`](Self::file_to_read) gave.
    fn without_layers<'a>(
        &'a self,
        file: impl ReadAt + Send + Sync + 'a,
        mode: Mode,
    ) -> Result<PartReader<'a>> {
        if self.unarmored.is_some() {
            return Ok(Box::new(file));
        }
        if let Some(&candidate) = self.candidates.get(self.chosen)
            && candidate.has_pages()
        {
            return Ok(Box::new(LayerReader::one_of(as_source(file), candidate)?));
        }
        if !self.layers.is_bare() {
            return Ok(Box::new(self.layer_reader(file)?));
        }
        match mode {
            Mode::Strict => Ok(Box::new(file)),
            Mode::Forgiving => Ok(Box::new(ZeroBadSectors {
                source: file,
                has_failed: Some(&self.has_bad_sectors),
            })),
        }
    }

    /// What parity can't mend reads as zeros, so that the tags show which segments it costs.
    fn layer_reader<'a>(
        &self,
        file: impl ReadAt + Send + Sync + 'a,
    ) -> Result<LayerReader<OpenSource<'a>>> {
        let reader = LayerReader::new(as_source(file), true)?;
        if reader.layers().parity().is_some() {
            lock(&self.health).push(reader.health());
        }
        Ok(reader.forgiving())
    }

    /// Where an armored file starts after this one, which has `stray` bytes that are not its own.
    fn armor_that_follows(&self, stray: u64) -> Option<u64> {
        const BEGIN: &[u8] = b"-----BEGIN XTINK";
        let mut offset = if self.layers.is_bare() {
            self.size.saturating_sub(stray)
        } else if self.layers.has_armor() && !self.has_sound_layers() {
            0
        } else {
            return None;
        };
        if offset >= self.size {
            return None;
        }
        let file = self.stored.open().ok()?;
        let mut is_own_line = self.layers.has_armor();
        let mut buffer = vec![0; 64 * 1024];
        loop {
            let len = file.read_at(&mut buffer, offset).ok()?;
            if len < BEGIN.len() {
                return None;
            }
            for at in memmem::find_iter(&buffer[..len], BEGIN) {
                if !is_own_line {
                    return Some(offset + at as u64);
                }
                is_own_line = false;
            }
            // The reads overlap, so that no line falls between two.
            offset += (len + 1 - BEGIN.len()) as u64;
        }
    }
}

impl Stored {
    fn open(&self) -> Result<Arc<File>> {
        match self {
            Self::Path(path) => Ok(Arc::new(File::open(path).map_err(Error::Read)?)),
            Self::Copy(copy) => Ok(copy.clone()),
        }
    }
}

/// Whether a file has the size of some full records, ends with a trailer, and starts with neither
/// a page nor text.
fn is_bare_records(file: &File, size: u64) -> bool {
    let mut segment_sizes = (0..u64::BITS).flat_map(|log2| SegmentSize::new(1 << log2));
    let mut start = [0; TRAILER];
    let mut end = [0; TRAILER];
    size > 0
        && segment_sizes.any(|segment| size.is_multiple_of(segment.record_size()))
        && read_exact_at(file, &mut end, size - TRAILER as u64).is_ok()
        && is_likely_trailer(&end)
        && read_exact_at(file, &mut start, 0).is_ok()
        && Header::find_page_frame(&start).is_none()
        && !start.is_ascii()
}

fn as_source<'a>(file: impl ReadAt + Send + Sync + 'a) -> OpenSource<'a> {
    Source::from_read_at(file).open().expect("only a path can fail to open")
}

/// A file whose reads are counted, and whose failures are noted.
struct Observed<R, F> {
    file: Arc<File>,
    on_read: Arc<R>,
    on_failure: F,
}

impl<R: Fn(u64), F: Fn()> ReadAt for Observed<R, F> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.file.read_at(buffer, offset).inspect_err(|_| (self.on_failure)())?;
        (self.on_read)(len as u64);
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        self.file.size().inspect_err(|_| (self.on_failure)())
    }
}
