//! Finding a header, choosing among several, and naming what has none.

use std::io::{self, Cursor};

use crate::records::Decryptor;
use crate::recovery::{Checks, Recovery};
use crate::{Error, Header, Result};

use crate::unit_tests::support::*;

type Open<'a> = Box<dyn Fn(usize) -> io::Result<&'a [u8]> + Sync + 'a>;

pub fn find_and_recover<'a>(sources: &'a [&[u8]]) -> Result<(Vec<u8>, Recovery<Open<'a>>)> {
    let open: Open = Box::new(|number| Ok(sources[number]));
    let unlock = |_, header: &Header| Decryptor::for_recovery(header, &mut keyring(), b"").ok();
    let mut recovery = Recovery::with_best_header(Checks::Tags, sources.len(), open, unlock)?;
    let mut output = Cursor::new(Vec::new());
    recovery.write_to(&mut output)?;
    Ok((output.into_inner(), recovery))
}

#[test]
fn bytes_before_a_header_and_damage_to_it_are_passed_together() {
    for len in [5, 2500] {
        let file = encrypt(&pattern(len));
        for prefix in [&b"hello\n"[..], b"\x89XTK\r\n\x1a\n", &pattern(300_000)] {
            for wiped in [0..1, 0..9, 8..9, H - 40..H - 39, H - 1..H, H - 40..H] {
                let mut damaged = [prefix, &file].concat();
                damaged[prefix.len()..][wiped].iter_mut().for_each(|byte| *byte = !*byte);
                let sources = [&damaged[..]];
                let (output, recovery) = find_and_recover(&sources).unwrap();
                assert!(output == pattern(len) && recovery.report().is_ok());
                assert_eq!(recovery.stray_bytes(0), prefix.len() as u64);
                assert_eq!(
                    Header::find(&damaged).unwrap().as_bytes(),
                    &damaged[prefix.len()..][..H]
                );
            }
        }
    }
}

#[test]
fn a_false_start_does_not_hide_the_header_after_it() {
    let file = encrypt(&pattern(2500));
    let restarted = [&file[..70], &file].concat();
    assert!(Header::find(&restarted).unwrap().is_intact());
    assert_eq!(find_and_recover(&[&restarted]).unwrap().0, pattern(2500));
}

#[test]
fn the_file_with_the_most_sources_is_chosen() {
    let (small, file) = (encrypt(b"small"), encrypt(&pattern(2500)));
    let sources = [&small[..], &file[H + R..], &file[..H], &file[H..H + R]];
    let (output, mut recovery) = find_and_recover(&sources).unwrap();
    assert_eq!(output, pattern(2500));
    assert_eq!([0, 1].map(|number| recovery.other_file_in(number).unwrap()), [Some(0), None]);
    assert_eq!(find_and_recover(&[&small, &file]).unwrap().0, b"small");
    assert!(matches!(find_and_recover(&[&file[H..]]), Err(Error::NoHeader)));
    assert!(matches!(find_and_recover(&[]), Err(Error::NoHeader)));
}

#[test]
fn a_second_file_is_placed_wherever_it_follows() {
    let (first, second) = (encrypt(&pattern(2500)), encrypt(b"second"));
    for kept in [first.len(), H + R + 7] {
        for between in [0, 3, 2 << 20] {
            let both = [&first[..kept], &vec![0; between], &second].concat();
            let sources = [&both[..]];
            let (output, mut recovery) = find_and_recover(&sources).unwrap();
            assert_eq!(output[..S], pattern(S));
            assert_eq!(recovery.other_file_in(0).unwrap(), Some((kept + between) as u64));
        }
    }
    let twice = [&first[..], &first].concat();
    assert_eq!(find_and_recover(&[&twice]).unwrap().1.other_file_in(0).unwrap(), None);
}
