//! What goes into an archive, and what stops one from being made.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::{FileExt, MetadataExt};

use super::*;

#[test]
fn an_archive_never_holds_itself_or_what_is_excluded() {
    let t = Sandbox::new();
    t.sh("mkdir top; cd top; echo 1 > a; echo 2 > b.tmp; mkfifo fifo").ok();
    for output in ["", "--force", "-o - > top.tar.xtk"] {
        t.sh(&format!("cd top; xtink encrypt -k ../key --exclude '*.tmp' . {output}"))
            .ok()
            .says("fifo: skipped");
        t.sh("xtink list -k key top/top.tar.xtk").ok().prints("top/\ntop/a\n");
    }
}

#[test]
fn a_file_that_cannot_be_read_leaves_no_output_unless_told_to_keep_going() {
    let t = Sandbox::new();
    // Modes don't stop root, but a path that is longer than the system allows stops anyone.
    let deep = format!("{}/", "d".repeat(200)).repeat(4);
    put(t.path("top/z"), "last");
    for _ in 0..6 {
        t.sh(&format!("mkdir -p next/{deep}; mv top/d* next/{deep}; mv next/* top; rmdir next"))
            .ok();
    }
    t.sh("xtink encrypt -k key top").fails(1, "too long").says("--keep-going");
    assert_eq!(t.listing(), "key top");
    t.sh("xtink encrypt -k key --keep-going top").fails(1, "it is missing from the archive");
    t.sh("xtink extract -k key top.tar.xtk top/z -o -").ok().prints("last");
}

#[test]
fn a_file_that_changes_while_it_is_read_is_noticed() {
    for (option, message, status) in [("", "changed while", 4), ("--keep-going", "doubtful", 0)] {
        let t = Sandbox::new();
        put(t.path("top/a"), pattern(16 << 20));
        let mut running =
            t.spawn(&format!("xtink encrypt -k key --threads 1 top -o - {option} 2>log"));
        let (mut stdout, mut file) = (running.0.stdout.take().unwrap(), vec![0; 100_000]);
        stdout.read_exact(&mut file).unwrap();
        t.write("top/a", "shorter");
        stdout.read_to_end(&mut file).unwrap();

        assert_eq!(running.wait().code(), Some(1));
        assert!(String::from_utf8(t.read("log")).unwrap().contains(message));
        t.write("out.xtk", file);
        t.sh("xtink verify -k key out.xtk").fails(status, "");
    }
}

#[test]
fn a_log_that_grows_while_it_is_read_is_kept_as_it_was() {
    let t = Sandbox::new();
    put(t.path("top/log"), pattern(16 << 20));
    let mut running = t.spawn("xtink encrypt -k key --threads 1 top -o - 2>said");
    let mut stdout = running.0.stdout.take().unwrap();
    let mut file = vec![0; 100_000];
    stdout.read_exact(&mut file).unwrap();
    t.sh("echo more >> top/log").ok();
    stdout.read_to_end(&mut file).unwrap();

    assert!(running.wait().success());
    assert!(String::from_utf8(t.read("said")).unwrap().contains("added to it while it was read"));
    t.write("out.xtk", file);
    t.sh("xtink extract -k key out.xtk -o -").ok().prints(pattern(16 << 20));
}

#[test]
fn large_holes_take_no_room() {
    let t = with_holes();
    let all_holes = File::create(t.path("top/all-holes")).unwrap();
    all_holes.set_len(500 << 20).unwrap();
    t.sh("xtink encrypt -k key top; xtink verify -k key top.tar.xtk").ok();
    assert!(t.path("top.tar.xtk").metadata().unwrap().len() < 100_000);
    for input in ["top.tar.xtk", "- < top.tar.xtk"] {
        t.sh(&format!("rm -rf out; xtink extract -k key {input} -o out")).ok();
        let restored = t.path("out/top/all-holes").metadata().unwrap();
        assert_eq!((restored.len(), restored.blocks()), (500 << 20, 0));
        t.sh("diff -r -x all-holes top out/top").ok();
    }
    t.sh("xtink extract -k key top.tar.xtk top/ends-in-data -o - | cmp - top/ends-in-data").ok();
}

