//! Sources that are read at offsets, and the outcome of the pipeline when things go wrong.

use std::io::{self, Read};
use std::sync::Mutex;
use std::{panic, thread};

use xtink::{Encryptor, Error, ReadAt, SegmentSize};

use crate::support::*;

/// Past the size from which the pipeline starts threads.
const LARGE: usize = 3_000_000;

/// Gives a size of its own, and notes the offset of each read.
struct Spied<'a> {
    bytes: &'a [u8],
    size: usize,
    prefers_order: bool,
    offsets: Mutex<Vec<u64>>,
}

fn spied(bytes: &[u8], size: usize) -> Spied<'_> {
    Spied { bytes, size, prefers_order: false, offsets: Mutex::default() }
}

impl ReadAt for Spied<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        thread::yield_now();
        self.offsets.lock().unwrap().push(offset);
        self.bytes.read_at(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size as u64)
    }

    fn prefers_order(&self) -> bool {
        self.prefers_order
    }
}

/// Reads all of a source with a buffer of this size.
pub fn read_all(source: &impl ReadAt, buffer_len: usize) -> std::io::Result<Vec<u8>> {
    let (mut all, mut buffer) = (Vec::new(), vec![0xee; buffer_len]);
    loop {
        match source.read_at(&mut buffer, all.len() as u64)? {
            0 => return Ok(all),
            len => all.extend(&buffer[..len]),
        }
    }
}

#[test]
fn what_is_encrypted_at_offsets_opens_both_ways() {
    let (locks, all) = (locks(), pattern(LARGE));
    for size in [1 << 10, 1 << 16, 1 << 22] {
        for len in SIZES.into_iter().chain([1 << 16, 5 << 16, 1 << 21, LARGE]) {
            let encryptor = Encryptor::new(&locks).segment_size(SegmentSize::new(size).unwrap());
            let (mut file, mut output) = (Vec::new(), Vec::new());
            // The source has more than it says, as a file does that grows.
            encryptor.threads(3).encrypt_at(&spied(&all, len), &mut file).unwrap();
            open(&file).unwrap().0.threads(3).decrypt_at(&file, &mut output).unwrap();
            assert!(output == all[..len], "{size} {len}");
            assert!(decrypt_with(&file, &mut keyring(), b"").unwrap() == output);
        }
    }
}

#[test]
fn a_source_that_shrinks_leaves_a_truncated_file() {
    for len in [0, 1500, 2 * S, LARGE] {
        let (plaintext, mut file) = (pattern(len), Vec::new());
        let result =
            encryptor(&locks()).threads(4).encrypt_at(&spied(&plaintext, len + 1), &mut file);
        assert!(matches!(result, Err(Error::Changed)));
        assert_eq!(file.len(), H + len / S * R);
    }
}

#[test]
fn decrypting_at_offsets_fails_just_as_a_stream_does() {
    let file = encrypt(&pattern(LARGE));
    let decryptor = open(&file).unwrap().0.threads(3);
    let flip = |i: usize| [&file[..i], &[!file[i]], &file[i + 1..]].concat();
    let cut = |len: usize| file[..len].to_vec();
    let appended = [&file[..], b"x"].concat();
    for damaged in [flip(H), flip(2_500_000), cut(H), cut(H + 64 * R), cut(2_000_000), appended] {
        let (mut streamed, mut output) = (Vec::new(), Vec::new());
        let expected = decryptor.decrypt(&damaged[H..], &mut streamed).unwrap_err();
        let error = decryptor.decrypt_at(&damaged, &mut output).unwrap_err();
        assert_eq!(error.to_string(), expected.to_string());
        assert!(output == streamed);
    }
}

#[test]
fn a_source_that_prefers_order_is_read_in_order() {
    let file = encrypt(&pattern(3 * LARGE));
    let source = Spied { prefers_order: true, ..spied(&file, file.len()) };
    open(&file).unwrap().0.threads(8).decrypt_at(&source, io::sink()).unwrap();
    let offsets = source.offsets.into_inner().unwrap();
    assert!(offsets.len() > 16 && offsets.is_sorted());
}

