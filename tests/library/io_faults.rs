//! Faults that are hard to cause for real, injected at the I/O traits.

use std::io::{self, ErrorKind, Read, Write};
use std::panic;

use xtink::{Error, OnDamage, OpenOptions, ReadAt, Source};

use crate::support::*;

const LARGE: usize = 3_000_000;

/// Moves a few bytes at a time, and fails every third call with `kind`.
struct Choppy<T> {
    inner: T,
    calls: usize,
    kind: ErrorKind,
}

fn choppy<T>(inner: T, kind: ErrorKind) -> Choppy<T> {
    Choppy { inner, calls: 0, kind }
}

impl<T> Choppy<T> {
    fn allowance(&mut self, len: usize) -> io::Result<usize> {
        self.calls += 1;
        if self.calls.is_multiple_of(3) {
            Err(self.kind.into())
        } else {
            Ok(len.min(self.calls * 37 % 2999 + 1))
        }
    }
}

impl<T: Read> Read for Choppy<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.allowance(buffer.len())?;
        self.inner.read(&mut buffer[..len])
    }
}

impl<T: Write> Write for Choppy<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.allowance(bytes.len())?;
        self.inner.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Fails to read, and to flush.
struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("broken"))
    }
}

impl Write for Broken {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Err(io::Error::other("broken"))
    }
}

#[test]
fn short_and_interrupted_reads_and_writes_change_nothing() {
    let (plaintext, kind) = (pattern(LARGE), ErrorKind::Interrupted);
    let (mut file, mut output) = (Vec::new(), Vec::new());
    options(&locks())
        .threads(3)
        .encrypt(choppy(&plaintext[..], kind), choppy(&mut file, kind))
        .unwrap();

    let input = Source::from_reader(choppy(&file[..], kind));
    open_on_threads(input, 3).copy_to(choppy(&mut output, kind)).unwrap();
    assert!(output == plaintext);
}

#[test]
fn a_source_that_gives_a_byte_at_a_time_changes_nothing() {
    struct Trickle<'a>(&'a [u8]);
    impl ReadAt for Trickle<'_> {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            self.0.read_at(&mut buffer[..1], offset)
        }
        fn size(&self) -> io::Result<u64> {
            self.0.size()
        }
    }
    let (file, mut output) = (encrypt(&pattern(5000)), Vec::new());
    at_offsets(Trickle(&file)).copy_range(1..u64::MAX, &mut output).unwrap();
    assert_eq!(output, pattern(5000)[1..]);

    let salvaging = OpenOptions::new().on_damage(OnDamage::Zeros);
    let salvaged = salvaging.open(Source::from_read_at(Trickle(&file)), &mut keyring()).unwrap();
    assert_eq!(read_in_steps(&salvaged, S).unwrap(), pattern(5000));
}

#[test]
fn a_reader_goes_on_after_would_block() {
    let file = encrypt(&pattern(50_000));
    let mut reader = piped(file[..H].chain(choppy(&file[H..], ErrorKind::WouldBlock)));
    let mut output = Vec::new();
    while let Err(error) = reader.read_to_end(&mut output) {
        assert_eq!(error.kind(), ErrorKind::WouldBlock);
    }
    assert_eq!(output, pattern(50_000));
}

#[test]
fn a_failed_read_leaves_a_file_that_reads_as_truncated() {
    for (len, threads) in [(0, 1), (1500, 1), (2 * S, 1), (LARGE, 4)] {
        let (plaintext, mut file) = (pattern(len), Vec::new());
        let result = options(&locks()).threads(threads).encrypt(plaintext.chain(Broken), &mut file);
        assert!(matches!(result, Err(Error::Read(_))));
        assert_eq!(file.len(), H + len / S * R);
        assert!(piped(&file[..]).verify().unwrap().truncated);
        assert!(matches!(piped(file.chain(Broken)).verify(), Err(Error::Read(_))));
    }
}

#[test]
fn a_failed_write_or_flush_stops_everything() {
    let locks = locks();
    for room in [10, 5000, LARGE] {
        let result = options(&locks).threads(4).encrypt(io::repeat(0), &mut vec![0; room][..]);
        assert!(matches!(result, Err(Error::Write(_))));
    }
    let file = encrypt(b"small");
    assert!(matches!(piped(&file[..]).copy_to(&mut [0; 2][..]), Err(Error::Write(_))));
    assert!(matches!(piped(&file[..]).copy_to(Broken), Err(Error::Write(_))));
    assert!(at_offsets(&file).copy_range(0..1, Broken).is_err());
    assert!(matches!(options(&locks).encrypt(io::empty(), Broken), Err(Error::Write(_))));
    assert!(matches!(options(&locks).create(Broken).unwrap().finish(), Err(Error::Write(_))));
}

#[test]
fn a_writer_that_has_failed_never_finishes() {
    let mut output = choppy(Vec::new(), ErrorKind::Interrupted);
    output.calls = 3000;
    output.kind = ErrorKind::Other;
    let mut writer = options(&locks()).create(&mut output).unwrap();
    assert!(writer.write_all(&pattern(20 * S)).is_err());
    assert!(writer.write(b"more").is_err());
    assert!(writer.flush().is_err());
    assert!(writer.finish().is_err());
}

#[test]
fn a_failure_does_not_wait_for_a_stalled_input() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            std::thread::yield_now();
            Err(ErrorKind::Interrupted.into())
        }
    }
    let mut file = encrypt(&pattern(LARGE));
    file.truncate(H + LARGE / S * R);
    *file.last_mut().unwrap() ^= 1;
    let result = open_on_threads(Source::from_reader(file.chain(Stalled)), 4).copy_to(io::sink());
    assert!(matches!(result, Err(Error::DamagedSegment { .. })));
}

#[test]
fn a_panic_in_the_output_is_passed_on_and_hangs_nothing() {
    struct Panics(usize);
    impl Write for Panics {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            assert!(self.0 < LARGE, "this panic is the test's own");
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    for is_padded in [false, true] {
        let run = || options(&locks()).pad(is_padded).threads(4).encrypt(io::repeat(0), Panics(0));
        assert!(panic::catch_unwind(run).is_err());
    }
}
