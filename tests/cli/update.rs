//! `encrypt --update`.

mod deleting;
mod dry_run;
mod record;
mod replacing;

pub use self::deleting::with_mirror;
use crate::sandbox::*;
use crate::terminal;
use crate::trees::{DESCRIBE, assert_same, with_tree};

const UPDATE: &str = "xtink encrypt --recursive --update photos -o mirror";

fn mirror(t: &Sandbox) -> Vec<u8> {
    t.sh(&format!("{DESCRIBE}; describe mirror")).ok().stdout
}

#[test]
fn only_what_is_new_or_changed_is_written_and_nothing_is_deleted() {
    for options in ["-k key", "-k key --parity 5", "-k key -a --context c --segment-size 1K"] {
        let (t, update) = (with_tree(), format!("{UPDATE} {options}"));
        t.sh(&update).ok().says("42 files done");
        let (before, kept) = (mirror(&t), t.read("mirror/a/9.jpg.xtk"));
        t.sh(&update).ok().says("0 files done, 42 skipped (42 unchanged)");
        assert!(mirror(&t) == before);

        t.sh("cd photos/a; touch 1.jpg; echo longer >> 2.jpg; touch -r 3.jpg 2.jpg; echo new > new; rm 4.jpg").ok();
        let changed =
            objects(&t.sh(&format!("{update} --keep-deleted --json")).ok().says("3 files done"));
        let written = changed.iter().filter(|object| object["unchanged"] != true);
        assert!(written.map(|o| &o["file"]).eq([
            "photos/a/1.jpg",
            "photos/a/2.jpg",
            "photos/a/new"
        ]));
        assert!(t.read("mirror/a/9.jpg.xtk") == kept && t.path("mirror/a/4.jpg.xtk").exists());
    }
}

#[test]
fn a_cut_output_is_written_again_and_a_strange_one_is_left_alone() {
    let t = with_tree();
    t.sh(&format!("{UPDATE} -k key; cd mirror/a; echo mine > 1.jpg.xtk; truncate -s -1 2.jpg.xtk; touch -r 3.jpg.xtk 2.jpg.xtk")).ok();
    t.sh(&format!("{UPDATE} -k key")).fails(1, "1.jpg.xtk: already exists").says("1 file done");
    assert_eq!(t.read("mirror/a/1.jpg.xtk"), b"mine\n");
    t.sh("xtink verify -k key mirror/a/2.jpg.xtk").ok();
}

#[test]
fn a_wrong_secret_writes_nothing() {
    let t = with_tree();
    t.sh(&format!("echo right > pw; echo wrong > typo; xtink keygen -o k2; {UPDATE} {CHEAP} -k key --passphrase-file pw")).ok();
    t.sh("mkdir photos/0; echo new > photos/0/first; mkdir other; echo > other/file").ok();
    let before = mirror(&t);
    for secrets in [
        "-k k2",
        "--passphrase-file typo",
        "-k key --passphrase-file typo",
        "-k k2 --passphrase-file pw",
        "-k key --context c",
        "-k k2 -f",
    ] {
        t.sh(&format!("{UPDATE} {secrets}")).fails(3, "nothing was written");
        t.sh(&format!("{} {secrets}", UPDATE.replace("photos", "other")))
            .fails(3, "nothing was written");
    }
    assert!(mirror(&t) == before);
    t.sh(&format!("xtink keygen --public -o id 2> public; {UPDATE} -R public"))
        .fails(3, "nothing was written");
}

#[test]
fn the_other_files_where_the_outputs_go_are_checked_too() {
    let t = with_tree();
    t.sh("rm photos/x.xtk; xtink keygen -o k2; xtink -e -k key -k k2 --rm --recursive photos").ok();
    t.sh("xtink keygen -o typo; echo new > photos/new; echo 1 > one").ok();
    for place in ["--recursive photos", "one -o photos/a"] {
        t.sh(&format!("xtink -e --update -k typo {place}")).fails(3, "nothing was written");
        t.sh(&format!("xtink -e --update -k key {place}")).fails(3, "1 of its 2 keys");
        t.sh(&format!("xtink -e --update -k key -k k2 {place}")).ok();
    }
}

#[test]
fn a_change_within_a_second_counts_where_the_disk_can_tell() {
    let t = Sandbox::new();
    for time in ["1700000000", "1700000000.5"] {
        t.sh(&format!(
            "mkdir -p d; : > d/a; touch -d @{time} d/a; xtink -e -k key --update --recursive d"
        ))
        .ok()
        .says("1 file done");
    }
}

#[test]
fn a_passphrase_is_typed_once_and_keeps_its_salt() {
    let t = with_tree();
    t.sh(&format!("XTINK_PASSPHRASE=secret {UPDATE} {CHEAP}; echo new > photos/new")).ok();
    let mut session = terminal::start(&t, &format!("{UPDATE} {CHEAP}"));
    for typed in ["typo", "secret"] {
        session.exp_string("Passphrase for mirror").unwrap();
        session.send_line(typed).unwrap();
    }
    assert!(terminal::finish(session, 0).contains("1 file done"));
    assert_eq!(t.read("mirror/new.xtk")[51..79], t.read("mirror/a/1.jpg.xtk")[51..79]);
    t.sh("XTINK_PASSPHRASE=secret xtink verify --recursive mirror").ok();
}

#[test]
#[ignore = "needs strace"]
fn it_finishes_a_run_that_was_killed_at_any_point() {
    let t = with_tree();
    for (call, nths) in [
        ("mkdir", &[1, 3][..]),
        ("writev", &[1, 30]),
        ("linkat", &[1, 12, 42]),
        ("syncfs", &[1, 2, 3]),
        ("utimensat", &[2, 44]),
    ] {
        for nth in nths {
            let killed = format!("{STRACE} -e inject={call}:signal=KILL:when={nth}");
            t.sh(&format!("rm -rf mirror back; ulimit -n 64; {killed} {UPDATE} -j 1 -k key"))
                .fails(137, "");
            t.sh(&format!("{UPDATE} -k key && xtink decrypt -k key --recursive mirror -o back"))
                .ok();
            assert_same(&t, "photos", "back");
        }
    }
}
