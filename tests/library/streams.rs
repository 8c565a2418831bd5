//! Whole files, front to back.

use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use xtink::{CreateOptions, Error, Locks, ReadAt, SegmentSize, Source};

use crate::support::*;

/// Past the size from which the pipeline starts threads.
const LARGE: usize = 3_000_000;

#[test]
fn every_writer_is_read_by_every_reader() {
    for len in SIZES {
        let plaintext = pattern(len);
        let mut writer = options(&locks()).create(Vec::new()).unwrap();
        plaintext.chunks(700).for_each(|chunk| writer.write_all(chunk).unwrap());

        for file in [writer.finish().unwrap(), encrypt(&plaintext)] {
            assert_eq!(file.len(), H + len + 40 * (len / S + 1));
            for mut reader in [piped(&file[..]), at_offsets(&file)] {
                let mut read = Vec::new();
                reader.read_to_end(&mut read).unwrap();
                assert_eq!(read, plaintext);
            }
            assert_eq!(decrypt_with(&file, &mut keyring(), b"").unwrap(), plaintext);
            assert!(piped(&file[..]).verify().unwrap().is_ok());
            assert!(at_offsets(&file).verify().unwrap().is_ok());
            assert_eq!(open(&file).unwrap().size().unwrap(), len as u64);
        }
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let (locks, plaintext) = (locks(), pattern(3 * LARGE));
    for (threads, size) in [(1, 1 << 16), (2, 1 << 10), (3, 1 << 22), (1000, 1 << 16), (0, 1 << 19)]
    {
        let size = SegmentSize::new(size).unwrap();
        let options = CreateOptions::new(&locks).segment_size(size).threads(threads);
        let mut file = encrypt_with(options, &plaintext);
        let mut output = Vec::new();
        open_on_threads(Source::from_reader(&file[..]), threads).copy_to(&mut output).unwrap();
        assert!(output == plaintext);

        // Exactly what comes before the first damage is released, though later batches were ready.
        let bad = 2 * LARGE as u64 / size.get();
        file[H + (bad * size.record_size()) as usize] ^= 1;
        *file.last_mut().unwrap() ^= 1;
        output.clear();
        let in_order = || open_on_threads(Source::from_reader(&file[..]), threads);
        let error = in_order().copy_to(&mut output).unwrap_err();
        assert!(matches!(error, Error::DamagedSegment { segment, .. } if segment == bad));
        assert!(output == plaintext[..(bad * size.get()) as usize]);
        let last = plaintext.len() as u64 / size.get();
        let expected =
            if last == bad + 1 { vec![(bad, last)] } else { vec![(bad, bad), (last, last)] };
        assert_eq!(runs(&in_order().verify().unwrap()), expected);
        assert_eq!(runs(&open_on_threads(&file, threads).verify().unwrap()), expected);
    }
}

#[test]
fn small_inputs_and_single_threads_stay_on_the_calling_thread() {
    struct Spy<'a>(&'a [u8], &'a Mutex<HashSet<thread::ThreadId>>);
    impl Read for Spy<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1.lock().unwrap().insert(thread::current().id());
            self.0.read(buffer)
        }
    }
    for (len, threads) in [(500_000, 8), (LARGE, 1)] {
        let seen = Mutex::default();
        let locks = locks();
        options(&locks).threads(threads).encrypt(Spy(&pattern(len), &seen), io::sink()).unwrap();
        assert_eq!(seen.into_inner().unwrap(), HashSet::from([thread::current().id()]));
    }
}

#[test]
fn reading_goes_on_while_a_write_waits_and_stops_at_the_end() {
    /// Tells how much it has given.
    struct Input<'a>(Option<&'a [u8]>, usize, mpsc::Sender<usize>);
    impl Read for Input<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let len = self.0.as_mut().expect("a read after the end").read(buffer)?;
            self.0.take_if(|_| len == 0);
            self.1 += len;
            _ = self.2.send(self.1);
            Ok(len)
        }
    }
    /// Stalls once, until the input has got well ahead.
    struct Output(usize, Option<mpsc::Receiver<usize>>);
    impl Write for Output {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            if let Some(read) = self.1.take_if(|_| self.0 > LARGE) {
                while read.recv_timeout(Duration::from_secs(60)).unwrap() < self.0 + 1_000_000 {}
            }
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (file, (sender, receiver)) = (encrypt(&pattern(2 * LARGE)), mpsc::channel());
    let input = Source::from_reader(Input(Some(&file), 0, sender));
    open_on_threads(input, 3).copy_to(Output(0, Some(receiver))).unwrap();
}

#[test]
fn a_full_segment_goes_out_without_waiting_for_more() {
    struct Sent(mpsc::Sender<usize>);
    impl Write for Sent {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            _ = self.0.send(bytes.len());
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let ((pipe, mut feed), (sender, sent)) = (io::pipe().unwrap(), mpsc::channel());
    let worker = thread::spawn(move || options(&locks()).threads(4).encrypt(pipe, Sent(sender)));
    let (mut fed, mut out) = (0, 0);
    // Before the threads have started, and after.
    for len in [S + 5, LARGE, S] {
        feed.write_all(&pattern(len)).unwrap();
        fed += len;
        while out < H + fed / S * R {
            out += sent.recv_timeout(Duration::from_secs(60)).expect("a segment is held back");
        }
    }
    drop(feed);
    worker.join().unwrap().unwrap();

    let mut file = Vec::new();
    options(&locks()).create(&mut file).unwrap().write_all(&pattern(S)).unwrap();
    assert_eq!(file.len(), H + R, "the segment is out, and dropping wrote no last record");
}

#[test]
fn skipping_passes_over_damage_but_not_over_the_end() {
    let plaintext = pattern(5000);
    let mut file = encrypt(&plaintext);
    file[H + R] ^= 1;

    let mut reader = piped(&file[..]);
    let mut bytes = [0; 10];
    assert_eq!(reader.seek(SeekFrom::Current(5)).unwrap(), 5);
    assert_eq!(reader.seek(SeekFrom::Start(2 * S as u64)).unwrap(), 2 * S as u64);
    reader.read_exact(&mut bytes).unwrap();
    assert_eq!(bytes, plaintext[2 * S..][..10]);
    assert_eq!(reader.seek(SeekFrom::Start(u64::MAX)).unwrap(), 5000);
    assert_eq!(reader.read(&mut bytes).unwrap(), 0);

    assert!(piped(&file[..]).seek(SeekFrom::Start(S as u64 + 1)).is_err());
    assert!(piped(&file[..H + 4 * R]).seek(SeekFrom::Start(u64::MAX)).is_err());
}

#[test]
fn no_two_files_share_a_salt_or_a_ciphertext() {
    let (a, b) = (encrypt(&[0; 100]), encrypt(&[0; 100]));
    assert_ne!(a[12..44], b[12..44]);
    assert_ne!(a[H..H + 100], b[H..H + 100]);
}

#[test]
fn settings_out_of_range_are_refused() {
    for size in [0, 512, 1025, 8 << 20, 1 << 63] {
        assert!(SegmentSize::new(size).is_err(), "{size}");
    }
    let (locks, context) = (locks(), vec![1; 64 * 1024 + 1]);
    assert!(matches!(options(&locks).context(&context).create(Vec::new()), Err(Error::Invalid(_))));
    assert!(options(&locks).context(&context[1..]).create(Vec::new()).is_ok());
    assert!(matches!(options(&Locks::new()).create(Vec::new()), Err(Error::Invalid(_))));
}
