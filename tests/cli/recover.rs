//! `recover`.

use serde_json::json;

use crate::sandbox::*;

#[test]
fn recover_keeps_its_output_and_lists_the_gaps() {
    let (t, mut expected) = (Sandbox::with_file(), pattern(LEN));
    t.sh("cp a.xtk b.xtk; xtink recover -k key a.xtk -o -").ok().prints(&expected);
    t.edit("a.xtk", |file| _ = file.drain(H + R + 9..H + R + 99));
    t.edit("b.xtk", |file| file.truncate(H + 3 * R));
    t.sh("xtink recover -k key b.xtk a.xtk -o -").ok().prints(&expected);
    t.sh("xtink recover -k key b.xtk -o -").fails(4, "truncated").prints(&expected[..3 * S]);

    expected[S..2 * S].fill(0);
    t.sh("cat a.xtk | xtink recover -k key - -o -")
        .fails(4, "segment 1 (bytes 1024-2047)")
        .prints(&expected);
    let gap = json!({ "first_segment": 1, "last_segment": 1, "offset": 1024, "length": 1024 });
    assert_eq!(
        t.sh("xtink recover -k key --json a.xtk -o out").fails(4, "incomplete").json(),
        json!({ "file": "a.xtk", "ok": false, "truncated": false, "damaged": [gap] })
    );
    assert_eq!((t.read("out"), t.mode("out")), (expected, 0o600));
}

#[test]
fn recover_gets_past_a_damaged_header_or_takes_a_backup() {
    let t = Sandbox::with_file();
    t.sh("xtink inspect --save-header h a.xtk").ok();
    t.edit("a.xtk", |file| file[H - 40..H].fill(0));
    t.sh("xtink recover -k key a.xtk -o -").ok().prints(pattern(LEN));
    t.edit("a.xtk", |file| file[70] ^= 1);
    t.sh("xtink recover -k key a.xtk -o out").fails(4, "the header is damaged");
    t.edit("a.xtk", |file| file[..H].fill(0));
    t.sh("xtink recover -k key a.xtk -o out").fails(4, "--header");
    t.sh("xtink recover -k key a.xtk h -o -").ok().prints(pattern(LEN));
    t.sh("xtink recover -k key --header h a.xtk -o -").ok().prints(pattern(LEN));

    t.sh("echo old > out; xtink recover -k key h -f -o out").fails(4, "no authentic segment");
    assert_eq!(t.read("out"), b"old\n");
}

#[test]
fn recover_never_blames_the_passphrase_for_a_damaged_header() {
    let t = Sandbox::new();
    let file = t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {CHEAP}")).ok().stdout;
    // The context flag, the memory, the passes and the box.
    for i in [10, 54, 58, 100] {
        t.write("a.xtk", [&file[..i], &[file[i] ^ 1], &file[i + 1..]].concat());
        t.sh("XTINK_PASSPHRASE=pw xtink recover a.xtk -o out").fails(4, "the header is damaged");
    }
}

#[test]
fn recover_finds_a_header_behind_other_bytes() {
    let t = Sandbox::with_file();
    for prefix in [&b"x"[..], b"\xef\xbb\xbf", b"Last login: Monday \x89XTK\n", &[0; 100_000]] {
        t.write("b.xtk", [prefix, &t.read("a.xtk")].concat());
        t.sh("xtink recover -k key b.xtk -o -").ok().prints(pattern(LEN));
    }
    t.sh("{ echo hello; echo short | xtink encrypt -k key; } | xtink recover -k key - -o -")
        .ok()
        .prints("short\n");
}

#[test]
fn a_header_is_found_when_it_is_both_displaced_and_damaged() {
    let t = Sandbox::with_file();
    t.edit("a.xtk", |file| {
        file[H - 1] ^= 1;
        file.splice(..0, *b"hello\n");
    });
    t.sh("xtink recover -k key a.xtk -o -").ok().says("skipped 6 ").prints(pattern(LEN));
    t.sh("xtink recover -k key --header a.xtk a.xtk -o -").ok().prints(pattern(LEN));
    t.sh("xtink join -k key a.xtk -o -").fails(4, "xtink recover").prints("");
}

