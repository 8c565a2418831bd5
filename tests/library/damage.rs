//! Every way to damage a small file, against every reader.

#[path = "../common/sweeps.rs"]
mod sweeps;

use std::io::{self, Read};

use xtink::{Error, ErrorKind, Flaw};

use crate::support::*;

/// Checks that every reader refuses `damaged`, having released at most a prefix of the plaintext.
fn check(len: usize, _: &[u8], damaged: &[u8], _: impl IntoIterator<Item = usize>) {
    if let Err(error) = open(damaged) {
        assert_eq!(error.kind(), ErrorKind::BadFile, "{error}");
        return;
    }
    let mut outputs = [const { Vec::new() }; 4];
    assert!(piped(damaged).copy_to(&mut outputs[0]).is_err());
    let mut reader = piped(damaged);
    assert!(reader.read_to_end(&mut outputs[1]).is_err());
    assert!(reader.read(&mut [0]).is_err(), "the error sticks");
    let mut seekable = at_offsets(damaged);
    assert!(seekable.read_to_end(&mut outputs[2]).is_err());
    assert!(seekable.copy_range(0..u64::MAX, &mut outputs[3]).is_err());
    assert!(outputs.iter().all(|output| *output == outputs[0]));
    assert!(pattern(len).starts_with(&outputs[0]));

    let report = piped(damaged).verify().unwrap();
    assert!(!report.is_ok());
    assert_eq!(seekable.verify().unwrap(), report);
}

#[test]
fn each_kind_of_damage_is_named_and_placed() {
    let file = encrypt(&pattern(3 * S + 100));
    let (header, good) = file.split_at(H);
    let flip = |i: usize| [&good[..i], &[!good[i]], &good[i + 1..]].concat();
    let cases = [
        (flip(R), 1, Flaw::Altered, "segment 1 (bytes 1024-2047) is damaged"),
        (flip(R + S), 1, Flaw::Altered, "(bytes 1024-2047)"),
        (flip(3 * R), 3, Flaw::Altered, "(bytes 3072-3171)"),
        (flip(3 * R + 100), 3, Flaw::Altered, "(bytes 3072-3171)"),
        (good[..2 * R].to_vec(), 2, Flaw::Truncated, "(at byte 2048)"),
        (good[..2 * R + 500].to_vec(), 2, Flaw::Truncated, "truncated"),
        (good[R..].to_vec(), 0, Flaw::Displaced(1), "segment 1 is in its place"),
        ([good, b"\n"].concat(), 3, Flaw::Followed, "appended"),
        ([good, &[0; 5000]].concat(), 3, Flaw::Followed, "appended"),
    ];
    for (records, at, expected, text) in cases {
        let error = piped(header.chain(&records[..])).copy_to(io::sink()).unwrap_err();
        assert!(error.to_string().contains(text), "{error}");
        assert!(
            matches!(error, Error::DamagedSegment { segment, flaw, .. } if (segment, flaw) == (at, expected))
        );
        let report = piped(header.chain(&records[..])).verify().unwrap();
        assert_eq!(report.truncated, expected == Flaw::Truncated);
        assert_eq!(report.appended, expected == Flaw::Followed);
    }

    let mut records = flip(R);
    records[2 * R] ^= 1;
    let report = piped(header.chain(&records[..])).verify().unwrap();
    assert_eq!(runs(&report), [(1, 2)]);
    assert_eq!((report.damaged[0].offset, report.damaged[0].length), (1024, 2048));
}
