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
fn a_member_that_nothing_confirms_is_written_but_fails_the_run() {
    // Either the first header is lost, or the header of b and the index.
    for (segments, warning_for_a) in [(&[0][..], None), (&[6, 28], Some("damaged"))] {
        let t = with_five_files("");
        t.edit("top.tar.xtk", |file| segments.iter().for_each(|i| file[H + i * R] ^= 1));
        for input in ["top.tar.xtk", "- < top.tar.xtk"] {
            let extract = |name| t.sh(&format!("xtink extract -k key -o - {input} top/{name}"));
            extract("d").fails(4, "nothing confirms").prints(pattern(LEN));
            if let Some(warning) = warning_for_a {
                extract("a").ok().says(warning).prints(pattern(LEN));
            }
        }
    }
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
