//! `xtink edit`.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use rustix::process::Signal;

use crate::sandbox::*;
use crate::terminal;

/// Has `n.txt.xtk`, which says "old", and an editor that notes where it ran and runs `script`.
fn with_note(options: &str, script: &str) -> Sandbox {
    let t = Sandbox::new();
    t.write("editor", format!("echo \"$1\" > path.new; mv path.new path\n{script}\n"));
    t.sh("echo secret > pw; xtink keygen -o k2; xtink keygen -o k3
          for who in a b c; do xtink keygen --public --classic -o $who; xtink keygen -y $who > $who.pub; done")
        .ok();
    t.sh(&format!("echo old | xtink encrypt {options} -o n.txt.xtk")).ok();
    t
}

const EDIT: &str = "env VISUAL='sh ./editor' xtink edit n.txt.xtk";
const APPEND: &str = r#"echo new >> "$1""#;

fn has_plaintext(t: &Sandbox) -> bool {
    Path::new(String::from_utf8(t.read("path")).unwrap().trim()).parent().unwrap().exists()
}

#[test]
fn all_but_the_text_and_the_salt_is_kept() {
    let both = "-k key -k k2 --passphrase-file pw --context c";
    for (made, edited, readers) in [
        ("-k key -a", "-k k3 -k key", &["-k key"][..]),
        ("-k key", "-k key --passphrase-file pw", &["-k key"]),
        ("-k key --parity 20 --segment-size 1K", "-i key", &["-k key"]),
        (
            &format!("{both} {CHEAP}"),
            both,
            &["-k k2 --context c", "--passphrase-file pw --context c"],
        ),
        ("-R a.pub", "-k c -k a", &["-k a"]),
        ("-R a.pub -R b.pub", "-k a -R b.pub", &["-k a", "-k b"]),
        ("-R a.pub -R b.pub", "-i b -R a.pub -R b.pub", &["-k a", "-k b"]),
    ] {
        let t = with_note(made, APPEND);
        let look = || {
            let mut facts = t.sh("xtink inspect --json n.txt.xtk").ok().json();
            facts.as_object_mut().unwrap().retain(|key, _| {
                key == "segment_size" || !key.contains("size") && !key.contains("salt")
            });
            facts
        };
        let before = look();
        t.sh(&format!("chmod 750 n.txt.xtk; {EDIT} {edited}")).ok();
        assert_eq!((look(), t.mode("n.txt.xtk")), (before, 0o750));
        for reader in readers {
            t.sh(&format!("xtink -dc {reader} n.txt.xtk")).ok().prints("old\nnew\n");
        }
        assert!(!has_plaintext(&t));
    }
    let t = with_note("-k key", APPEND);
    let old = t.read("n.txt.xtk");
    t.sh(&format!("{EDIT} -k key")).ok();
    assert_ne!(old[12..44], t.read("n.txt.xtk")[12..44]);
}

#[test]
fn a_key_that_would_be_lost_or_gained_is_refused_before_the_editor_opens() {
    let both = format!("-k key --passphrase-file pw {CHEAP}");
    for (made, edited, cause, hint) in [
        ("-k key -k k2", "-k key", "would lose 1 of its 2 keys", "with -k"),
        ("-k key -k k2", "-k key -k key -k k3", "would lose 1 of its 2 keys", "rekey"),
        (&both, "-k key", "would lose its passphrase", "add -p"),
        (&both, "--passphrase-file pw", "would lose its key", "with -k"),
        ("-R a.pub -R b.pub", "-k a", "would lose 1 of its 2 recipients", "-r or -R"),
        ("-R a.pub", "-k a -R b.pub", "would gain a key", "rekey"),
        ("-R a.pub", "-R a.pub", "needs an age identity", "-k"),
        ("-k key", "-k k2", "wrong key", ""),
    ] {
        let t = with_note(made, APPEND);
        t.sh(&format!("{EDIT} {edited}")).fails(3, cause).says(hint);
        assert!(!t.path("path").exists());
    }
}

#[test]
fn the_file_is_untouched_if_the_editor_fails_or_changes_nothing() {
    for (script, status, message) in [
        (r#"echo old > "$1""#, 0, "unchanged"),
        ("exit 7", 1, "not changed"),
        (r#"sed -i s/absent/new/ "$1""#, 0, "unchanged"),
        (r#"grep old "$1""#, 0, "unchanged"),
        (r#"rm "$1""#, 1, "can't open"),
        ("no-such-editor", 1, "VISUAL or EDITOR"),
    ] {
        let t = with_note("-k key", script);
        let before = t.read("n.txt.xtk");
        t.sh(&format!("{EDIT} -k key")).fails(status, message);
        assert!(t.read("n.txt.xtk") == before && !has_plaintext(&t));
        assert!(!t.listing().contains("edit-1"));
    }
}

#[test]
fn what_was_saved_is_kept_if_the_editor_then_fails() {
    let t = with_note("-k key", &format!("{APPEND}; exit 1"));
    t.sh(&format!("{EDIT} -k key")).fails(1, "not changed").says("as n.edit-1.txt.xtk");
    t.sh("xtink -dc -k key n.txt.xtk n.edit-1.txt.xtk").ok().prints("old\nold\nnew\n");
    assert!(!has_plaintext(&t));
}

#[test]
fn what_was_saved_is_kept_if_a_signal_ends_the_edit() {
    for signal in [Signal::HUP, Signal::TERM, Signal::POWER] {
        // This editor saves once more as it is stopped, and calls that a success.
        let on_signal = r#"trap 'echo last >> "$1"; exit 0' TERM"#;
        let script = format!("{APPEND}; {on_signal}; : > saved; sleep 600 & wait");
        let t = with_note("-k key", &script);
        let mut edit = t.spawn(&format!("{EDIT} -k key").replace("env", "env --default-signal"));
        wait_until(|| t.path("saved").exists());
        edit.signal(signal);
        let status = edit.wait();
        assert_eq!(status.signal().or(status.code().map(|code| code - 128)), Some(signal.as_raw()));
        t.sh("xtink -dc -k key n.txt.xtk n.edit-1.txt.xtk").ok().prints("old\nold\nnew\nlast\n");
        assert!(!has_plaintext(&t));
    }
}

#[test]
fn what_was_saved_is_kept_if_the_terminal_closes() {
    let t = with_note("-k key", &format!("{APPEND}; echo ready; sleep 600"));
    let mut session = terminal::start(&t, &format!("{EDIT} -k key"));
    session.exp_string("ready").unwrap();
    drop(session);
    wait_until(|| !has_plaintext(&t));
    t.sh("xtink -dc -k key n.txt.xtk n.edit-1.txt.xtk").ok().prints("old\nold\nnew\n");
}

#[test]
fn an_editor_that_returns_at_once_is_told_to_wait() {
    let t = with_note("-k key", "");
    t.sh(&format!("{EDIT} -k key")).fails(1, "returned at once").says("code --wait");
    t.sh("VISUAL=true xtink edit -k key new.xtk").fails(1, "returned at once");
}

#[test]
#[ignore = "needs vim"]
fn vim_keeps_no_text_outside_the_draft() {
    let t = with_note("-k key", "");
    let settings = "set undofile undodir=~ backup backupdir=~ backupskip= directory=~";
    t.sh(&format!("mkdir home 'my bin'; echo '{settings}' > home/.vimrc")).ok();
    t.sh("ln -s \"$(command -v vim)\" 'my bin/editor'").ok();
    for editor in ["vi", "env LANG=C vim -N", "'my bin/editor'"] {
        let keys = "+'normal yyp' +w +'silent !ls -A ~ > during' +q";
        let script =
            format!("HOME=$PWD/home VISUAL=\"{editor} {keys}\" xtink edit -k key n.txt.xtk");
        terminal::shown(&t, &script, 0);
        t.sh("cat during; ls -A home").ok().prints(".vimrc\n.vimrc\n");
    }
    t.sh("xtink -dc -k key n.txt.xtk").ok().prints("old\n".repeat(4));
}

#[test]
#[ignore = "needs rclone and FUSE"]
fn a_file_on_an_rclone_mount_is_edited_and_protected() {
    let t = with_note("-k key", APPEND);
    t.sh("mkdir remote mount; mv n.txt.xtk remote").ok();
    let mut rclone = t.spawn("rclone mount --config '' --cache-dir cache remote mount");
    wait_until(|| t.path("mount/n.txt.xtk").exists());
    let edit = t.sh("VISUAL='sh ./editor' xtink edit -k key mount/n.txt.xtk");
    let protect = t.sh("xtink protect mount/n.txt.xtk");
    rclone.signal(Signal::TERM);
    rclone.wait();
    edit.ok();
    protect.ok();
    t.sh("xtink -dc -k key remote/n.txt.xtk").ok().prints("old\nnew\n");
}

#[test]
fn the_editor_gets_a_private_file_of_the_same_name_and_no_passphrase() {
    let script = r#"cd "${1%/*}"; ls -ld . | cut -c1-10; ls -l "$1" | cut -c1-10; ls
        echo "[$XTINK_PASSPHRASE]"; : > .swap; echo NEW > saved; touch -r "$1" saved; mv saved "$1""#;
    let t = with_note(&format!("--passphrase-file pw {CHEAP}"), script);
    t.sh("export XTINK_PASSPHRASE=secret VISUAL= EDITOR='sh ./editor'; ln -s n.txt.xtk '$(a) b.md.xtk'
          xtink edit -q '$(a) b.md.xtk' && xtink -dc n.txt.xtk")
        .ok()
        .prints("drwx------\n-rw-------\n$(a) b.md\n[]\nNEW\n");
    assert!(!has_plaintext(&t));
}

#[test]
fn a_file_is_made_if_there_is_none() {
    for keys in ["-k key", "-k a -R b.pub", &format!("--passphrase-file pw {CHEAP}")] {
        let t = with_note("-k key", APPEND);
        t.sh(&format!("rm n.txt.xtk; VISUAL=cat xtink edit {keys} n.txt.xtk"))
            .ok()
            .says("not made");
        t.sh(&format!("{EDIT} {keys} -a && {EDIT} {keys}")).ok();
        assert!(t.read("n.txt.xtk").starts_with(b"-----BEGIN"));
        t.sh(&format!("VISUAL=cat xtink edit {keys} n.txt.xtk")).ok().prints("new\nnew\n");
    }
}

#[test]
fn what_could_not_be_saved_whole_is_refused_first() {
    let t = with_note("-k key -a", APPEND);
    t.sh("(echo Hello; cat n.txt.xtk) > mail.xtk; xtink -e -k key < pw | head -c 180 > cut.xtk")
        .ok();
    t.sh("for layers in -a --parity=5 -q; do
              for i in 1 2; do xtink -e -k key $layers < pw; done | cat > two$layers
          done")
        .ok();
    for (file, status, cause) in [
        ("mail.xtk", 1, "other text"),
        ("two-a", 4, "a second armored file"),
        ("two--parity=5", 4, "another xtink file"),
        ("two-q", 4, "two-q"),
        ("cut.xtk", 4, "cut.xtk"),
        ("pw", 4, "not an xtink file"),
        ("n.txt", 1, "did you mean n.txt.xtk?"),
        ("missing/n.xtk", 1, "can't create"),
        (".", 1, "is a folder"),
        ("-", 2, "in place"),
    ] {
        t.sh(&format!("VISUAL='sh ./editor' xtink edit -k key {file}")).fails(status, cause);
        assert!(!t.path("path").exists());
    }
}

#[test]
fn an_edit_that_cant_be_saved_is_kept_under_another_name() {
    for meanwhile in [
        "echo theirs | xtink -e -k key -f -o n.txt.xtk",
        "touch -r n.txt.xtk date; xtink rekey -k key --new-key k2 n.txt.xtk; touch -r date n.txt.xtk",
        "echo theirs > n.txt.xtk",
    ] {
        let t = with_note("-k key", &format!("{APPEND}; {meanwhile}; cp n.txt.xtk theirs"));
        t.write("n.edit-1.txt.xtk", "an earlier one");
        t.sh(&format!("{EDIT} -k key")).fails(1, "changed while").says("as n.edit-2.txt.xtk");
        t.sh("cmp theirs n.txt.xtk && xtink -dc -k key n.edit-2.txt.xtk").ok().prints("old\nnew\n");
        assert!(!has_plaintext(&t));
    }
    let t = with_note("-k key", &format!("{APPEND}; rm -r d"));
    let edit = |home: &str| {
        t.sh(&format!(
            "mkdir d; cp n.txt.xtk d; HOME={home} TMPDIR=$PWD/d VISUAL='sh ./editor' xtink edit -k key d/n.txt.xtk"
        ))
    };
    edit("$PWD").fails(1, "the edit is kept");
    t.sh("xtink -dc -k key n.edit-1.txt.xtk").ok().prints("old\nnew\n");
    t.write("printed", edit("$PWD/d").fails(1, "on stdout").stdout);
    t.sh("xtink -dc -k key printed").ok().prints("old\nnew\n");
}

#[test]
fn a_signal_removes_the_plaintext() {
    for signal in [Signal::HUP, Signal::TERM, Signal::USR1, Signal::POWER, Signal::IO] {
        let t = with_note("-k key", "exec sleep 600");
        let before = t.read("n.txt.xtk");
        let mut edit = t.spawn(&format!("{EDIT} -k key").replace("env", "env --default-signal"));
        wait_until(|| t.path("path").exists());
        assert!(has_plaintext(&t));
        edit.signal(signal);
        let status = edit.wait();
        assert_eq!(status.signal().or(status.code().map(|code| code - 128)), Some(signal.as_raw()));
        assert!(t.read("n.txt.xtk") == before && !has_plaintext(&t));
    }
}

#[test]
fn the_passphrase_is_typed_once_and_ctrl_c_is_up_to_the_editor() {
    let script =
        format!("trap 'echo caught' INT; echo ready; until read line; do :; done; {APPEND}");
    let t = with_note(&format!("--passphrase-file pw {CHEAP}"), &script);
    let interrupt = || {
        let mut session = terminal::start(&t, EDIT);
        session.exp_string("Passphrase for n.txt.xtk").unwrap();
        session.send_line("secret").unwrap();
        session.exp_string("ready").unwrap();
        session.send_control('c').unwrap();
        session
    };
    let mut session = interrupt();
    session.send_line("").unwrap();
    assert!(terminal::finish(session, 0).contains("caught"));

    t.write("editor", format!("echo \"$1\" > path; {APPEND}; echo ready; read line"));
    assert!(terminal::finish(interrupt(), 1).contains("not changed"));
    t.sh("xtink -dc --passphrase-file pw n.txt.xtk").ok().prints("old\nnew\n");
    assert!(!has_plaintext(&t));
}
