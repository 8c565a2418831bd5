//! Encrypting a file that changes meanwhile.

use std::fs::{self, File};
use std::io::{self, Read};

use super::support::*;
use crate::{CreateOptions, Error, ReadAt, SegmentSize};

/// Past the size from which a file is read at offsets.
const LARGE: usize = 3_000_000;

/// A file that has other bytes than its size says.
struct Misstated<'a> {
    bytes: &'a [u8],
    size: usize,
}

impl Read for Misstated<'_> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("a large file is read at offsets");
    }
}

impl ReadAt for Misstated<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.bytes.read_at(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size as u64)
    }
}

#[test]
fn of_a_large_file_that_grows_only_its_first_size_is_taken() {
    let locks = locks();
    let all = pattern(5 << 20);
    for segment_size in [1 << 10, 1 << 16, 1 << 22] {
        let options = CreateOptions::new(&locks).threads(3);
        let options = options.segment_size(SegmentSize::new(segment_size).unwrap());
        for size in [(2 << 20) + 1, 37 << 16, LARGE, (4 << 20) - 1, 4 << 20, (4 << 20) + 1] {
            let mut file = Vec::new();
            let mut input = Misstated { bytes: &all, size };
            options.encrypt_watched(&mut input, &mut file, |_| Ok(false)).unwrap();
            assert!(crate::decrypt(&mut keyring(), &file).unwrap() == all[..size], "{size}");
        }
    }
}

#[test]
fn a_source_that_shrinks_leaves_a_truncated_file() {
    for len in [0, 1500, 2 * S, LARGE] {
        let mut input = Misstated { bytes: &pattern(len), size: LARGE + 1 };
        let mut file = Vec::new();
        let result =
            options(&locks()).threads(4).encrypt_watched(&mut input, &mut file, |_| Ok(false));
        assert!(matches!(result, Err(Error::Changed)));
        assert_eq!(file.len(), H + len / S * R);
    }
}

/// Encrypts a file that gets longer after it has been read, and may get another first byte.
fn encrypt_growing(options: CreateOptions, len: usize, first: u8) -> (crate::Result<u64>, Vec<u8>) {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, pattern(len)).unwrap();
    let grow = |taken| {
        assert_eq!(taken, len as u64);
        fs::write(&log, [&[first], &pattern(len + 4)[1..]].concat())?;
        Ok(true)
    };
    let mut file = Vec::new();
    let result = options.encrypt_watched(&mut File::open(&log).unwrap(), &mut file, grow);
    (result, file)
}

#[test]
fn a_file_that_grew_is_sealed_only_if_its_start_is_unchanged() {
    let locks = locks();
    let plain = options(&locks).threads(3);
    let mut all_options = vec![plain, plain.pad(true)];
    if cfg!(feature = "zstd") {
        all_options.push(plain.compress(Some(Default::default())));
    }
    for options in all_options {
        for len in [5000, 2 * LARGE] {
            let (result, file) = encrypt_growing(options, len, 0);
            assert_eq!(result.unwrap(), len as u64);
            assert!(crate::decrypt(&mut keyring(), &file).unwrap() == pattern(len));

            let (result, file) = encrypt_growing(options, len, 1);
            assert!(matches!(result, Err(Error::Changed)));
            assert_eq!((file.len() - H) % R, 0, "there is no last record");
        }
    }
}