#[test]
#[ignore = "needs strace"]
fn recover_takes_an_unreadable_block_for_damage() {
    let t = Sandbox::with_file();
    let recover =
        format!("{STRACE} -P a.xtk -e inject=pread64:error=EIO xtink recover -k key -o -");
    t.sh(&format!("cp a.xtk b.xtk; {recover} a.xtk b.xtk"))
        .ok()
        .says("unreadable")
        .prints(pattern(LEN));
}

#[test]
fn recover_uses_parity_and_goes_on_beyond_its_reach() {
    let (t, plaintext) = (Sandbox::new(), pattern(400_000));
    t.write("a", &plaintext);
    t.sh("xtink encrypt -k key --segment-size 1K --parity 5% a").ok();
    t.edit("a.xtk", |file| file[..4096].fill(0));
    for command in ["join", "recover"] {
        t.sh(&format!("xtink {command} -k key a.xtk -o -")).ok().says("repair").prints(&plaintext);
    }

    t.sh("xtink encrypt -f -k key --segment-size 1K --parity 5% a").ok();
    t.edit("a.xtk", |file| file[100_000..300_000].fill(0));
    let kept = t.sh("xtink recover -k key a.xtk -o -").fails(4, "incomplete").stdout;
    assert!(kept[..80_000] == plaintext[..80_000] && kept[320_000..] == plaintext[320_000..]);
    t.sh("xtink join -k key a.xtk -o -").fails(4, "xtink recover").prints("");
}

#[test]
fn recover_keeps_what_comes_before_a_cut_in_armor() {
    let (t, plaintext) = (Sandbox::new(), pattern(LEN));
    t.write("a", &plaintext);
    t.sh("xtink encrypt -k key --segment-size 1K --armor a; head -n 80 a.xtk > cut.xtk").ok();
    let run = t.sh("xtink recover -k key cut.xtk -o -").fails(4, "armor").says("truncated");
    run.prints(&plaintext[..3 * S]);
    t.sh("xtink join -k key cut.xtk -o -").fails(4, "armor").prints("");

    // With parity inside, what is cut off the end can be made again.
    t.sh("xtink encrypt -k key --armor --parity 5% < a | head -n 200 > cut.xtk").ok();
    t.sh("xtink recover -k key cut.xtk -o -").ok().says("armor").prints(&plaintext);
}

#[test]
fn recover_does_not_pass_over_a_second_file_in_silence() {
    let t = Sandbox::with_file();
    t.sh("xtink encrypt -k key -o b.xtk key; xtink recover -q -k key a.xtk b.xtk -o out")
        .fails(4, "b.xtk: is another xtink file");
    assert_eq!(t.read("out"), pattern(LEN));
}

#[test]
fn a_second_file_after_the_first_is_placed_and_is_no_success() {
    let t = Sandbox::with_file();
    let at = t.read("a.xtk").len();
    t.sh("echo second | xtink encrypt -k key | cat a.xtk - > two.xtk").ok();
    let message = format!("a second xtink file follows at byte {at}");
    let tail = format!("tail -c +{} two.xtk", at + 1);
    let run = t.sh("xtink recover -q -k key --json two.xtk -o out").fails(4, &message).says(&tail);
    assert_eq!((&run.json()["ok"], t.read("out")), (&json!(false), pattern(LEN)));
    t.sh(&format!("{tail} | xtink decrypt -k key")).ok().prints("second\n");
    t.sh("cat two.xtk | xtink recover -k key - -o -").fails(4, &message).prints(pattern(LEN));
    t.sh("xtink join -k key two.xtk -o -").fails(4, &message).prints("");
}

#[test]
fn a_second_file_is_no_success_whatever_layers_the_two_have() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    let all = ["", "--armor", "--parity 5%"];
    for (first, second) in all.into_iter().flat_map(|first| all.map(|second| (first, second))) {
        let encrypt = |layers| t.sh(&format!("xtink encrypt -k key {layers} < a")).ok().stdout;
        let file = encrypt(first);
        t.write("two", [&file[..], &encrypt(second)].concat());
        // Armor can say only that something follows it, unless that is armor too.
        let place = format!("at byte {}\n", file.len());
        let place =
            if first == "--armor" && second != first { "follows its END line" } else { &place };
        for command in ["join", "recover"] {
            t.sh(&format!("xtink {command} -k key two -o -")).fails(4, place);
        }
    }
}
