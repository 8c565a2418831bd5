//! The readers of records that only the command and the archives use.

use std::io::{self, Read};

use super::support::*;
use crate::Error;
use crate::records::InOrder;

#[test]
fn the_records_of_a_part_open_in_any_order() {
    let plaintext = pattern(3500);
    let file = encrypt(&plaintext);
    let decryptor = decryptor(&file);
    let record: Vec<_> = file[H..].chunks(R).collect();

    let mut output = Vec::new();
    decryptor.decrypt_part(&[record[2], record[0], record[3]].concat()[..], &mut output).unwrap();
    decryptor.decrypt_part(record[1], &mut output).unwrap();
    let segment: Vec<_> = plaintext.chunks(S).collect();
    assert_eq!(output, [segment[2], segment[0], segment[3], segment[1]].concat());

    let foreign = encrypt(&plaintext);
    for (part, at) in [(&[][..], 0), (&file[H..H + R + 1], R), (&foreign[H..], 0)] {
        let error = decryptor.decrypt_part(part, io::sink()).unwrap_err();
        assert!(matches!(error, Error::DamagedPart(offset) if offset == at as u64));
    }
}

#[test]
fn a_part_that_claims_the_very_last_index_is_only_damaged() {
    let file = encrypt(&pattern(40 * S));
    let mut part = file[H..H + 40 * R].to_vec();
    part[S..S + 8].fill(0xff);
    let refused = decryptor(&file).decrypt_part(&part[..], io::sink());
    assert!(matches!(refused, Err(Error::DamagedPart(0))));
}

#[test]
fn a_reader_goes_past_damage_when_told_to_but_not_past_a_cut() {
    let plaintext = pattern(3 * S + 9);
    let mut file = encrypt(&plaintext);
    file[H + R] ^= 1;
    let mut reader = decryptor(&file).reader(&file[H..H + 3 * R + 20]);
    let mut output = Vec::new();
    assert_eq!(reader.skip_damaged(), None);
    assert!(reader.read_to_end(&mut output).is_err());
    assert_eq!(reader.skip_damaged(), Some(1024));
    assert!(reader.read_to_end(&mut output).is_err());
    assert_eq!(reader.skip_damaged(), None);
    assert!(reader.read(&mut [0]).is_err());
    assert_eq!(output, [&plaintext[..S], &plaintext[2 * S..3 * S]].concat());
}
