//! `rekey`, also when it is interrupted.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;

use crate::paused::Paused;
use crate::sandbox::*;

const IN_PLACE: &str = "xtink rekey -k key --new-key new a.xtk";
const BY_COPY: &str = "xtink rekey -k key --new-key new --new-key spare a.xtk";

fn sandbox() -> Sandbox {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o new && xtink keygen -o spare && chmod 640 a.xtk").ok();
    t
}

#[test]
fn the_keys_change_and_the_records_do_not() {
    for (line, header, in_place) in [(IN_PLACE, H, true), (BY_COPY, H + 51, false)] {
        let t = sandbox();
        let inode = || fs::metadata(t.path("a.xtk")).unwrap().ino();
        let (old, old_inode) = (t.read("a.xtk"), inode());
        t.sh(&format!("ln -s a.xtk link; {} && test -L link", line.replace("a.xtk", "link"))).ok();
        assert_eq!(t.read("a.xtk")[header..], old[H..]);
        assert_eq!((inode() == old_inode, t.mode("a.xtk")), (in_place, 0o640));
        assert_eq!(t.listing(), "a.xtk key link new spare");
        t.sh("xtink verify -k new a.xtk").ok();

        let current = t.read("a.xtk");
        t.sh(line).fails(3, "wrong key");
        assert_eq!(t.read("a.xtk"), current);
    }
}

#[test]
#[ignore = "needs a file system with extended attributes"]
fn a_copy_keeps_the_extended_attributes() {
    let t = sandbox();
    let flags = rustix::fs::XattrFlags::empty();
    rustix::fs::setxattr(t.path("a.xtk"), "user.origin", b"db1", flags).unwrap();
    t.sh(BY_COPY).ok();
    let mut value = [0; 3];
    rustix::fs::getxattr(t.path("a.xtk"), "user.origin", &mut value).unwrap();
    assert_eq!((&value, t.mode("a.xtk")), (b"db1", 0o640));
}

/// `a.xtk` opens with `key` and with the passphrase in `old`, at a cost of 128K and 2 passes.
fn with_passphrase_and_spare_key() -> Sandbox {
    let t = sandbox();
    t.sh("echo old > old; echo newer > newer; echo wrong > wrong").ok();
    let cost = "--kdf-memory 128K --kdf-passes 2";
    t.sh(&format!("xtink rekey -k key --keep --new-passphrase-file old {cost} a.xtk")).ok();
    t
}

fn costs(t: &Sandbox, file: &str) -> Vec<String> {
    let text = t.sh(&format!("xtink inspect {file}")).ok().text().to_owned();
    text.lines().filter(|line| line.contains("passphrase")).map(String::from).collect()
}

#[test]
fn dropping_a_key_that_was_not_given_needs_force() {
    for (options, cause) in [
        ("--passphrase-file old --new-passphrase-file newer", "would lose its key"),
        ("-k key --new-key key", "would lose its passphrase"),
        ("-k key --passphrase-file wrong --new-key key", "would lose its passphrase"),
        ("-k key --keep --new-passphrase-file newer", "would lose its passphrase"),
    ] {
        let t = with_passphrase_and_spare_key();
        let before = t.read("a.xtk");
        t.sh(&format!("xtink rekey {options} a.xtk")).fails(1, cause).says("--force");
        assert_eq!(t.read("a.xtk"), before);
        t.sh(&format!("xtink rekey {options} --force a.xtk")).ok();
        assert_ne!(t.read("a.xtk"), before);
    }
}

#[test]
fn a_key_that_was_given_or_is_named_again_needs_no_force() {
    for options in [
        "-k key --passphrase-file old --new-key new",
        "--passphrase-file old --new-passphrase-file newer --new-key key",
        "-k key --new-key new --new-passphrase-file old",
    ] {
        with_passphrase_and_spare_key().sh(&format!("xtink rekey {options} a.xtk")).ok();
    }
}

#[test]
fn the_default_key_file_is_not_dropped_by_a_change_of_passphrase() {
    let t = with_passphrase_and_spare_key();
    let line =
        "XTINK_KEY_FILE=key XTINK_PASSPHRASE=old xtink rekey --new-passphrase-file newer a.xtk";
    t.sh(line).fails(1, "would lose its key").says("--keep");
}

#[test]
fn keep_changes_the_passphrase_and_keeps_the_other_keys() {
    let t = with_passphrase_and_spare_key();
    t.sh("xtink rekey --passphrase-file old --keep --new-passphrase-file newer a.xtk").ok();
    t.sh("xtink verify -k key a.xtk && xtink verify --passphrase-file newer a.xtk").ok();
    t.sh("xtink verify --passphrase-file old a.xtk").fails(3, "wrong passphrase");
}

