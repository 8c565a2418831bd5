//! Ways in which data could be lost, and isn't.

use std::os::unix::fs::MetadataExt;

use crate::faults_injected::STRACE;
use crate::faults_output::WRITERS;
use crate::paused::Paused;
use crate::sandbox::*;
use crate::terminal;

#[test]
fn a_key_on_any_line_of_a_file_keeps_it_from_being_replaced() {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o k2; xtink keygen --public -o id 2> /dev/null
          (cat k2; echo my note) > noted; (echo 'old: '; cat id; echo bad line) > mixed
          (seq 400000; cat k2) > long; mkdir p; cp noted p/header")
        .ok();
    for name in ["noted", "mixed", "long"] {
        let before = t.read(name);
        for writer in WRITERS.into_iter().chain(["xtink keygen -o"]) {
            t.sh(&format!("{writer} {name} -f")).fails(1, "holds a key");
        }
        t.sh(&format!("xtink encrypt -k key < a.xtk >> {name}")).fails(1, "holds a key");
        assert!(t.read(name) == before);
    }
    t.sh("xtink split -f a.xtk -o p").fails(1, "holds a key");
}

#[test]
fn nothing_is_appended_to_an_encrypted_file() {
    let t = Sandbox::with_file();
    t.sh("echo hi > a; cp a.xtk b.xtk; xtink encrypt -k key -a a -o text").ok();
    let before = (t.read("b.xtk"), t.read("text"));
    for line in [
        "xtink encrypt -k key < a >> b.xtk",
        "xtink encrypt -k key < a 1<> b.xtk",
        "xtink encrypt -k key a -o /dev/fd/7 7>> b.xtk",
        "xtink encrypt -k key -a < a >> text",
        "xtink decrypt -k key < a.xtk >> b.xtk",
        "xtink verify -k key --json a.xtk >> b.xtk",
        "xtink keygen >> b.xtk",
        "xtink completions bash >> b.xtk",
    ] {
        t.sh(line).fails(1, "is an encrypted file");
    }
    assert_eq!((t.read("b.xtk"), t.read("text")), before);
    t.sh("xtink encrypt -k key < a.xtk >> a").ok().says("only `xtink recover` will find");
}

