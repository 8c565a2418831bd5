//! Sources that are read at offsets, and the outcome of the pipeline when things go wrong.

use std::io;
use std::sync::Mutex;
use std::{panic, thread};

use xtink::{CreateOptions, ReadAt, SegmentSize, Source};

use crate::support::*;

/// Past the size from which a whole file is read at offsets.
const LARGE: usize = 5_000_000;

/// Notes the offset of each read.
struct Spied<'a> {
    bytes: &'a [u8],
    prefers_order: bool,
    offsets: Mutex<Vec<u64>>,
}

fn spied(bytes: &[u8]) -> Spied<'_> {
    Spied { bytes, prefers_order: false, offsets: Mutex::default() }
}

impl ReadAt for Spied<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        thread::yield_now();
        self.offsets.lock().unwrap().push(offset);
        self.bytes.read_at(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        self.bytes.size()
    }

    fn prefers_order(&self) -> bool {
        self.prefers_order
    }
}

#[test]
fn a_large_file_opens_at_offsets_with_any_segment_size() {
    let locks = locks();
    for size in [1 << 10, 1 << 16, 1 << 22] {
        let options = CreateOptions::new(&locks).segment_size(SegmentSize::new(size).unwrap());
        for len in [(4 << 20) - 1, 4 << 20, (4 << 20) + 1, LARGE] {
            let file = encrypt_with(options, &pattern(len));
            let mut output = Vec::new();
            open_on_threads(&file, 3).copy_to(&mut output).unwrap();
            assert!(output == pattern(len), "{size} {len}");
        }
    }
}

#[test]
fn decrypting_at_offsets_fails_just_as_a_stream_does() {
    let file = encrypt(&pattern(LARGE));
    let flip = |i: usize| [&file[..i], &[!file[i]], &file[i + 1..]].concat();
    let cut = |len: usize| file[..len].to_vec();
    let appended = [&file[..], b"x"].concat();
    for damaged in [flip(H), flip(2_500_000), cut(H + 4096 * R), cut(4_500_000), appended] {
        let (mut streamed, mut output) = (Vec::new(), Vec::new());
        let expected = piped(&damaged[..]).copy_to(&mut streamed).unwrap_err();
        let error = open_on_threads(&damaged, 3).copy_to(&mut output).unwrap_err();
        assert_eq!(error.to_string(), expected.to_string());
        assert!(output == streamed);
    }
}

#[test]
fn a_source_that_prefers_order_is_read_in_order() {
    let file = encrypt(&pattern(2 * LARGE));
    let source = Spied { prefers_order: true, ..spied(&file) };
    open_on_threads(Source::from_read_at(&source), 8).copy_range(0..u64::MAX, io::sink()).unwrap();
    let offsets = source.offsets.into_inner().unwrap();
    assert!(offsets.len() > 16 && offsets.is_sorted());
}

#[test]
fn a_large_buffer_costs_one_read_and_each_record_is_read_once() {
    let plaintext = pattern(100 * S + 7);
    let mut file = encrypt(&plaintext);
    let mut buffer = vec![0; 200 * S];
    let source = spied(&file);
    let reader = at_offsets(&source);
    source.offsets.lock().unwrap().clear();
    assert_eq!(reader.read_at(&mut buffer, 5).unwrap(), plaintext.len() - 5);
    // Opening has read the first page, and it is not asked for again.
    assert_eq!(*source.offsets.lock().unwrap(), [4096]);
    drop(reader);

    for buffer_len in [S, 2500, 64 * S] {
        let source = Counted::new(&file);
        assert!(read_in_steps(&at_offsets(&source), buffer_len).unwrap() == plaintext);
        assert_eq!(source.take(), file.len());
    }

    file[H + 3 * R] ^= 1;
    let reader = at_offsets(&file);
    assert_eq!(reader.read_at(&mut buffer, 5).unwrap(), 3 * S - 5);
    assert!(reader.read_at(&mut buffer, 3 * S as u64).is_err());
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
    let mut outcomes = Vec::new();
    let caught = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let _guard = OnDrop(|| {
            for _ in 0..2 {
                let mut output = Vec::new();
                let outcome = open_on_threads(&file, 4).copy_to(&mut output);
                outcomes.push((outcome.is_ok(), output.len()));
                file.pop();
            }
        });
        panic::resume_unwind(Box::new("the caller's own"));
    }));
    assert!(caught.is_err());
    assert_eq!(outcomes, [(true, LARGE), (false, LARGE / S * S)]);
}
