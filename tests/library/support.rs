use std::io::{self, Cursor};
use std::sync::atomic::{AtomicU64, Ordering};

use proptest::test_runner::{Config, RngSeed};
use xtink::{
    Decryptor, Encryptor, Header, Key, Keyring, Locks, ReadAt, Report, Result, SegmentSize,
};

pub use crate::common::*;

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

pub fn encryptor(locks: &Locks) -> Encryptor<'_> {
    Encryptor::new(locks).segment_size(SegmentSize::new(S as u64).unwrap())
}

pub fn encrypt_with(encryptor: Encryptor, plaintext: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    encryptor.encrypt(plaintext, &mut file).unwrap();
    file
}

pub fn encrypt(plaintext: &[u8]) -> Vec<u8> {
    encrypt_with(encryptor(&locks()), plaintext)
}

/// The decryptor of a file, and its records.
pub fn open(mut file: &[u8]) -> Result<(Decryptor, &[u8])> {
    Ok((Decryptor::new(&Header::read(&mut file)?, &mut keyring(), b"")?, file))
}

pub fn decrypt_with(mut file: &[u8], keyring: &mut Keyring, context: &[u8]) -> Result<Vec<u8>> {
    let mut plaintext = Vec::new();
    Decryptor::new(&Header::read(&mut file)?, keyring, context)?.decrypt(file, &mut plaintext)?;
    Ok(plaintext)
}

pub fn recover(decryptor: &Decryptor, sources: &[&[u8]]) -> (Vec<u8>, Report) {
    let mut recovery = decryptor.recover(sources.len(), |i| Ok(sources[i])).unwrap();
    let mut output = Cursor::new(Vec::new());
    recovery.write_to(&mut output).unwrap();
    (output.into_inner(), recovery.report())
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
        self.0
            .read_at(buffer, offset)
            .inspect(|&n| _ = self.1.fetch_add(n as u64, Ordering::Relaxed))
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }
}