#[test]
fn each_file_keeps_its_cost_unless_an_option_changes_it() {
    let t = with_passphrase_and_spare_key();
    t.sh(&format!("echo b | xtink encrypt --passphrase-file old {CHEAP} -o b.xtk")).ok();
    let before = costs(&t, "a.xtk b.xtk");
    assert!(before.len() == 2 && before[0] != before[1], "{before:?}");
    t.sh("xtink rekey -k key --passphrase-file old --new-passphrase-file newer a.xtk b.xtk")
        .ok()
        .says("had 2 keys, and now has only the 1 named");
    assert_eq!(costs(&t, "a.xtk b.xtk"), before);

    t.sh("xtink rekey --passphrase-file newer --new-passphrase-file old --kdf-passes 1 a.xtk")
        .ok()
        .says("it had --kdf-memory 128K --kdf-passes 2");
}

#[test]
fn a_cost_over_the_limit_is_not_taken_over() {
    let t = with_passphrase_and_spare_key();
    t.sh("xtink rekey -k key --force --max-kdf-memory 64K --new-passphrase-file newer a.xtk")
        .fails(1, "over the limit");
}

#[test]
fn dropping_another_recipient_needs_force() {
    let t = Sandbox::new();
    t.sh(&format!("cp '{}' ssh.pub", fixture("frozen/ssh/ed25519.pub").display())).ok();
    t.sh("for id in me bob eve; do xtink keygen --public --classic -o $id 2> $id.pub; done").ok();
    for (old, given, new, status) in [
        ("me bob", "-k me", "me", 1),
        ("me bob", "-k me", "eve", 1),
        ("me ssh", "-k me", "me bob", 1),
        ("me bob", "-k me --force", "me", 0),
        ("me bob", "-k me -k bob", "eve", 0),
        ("me bob", "-k me", "me bob eve", 0),
        ("me ssh", "-k me", "ssh", 0),
    ] {
        let list = |names: &str| names.replace(' ', ".pub ") + ".pub";
        t.sh(&format!("cat {} > old; cat {} > new", list(old), list(new))).ok();
        t.sh("xtink encrypt -f -R old -o team.xtk old").ok();
        t.sh(&format!("xtink rekey {given} --new-recipients-file new team.xtk"))
            .fails(status, if status == 0 { "" } else { "would lose 1 of its 2 recipients" });
    }
}

#[test]
fn a_torn_header_names_the_saved_one_and_the_command_that_uses_it() {
    let t = sandbox();
    let old = t.read("a.xtk");
    t.sh(IN_PLACE).ok();
    t.write("a.xtk.old-header", &old[..H]);
    t.edit("a.xtk", |file| file[70..H].copy_from_slice(&old[70..H]));
    for line in ["xtink decrypt -k new a.xtk", "xtink verify -k key a.xtk", IN_PLACE] {
        let message = t.sh(line).fails(4, "a.xtk.old-header").stderr;
        let command = message.split('`').nth(1).unwrap().replace("OUT", "- -k key");
        t.sh(&command).ok().prints(pattern(LEN));
    }
}

#[test]
fn a_strange_file_under_the_backup_name_is_left_alone() {
    let t = sandbox();
    t.write("a.xtk.old-header", "mine");
    t.sh(IN_PLACE).fails(1, "in the way");
    assert_eq!(t.read("a.xtk.old-header"), b"mine");
}

