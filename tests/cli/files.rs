//! `encrypt` and `decrypt` on named files.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;

use crate::paused::Paused;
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
fn an_empty_plaintext_is_a_real_file() {
    let t = Sandbox::new();
    t.sh("xtink encrypt -k key -o e.xtk && xtink decrypt -k key e.xtk && xtink join -k key e.xtk -o j \
          && xtink recover -k key e.xtk -o r")
        .ok();
    assert_eq!([t.read("e"), t.read("j"), t.read("r")], [b""; 3]);
}

#[test]
fn folders_are_refused() {
    let t = Sandbox::with_file();
    t.sh("mkdir d").ok();
    t.sh("xtink verify -k key d").fails(1, "d: is a folder").says("xtink join d");
    t.sh("xtink encrypt -k key < d").fails(1, "is a folder");
    t.sh("xtink decrypt -k key a.xtk -o missing/").fails(1, "missing/");
    t.sh("xtink decrypt -k key a.xtk -o missing/a").fails(1, "can't create: No such file");
    t.sh("xtink decrypt -k key -f -o d < a.xtk").fails(1, "is a folder");
    assert_eq!(t.listing(), "a.xtk d key");
}

#[test]
fn long_runs_of_zeros_become_holes() {
    let t = Sandbox::new();
    t.sh("echo start > a; truncate -s 9M a; echo middle >> a; truncate -s 20M a; xtink encrypt -k key a")
        .ok();
    for line in ["decrypt", "decrypt --offset 0", "join", "recover"] {
        t.sh(&format!("xtink {line} -k key a.xtk -f -o out && cmp a out")).ok();
        let stored = 512 * t.path("out").metadata().unwrap().blocks();
        assert!(stored < 256 * 1024, "{line}: {stored}");
    }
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

#[test]
#[ignore = "needs strace"]
fn an_input_that_changes_while_it_is_read_is_not_sealed_unless_it_only_grew() {
    let overwrite = "printf changed | dd of=a conv=notrunc status=none";
    // A large file is read at offsets, and a small one in order.
    for len in [3_000_000, 9_000_000] {
        let t = Sandbox::new();
        let start = |options: &str| {
            t.write("a", pattern(len));
            t.sh("touch -t 200102030405 a").ok();
            Paused::at(&t, "writev:when=2", &format!("xtink encrypt -j 1 -k key a {options}"))
        };
        for change in [
            "truncate -s 2000000 a",
            overwrite,
            &format!("{overwrite}; touch -t 200102030405 a"),
            &format!("{overwrite}; echo more >> a"),
        ] {
            let paused = start("");
            t.sh(change).ok();
            paused.ends(1, "changed while it was being read\n  hint: wait");
            assert_eq!(t.listing(), "a key", "{change}");
        }
        let paused = start("-o /dev/fd/7 7> stream");
        t.sh(overwrite).ok();
        paused.ends(1, "stdin is not checked");
        t.sh("xtink verify -k key stream").fails(4, "truncated");

        let paused = start("--rm");
        t.sh("echo more >> a").ok();
        paused.ends(1, "grew while it was read");
        let sealed = t.sh("xtink decrypt -k key < a.xtk").ok().stdout;
        assert!(sealed.len() >= len && t.read("a").starts_with(&sealed));
    }
}

#[test]
fn files_that_the_kernel_makes_up_are_not_taken_for_changed() {
    let t = Sandbox::new();
    for path in ["/proc/version", "/sys/kernel/mm/transparent_hugepage/enabled"] {
        let run = t.sh(&format!("xtink encrypt -k key {path} -o - | xtink decrypt -k key")).ok();
        assert_eq!(run.prints(std::fs::read(path).unwrap()).stderr, "");
    }
}
