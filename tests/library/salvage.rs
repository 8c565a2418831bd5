//! The plaintext of a damaged file, read at any offset.

use xtink::{Error, Flaw, OnDamage, OpenOptions, Plaintext, ReadAt, Source};

use crate::support::*;

fn skipping<'a>(file: impl ReadAt + Send + Sync + 'a) -> Plaintext<'a> {
    let options = OpenOptions::new().on_damage(OnDamage::Skip);
    options.open(Source::from_read_at(file), &mut keyring()).unwrap()
}

#[test]
fn opening_and_reading_what_is_intact_do_not_wait_for_the_whole_file() {
    let plaintext = pattern(1000 * S + 10);
    let file = encrypt(&plaintext);
    let shifted = [&file[..H + 500 * R], &file[H + 500 * R + 100..]].concat();
    for damaged in [&file[..], &file[..H + 900 * R + 50], &shifted] {
        let source = Counted::new(damaged);
        let salvaged = skipping(&source);
        for offset in [0, 800 * S] {
            let mut buffer = [0; S];
            assert_eq!(salvaged.read_at(&mut buffer, offset as u64).unwrap(), S);
            assert_eq!(buffer, plaintext[offset..][..S]);
        }
        assert!(source.take() < 20 * R);
    }
}

#[test]
fn a_reader_that_skips_gets_errors_and_never_zeros() {
    let file = encrypt(&pattern(6 * S + 1));
    let salvaged = skipping([&file[..H + R + 9], &file[H + 2 * R + 9..H + 5 * R]].concat());
    let read = |offset: usize| {
        salvaged.read_at(&mut [0; 9 * S], offset as u64).map_err(|e| e.downcast::<Error>().unwrap())
    };
    assert_eq!(read(0).unwrap(), S);
    assert_eq!(read(3 * S).unwrap(), 2 * S);
    assert!(
        matches!(read(2500), Err(Error::DamagedSegment { bytes, .. }) if bytes == (1024..3072))
    );
    assert!(matches!(read(5 * S), Err(Error::DamagedSegment { flaw: Flaw::Truncated, .. })));
    assert!(salvaged.size().is_err());
}