#[test]
fn a_second_rekey_waits_and_then_sees_the_first_one_s_result() {
    let t = sandbox();
    t.sh(&format!("cp a.xtk b.xtk; {}", BY_COPY.replace("a.xtk", "b.xtk"))).ok();
    let first = File::open(t.path("a.xtk")).unwrap();
    first.lock().unwrap();
    let mut second = t.spawn("xtink rekey -k spare -k new --new-key key a.xtk");
    let notice = BufReader::new(second.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(notice.contains("waiting for another rekey"), "{notice}");

    fs::rename(t.path("b.xtk"), t.path("a.xtk")).unwrap();
    first.unlock().unwrap();
    assert!(second.wait().success());
    t.sh("xtink decrypt -k key < a.xtk").ok().prints(pattern(LEN));
}

#[test]
#[ignore = "needs strace"]
fn killed_or_failing_at_any_step_the_file_still_opens() {
    let mut interruptions = 0;
    for line in [IN_PLACE, BY_COPY] {
        for call in ["write", "fsync", "linkat", "fchmod", "/^rename", "/^unlink"] {
            for fault in ["signal=KILL", "error=EIO"] {
                for nth in 1..=8 {
                    let t = sandbox();
                    if t.sh(&format!("{STRACE} -e inject={call}:{fault}:when={nth} {line}")).status
                        == 0
                    {
                        t.sh("xtink verify -k new a.xtk").ok();
                        break;
                    }
                    interruptions += 1;
                    t.sh("xtink decrypt -k key -k new < a.xtk").ok().prints(pattern(LEN));
                    // The next rekey works, and clears away any saved header.
                    t.sh(&format!("{IN_PLACE} -k new -k spare && xtink verify -k new a.xtk")).ok();
                    assert!(!t.listing().contains("old-header"), "{call} {nth}");
                }
            }
        }
    }
    assert!(interruptions >= 30, "{interruptions}");
}

#[test]
fn the_date_survives_and_yet_differs_in_its_seconds() {
    for line in [IN_PLACE, BY_COPY] {
        let t = sandbox();
        let time = |name| fs::metadata(t.path(name)).unwrap().mtime();
        t.sh("touch -t 201905051200 a.xtk").ok();
        let old = time("a.xtk");
        t.sh(&format!("{line} && xtink decrypt -k new a.xtk")).ok();
        assert_eq!([time("a.xtk"), time("a")], [old + 2; 2]);
    }
}

#[test]
#[ignore = "needs rsync"]
fn rsync_sends_the_new_header() {
    let t = sandbox();
    t.sh(&format!("rsync -a a.xtk copy && {IN_PLACE} && rsync -a a.xtk copy")).ok();
    t.sh("xtink verify -k new copy").ok();
}

#[test]
fn the_hint_on_keep_says_who_would_be_left() {
    let t = sandbox();
    t.sh("xtink keygen --public -o id 2> bob.pub").ok();
    t.sh("xtink rekey -k key --keep --new-recipients-file bob.pub a.xtk")
        .fails(1, "only the recipients named would open it, and your passphrase or key would not");
}

#[test]
fn a_file_with_many_names_is_changed_once() {
    let t = sandbox();
    t.sh("mkdir d; for i in $(seq 200); do ln a.xtk d/$i.xtk; done").ok();
    t.sh("xtink rekey -k key --new-key new --recursive d").ok().says("1 file done, 199 skipped");
}

#[test]
#[ignore = "needs strace"]
fn an_old_copy_that_cannot_be_removed_is_named() {
    let t = sandbox();
    let run = t.sh(&format!("{STRACE} -e inject=/^unlink:error=EIO {BY_COPY}"));
    let listing = t.listing();
    let hidden = listing.split(' ').next().unwrap();
    run.fails(1, &format!("{hidden}: can't remove"));
    t.sh(&format!("xtink verify -k new a.xtk && xtink verify -k key {hidden}")).ok();
}

#[test]
#[ignore = "needs strace"]
fn a_command_keeps_its_turn_until_its_new_file_has_the_name() {
    for (first, second) in [("xtink protect a.xtk", IN_PLACE), (BY_COPY, "xtink protect a.xtk")] {
        let t = sandbox();
        let paused = Paused::at(&t, "fsync:when=1", first);
        let mut waiting = t.spawn(&format!("strace -qq -f -o log -e trace=/sleep {second}"));
        wait_until(|| {
            assert!(waiting.0.try_wait().unwrap().is_none(), "{second} didn't wait");
            fs::read_to_string(t.path("log")).is_ok_and(|log| log.contains("sleep"))
        });
        paused.ends(0, "");
        assert!(waiting.wait().success());
        t.sh("xtink verify -k new a.xtk && xtink repair --check a.xtk").ok();
    }
}

#[test]
#[ignore = "needs strace"]
fn rekey_notices_that_its_file_was_replaced_meanwhile() {
    // The second set of keys makes a header of another size, and so a copy.
    for new_keys in ["--new-key k2", "--new-key k2 --new-key key"] {
        for moment in ["fsync:when=1", "linkat:when=1"] {
            let t = Sandbox::with_file();
            t.sh("xtink keygen -o k2").ok();
            let paused = Paused::at(&t, moment, &format!("xtink rekey -k key {new_keys} a.xtk"));
            t.sh("echo new | xtink encrypt -k key -f -o a.xtk").ok();
            paused.ends(1, "replaced by another program");
            t.sh("xtink decrypt -k key < a.xtk").ok().prints("new\n");
            assert_eq!(t.listing(), "a.xtk k2 key");
        }
    }
}

#[test]
fn rekey_says_when_a_key_or_the_recipients_are_dropped() {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o k2; for n in 1 2; do xtink keygen --public -o id$n 2> pub$n; done").ok();
    t.sh("xtink rekey -k key --new-key k2 a.xtk").ok().says("no longer does");
    assert_eq!(t.sh("xtink rekey -k k2 --keep --new-key key a.xtk").ok().stderr, "");
    t.sh("xtink verify -k key a.xtk && xtink verify -k k2 a.xtk").ok();
    t.sh("xtink encrypt -R pub1 -R pub2 -o team.xtk key").ok();
    t.sh("xtink rekey -k id1 --force --new-recipients-file pub1 team.xtk")
        .ok()
        .says("recipients are replaced");
}