#[test]
fn a_large_buffer_costs_one_read_and_each_record_is_read_once() {
    let plaintext = pattern(100 * S + 7);
    let mut file = encrypt(&plaintext);
    let decryptor = open(&file).unwrap().0;
    let source = spied(&file, file.len());
    let (reader, mut buffer) = (decryptor.seekable(&source).unwrap(), vec![0; 200 * S]);
    assert_eq!(reader.read_at(&mut buffer, 5).unwrap(), plaintext.len() - 5);
    assert_eq!(source.offsets.into_inner().unwrap(), [H as u64]);

    for buffer_len in [S, 2500, 64 * S] {
        let source = Counted::new(&file);
        assert!(read_all(&decryptor.seekable(&source).unwrap(), buffer_len).unwrap() == plaintext);
        assert_eq!(source.take(), file.len() - H);
    }

    file[H + 3 * R] ^= 1;
    let reader = decryptor.seekable(&file).unwrap();
    assert_eq!(reader.read_at(&mut buffer, 5).unwrap(), 3 * S - 5);
    assert!(reader.read_at(&mut buffer, 3 * S as u64).is_err());
}

#[test]
fn a_reader_goes_past_damage_when_told_to_but_not_past_a_cut() {
    let plaintext = pattern(3 * S + 9);
    let mut file = encrypt(&plaintext);
    file[H + R] ^= 1;
    let (decryptor, records) = open(&file).unwrap();
    let (mut reader, mut output) = (decryptor.reader(&records[..3 * R + 20]), Vec::new());
    assert_eq!(reader.skip_damaged(), None);
    assert!(reader.read_to_end(&mut output).is_err());
    assert_eq!(reader.skip_damaged(), Some(1024));
    assert!(reader.read_to_end(&mut output).is_err());
    assert_eq!(reader.skip_damaged(), None);
    assert!(reader.read(&mut [0]).is_err());
    assert_eq!(output, [&plaintext[..S], &plaintext[2 * S..3 * S]].concat());
}

#[test]
fn a_file_that_grew_is_sealed_only_if_its_start_is_unchanged() {
    use std::io::{Seek, Write};
    for (len, overwrite) in [(5000, false), (5000, true), (LARGE, false), (LARGE, true)] {
        let mut temporary = tempfile::NamedTempFile::new().unwrap();
        temporary.write_all(&pattern(len)).unwrap();
        let (mut input, mut file) = (temporary.reopen().unwrap(), Vec::new());
        let result = encryptor(&locks()).encrypt_watched(&mut input, &mut file, |taken| {
            assert_eq!(taken, len as u64);
            temporary.write_all(b"more")?;
            temporary.rewind()?;
            temporary.write_all(&[overwrite.into()]).map(|()| true)
        });
        if overwrite {
            assert!(matches!(result, Err(Error::Changed)));
            assert_eq!(file.len(), H + len / S * R);
        } else {
            assert_eq!(result.unwrap(), len as u64);
            assert!(decrypt_with(&file, &mut keyring(), b"").unwrap() == pattern(len));
        }
    }
}

#[test]
fn a_call_from_a_destructor_during_a_panic_gives_its_true_outcome() {
    struct OnDrop<F: FnMut()>(F);
    impl<F: FnMut()> Drop for OnDrop<F> {
        fn drop(&mut self) {
            self.0();
        }
    }
    let mut file = encrypt(&pattern(LARGE));
    let decryptor = open(&file).unwrap().0.threads(4);
    let mut outcomes = Vec::new();
    let caught = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let _guard = OnDrop(|| {
            for _ in 0..2 {
                let mut output = Vec::new();
                outcomes.push((decryptor.decrypt(&file[H..], &mut output).is_ok(), output.len()));
                file.pop();
            }
        });
        panic::resume_unwind(Box::new("the caller's own"));
    }));
    assert!(caught.is_err());
    assert_eq!(outcomes, [(true, LARGE), (false, LARGE / S * S)]);
}
