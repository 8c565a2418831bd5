//! Keys, small files, and the ways to read one.

use std::io::{self, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};

use proptest::test_runner::{Config, RngSeed};
use xtink::{
    CreateOptions, Key, Keyring, Locks, OpenOptions, Plaintext, ReadAt, Report, Result,
    SegmentSize, Source,
};

pub use super::common::*;

/// Lengths round the ends of the first segments.
pub const SIZES: [usize; 8] = [0, 1, S - 1, S, S + 1, 2 * S, 2 * S + 1, 5000];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn locks() -> Locks {
    let mut locks = Locks::new();
    locks.add_key(Key::from_bytes(&[7; 32])).unwrap();
    locks
}

pub fn keyring() -> Keyring {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::from_bytes(&[7; 32]));
    keyring
}

/// Options for a file with segments of `S` bytes.
pub fn options(locks: &Locks) -> CreateOptions<'_> {
    CreateOptions::new(locks).segment_size(SegmentSize::new(S as u64).unwrap())
}

pub fn encrypt_with(options: CreateOptions, plaintext: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    options.encrypt(plaintext, &mut file).unwrap();
    file
}

pub fn encrypt(plaintext: &[u8]) -> Vec<u8> {
    encrypt_with(options(&locks()), plaintext)
}

pub fn open(file: &[u8]) -> Result<Plaintext<'_>> {
    xtink::open(file, &mut keyring())
}

pub fn open_on_threads<'a>(source: impl Into<Source<'a>>, threads: usize) -> Plaintext<'a> {
    OpenOptions::new().threads(threads).open(source, &mut keyring()).unwrap()
}

/// Opens a file that can only be read in order.
pub fn piped<'a>(file: impl io::Read + Send + 'a) -> Plaintext<'a> {
    xtink::open(Source::from_reader(file), &mut keyring()).unwrap()
}

/// Opens a file and seeks in it, after which even a small one is read at offsets.
pub fn at_offsets<'a>(file: impl ReadAt + Send + Sync + 'a) -> Plaintext<'a> {
    let mut plaintext = xtink::open(Source::from_read_at(file), &mut keyring()).unwrap();
    plaintext.seek(SeekFrom::Start(1)).unwrap();
    plaintext.rewind().unwrap();
    plaintext
}

pub fn decrypt_with(file: &[u8], keyring: &mut Keyring, context: &[u8]) -> Result<Vec<u8>> {
    let mut plaintext = Vec::new();
    OpenOptions::new().context(context).open(file, keyring)?.copy_to(&mut plaintext)?;
    Ok(plaintext)
}

/// Reads all of a source with a buffer of this size.
pub fn read_in_steps(source: &impl ReadAt, buffer_len: usize) -> io::Result<Vec<u8>> {
    let mut all = Vec::new();
    let mut buffer = vec![0xee; buffer_len];
    loop {
        match source.read_at(&mut buffer, all.len() as u64)? {
            0 => return Ok(all),
            len => all.extend(&buffer[..len]),
        }
    }
}

/// The first and last segment of each run of damage.
pub fn runs(report: &Report) -> Vec<(u64, u64)> {
    report.damaged.iter().map(|run| (*run.segments.start(), *run.segments.end())).collect()
}

/// Counts the bytes that are read from a source.
pub struct Counted<S>(pub S, pub AtomicU64);

impl<S> Counted<S> {
    pub fn new(source: S) -> Self {
        Self(source, AtomicU64::new(0))
    }

    /// The count since the last call.
    pub fn take(&self) -> usize {
        self.1.swap(0, Ordering::Relaxed) as usize
    }
}

impl<S: ReadAt> ReadAt for Counted<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.0.read_at(buffer, offset)?;
        self.1.fetch_add(len as u64, Ordering::Relaxed);
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }
}
