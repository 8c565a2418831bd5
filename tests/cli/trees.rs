//! `--recursive`.

mod counts;
mod links;
mod listing;
mod symlinks;

use crate::paused::Paused;
use crate::sandbox::*;
use crate::terminal;

/// Prints each path under a folder with its time, and then every file's bytes.
pub const DESCRIBE: &str = "describe() { (cd $1; find . -exec stat -c '%n %y' {} + | sort; find . -type f | sort | xargs cat); }";

/// Has `photos`, with 42 files, an empty folder and old times.
pub fn with_tree() -> Sandbox {
    let t = Sandbox::new();
    t.sh("mkdir -p photos/a/b photos/empty; for i in $(seq 40); do seq $i > photos/a/$i.jpg; done
          : > photos/a/b/none; echo inner > photos/x.xtk; find photos -exec touch -t 200102030405 {} +")
        .ok();
    t
}

#[track_caller]
pub fn assert_same(t: &Sandbox, first: &str, second: &str) {
    let describe = |folder| t.sh(&format!("{DESCRIBE}; describe {folder}")).ok().text().to_owned();
    assert_eq!(describe(first), describe(second));
}

#[test]
fn a_tree_comes_back_with_its_empty_folders_and_its_times() {
    let t = with_tree();
    t.sh("xtink encrypt -k key --recursive photos -o deep/mirror")
        .ok()
        .says("42 files done, 0 skipped, 0 failed");
    t.sh("xtink decrypt -k key < deep/mirror/a/3.jpg.xtk").ok().prints("1\n2\n3\n");
    t.sh("xtink decrypt -k key --recursive deep/mirror/ -o back").ok().says("42 files done");
    assert_same(&t, "photos", "back");
    t.sh("xtink encrypt -k key --recursive photos -o deep/mirror")
        .fails(1, "0 files done, 0 skipped, 42 failed");
}

#[test]
fn every_command_for_many_files_takes_a_tree_and_reports_in_order() {
    let t = with_tree();
    t.sh(
        "xtink keygen -o k2; xtink encrypt -k key --recursive photos -o mirror; echo > mirror/README",
    )
    .ok();
    t.sh("xtink rekey -k key --new-key k2 --recursive mirror")
        .ok()
        .says("42 files done, 1 skipped");
    t.edit("mirror/a/2.jpg.xtk", |file| file[H] ^= 1);
    let files = t.sh("find mirror -name '*.xtk' | sort").ok().text().to_owned();
    for (line, status) in [("verify -k k2", 4), ("inspect", 0)] {
        let objects =
            objects(&t.sh(&format!("xtink {line} --json --recursive mirror")).fails(status, ""));
        assert!(objects.iter().map(|object| object["file"].as_str().unwrap()).eq(files.lines()));
    }
    let run = t.sh("xtink verify -k key --recursive mirror").fails(3, "42 failed");
    assert_eq!(run.stderr.matches("wrong key").count(), 5);
}

#[test]
fn with_no_output_folder_each_output_goes_beside_its_input() {
    let t = with_tree();
    t.sh("xtink encrypt -k key --recursive photos")
        .ok()
        .says("41 files done, 1 skipped (1 already");
    t.sh("rm photos/a/*.jpg photos/x.xtk photos/a/b/none; xtink decrypt -k key --recursive photos")
        .ok();
    assert_eq!(t.read("photos/a/2.jpg"), b"1\n2\n");
}

#[test]
fn special_files_are_counted_and_patterns_leave_paths_out() {
    let t = with_tree();
    t.sh("mkfifo photos/fifo").ok();
    t.sh("xtink encrypt -k key --recursive photos -o v --exclude '*[0-9].jpg' --exclude empty/")
        .ok()
        .says("2 files done, 1 skipped (1 special file), 0 failed");
    t.sh("find v | sort").ok().prints("v\nv/a\nv/a/b\nv/a/b/none.xtk\nv/x.xtk.xtk\n");
    t.sh("xtink encrypt -k key --recursive photos --exclude '[a'").fails(2, "not valid");
}

#[test]
fn outputs_never_become_inputs_or_replace_them() {
    let t = with_tree();
    for _ in 0..2 {
        t.sh("xtink encrypt -k key -f --recursive photos -o photos/a/mirror")
            .ok()
            .says("42 files done");
    }
    t.sh("mkdir -p p/p; echo inner > p/p/x; echo mine > p/x.xtk; xtink encrypt -k key -f --recursive p -o .")
        .fails(1, "would be written among the inputs");
    assert_eq!(t.read("p/x.xtk"), b"mine\n");
    t.sh("xtink encrypt -k key --recursive photos -o -").fails(2, "must be a folder");
    t.sh("xtink encrypt -k key --recursive p/p photos/a/b key -o several && ls several")
        .ok()
        .prints("b\nkey.xtk\np\n");
}

#[test]
fn a_bad_name_or_a_clash_stops_nothing_else() {
    let t = Sandbox::new();
    t.sh(&format!(
        "mkdir d; cd d; echo 1 > {}; echo 2 > \"$(printf 'caf\\351')\"; echo 3 > z",
        "n".repeat(255)
    ))
    .ok();
    t.sh("xtink encrypt -k key --recursive d -o v")
        .fails(1, "name too long")
        .says("shorten it")
        .says("2 files done, 0 skipped, 1 failed");
    t.sh("cp v/caf* v/z.XTK; xtink decrypt -k key -f --recursive v -o back")
        .fails(1, "earlier file");
    t.sh("cat back/*").ok().prints("2\n2\n");
}

#[test]
#[ignore = "needs strace"]
fn a_file_that_vanishes_or_cannot_be_read_is_reported() {
    let t = with_tree();
    let paused =
        Paused::at(&t, "writev:when=1", "xtink encrypt -j 1 -k key --recursive photos -o v");
    t.sh("rm photos/a/7.jpg").ok();
    paused.ends(1, "7.jpg: can't read: No such file");
    for path in ["photos/a/8.jpg", "photos/a/b"] {
        t.sh(&format!("{STRACE} -P {path} -e inject=openat:error=EACCES xtink encrypt -f -k key --recursive photos -o v"))
            .fails(1, "Permission denied")
            .says("40 files done, 0 skipped, 1 failed");
    }
}

#[test]
#[ignore = "needs strace"]
fn many_files_share_their_flushes_and_none_is_named_before_one() {
    let t = with_tree();
    let encrypt = "xtink encrypt -j 1 -k key -o v photos/a/*.jpg";
    let trace =
        t.sh(&format!("mkdir v; strace -qq -e trace=fsync,syncfs,linkat {encrypt}")).ok().stderr;
    let mut calls: Vec<_> = trace.lines().map(|line| line.split_once('(').unwrap().0).collect();
    calls.dedup();
    assert_eq!(calls, ["syncfs", "linkat", "syncfs"]);
    for nth in 1..=2 {
        t.sh(&format!("rm -f v/*; {STRACE} -e inject=syncfs:error=EIO:when={nth} {encrypt}"))
            .fails(1, "9.jpg.xtk: can't flush to disk");
        t.sh("ls -A v").ok().prints("");
    }
}

#[test]
fn it_needs_few_descriptors() {
    let t = Sandbox::new();
    t.sh("mkdir -p d/$(seq -s / 80); cd d; for i in $(seq 600); do echo $i > $i; done").ok();
    t.sh("ulimit -n 32; xtink encrypt -j 64 -k key --recursive d -o v && xtink decrypt -k key --recursive v -o back").ok();
    assert_same(&t, "d", "back");
}

#[test]
fn a_tree_has_one_prompt_and_one_salt() {
    let t = with_tree();
    let mut session =
        terminal::start(&t, &format!("xtink encrypt {CHEAP} --recursive photos -o v"));
    for prompt in ["New passphrase: ", "Repeat"] {
        session.exp_string(prompt).unwrap();
        session.send_line("secret").unwrap();
    }
    assert!(!terminal::finish(session, 0).contains("assphrase for"));
    assert_eq!(t.read("v/a/1.jpg.xtk")[63..79], t.read("v/x.xtk.xtk")[63..79]);
}

#[test]
fn a_script_can_still_be_run() {
    let t = Sandbox::new();
    t.sh("echo 'echo ran' > run; chmod 755 run; xtink -e -k key --rm run").ok();
    assert_eq!(t.mode("run.xtk"), 0o744);
    t.sh("xtink -d -k key run.xtk && ./run").ok().prints("ran\n");
    assert_eq!(t.mode("run"), 0o700);
}

#[test]
fn rm_keeps_a_file_that_has_other_text_round_its_armor() {
    let t = Sandbox::new();
    t.sh("mkdir d; { echo Hello,; echo secret | xtink -e -a -k key; echo Bye; } > d/mail.xtk").ok();
    t.sh("xtink -d -k key --rm --recursive d").fails(1, "other text");
    t.sh("ls d").ok().prints("mail.xtk\n");
}
