//! Bytes that could give two files. Nothing chooses between them in silence, or drops either.

use super::*;

const TWO: &str = "two xtink files";

fn encrypt(t: &Sandbox, plaintext: &[u8], options: &str) -> Vec<u8> {
    t.write("plain", plaintext);
    t.sh(&format!("xtink encrypt -k key {options} < plain")).ok().stdout
}

fn written_over(old: &[u8], at: usize, new: &[u8]) -> Vec<u8> {
    [&old[..at], new, &old[at + new.len()..]].concat()
}

/// Writes `two.xtk`, and checks that every command refuses it with this cause, and leaves it alone.
#[track_caller]
fn assert_refused(t: &Sandbox, both: &[u8], cause: &str) {
    t.write("two.xtk", both);
    for line in [
        "decrypt -k key --rm",
        "decrypt -k key -o - <",
        "verify -k key",
        "repair",
        "repair -o copy",
        "protect --remove",
        "rekey -k key --new-key key",
    ] {
        t.sh(&format!("xtink {line} two.xtk")).fails(4, cause);
        assert!(t.read("two.xtk") == both, "{line}");
    }
    t.sh("cat two.xtk | xtink decrypt -k key").fails(4, cause);
    assert!(!t.path("two").exists() && !t.path("copy").exists());
}

/// Runs `recover`, with the start of this file as `--header`.
fn recover(t: &Sandbox, wanted: &[u8]) -> Run {
    t.write("header", &wanted[..wanted.len().min(PAGE)]);
    t.sh("xtink recover -k key --header header two.xtk -o -").fails(4, "xtink file")
}

/// Checks that `recover` chooses neither file by itself, and runs it on each that its hint names.
fn recover_each(t: &Sandbox) -> [Run; 2] {
    let refusal = t.sh("xtink recover -k key two.xtk -o -").fails(4, TWO).prints("");
    let commands = refusal.stderr.split('`').filter(|text| text.starts_with("tail -c"));
    let commands: [&str; 2] = Vec::from_iter(commands).try_into().unwrap();
    commands.map(|command| recover(t, &t.sh(command).ok().stdout))
}

#[test]
fn a_tiny_file_over_any_part_of_a_larger_one() {
    let (t, plaintext) = (Sandbox::new(), pattern(200_000));
    let large = encrypt(&t, &plaintext, "--parity 5");
    let tiny = encrypt(&t, b"tiny", "--parity 5");
    for page in [0, 10] {
        assert_refused(&t, &written_over(&large, page * PAGE, &tiny), "xtink file");
        let mut both = recover_each(&t).map(|run| run.stdout);
        both.sort();
        assert!(both == [plaintext.clone(), b"tiny".into()]);
        recover(&t, &large).prints(&plaintext);
        recover(&t, &tiny).prints("tiny");
    }

    // Over the parity alone, it is like a file that was appended.
    assert_refused(&t, &written_over(&large, 50 * PAGE, &tiny), "xtink file");
    t.sh("xtink recover -k key two.xtk -o -").fails(4, "follows at byte 204800").prints(&plaintext);
    recover(&t, &tiny).prints("tiny");
}

#[test]
fn a_new_version_1_file_over_the_start_of_an_old_one() {
    let (t, plaintext) = (Sandbox::new(), pattern(200_000));
    let (old, new) = (encrypt(&t, &plaintext, "--parity 5"), encrypt(&t, b"new", ""));
    assert_refused(&t, &written_over(&old, 0, &new), TWO);
    t.sh("xtink decrypt -k key --offset 100000 --length 1 two.xtk").fails(4, TWO).prints("");
    // The old file's header is gone, and only its parity can make it again.
    let [first, second] = recover_each(&t);
    first.prints("new");
    second.prints(&plaintext);
}

#[test]
fn the_data_of_one_version_with_the_parity_of_another() {
    let t = Sandbox::new();
    let old = encrypt(&t, &[b'o'; 50_000], "--parity 100");
    let new = encrypt(&t, &[b'n'; 50_000], "--parity 100");
    assert_refused(&t, &written_over(&new, 0, &old[..old.len() / 2]), TWO);
    let [first, second] = recover_each(&t);
    first.prints([b'o'; 50_000]);
    second.prints([b'n'; 50_000]);
    recover(&t, &old).prints([b'o'; 50_000]);
}

#[test]
fn pages_inside_a_version_1_file_never_take_its_place() {
    let t = Sandbox::new();
    let (outer, planted) = (encrypt(&t, &pattern(SIZE), ""), encrypt(&t, b"other", "--parity 5"));
    for at in [1000, 5000] {
        t.write("two.xtk", written_over(&outer, at, &planted[PAGE..]));
        t.sh("xtink decrypt -k key two.xtk -o -").fails(4, "").prints("");
        t.sh("cat two.xtk | xtink decrypt -k key").fails(4, "").prints("");
    }
}

#[test]
fn more_pages_of_another_file_than_the_parity_can_mend() {
    let (t, plaintext) = (Sandbox::new(), pattern(20_000_000));
    let large = encrypt(&t, &plaintext, "--parity 5");
    let intruder = encrypt(&t, &[7; 1_000_000], "--parity 5");
    assert_refused(&t, &written_over(&large, 0, &intruder[..206 * PAGE]), TWO);
    t.sh("xtink recover -k key two.xtk -o -").fails(4, TWO).says("header backup").prints("");
    let saved = recover(&t, &large).stdout;
    assert!(saved[900_000..] == plaintext[900_000..]);

    t.write("two.xtk", written_over(&large, 0, &intruder[..205 * PAGE]));
    t.sh("xtink repair two.xtk").ok();
    assert!(t.read("two.xtk") == large);
}

#[test]
fn what_is_left_of_a_file_is_not_cut_off_the_end_of_one_that_was_written_over_it() {
    let t = Sandbox::new();
    let large = encrypt(&t, &pattern(SIZE), "--parity 5");
    let small = encrypt(&t, &[7; 50_000], "--parity 5");
    assert_refused(&t, &written_over(&large, 0, &small), TWO);
}

#[test]
fn a_file_after_one_that_is_cut_short() {
    let t = Sandbox::new();
    let first = encrypt(&t, &pattern(LEN), "--parity 5");
    for layers in ["--armor", "", "--parity 5"] {
        let second = encrypt(&t, &[7; 50_000], layers);
        assert_refused(&t, &[&first[..first.len() - 100], &second].concat(), "xtink file");
        recover(&t, &first).prints(pattern(LEN));
        if layers != "--armor" {
            recover(&t, &second).prints([7; 50_000]);
        }
    }
}
