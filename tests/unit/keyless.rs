//! What the layout and the walk tell with no key.

use std::io::{self, Read};

use crate::records::KeylessWalk;
use crate::{Error, Flaw, Header};

use crate::unit_tests::support::*;

#[test]
fn the_layout_places_records_and_segments() {
    let layout = Header::read(&encrypt(b"")[..]).unwrap().layout();
    assert_eq!(layout.record_size(), 1064);
    let last_indices =
        [0, H + 40, H + R - 1, H + R + 40].map(|size| layout.last_index(size as u64));
    assert_eq!(last_indices, [0, 0, 0, 1]);
    assert_eq!(layout.plaintext_range(2..=4), 2048..5120);
    assert_eq!(layout.plaintext_range(1..=u64::MAX), 1024..u64::MAX);
}

#[test]
fn the_size_of_the_reads_makes_no_difference_to_a_walk() {
    let mut file = encrypt(&pattern(3 * S + 5));
    file[H + R + S] = 7;
    let header = Header::read(&file[..]).unwrap();
    for step in [1, 7, 39, 40, 41, R, 1100, 5000] {
        let (mut walk, mut records) = (KeylessWalk::new(&header), &file[H..]);
        while io::copy(&mut walk.watch(&mut records).take(step as u64), &mut io::sink()).unwrap()
            > 0
        {}
        assert_eq!((walk.segments(), walk.plaintext_size()), (4, Some(3077)));
        let error = walk.check_order().unwrap_err();
        assert!(matches!(error, Error::DamagedSegment { segment: 1, flaw: Flaw::WrongIndex, .. }));
    }
}

#[test]
fn every_cut_shows_at_the_end() {
    let file = encrypt(&pattern(2 * S + 5));
    let header = Header::read(&file[..]).unwrap();
    KeylessWalk::of_end(&header, &file).unwrap().check_end().unwrap();
    for len in H..file.len() {
        let walk = KeylessWalk::of_end(&header, &file[..len]).unwrap();
        assert_eq!((walk.is_empty(), walk.segments()), (len == H, ((len - H) / R) as u64));
        assert!(walk.check_end().unwrap_err().to_string().contains("truncated"));
    }
}

#[test]
fn the_size_of_a_padded_file_is_not_guessed() {
    let file = encrypt_with(options(&locks()).pad(true), b"hello");
    let walk = KeylessWalk::of_end(&Header::parse(&file).unwrap(), &file).unwrap();
    walk.check_end().unwrap();
    assert_eq!(walk.plaintext_size(), None);
}
