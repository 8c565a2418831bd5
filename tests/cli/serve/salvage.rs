//! `--salvage`: what is authentic at its own offset, and zeros for the rest.

use std::ops::Range;

use super::*;

#[test]
fn authentic_segments_keep_their_offsets_and_gaps_are_named() {
    type Edit = fn(&mut Vec<u8>);
    let cases: [(Edit, Range<usize>, usize, &str); 6] = [
        (|file| file[H + R + 5] ^= 1, S..2 * S, LEN, "bytes 1024-2047"),
        (|file| _ = file.drain(H + R + 5..H + 2 * R + 9), S..3 * S, LEN, "bytes 1024-3071"),
        (|file| file.insert(H + 5, 7), 0..S, LEN, "bytes 0-1023"),
        (|file| file.truncate(H + 3 * R + 500), 0..0, 3 * S, "first 3072 bytes"),
        (|file| file[H - 1] ^= 1, 0..0, LEN, "header"),
        (|_| {}, 0..0, LEN, ""),
    ];
    for (edit, gap, len, message) in cases {
        let t = Sandbox::with_file();
        t.edit("a.xtk", edit);
        t.sh("mkdir show; cp a.xtk show").ok();
        let mut expected = pattern(len);
        expected[gap].fill(0);
        for (input, path) in [("a.xtk", ""), ("show", "a")] {
            let served = Served::start(&t, &format!("--salvage {input}"));
            assert!(get(&served, path).body == expected, "{message}");
            let messages = messages(served);
            assert!(messages.contains(message), "{message}: {messages}");
            assert_eq!(messages.lines().count(), usize::from(!message.is_empty()), "{messages}");
        }
    }
}

#[test]
fn without_the_option_the_error_names_it() {
    let t = Sandbox::with_file();
    t.edit("a.xtk", |file| file[H + R] ^= 1);
    let served = Served::start(&t, "a.xtk");
    assert!(served.get("").body.len() <= S);
    assert!(messages(served).contains("--salvage"));

    t.edit("a.xtk", |file| file.truncate(H + 3 * R));
    t.sh("xtink serve -k key a.xtk").fails(4, "--salvage");
    t.sh("xtink play -k key --player true a.xtk").fails(4, "--salvage");
    t.sh("xtink play -k key --player true --salvage a.xtk").ok().says("bytes 1024-2047");
}

#[test]
fn a_download_that_grows_is_served_as_far_as_it_has_got() {
    let t = Sandbox::with_file();
    let whole = t.read("a.xtk");
    t.write("a.xtk", &whole[..H + R + 9]);
    let served = Served::start(&t, "--salvage a.xtk");
    assert!(served.get("").body == pattern(S));
    t.write("a.xtk", whole);
    assert!(served.get("").body == pattern(LEN));
}

#[test]
fn a_url_is_salvaged_as_its_damage_is_met() {
    let t = Sandbox::with_file();
    t.edit("a.xtk", |file| file[H] ^= 1);
    let file = t.read("a.xtk");
    let mock = crate::web::Mock::start(move |request| request.partial(&file, "1"));
    let served = Served::start(&t, &format!("--salvage {}/a.xtk", mock.url));
    assert!(served.get("").body == [&[0; S], &pattern(LEN)[S..]].concat());
    assert!(messages(served).contains("bytes 0-1023"));
}

#[test]
fn a_cut_archive_gives_the_members_that_it_still_has() {
    let t = Sandbox::new();
    t.sh("mkdir show; echo whole > show/a").ok();
    t.write("show/b", pattern(100_000));
    t.sh("xtink encrypt -k key --segment-size 1K -o show.xtk show").ok();
    t.edit("show.xtk", |file| file.truncate(H + 50 * R));
    let served = Served::start(&t, "--browse --salvage show.xtk");
    assert_eq!(text(&served, "show/a"), "whole\n");
    let part = get(&served, "show/b");
    assert_eq!(part.field("content-length"), part.body.len().to_string());
    assert!(part.body.len() > 40_000 && pattern(100_000).starts_with(&part.body));
}

#[test]
fn a_file_that_ends_at_the_cut_cannot_supply_an_index() {
    let t = Sandbox::new();
    let pack = "xtink encrypt -f -k key --segment-size 1K -o show.xtk show";
    t.sh(&format!("mkdir show; echo a > show/a; echo forged > show/b; {pack}")).ok();
    // All that followed the header of `a` becomes its data, and so stays where it was.
    let forged = t.sh("xtink decrypt -k key < show.xtk").ok().stdout;
    t.write("show/a", [&forged[1024..], &pattern(5000)].concat());
    t.sh(pack).ok();
    t.edit("show.xtk", |file| file.truncate(H + forged.len() / 1024 * R));
    let served = Served::start(&t, "--browse --salvage show.xtk");
    assert_eq!(get(&served, "show/b").status(), 404);
}
