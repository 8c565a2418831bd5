//! What damage to an archive costs.

use super::*;

/// Extracts from a file and from a pipe, and checks which files come out.
#[track_caller]
fn extracts(t: &Sandbox, files: &str, message: &str) {
    for input in ["top.tar.xtk", "-"] {
        t.sh(&format!("rm -rf out; cat top.tar.xtk | xtink extract -k key {input} -o out"))
            .fails(4, message);
        assert_eq!(leaves(&t.path("out/top")).concat(), files, "{input}");
        assert!(files.chars().all(|name| t.read(format!("out/top/{name}")) == pattern(LEN)));
    }
}

#[test]
fn a_damaged_member_is_named_and_costs_no_other() {
    // The first of these segments holds the header of b, and the second some of its data.
    for segment in [6, 8] {
        let t = with_five_files("");
        t.edit("top.tar.xtk", |file| file[H + segment * R] ^= 1);
        extracts(&t, "acde", "top/b: lost: segment");
        for verify in ["xtink verify top.tar.xtk", "cat top.tar.xtk | xtink verify"] {
            let run = t.sh(&format!("{verify} -k key")).fails(4, "damaged");
            assert!(run.text().ends_with(": damaged member: top/b\n"), "{}", run.text());
            let report = t.sh(&format!("{verify} -k key --json")).json();
            assert_eq!(report["members"], serde_json::json!(["top/b"]));
        }
        t.sh("cat top.tar.xtk | xtink extract -k key - top/c -o -").ok().prints(pattern(LEN));
    }
}

#[test]
fn a_damaged_index_costs_nothing_else() {
    let t = with_five_files("");
    t.edit("top.tar.xtk", |file| file[H + 28 * R] ^= 1);
    extracts(&t, "abcde", "segment 28");
    let run = t.sh("xtink list -k key top.tar.xtk").fails(4, "segment 28");
    assert!(run.text().ends_with("top/e\n") && !run.stderr.contains("lost"), "{}", run.stderr);
    t.sh("xtink extract -k key top.tar.xtk top/e -o -").ok().says("damaged").prints(pattern(LEN));
}

#[test]
fn without_the_first_header_the_index_still_leads_to_members_but_the_run_fails() {
    let t = with_five_files("");
    t.edit("top.tar.xtk", |file| file[H] ^= 1);
    for input in ["top.tar.xtk", "- < top.tar.xtk"] {
        t.sh(&format!("cat top.tar.xtk | xtink extract -k key -o - {input} top/d"))
            .fails(4, "nothing confirms")
            .prints(pattern(LEN));
    }
}

#[test]
fn a_member_that_no_index_confirms_needs_salvage() {
    let t = with_five_files("");
    // These hold the header of b, and the index.
    t.edit("top.tar.xtk", |file| [6, 28].iter().for_each(|i| file[H + i * R] ^= 1));
    extracts(&t, "a", "top/c: not extracted");
    for input in ["top.tar.xtk", "-"] {
        let extract =
            |options| t.sh(&format!("cat top.tar.xtk | xtink extract -k key {input} {options}"));
        extract("top/a -o -").ok().says("damaged").prints(pattern(LEN));
        extract("top/d -o -").fails(4, "--salvage").prints("");
        extract("top/d -o - --salvage").fails(4, "nothing confirms").prints(pattern(LEN));
        extract("-f -o all --salvage").fails(4, "nothing confirms");
        assert_eq!(leaves(&t.path("all/top")).concat(), "acde");
    }
}

#[test]
fn a_stored_file_that_imitates_a_header_is_not_written_after_damage() {
    let stamp = [&b"xtkm"[..], &4096u64.to_le_bytes()].concat();
    let forged = Tar(vec![b'.'; 3072]).with(b'0', "top/.bashrc", b"forged", |header| {
        header.as_mut_bytes()[500..].copy_from_slice(&stamp);
    });
    let t = Sandbox::new();
    put(t.path("top/upload"), forged.0);
    put(t.path("top/z"), "genuine");
    t.sh("xtink encrypt -k key --segment-size 1K top").ok();
    t.edit("top.tar.xtk", |file| file[H] ^= 1);
    t.sh("cat top.tar.xtk | xtink extract -k key - -o out").fails(4, ".bashrc: not extracted");
    assert_eq!(leaves(&t.path("out")), ["top/z"]);
    assert_eq!(t.read("out/top/z"), b"genuine");
}

#[test]
fn no_header_is_guessed_after_damage_to_another_programs_tar() {
    let inner = Tar::default().file("inner", "x").0;
    let tar = Tar::default().file("a", pattern(512)).file("b", [pattern(512), inner].concat());
    let t = Sandbox::new();
    t.write("tar", tar.file("c", "x").end());
    t.sh("xtink encrypt -k key --segment-size 1K tar").ok();
    t.edit("tar.xtk", |file| file[H + R] ^= 1);
    t.sh("xtink extract -k key tar.xtk -o out --salvage")
        .fails(4, "any members from byte 1024 on are lost")
        .says("xtink recover");
    assert_eq!(leaves(&t.path("out")), ["a"]);
}

#[test]
fn a_cut_archive_gives_what_comes_before_the_cut() {
    let t = with_five_files("");
    t.edit("top.tar.xtk", |file| file.truncate(H + 14 * R + 7));
    extracts(&t, "ab", "top/c: lost");
    let report = t.sh("xtink verify -k key top.tar.xtk").fails(4, "truncated");
    assert!(report.text().contains("member: top/c\n") && report.text().contains("any members"));
}

#[test]
fn lost_and_added_bytes_cost_only_the_members_that_they_touch() {
    for added in [0, 300] {
        let t = with_five_files("");
        let at = H + 8 * R + 10;
        t.edit("top.tar.xtk", |file| drop(file.splice(at..at + 100, vec![0; added])));
        t.sh("xtink extract -k key top.tar.xtk -o out").fails(4, "top/b: lost");
        assert_eq!(leaves(&t.path("out/top")).concat(), "acde");
        let report = t.sh("xtink verify -k key --json top.tar.xtk").json();
        assert_eq!(report["members"], serde_json::json!(["top/b"]));
    }
}

#[test]
fn parity_mends_what_it_can_and_the_rest_costs_only_its_members() {
    let t = with_five_files("--parity 5");
    t.edit("top.tar.xtk", |file| file[9000] ^= 1);
    t.sh("xtink extract -k key top.tar.xtk -o mended").ok().says("xtink repair");
    assert_eq!(snapshot(&t.path("mended/top")), snapshot(&t.path("top")));
    t.edit("top.tar.xtk", |file| file[8192..20_000].fill(0));
    extracts(&t, "ae", "top/c: lost");
}
