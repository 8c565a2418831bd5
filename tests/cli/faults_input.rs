//! docs/failures.md, "Inputs". The library's tests sweep every byte; these check what is said.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::thread;
use std::time::Duration;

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
fn a_cut_or_a_move_shows_with_no_key() {
    let t = Sandbox::with_file();
    let file = t.read("a.xtk");
    let dropped = [&file[..H + R], &file[H + 2 * R..]].concat();
    let cuts = [1, 39, 40, R, R + 500, LEN + 199].map(|len| file[..H + len].to_vec());
    for damaged in cuts.into_iter().chain([[&file[..], b"x"].concat(), dropped]) {
        t.write("a.xtk", damaged);
        for line in ["xtink inspect --json a.xtk", "cat a.xtk | xtink inspect --json"] {
            assert!(t.sh(line).fails(4, "truncated").json()["plaintext_size"].is_null());
        }
        t.sh("xtink split a.xtk -o p").fails(4, "segment ").says("xtink recover");
    }
    t.write("a.xtk", std::fs::read(fixture("vectors/files/records-swapped.xtk")).unwrap());
    t.sh("xtink split a.xtk -o p").fails(4, "segment 1 (at byte 1024)");
    assert_eq!(t.listing(), "a.xtk key");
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

#[test]
fn a_costly_passphrase_is_refused_and_low_memory_is_a_message() {
    let t = Sandbox::new();
    let vector = |name: &str| fixture("vectors/files").join(name).display().to_string();
    let decrypt = "ulimit -d 65536; XTINK_PASSPHRASE=pw xtink decrypt -o out";
    t.sh(&format!("{decrypt} '{}'", vector("passphrase-too-costly.xtk")))
        .fails(1, "--max-kdf-memory");
    t.sh(&format!("{decrypt} '{}'", vector("passphrase-default-cost.xtk")))
        .fails(1, "not enough memory");
    t.sh("ulimit -d 65536; XTINK_PASSPHRASE=pw xtink encrypt -o out").fails(1, "not enough memory");
    assert_eq!(t.listing(), "key");

    let run = format!(
        "export XTINK_PASSPHRASE=pw; xtink encrypt {CHEAP} | xtink decrypt --max-kdf-memory"
    );
    t.sh(&format!("{run} 63K")).fails(1, "over the limit");
    t.sh(&format!("{run} 64K")).ok();
}

#[test]
fn memory_does_not_grow_with_the_input() {
    let script = "ulimit -d 16384; head -c 200000000 /dev/zero | xtink encrypt -j 2 -k key \
                  | xtink decrypt -j 2 -k key | wc -c";
    Sandbox::new().sh(script).ok().prints("200000000\n");
}

#[test]
fn non_blocking_pipes_give_the_same_result() {
    let t = Sandbox::new();
    t.write("a", pattern(3_000_000));
    let file = t.sh("xtink encrypt -k key < a").ok().stdout;
    let ((stdin, mut feed), (mut drain, stdout)) =
        (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    rustix::io::ioctl_fionbio(&stdin, true).unwrap();
    rustix::io::ioctl_fionbio(&stdout, true).unwrap();
    let mut child =
        Running(t.shell("exec xtink decrypt -k key").stdin(stdin).stdout(stdout).spawn().unwrap());

    let feeder = thread::spawn(move || {
        for piece in [&file[..3], &file[3..100], &file[100..]] {
            thread::sleep(Duration::from_millis(250));
            feed.write_all(piece).unwrap();
        }
    });
    // Long enough for the output to fill.
    thread::sleep(Duration::from_millis(1200));
    let mut output = Vec::new();
    drain.read_to_end(&mut output).unwrap();
    feeder.join().unwrap();
    assert!(child.wait().success() && output == pattern(3_000_000));
}

#[test]
fn odd_file_names_work_and_are_shown_escaped() {
    let t = Sandbox::new();
    let names: [(&[u8], &str, &str); _] = [
        (b"two words", "two words", "two words"),
        (b"-f", "-f", "-f"),
        (b"a\n\x1b[2Jb", r"a\n\x1b[2Jb", r"a\n\u001b[2Jb"),
        (b"caf\xe9", r"caf\xe9", r"caf\\xe9"),
        ("\u{9b}\u{202e}".as_bytes(), r"\u{9b}\u{202e}", r"\u009b\u202e"),
    ];
    for (name, shown, in_json) in names {
        let name = OsStr::from_bytes(name);
        let sh = |script| Run::of(t.shell(script).arg("sh").arg(name));
        t.write(name, "data");
        sh(r#"xtink encrypt -k key -- "$1" && rm -- "$1" && xtink decrypt -k key -- "$1.xtk""#)
            .ok();
        assert_eq!(t.read(name), b"data");
        sh(r#"xtink decrypt -k key -- "$1.xtk""#)
            .fails(1, &format!("xtink: {shown}: already exists"));
        let json = sh(r#"xtink inspect --json -- "$1.xtk""#).ok();
        assert!(json.text().contains(&format!(r#""file":"{in_json}.xtk""#)), "{}", json.text());
    }
    let run = Run::of(t.command(XTINK).args(["encrypt", "--\x1b]0;title\x07\u{9b}"]));
    assert!(!run.fails(2, "unexpected").stderr.contains(['\x1b', '\x07', '\u{9b}']));

    let longest = "n".repeat(251);
    t.sh(&format!(
        "echo > {longest}; xtink encrypt -k key {longest} && xtink decrypt -f -k key {longest}.xtk"
    ))
    .ok();
    t.sh(&format!("xtink rekey -k key --new-key key {longest}.xtk")).ok();
}
