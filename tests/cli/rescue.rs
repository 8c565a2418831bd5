//! `join`, `recover` and `inspect` on files that were cut up, run together or wrapped in layers.

use serde_json::{Value, json};

use crate::sandbox::*;
use crate::web::Mock;

fn objects(run: &Run) -> Vec<Value> {
    run.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn pieces_cut_by_another_program_are_joined() {
    let t = Sandbox::with_file();
    for size in [100, 1500, 2200] {
        t.sh(&format!("rm -rf p; mkdir p; split -b {size} a.xtk p/")).ok();
        for line in ["xtink join -k key p -o -", "xtink recover -k key p/* -o -"] {
            assert_eq!(t.sh(line).ok().prints(pattern(LEN)).stderr, "");
        }
    }
    t.sh("xtink join -k key p/ac p/aa p/ab -o -").ok().prints(pattern(LEN));
    t.sh("xtink join -k key p/aa p/ac -o -")
        .fails(4, "missing segments: from 1 to the end\n")
        .prints("");
}

#[test]
fn pieces_that_cannot_be_put_in_order_get_a_hint() {
    let t = Sandbox::with_file();
    t.sh("split -b 700 a.xtk; xtink join -k key $(ls -r x*) -o out").fails(4, "`cat` them");
    assert!(!t.path("out").exists());
}

#[test]
fn pieces_of_a_file_with_layers_are_joined_in_order() {
    let (t, plaintext) = (Sandbox::new(), pattern(99_000));
    t.write("a", &plaintext);
    for layers in ["--armor", "--parity 5%", "--armor --parity 5%"] {
        for size in [3000, 30_000] {
            t.sh(&format!("rm -f x*; xtink encrypt -k key {layers} < a | split -b {size}")).ok();
            for command in ["join", "recover"] {
                let run = t.sh(&format!("xtink {command} -k key x* -o -")).ok().prints(&plaintext);
                assert_eq!(run.stderr, "");
            }
        }
        t.sh("xtink join -k key xaa xac xab -o -").fails(4, "`cat` them").prints("");
    }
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
fn every_layer_is_seen_through_from_a_file_a_pipe_and_a_url() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    for (layer, armor, parity) in [("--armor", true, None), ("--parity 5%", false, Some(5))] {
        t.sh(&format!("xtink encrypt -f -k key {layer} a")).ok();
        let file = t.read("a.xtk");
        let site = Mock::start(move |request| request.partial(&file, "1"));
        for input in ["a.xtk", "-", &format!("{}/a.xtk", site.url)] {
            for command in ["join", "recover"] {
                let line = format!("cat a.xtk | xtink {command} -k key {input} -o -");
                t.sh(&line).ok().prints(pattern(LEN));
            }
            let json = t.sh(&format!("cat a.xtk | xtink inspect --json {input}")).ok().json();
            assert_eq!(json["plaintext_size"], LEN);
            assert_eq!((json["armor"] == true, json["parity"].as_u64()), (armor, parity));
        }
    }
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
fn json_has_an_object_for_every_input_whatever_fails() {
    let t = Sandbox::with_file();
    let file = t.read("a.xtk");
    let calls = std::sync::atomic::AtomicBool::new(false);
    let site =
        Mock::start(move |request| match calls.swap(true, std::sync::atomic::Ordering::Relaxed) {
            false => request.partial(&[&file[..], &[0; 3 << 20]].concat(), "1"),
            true => request.partial(&file, "2"),
        });
    let line = format!("xtink inspect --json missing key a.xtk {}/a.xtk", site.url);
    let run = t.sh(&line);
    assert_ne!(run.status, 0);
    let failed: Vec<_> = objects(&run).iter().map(|it| it["error"].is_string()).collect();
    assert_eq!(failed, [true, true, false, true]);

    for (options, status) in [("-k missing a.xtk", 1), ("-k key missing", 1), ("-k key key", 4)] {
        let json = t.sh(&format!("xtink recover --json {options} -o out")).fails(status, "").json();
        assert!(json["ok"] == false && json["error"].is_string(), "{options}");
    }
}

#[test]
fn inspect_walks_a_tree_in_order() {
    let t = Sandbox::with_file();
    t.sh("mkdir -p v/b; cp a.xtk v/c.xtk; cp a.xtk v/b/x.xtk; head -c 2000 a.xtk > v/a.xtk").ok();
    let run = t.sh("xtink inspect --recursive --json v").fails(4, "v/a.xtk");
    let sizes: Vec<_> =
        objects(&run).iter().map(|it| json!([it["file"], it["plaintext_size"]])).collect();
    assert_eq!(json!(sizes), json!([["v/a.xtk", null], ["v/b/x.xtk", LEN], ["v/c.xtk", LEN]]));
    t.sh("xtink inspect --recursive --save-header h v").fails(2, "--save-header");
}

#[test]
fn many_threads_in_little_address_space_never_abort() {
    let t = Sandbox::new();
    t.write("a", pattern(8 << 20));
    // The binary itself has to fit, and one built for tests is large.
    let least = (20..400).step_by(4).map(|mebibytes| mebibytes * 1024).find(|limit| {
        t.sh(&format!("ulimit -v {limit}; xtink encrypt -j 1 -k key a -o -")).status == 0
    });
    for extra in (0..40).map(|step| 1024 + step * step * 211) {
        let limit = least.unwrap() + extra;
        let run =
            t.sh(&format!("ulimit -v {limit}; xtink encrypt -j 64 -k key a -o - > /dev/null"));
        assert_eq!(run.status, 0, "{limit}: {}", run.stderr);
    }
}
