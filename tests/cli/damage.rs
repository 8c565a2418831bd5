//! What `verify` and the other readers say about damage. The library's tests try every byte.

use serde_json::json;

use crate::sandbox::*;

/// Each command that reads a header.
const READERS: [&str; 6] = [
    "xtink decrypt -k key -o out",
    "xtink verify -k key",
    "xtink inspect",
    "xtink split -o out",
    "xtink serve -k key",
    "xtink rekey -k key --new-key key",
];

#[test]
fn verify_lists_all_the_damage() {
    let t = Sandbox::with_file();
    t.sh("xtink verify -k key a.xtk").ok().prints("a.xtk: ok\n");
    t.edit("a.xtk", |file| {
        [0, 2, 3].iter().for_each(|i| file[H + i * R] ^= 1);
        file.truncate(H + 4 * R);
    });
    t.sh("xtink verify -k key a.xtk").fails(4, "xtink recover").prints(
        "a.xtk: damaged: segment 0 (bytes 0-1023)\n\
         a.xtk: damaged: segments 2-3 (bytes 2048-4095)\n\
         a.xtk: truncated: segment 4 (at byte 4096)\n",
    );
    let damaged = json!([
        { "first_segment": 0, "last_segment": 0, "offset": 0, "length": 1024 },
        { "first_segment": 2, "last_segment": 3, "offset": 2048, "length": 2048 },
    ]);
    assert_eq!(
        t.sh("xtink verify -k key --json a.xtk").fails(4, "").json(),
        json!({ "file": "a.xtk", "ok": false, "truncated": true, "damaged": damaged })
    );
    assert_eq!(
        t.sh("xtink verify -k key --json key").fails(4, "not an xtink file").json()["ok"],
        false
    );
}

#[test]
fn damage_to_records_says_where_and_points_to_recover() {
    let t = Sandbox::new();
    for (vector, message) in [
        ("flip-ciphertext", "segment 1 (bytes 1024-2047) is damaged"),
        ("cut-between-records", "segment 2 (at byte 2048) is missing or cut short"),
        ("trailing-byte", "appended"),
        ("records-swapped", "segment 1 (bytes 1024-2047) is missing or out of order"),
        ("record-dropped", "segment 2 is in its place"),
        ("record-repeated", "segment 0 is in its place"),
    ] {
        t.write("a.xtk", std::fs::read(fixture(&format!("vectors/files/{vector}.xtk"))).unwrap());
        t.sh("xtink decrypt -k key a.xtk").fails(4, message).says("xtink recover");
        t.sh("xtink verify -k key a.xtk").fails(4, "xtink recover");
        assert_eq!(t.listing(), "a.xtk key");
    }
}

#[test]
fn a_damaged_header_is_never_called_a_wrong_passphrase() {
    let t = Sandbox::new();
    let file = t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {CHEAP}")).ok().stdout;
    for i in 0..file.len() - 40 {
        t.write("a.xtk", [&file[..i], &[file[i] ^ 2], &file[i + 1..]].concat());
        t.sh("XTINK_PASSPHRASE=pw xtink decrypt a.xtk").fails(4, "header is damaged");
    }
}

#[test]
fn every_reader_says_what_a_wrong_input_is() {
    let t = Sandbox::with_file();
    let file = t.read("a.xtk");
    let utf16: Vec<u8> =
        [0xff, 0xfe].into_iter().chain(file.iter().flat_map(|&b| [b, 0])).collect();
    let huge_slots = [&file[..44], &[0xff; 4], &file[48..]].concat();
    let cases: [(&[u8], &str); _] = [
        (&[&file[..4], &file[5..]].concat(), "line ends were converted"),
        (&utf16, "PowerShell"),
        (b"age-encryption.org/v1\n-> X25519", "an age file"),
        (b"\x8c\x0d\x04\x09\x03\x02", "an OpenPGP file"),
        (b"Salted__", "openssl enc"),
        (b"<!DOCTYPE html>", "a web page"),
        (b"hello", "plain data"),
        (b"", "it is empty"),
        (&huge_slots, "limit"),
        (&header_with_slots(&file, &[(2, &[0; 48][..]); 65]), "more than 64"),
    ];
    for (contents, message) in cases {
        t.write("a.xtk", contents);
        for reader in READERS {
            // Within 64 MiB of memory.
            t.sh(&format!("ulimit -d 65536; {reader} a.xtk")).fails(4, message).prints("");
        }
        assert_eq!((t.listing(), t.read("a.xtk")), ("a.xtk key".into(), contents.to_vec()));
    }
}
