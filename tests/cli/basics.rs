//! The everyday jobs, and the conventions that scripts rely on.

use std::fs;

use serde_json::json;

use crate::sandbox::*;

#[test]
fn a_file_comes_back_with_its_time_and_a_private_mode() {
    let t = Sandbox::new();
    t.write("a", pattern(3_000_000));
    t.sh(
        "touch -t 200102030405 a; xtink encrypt -k key a && mv a old && xtink decrypt -k key a.xtk",
    )
    .ok()
    .prints("");
    assert!(t.read("a") == t.read("old"));
    let modified = |name| fs::metadata(t.path(name)).unwrap().modified().unwrap();
    assert_eq!([modified("a"), modified("a.xtk")], [modified("old"); 2]);
    assert_eq!((t.mode("a"), t.mode("a.xtk")), (0o600, 0o644));
    assert_eq!(t.listing(), "a a.xtk key old");
}

#[test]
fn pipes_carry_data_and_nothing_else() {
    let t = Sandbox::new();
    t.write("a", pattern(3_000_000));
    let script = "cat a | xtink encrypt -k key -j 3 --segment-size 4k | xtink decrypt -k key -";
    assert_eq!(t.sh(script).ok().prints(pattern(3_000_000)).stderr, "");
}

#[test]
fn several_files_share_one_argon2_salt_and_the_worst_status_wins() {
    let t = Sandbox::new();
    t.sh(&format!(
        "export XTINK_PASSPHRASE=pw; echo 1 > a; echo 2 > b; mkdir out; xtink encrypt {CHEAP} -o out a missing b"
    ))
    .fails(1, "missing: can't open: No such file");
    let (a, b) = (t.read("out/a.xtk"), t.read("out/b.xtk"));
    assert!(a[63..79] == b[63..79] && a[12..44] != b[12..44]);

    t.sh("echo plain > c.xtk; XTINK_PASSPHRASE=pw xtink decrypt c.xtk out/a.xtk missing.xtk out/b.xtk")
        .fails(4, "plain data");
    assert_eq!([t.read("out/a"), t.read("out/b")], [b"1\n", b"2\n"]);
}

#[test]
fn wrong_usage_is_status_2() {
    let t = Sandbox::with_file();
    for (arguments, message) in [
        ("", "Usage"),
        ("encrpyt", "encrypt"),
        ("a.xtk", "name a command first"),
        ("encrypt -k key --segment-size 3K", "power of two"),
        ("encrypt -k key --kdf-memory 1K", "Argon2 needs"),
        ("encrypt -k key -r age1x", "cannot be used with"),
        ("encrypt -k key a.xtk key -o out", "existing folder"),
        ("encrypt --from-command", "required"),
        ("encrypt --passphrase-file -", "stdin"),
        ("encrypt -k /dev/stdin", "stdin"),
        ("decrypt -k key key", "doesn't end in .xtk"),
        ("decrypt -k key --offset 1 a.xtk a.xtk", "one file"),
        ("decrypt -k key --segments 1 --length 1 a.xtk", "cannot be used with"),
        ("recover -k key --json a.xtk -o -", "stdout"),
        ("rekey -k key -", "in place"),
    ] {
        t.sh(&format!("xtink {arguments}")).fails(2, message).prints("");
    }
    assert_eq!(t.listing(), "a.xtk key");
}

#[test]
fn a_cost_with_no_passphrase_gets_a_notice() {
    Sandbox::new().sh("xtink encrypt -k key --kdf-passes 9").ok().says("no effect");
}

#[test]
fn a_cost_past_the_reader_s_limit_gets_a_notice_however_it_is_reached() {
    let t = Sandbox::new();
    // The missing input ends the run before any hashing.
    for cost in ["--kdf-memory 2G", "--kdf-memory 1M --kdf-passes 32768"] {
        t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {cost} missing"))
            .fails(1, "opening needs --max-kdf-memory 2048M");
    }
}