#[test]
#[ignore = "needs strace"]
fn a_rename_that_removes_its_target_and_fails_keeps_the_copy_and_names_it() {
    for line in ["xtink rekey -k key --new-key key --new-key k2 a.xtk", "xtink encrypt -k key -f a"]
    {
        let t = Sandbox::with_file();
        t.write("a", pattern(LEN));
        t.sh("xtink keygen -o k2").ok();
        let paused = Paused::at(&t, "/^rename:error=EACCES", line);
        assert!(!paused.has_open(&t.path("a.xtk")), "some shares can't replace an open file");
        t.sh("rm a.xtk").ok();
        let (status, stderr) = paused.resume();
        let kept = t.listing().split(' ').next().unwrap().to_owned();
        assert!(status == 1 && kept.starts_with(".xtink-") && stderr.contains(&kept), "{stderr}");
        t.sh(&format!("xtink decrypt -k key < {kept}")).ok().prints(pattern(LEN));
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
    t.sh("xtink rekey -k id1 --new-recipients-file pub1 team.xtk")
        .ok()
        .says("recipients are replaced");
}

#[test]
fn replacing_a_file_never_widens_its_mode() {
    let t = Sandbox::with_file();
    for writer in WRITERS {
        for old in [0o600, 0o640, 0o400, 0o666] {
            t.sh(&format!("rm -f out; {writer} out")).ok();
            let usual = t.mode("out");
            t.sh(&format!("echo old > out; chmod {old:o} out; {writer} out -f")).ok();
            assert_eq!(t.mode("out"), usual & old, "{writer}");
        }
    }
    t.sh("xtink split a.xtk -o p; chmod 600 p/*; xtink split -f a.xtk -o p").ok();
    assert_eq!((t.mode("p/header"), t.mode("p/0000000004.part")), (0o600, 0o600));
}

#[test]
#[ignore = "needs root"]
fn replacing_a_file_keeps_its_owner() {
    let t = Sandbox::with_file();
    t.sh("echo old > a; chown 12:34 a; xtink decrypt -k key -f a.xtk").ok();
    let metadata = t.path("a").metadata().unwrap();
    assert_eq!((metadata.uid(), metadata.gid(), metadata.len()), (12, 34, LEN as u64));
}

#[test]
#[ignore = "needs strace"]
fn a_full_disk_while_parts_are_swapped_leaves_one_whole_set() {
    let t = Sandbox::with_file();
    t.sh("echo old | xtink encrypt -k key | xtink split - -o old").ok();
    let mut failures = 0;
    // The second kind of file system can't exchange two names.
    for lacks in ["", "-e inject=renameat2:error=EINVAL"] {
        for call in ["rename", "linkat", "mkdir", "unlink"] {
            for nth in 1..=9 {
                let fault = format!("{lacks} -e inject=/^{call}$:error=ENOSPC:when={nth}");
                let run = t.sh(&format!(
                    "rm -rf p; cp -r old p; {STRACE} {fault} xtink split -f a.xtk -o p"
                ));
                failures += run.status;
                let expected = if run.status == 0 { pattern(LEN) } else { b"old\n".into() };
                t.sh("cat p/header p/*.part | xtink decrypt -k key").ok().prints(expected);
            }
        }
    }
    assert!(failures >= 8, "{failures}");
}

#[test]
fn split_keeps_the_folder_itself_and_all_else_in_it() {
    let t = Sandbox::with_file();
    t.sh("echo old | xtink encrypt -k key | xtink split - -o p; echo 1 > p/mine").ok();
    t.sh("cd p; xtink split -f ../a.xtk -o . && cat header *.part").ok().prints(t.read("a.xtk"));
    t.sh("cat p/mine; ls -A p | wc -l").ok().prints("1\n7\n");
    assert_eq!(t.listing(), "a.xtk key p");
}

#[test]
#[ignore = "needs strace"]
fn split_loses_nothing_that_is_saved_in_its_folder_meanwhile() {
    for moment in ["linkat:when=7", "renameat2:when=1", "unlink:when=1", "renameat2:when=2"] {
        let t = Sandbox::with_file();
        t.sh("echo old | xtink encrypt -k key | xtink split - -o p; echo 1 > p/saved").ok();
        let paused = Paused::at(&t, moment, "xtink split -f a.xtk -o p");
        t.sh("echo 2 > new; mv new p/saved; mkdir p/made; echo 3 > p/made/file").ok();
        paused.ends(0, "");
        t.sh("cat p/saved p/made/file; ls -A p | wc -l").ok().prints("2\n3\n8\n");
        assert_eq!(t.listing(), "a.xtk key p");
    }
}

#[test]
fn two_paths_that_a_link_makes_one_do_not_overwrite_each_other() {
    let t = Sandbox::new();
    t.sh("mkdir -p d/a d/b v/a; ln -s a v/b; echo 1 > d/a/x; echo 2 > d/b/x").ok();
    t.sh("xtink encrypt -k key -f --rm --recursive d -o v").fails(1, "earlier file");
    t.sh("xtink decrypt -k key < v/a/x.xtk; cat d/b/x").ok().prints("1\n2\n");
}

#[test]
fn rm_keeps_the_identity_that_its_outputs_need() {
    let t = Sandbox::new();
    t.sh("mkdir d; xtink keygen --public -o d/id 2> public; echo hi > d/note").ok();
    t.sh("xtink encrypt -R public --rm --recursive d").fails(1, "d/id: not removed");
    t.sh("ls d").ok().prints("id\nid.xtk\nnote.xtk\n");
}

#[test]
fn a_terminal_is_told_when_piped_data_is_thrown_away() {
    let t = Sandbox::new();
    let recorder = "{ head -c 3000000 /dev/zero; echo recording >&2; sleep 60; }";
    let mut session =
        terminal::start(&t, &format!("{recorder} | xtink encrypt -k key -o film.xtk"));
    session.exp_string("recording").unwrap();
    session.send_control('c').unwrap();
    assert!(terminal::finish(session, 130).contains("--live keeps"));
    assert_eq!(t.listing(), "key");
}

#[test]
#[ignore = "needs root, a loop device and exfat-fuse"]
fn on_a_case_blind_disk_no_spelling_replaces_an_input_or_another_output() {
    let t = Sandbox::with_file();
    t.sh("mkdir disk tree; echo 1 > tree/Name; echo 2 > tree/name; echo 3 > tree/other").ok();
    let script = r#"
        truncate -s 16M image && mkfs.exfat image > /dev/null && loop=$(losetup -f --show image) || exit 9
        trap 'cd /; umount -l "$OLDPWD"; losetup -d $loop' EXIT
        mount.exfat-fuse $loop disk > /dev/null 2>&1 && cp a.xtk key disk && cd disk || exit 9
        echo pw > pw
        xtink decrypt -k key -f --length 10 a.xtk -o A.XTK; echo $?
        xtink decrypt -k key -f -o A.xtk < a.xtk; echo $?
        xtink encrypt -f --passphrase-file pw a.xtk -o PW; echo $?
        xtink decrypt -k key a.xtk -o - >> A.XTK; echo $?
        cmp a.xtk ../a.xtk && cat pw
        for again in "" -f; do xtink encrypt -k key --recursive ../tree -o mirror $again; echo $?; done
        xtink -dc -i key mirror/*.xtk
        rm ../tree/name; xtink encrypt -k key --recursive --update ../tree -o mirror
        mv ../tree/Name ../tree/NAME; echo 4 >> ../tree/NAME
        xtink encrypt -k key --recursive --update ../tree -o mirror; echo $?
        xtink -dc -i key mirror/Name.xtk"#;
    t.sh(script)
        .ok()
        .prints("1\n1\n1\n1\npw\n1\n1\n1\n3\n1\n1\n")
        .says("doesn't tell apart")
        .says("0 files done, 2 skipped");
}
