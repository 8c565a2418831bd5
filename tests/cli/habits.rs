//! The flags of gzip and age, `XTINK_KEY_FILE` and `--rm`.

use crate::faults_injected::STRACE;
use crate::paused::Paused;
use crate::sandbox::*;
use crate::trees::with_tree;

#[test]
fn the_short_flags_combine_and_the_last_direction_wins() {
    let t = Sandbox::new();
    t.sh("echo 1 > a; echo 2 > b; xtink -e -i key a b && xtink -dc -i key a.xtk b.xtk a.xtk")
        .ok()
        .prints("1\n2\n1\n");
    t.sh("xtink -d -k key -ec a | xtink --encrypt --identity key --decrypt").ok().prints("1\n");
    t.sh("xtink -ec -i key a b").fails(2, "existing folder").prints("");
    t.sh("xtink -dc -i key a.xtk -o out").fails(2, "cannot be used with");
    t.sh("xtink -k key a").fails(2, "name a command first");
    assert_eq!(t.listing(), "a a.xtk b b.xtk key");
}

#[test]
#[ignore = "needs GNU tar"]
fn tar_uses_it_in_both_directions() {
    let t = with_tree();
    for options in ["-e -k key", "-e -k key -a --parity 5"] {
        let tar = format!("tar -I 'xtink {options}'");
        t.sh(&format!("{tar} -cf p.xtk photos && mkdir out && {tar} -xf p.xtk -C out && diff -r photos out/photos && rm -r out")).ok();
        t.sh("xtink verify -k key p.xtk").ok();
    }
}

#[test]
fn the_environment_names_the_key_when_no_option_does() {
    let t = Sandbox::with_file();
    t.sh(&format!(
        "xtink keygen -o k2; echo hi | XTINK_PASSPHRASE=pw xtink encrypt {CHEAP} -o p.xtk"
    ))
    .ok();
    let with = |line: &str| t.sh(&format!("export XTINK_KEY_FILE=key; {line}"));
    with("echo hi | xtink -e | xtink -d -k key").ok().prints("hi\n");
    with("xtink verify -k k2 a.xtk").fails(3, "wrong key");
    with("xtink -e -k k2 | xtink -d").fails(3, "wrong key");
    with("XTINK_PASSPHRASE=pw xtink verify a.xtk p.xtk").ok();
    with("XTINK_PASSPHRASE=pw xtink encrypt a.xtk").fails(2, "both set");
    with("xtink decrypt a.xtk -f -o key").fails(1, "same file as an input");
    t.sh("XTINK_KEY_FILE=missing xtink verify a.xtk").fails(1, "missing");
}

#[test]
fn rm_removes_each_input_whose_output_is_whole() {
    let t = with_tree();
    t.sh("echo 1 > a; echo 2 > b; echo taken > b.xtk; xtink -e -k key --rm a b")
        .fails(1, "already exists");
    assert_eq!(t.listing(), "a.xtk b b.xtk key photos");
    t.sh("xtink -d -k key --rm -f a.xtk b.xtk").fails(4, "plain data");
    assert_eq!(t.listing(), "a b b.xtk key photos");

    t.sh("cp -r photos copy; xtink -e -k key --rm --recursive photos -o v; find photos -type f")
        .ok()
        .prints("");
    t.sh("xtink -d -k key --rm --recursive v -o photos; find v -type f; diff -r photos copy")
        .ok()
        .prints("");
    t.sh("xtink -e -k key --rm key").fails(1, "key: not removed");
    assert!(t.path("key").exists());
}

#[test]
fn rm_is_refused_where_the_output_may_not_be_safe() {
    let t = Sandbox::with_file();
    t.sh("mkdir d").ok();
    for line in [
        "-d a.xtk --offset 1 -o out",
        "-d a.xtk --segments 1 -o out",
        "-dc a.xtk",
        "-e a.xtk -o /dev/stdout",
        "-d a.xtk -o /dev/null",
        "-d a.xtk --no-sync",
        "-e d",
        "-d -o out < a.xtk",
        "-e -o out --from-command cat a.xtk",
    ] {
        t.sh(&format!("xtink -k key --rm {line}")).fails(2, "--rm").prints("");
    }
    assert_eq!(t.listing(), "a.xtk d key");
}

#[test]
#[ignore = "needs strace"]
fn rm_waits_for_every_flush_and_keeps_an_input_that_has_changed() {
    let t = Sandbox::with_file();
    for nth in 1..=3 {
        t.sh(&format!("{STRACE} -e inject=fsync:error=EIO:when={nth} xtink -d -k key --rm a.xtk"))
            .fails(1, "flush");
        assert_eq!(t.listing(), "a.xtk key");
    }
    let paused = Paused::at(&t, "linkat", "xtink -d -k key --rm a.xtk");
    t.sh("echo new | xtink -e -k key -f -o a.xtk").ok();
    paused.ends(1, "not removed: it has changed");
    assert_eq!(t.listing(), "a a.xtk key");
}