#[test]
fn the_version_names_the_back_end() {
    let t = Sandbox::new();
    assert!(t.sh("XTINK_BACKEND=portable xtink --version").ok().text().contains("(portable)"));
    t.sh("XTINK_BACKEND=mmx xtink keygen").fails(1, "this CPU has only").prints("");
}

#[test]
fn keygen_makes_a_private_key_and_never_replaces_one() {
    let t = Sandbox::new();
    t.sh("xtink keygen -o one && xtink keygen > two && echo hi | xtink encrypt -k one -k two | xtink decrypt -k two")
        .ok()
        .prints("hi\n");
    assert_eq!((t.mode("one"), t.mode("two")), (0o600, 0o600));
    let key = t.read("one");
    t.sh("xtink keygen --force -o one").fails(1, "holds a key");
    assert_eq!(t.read("one"), key);
    t.sh("echo junk > three; xtink keygen -o three").fails(1, "already exists");
    t.sh("xtink keygen -f -o three").ok();
}

#[test]
fn inspect_needs_no_key_and_says_what_it_cannot_know() {
    let t = Sandbox::with_file();
    let expected = |file| {
        json!({
            "file": file, "version": 1, "header_size": 139, "segment_size": 1024, "segments": 5,
            "plaintext_size": 5000, "context": false, "slots": [{ "type": "key" }],
            "authenticated": false,
        })
    };
    assert_eq!(t.sh("xtink inspect --json a.xtk").ok().json(), expected("a.xtk"));
    assert_eq!(t.sh("cat a.xtk | xtink inspect --json").ok().json(), expected("-"));
    assert!(t.sh("xtink inspect --save-header h a.xtk").ok().text().contains("unauthenticated"));
    assert_eq!(t.read("h"), t.read("a.xtk")[..H]);
    assert_eq!(t.sh("xtink inspect --json h").ok().json()["plaintext_size"], json!(null));
    t.edit("a.xtk", |file| file.truncate(H + R));
    t.sh("xtink inspect a.xtk").fails(4, "truncated");
}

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
fn a_command_is_sealed_only_if_it_succeeds() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    let encrypt = "xtink encrypt -k key --segment-size 1K --from-command";
    t.sh(&format!("{encrypt} -- echo '$HOME;' -n | xtink decrypt -k key"))
        .ok()
        .prints("$HOME; -n\n");
    for (command, message) in [
        ("sh -c 'cat a; exit 2'", "exit status: 2"),
        ("sh -c 'cat a; kill -9 $$'", "signal: 9"),
        ("sh -c 'cat a; exec >&-; sleep 0.3; exit 1'", "exit status: 1"),
        ("'cat a'", "there is no shell"),
    ] {
        t.sh(&format!("{encrypt} -o out -- {command}")).fails(1, message);
        assert_eq!(t.listing(), "a key");
    }
    t.sh(&format!("{encrypt} -- sh -c 'cat a; exit 2' > out")).fails(1, "not sealed");
    t.sh("xtink decrypt -k key < out").fails(4, "truncated").prints(pattern(4 * S));
}

#[test]
fn a_command_keeps_its_script_its_status_and_its_input() {
    let t = Sandbox::new();
    t.sh("echo 'echo hi' > dump; chmod +x dump; xtink encrypt -k key -f -o dump --from-command ./dump")
        .fails(1, "same file as an input");
    t.sh(
        "env --ignore-signal=CHLD xtink encrypt -k key --from-command echo | xtink decrypt -k key",
    )
    .ok()
    .prints("\n");
    t.sh("cat key dump | xtink encrypt -k key --from-command cat | xtink decrypt -k key")
        .ok()
        .prints([t.read("key"), t.read("dump")].concat());
    t.sh("cat key | xtink encrypt -k - --from-command true").ok().says("true: printed nothing");
    t.sh("cat key | xtink encrypt -k - -o out --from-command cat").fails(1, "not sealed");
    t.sh("cat key | xtink encrypt -k - --from-command cat /dev/stdin").says("printed nothing");
    assert_eq!(t.listing(), "dump key");
}
