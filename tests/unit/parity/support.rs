//! Files with parity, and every way to read one.

use std::io::{self, Cursor, Read, Write};
use std::ops::Range;
use std::sync::LazyLock;

use crate::layers::{LayerReader, Layers};
use crate::parity::{self, Percent, Report};
use crate::{Error, ReadAt};

pub use crate::unit_tests::support::*;

pub const PAGE: usize = 4096;
pub const PAYLOAD: usize = 4032;
/// The bytes that a full group carries.
pub const GROUP: usize = 4096 * PAYLOAD;
/// The parity pages of a full group at 5%, and all its pages.
pub const REACH: usize = 205;
pub const STRIDE: usize = 4096 + REACH;

/// Some bytes, and the same with parity.
pub struct Sample {
    pub inner: Vec<u8>,
    pub file: Vec<u8>,
}

/// Two full groups and 300 pages of a third, at 5%.
pub static LARGE: LazyLock<Sample> =
    LazyLock::new(|| Sample::new(2 * GROUP + 299 * PAYLOAD + 7, 5));

impl Sample {
    pub fn new(len: usize, percent: u8) -> Self {
        Self::of(noise(len, 1), percent)
    }

    pub fn of(inner: Vec<u8>, percent: u8) -> Self {
        let mut writer = layers(percent).writer(Vec::new()).unwrap();
        writer.write_all(&inner).unwrap();
        Self { file: writer.finish().unwrap(), inner }
    }

    pub fn pages(&self) -> usize {
        self.file.len() / PAGE
    }

    pub fn edited(&self, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut file = self.file.clone();
        edit(&mut file);
        file
    }

    /// Checks that every reader gets the original from `damaged`, and knows that it was damaged.
    #[track_caller]
    pub fn assert_mended(&self, damaged: &[u8]) -> Report {
        let mut piped = in_order(damaged).unwrap();
        assert!(read_all(&mut piped).unwrap() == self.inner, "from a pipe");
        assert!(piped.health().is_damaged() && !piped.health().is_beyond_repair());
        let report = self.assert_mended_in_a_file(damaged);
        assert_eq!(piped.check().unwrap().unwrap(), report);
        report
    }

    #[track_caller]
    pub fn assert_mended_in_a_file(&self, damaged: &[u8]) -> Report {
        let positional = seekable(damaged);
        assert_eq!(positional.size().unwrap(), self.inner.len() as u64);
        assert!(read_all_at(&positional).unwrap() == self.inner, "at offsets");
        assert!(!positional.health().is_beyond_repair());
        let mut repaired = Vec::new();
        let report = seekable(damaged).repair(&mut repaired).unwrap();
        assert!(repaired == self.file, "repaired");
        assert!(report.is_repairable() && !report.is_intact(), "{report}");
        assert_eq!(check(damaged), report);
        let (was_patched, patched) = patch(damaged, &report);
        assert_eq!(was_patched.unwrap(), report.moved_pages == 0);
        assert!(patched == if report.moved_pages == 0 { &self.file } else { damaged }, "patched");
        report
    }

    /// Checks that every reader fails with this cause, having given only right bytes.
    #[track_caller]
    pub fn assert_beyond_repair(&self, damaged: &[u8], cause: &str) {
        let mut given = Vec::new();
        let piped = in_order(damaged).unwrap().read_to_end(&mut given).unwrap_err();
        assert!(self.inner.starts_with(&given));
        let positional = read_all_at(&seekable(damaged)).unwrap_err();
        let repair = seekable(damaged).repair(io::sink()).unwrap_err();
        let (refusal, left) = patch(damaged, &check(damaged));
        assert!(left == damaged);
        let (piped, positional) = (piped.downcast().unwrap(), positional.downcast().unwrap());
        for error in [piped, positional, repair, refusal.unwrap_err()] {
            assert!(matches!(error, Error::BeyondRepair { .. }), "{error}");
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

pub fn layers(percent: u8) -> Layers {
    Layers::default().with_parity(Some(Percent::new(percent).unwrap()))
}

pub fn armor(bytes: &[u8]) -> Vec<u8> {
    let mut writer = Layers::default().with_armor(true).writer(Vec::new()).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

/// Bytes with no pattern, which are the same for the same seed.
pub fn noise(len: usize, seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; len.next_multiple_of(8)];
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    for word in bytes.as_chunks_mut().0 {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        *word = state.to_le_bytes();
    }
    bytes.truncate(len);
    bytes
}

/// The bytes of a range of pages.
pub fn span(pages: Range<usize>) -> Range<usize> {
    pages.start * PAGE..pages.end * PAGE
}

pub fn page(number: usize) -> Range<usize> {
    span(number..number + 1)
}

/// Puts right the checksum of a page that has been tampered with.
pub fn reseal(page: &mut [u8]) {
    let checksum = crc32fast::hash(&[&page[..60], &page[64..]].concat());
    page[60..64].copy_from_slice(&checksum.to_le_bytes());
}

/// A source that is read both ways, as a file is.
pub struct Both<S>(pub S, u64);

impl<S: ReadAt> Read for Both<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(buffer, self.1).inspect(|&len| self.1 += len as u64)
    }
}

impl<S: ReadAt> ReadAt for Both<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.0.read_at(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }
}

/// A source that can only be read in order, as a pipe is.
pub struct Pipe<R>(R);

impl<R: Read> Read for Pipe<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    fn read_vectored(&mut self, buffers: &mut [io::IoSliceMut]) -> io::Result<usize> {
        self.0.read_vectored(buffers)
    }
}

impl<R> ReadAt for Pipe<R> {
    fn read_at(&self, _: &mut [u8], _: u64) -> io::Result<usize> {
        Err(io::ErrorKind::NotSeekable.into())
    }

    fn size(&self) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}

pub fn in_order<R: Read>(source: R) -> crate::Result<LayerReader<Pipe<R>>> {
    LayerReader::new(Pipe(source), false)
}

pub fn stored<S: ReadAt>(source: S) -> crate::Result<LayerReader<Both<S>>> {
    LayerReader::new(Both(source, 0), true)
}

pub fn seekable<S: ReadAt>(source: S) -> LayerReader<Both<S>> {
    stored(source).unwrap()
}

pub fn check(file: &[u8]) -> Report {
    seekable(file).check().unwrap().unwrap()
}

/// What comes of repairing a file where it lies, and the file afterwards.
pub fn patch(damaged: &[u8], report: &Report) -> (crate::Result<bool>, Vec<u8>) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(damaged).unwrap();
    (parity::patch(file.as_file(), report), std::fs::read(file.path()).unwrap())
}

pub fn read_all(mut input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).map(|_| bytes)
}

pub fn read_all_at(source: &impl ReadAt) -> io::Result<Vec<u8>> {
    read_all(Both(source, 0))
}

pub fn read_range(source: &impl ReadAt, range: Range<usize>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; range.len()];
    Both(source, range.start as u64).read_exact(&mut bytes).map(|()| bytes)
}

/// Gives so many bytes at a time, with an interruption before each read.
pub struct Trickle<'a> {
    bytes: Cursor<&'a [u8]>,
    step: usize,
    is_ready: bool,
}

impl<'a> Trickle<'a> {
    pub fn new(bytes: &'a [u8], step: usize) -> Self {
        Self { bytes: Cursor::new(bytes), step, is_ready: true }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_ready = !self.is_ready;
        if !self.is_ready {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let len = buffer.len().min(self.step);
        self.bytes.read(&mut buffer[..len])
    }
}