/// A sandbox whose folder `top` has files with holes at their starts, middles and ends.
pub fn with_holes() -> Sandbox {
    let t = Sandbox::new();
    put(t.path("top/z"), "last");
    let long = format!("top/{}", "long-".repeat(30));
    for (name, offsets, size) in [
        ("top/ends-in-data", [1 << 20, 3 << 20], (3 << 20) + 5000),
        (&long, [0, 2_000_001], 4_000_003),
    ] {
        let file = File::create(t.path(name)).unwrap();
        for offset in offsets {
            file.write_all_at(&pattern(5000), offset).unwrap();
        }
        file.set_len(size).unwrap();
    }
    t
}

#[test]
fn an_exclude_is_never_empty_may_be_absolute_and_is_named_if_it_misses() {
    let t = Sandbox::new();
    for name in ["a", "private/b", "cafe\u{301}"] {
        put(t.path("[x]/top").join(name), "");
    }
    t.sh("ln -s '[x]' alias").ok();
    let pack = |options: &str| {
        t.sh(&format!("cd '[x]'; xtink encrypt -k ../key -f top -o ../out.xtk {options}"))
    };
    pack("--exclude ''").fails(2, "no name in it");
    for path in ["\"$PWD/top/private\"", "\"$PWD/../alias/top/priv*/\""] {
        assert_eq!(pack(&format!("--exclude {path} --exclude caf\u{e9}")).ok().stderr, "");
        t.sh("xtink list -k key out.xtk").ok().prints("top/\ntop/a\n");
    }
    let missed = pack("--exclude top/privat --exclude '*.tmp'").ok().says("matched nothing");
    assert!(missed.stderr.contains("top/privat") && !missed.stderr.contains("tmp"));
}

#[test]
fn what_is_named_like_a_temporary_file_is_not_skipped_in_silence() {
    let t = Sandbox::new();
    let names = ["top/.xtink-0123456789abcdef", "top/.xtink-fedcba9876543210"];
    put(t.path(names[0]), "");
    put(t.path(names[1]).join("inside"), "");
    let run = t.sh("xtink encrypt -k key top").ok();
    assert!(names.iter().all(|name| run.stderr.contains(&format!("{name}: skipped"))));
}

#[test]
fn several_inputs_are_packed_as_one_unless_their_names_clash() {
    let t = Sandbox::new();
    t.sh("mkdir -p data x/etc x/data; echo 1 > notes; echo 2 > data/a; echo 3 > x/etc/b").ok();
    let pack = |inputs| t.sh(&format!("xtink encrypt -f -k key --archive {inputs} -o all.tar.xtk"));
    pack("notes data x/etc/").ok();
    t.sh("xtink list -k key all.tar.xtk").ok().prints("data/\ndata/a\nnotes\netc/\netc/b\n");
    t.sh("xtink verify -k key all.tar.xtk").ok();
    pack("notes x/etc/b").ok();
    t.sh("xtink extract -k key all.tar.xtk -o -").ok().prints("1\n3\n");

    pack("data x/data").fails(1, "x/data: would have the same name");
    pack("notes missing").fails(1, "missing: can't open");
    pack("notes /dev/null").fails(1, "only files and folders");
    pack("notes -").fails(2, "not stdin");
    pack("notes all.tar.xtk").fails(1, "is the same file as an input");
    t.sh("xtink encrypt -k key --archive notes data").fails(2, "needs -o");
    t.sh("xtink encrypt -k key --archive notes; xtink list -k key notes.tar.xtk").prints("notes\n");
}

#[test]
#[ignore = "needs GNU tar"]
fn gnu_tar_keeps_a_file_that_was_named_first() {
    let t = Sandbox::new();
    t.sh("mkdir data out; echo 1 > notes; echo 2 > more").ok();
    for inputs in ["notes data more", "notes more"] {
        let pack = format!("xtink encrypt -k key --archive {inputs} -o -");
        t.sh(&format!("{pack} | xtink decrypt -k key | tar x -C out; cat out/notes")).prints("1\n");
    }
}
