//! Good work that must not be refused, and messages that must not mislead.

use std::os::unix::fs::MetadataExt;

use crate::faults_injected::STRACE;
use crate::faults_output::WRITERS;
use crate::sandbox::*;
use crate::terminal;

#[test]
#[ignore = "needs strace"]
fn a_share_that_lacks_a_flush_a_lock_a_mode_or_a_link_still_works() {
    let faults = ["EOPNOTSUPP", "ENOSYS", "EINVAL"]
        .map(|error| format!("fsync,syncfs,flock,fchmod,fchown,linkat,renameat2:error={error}"));
    let others = ["linkat,fchmod:error=EPERM".into(), "flock:error=ENOLCK".into()];
    for fault in faults.into_iter().chain(others) {
        let t = Sandbox::with_file();
        let on_share = |line: &str| _ = t.sh(&format!("{STRACE} -e inject={fault} {line}")).ok();
        t.sh("xtink keygen -o k2; chmod 640 a.xtk; mkdir d; for i in $(seq 20); do echo $i > d/$i; done").ok();
        for writer in WRITERS {
            t.sh("rm -f out").ok();
            on_share(&format!("{writer} out"));
            on_share(&format!("{writer} out -f"));
        }
        on_share("xtink rekey -k key --new-key k2 a.xtk");
        on_share("xtink rekey -k k2 --new-key k2 --new-key key a.xtk");
        on_share("xtink split a.xtk -o p");
        on_share("xtink split a.xtk -o p -f");
        on_share("xtink join -k key p -o out -f");
        on_share("xtink encrypt -k key --live -o live.xtk < out");
        on_share("xtink encrypt -k key --recursive d -o mirror");
        on_share("xtink decrypt -k key --recursive mirror -o back");
        t.sh("diff -r d back && xtink decrypt -k key < live.xtk").ok().prints(pattern(LEN));
        t.sh("find . -name '.xtink-*'").ok().prints("");
    }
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
#[ignore = "needs strace"]
fn a_file_that_is_mounted_gets_the_way_round() {
    let t = Sandbox::with_file();
    t.sh(&format!(
        "echo old > a; {STRACE} -e inject=/^rename:error=EBUSY xtink decrypt -k key -f a.xtk"
    ))
    .fails(1, "-o - > FILE");
    assert_eq!(t.listing(), "a a.xtk key");
}

#[test]
fn binary_plaintext_reaches_a_terminal_only_when_asked_for() {
    let t = Sandbox::with_file();
    t.sh("printf 'caf\\303\\251\\n' | xtink encrypt -k key -o text.xtk").ok();
    for line in ["xtink decrypt -k key < a.xtk", "xtink decrypt -k key --length 40 a.xtk"] {
        let shown = terminal::shown(&t, line, 1);
        assert!(shown.contains("binary data") && !shown.contains('\x01'), "{shown}");
    }
    assert!(terminal::shown(&t, "xtink decrypt -k key --length 9 a.xtk -o -", 0).contains('\x01'));
    assert!(terminal::shown(&t, "xtink decrypt -k key < text.xtk", 0).contains("caf"));
}

#[test]
fn another_exit_status_can_count_as_success() {
    let t = Sandbox::new();
    let encrypt = |options: &str, status| {
        let command = format!("--from-command -- sh -c 'echo data; exit {status}'");
        t.sh(&format!("xtink encrypt -k key -f -o a.xtk {options} {command}"))
    };
    encrypt("", 1).fails(1, "--ok-status 1");
    encrypt("--ok-status 1", 2).fails(1, "--ok-status 2");
    assert_eq!(t.listing(), "key");
    [0, 1, 24]
        .into_iter()
        .for_each(|status| _ = encrypt("--ok-status 1 --ok-status 24", status).ok());
    t.sh("xtink decrypt -k key < a.xtk").ok().prints("data\n");
    t.sh("xtink encrypt -k key --ok-status 1").fails(2, "--from-command");
}

#[test]
fn a_private_key_given_in_place_of_a_name_is_never_printed() {
    let t = Sandbox::with_file();
    t.write(
        "id",
        "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n-----END OPENSSH PRIVATE KEY-----",
    );
    t.write("token", format!("AGE-PLUGIN-YUBIKEY-1{}hunter2", "Q".repeat(30)));
    for place in ["-dc a.xtk -i", "-e -r", "decrypt", "verify -k key --", "keygen"] {
        for key in ["id", "token"] {
            let run = t.sh(&format!("xtink {place} \"$(cat {key})\""));
            assert!(run.status != 0 && !run.stderr.contains("hunter2"), "{}", run.stderr);
        }
    }
}

#[test]
fn habits_from_other_tools_get_a_message_that_fits() {
    let t = Sandbox::with_file();
    t.sh("mkdir Photos; xtink encrypt -r Photos").fails(3, "use --recursive");
    t.sh("xtink decrypt -k key -r Photos").fails(2, "use --recursive");
    t.sh("xtink encrypt -k key key -o s3://bucket/key.xtk").fails(1, "doesn't write to URLs");
    t.sh("xtink decrypt -k key s3://bucket/a.xtk").fails(1, "doesn't speak s3://");
    t.sh("xtink encrypt -k key a.xtk").ok().says("a.xtk: already ends in .xtk");
}
