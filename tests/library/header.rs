//! The header's limits, and what is said about inputs that have none.

use xtink::{Error, Header, SlotKind};

use crate::support::*;

fn message(bytes: &[u8]) -> String {
    match Header::parse(bytes) {
        Ok(_) => "accepted".into(),
        Err(error) => error.to_string(),
    }
}

fn with_slots(slots: &[(u8, &[u8])]) -> String {
    message(&header_with_slots(&encrypt(b""), slots))
}

#[test]
fn a_header_is_read_exactly_and_describes_itself() {
    let file = encrypt(b"data");
    for header in [&Header::parse(&file).unwrap(), open(&file).unwrap().header()] {
        assert_eq!(header.as_bytes(), &file[..H]);
        assert_eq!((header.version(), header.size(), header.segment_size().get()), (1, 139, 1024));
        assert!(!header.has_context());
        assert!(header.slots().eq([SlotKind::Key]));
    }
}

#[test]
fn slots_are_counted_and_measured() {
    let key = (2, &[0; 48][..]);
    assert_eq!(with_slots(&[key; 64]), "accepted");
    assert!(with_slots(&[key; 65]).contains("more than 64"));
    assert!(with_slots(&[]).contains("no key slots"));
    for wrong in [(2, &[0; 47][..]), (2, &[0; 49]), (1, &[1; 75]), (1, &[1; 77]), (1, &[])] {
        assert!(with_slots(&[wrong]).contains("wrong length"));
    }
    let large = (9, &[0; 65533][..]);
    assert_eq!(with_slots(&[large, large]), "accepted");
    assert!(with_slots(&[large, (9, &[0; 65534])]).contains("limit of 128 KiB"));

    let mut overrun = header_with_slots(&encrypt(b""), &[key]);
    overrun[49] += 1;
    fix_checksum(&mut overrun);
    assert!(message(&overrun).contains("runs past the end"));
}

#[test]
fn argon2_parameters_must_be_valid() {
    for (memory, passes, lanes, valid) in [
        (8, 1, 1, true),
        (512, 1, 64, true),
        (511, 1, 64, false),
        (7, 1, 1, false),
        (8, 0, 1, false),
        (8, 1, 0, false),
        (1000, 1, 65, false),
        (u32::MAX, 1, u32::MAX, false),
    ] {
        let body =
            [[memory, passes, lanes].map(u32::to_le_bytes).as_flattened(), &[0; 64]].concat();
        assert_eq!(with_slots(&[(1, &body)]) == "accepted", valid, "{memory} {passes} {lanes}");
    }
}

#[test]
fn an_age_slot_is_limited_before_it_is_parsed() {
    let age = |stanzas: &str| format!("age-encryption.org/v1\n{stanzas}--- mac\n-> payload\n");
    let slot = |text: String| with_slots(&[(3, text.as_bytes())]);
    assert_eq!(slot(age(&"-> x\n\n".repeat(128))), "accepted");
    assert!(slot(age(&"-> x\n\n".repeat(129))).contains("more than 128 stanzas"));
    assert!(slot(age("-> x\n\n-> scrypt salt 30\nbody\n")).contains("scrypt"));
    assert!(slot("-----BEGIN AGE ENCRYPTED FILE-----\n".into()).contains("not a binary age"));
    assert!(with_slots(&[(3, age("").as_bytes()); 2]).contains("second"));
}

#[test]
fn a_changed_header_with_a_right_checksum_is_refused() {
    let file = encrypt(b"data");
    for i in 0..H - 8 {
        let mut changed = file.clone();
        changed[i] ^= 1;
        fix_checksum(&mut changed[..H]);
        assert!(open(&changed).is_err(), "byte {i}");
    }
    let added = header_with_slots(&file, &[(9, b"new"), (2, &file[51..99])]);
    assert!(matches!(open(&added), Err(Error::DamagedHeader(_))));
}

#[test]
fn other_inputs_are_told_apart() {
    let file = encrypt(b"data");
    let replace = |from: u8, to: &[u8]| -> Vec<u8> {
        file.iter().flat_map(|&byte| if byte == from { to.to_vec() } else { vec![byte] }).collect()
    };
    let utf16: Vec<u8> =
        [0xff, 0xfe].into_iter().chain(file.iter().flat_map(|&b| [b, 0])).collect();
    let cases: [(&[u8], &str); _] = [
        (b"", "it is empty"),
        (&file[..5], "truncated"),
        (&file[..8], "truncated"),
        (&file[..47], "truncated"),
        (&file[..H - 1], "truncated"),
        (&replace(b'\r', b""), "line ends"),
        (&replace(b'\n', b"\r\n"), "line ends"),
        (&replace(b'\n', b"\r"), "line ends"),
        (&utf16, "UTF-16"),
        (String::from_utf8_lossy(&file).into_owned().leak().as_bytes(), "as if it were text"),
        (&replace(b'X', b"Y"), "header is damaged"),
        (&[b"hi\n", &file[..]].concat(), "other bytes come before"),
        (&[b"Welcome to the server\n", &file[..]].concat(), "other bytes come before"),
        (b"age-encryption.org/v1\n", "an age file"),
        (b"-----BEGIN AGE ENCRYPTED FILE-----", "an age file"),
        (b"-----BEGIN PGP MESSAGE-----", "OpenPGP"),
        (b"\x8c\x0d\x04\x09\x03\x02", "OpenPGP"),
        (b"\x85\x01\x8c\x03", "OpenPGP"),
        (b"Salted__12345678", "openssl enc"),
        (b"# xtink key file", "key file"),
        (&[0; 100], "zeros"),
        (b"Dear diary,", "plain data"),
        (b"x", "plain data"),
    ];
    for (input, expected) in cases {
        assert!(message(input).contains(expected), "{expected}: {}", message(input));
        assert_eq!(open(input).unwrap_err().to_string(), message(input));
    }
}

#[test]
fn a_file_in_another_form_is_named() {
    let mut pages = encrypt(b"");
    pages[8] = 2;
    let hex = hex::encode(encrypt(b""));
    let upper = hex.to_uppercase();
    let cases: [(&[u8], &str); _] = [
        (b"iVhUSw0KGgoBEAAA", "base64 copy"),
        (b"\xff\xfei\0V\0h\0U\0S\0w\x000\0K\0G\0g\0o\0", "base64 copy"),
        (b"begin-base64 644 a.xtk\niVhUSw0KGgoBEAAA", "base64 copy"),
        (hex.as_bytes(), "hex copy"),
        (upper.as_bytes(), "hex copy"),
        (b"00000000: 8958 544b 0d0a 1a0a 0110", "hex copy"),
        (b"0000000 5889 4b54 0a0d 0a1a 1001", "hex copy"),
        (b"-----BEGIN XTINK ENCRYPTED FILE-----\niVhUSw0KGgoBEAAA", "text armor"),
        (&pages, "parity pages"),
    ];
    for (input, expected) in cases {
        let message = message(input);
        assert!(message.contains(expected), "{expected}: {message}");
    }
}
