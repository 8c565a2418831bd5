//! What the pages say, and what their URLs mean. `browser.rs` has what needs a browser.

use super::*;

/// The status and the HTML that a browser gets.
fn page(served: &Served, path: &str) -> (u16, String) {
    let head = format!("GET {}{path} HTTP/1.1\nHost: localhost\nAccept: text/html\n", served.path);
    let reply = Reply::read(served.send(&head));
    let status = reply.status();
    let html = String::from_utf8(reply.body).unwrap();
    // The style sheet and the script have words of their own.
    (
        status,
        html.split("</style>").nth(1).unwrap_or_default().split("<script>").next().unwrap().into(),
    )
}

#[track_caller]
fn assert_says(served: &Served, path: &str, status: u16, parts: &[&str]) {
    let (found, html) = page(served, path);
    assert_eq!(found, status, "{path}: {html}");
    parts.iter().for_each(|part| assert!(html.contains(part), "{path} lacks {part}: {html}"));
}

/// The first command that a page suggests.
fn command_on(served: &Served, path: &str) -> String {
    let html = page(served, path).1;
    let command = html.split("<code>").nth(1).unwrap().split('<').next().unwrap();
    command.replace("&#39;", "'")
}

#[test]
fn an_error_is_a_page_with_the_name_the_cause_and_the_way_back() {
    let t = show(&["d/cut", "d/good", "d/wiped"]);
    t.sh("xtink keygen -o other; echo x | xtink encrypt -k other -o show/d/foreign.xtk").ok();
    t.sh("seq 100000 | xtink encrypt -k key -o show/d/zeroed.xtk").ok();
    t.edit("show/d/cut.xtk", |file| _ = file.pop());
    t.edit("show/d/wiped.xtk", |file| file[..64].fill(0));
    t.edit("show/d/zeroed.xtk", |file| file[4096..8192].fill(0));
    let served = Served::start(&t, "show");
    for (name, status, cause) in [
        ("foreign", 500, "wrong key"),
        ("cut", 500, "--salvage"),
        ("wiped", 500, "not an xtink file"),
        ("zeroed", 500, "segment 0 (bytes 0-65535) is damaged"),
        ("missing", 404, "moved, renamed or removed"),
    ] {
        for query in ["", "?view"] {
            let parts =
                [&format!("<h1>{name}</h1>"), cause, &format!("href=\"./#row-{name}\">Back")];
            assert_says(&served, &format!("d/{name}{query}"), status, &parts);
        }
    }
    let stranger = Reply::read(served.send("GET /wrong/d/ HTTP/1.1\nHost: localhost\n"));
    let html = String::from_utf8(stranger.body).unwrap();
    assert!(html.contains("Nothing is at this address") && !html.contains(&served.path[1..9]));
}

#[test]
fn later_damage_shows_on_the_page_and_in_the_list_until_it_is_mended() {
    let t = show(&["good"]);
    t.sh("seq 100000 | xtink encrypt -k key -o show/half.xtk; cp show/half.xtk whole").ok();
    t.edit("show/half.xtk", |file| file[200_000] ^= 1);
    let served = Served::start(&t, "show");
    assert_says(
        &served,
        "half?view",
        200,
        &["segment 3", "first 192.0 KiB of 575.1 KiB", "\n30000\n"],
    );
    assert_says(&served, "", 200, &["half</span><strong>Damaged", "good</span><small>"]);
    t.sh("mv whole show/half.xtk").ok();
    assert!(!page(&served, "").1.contains("Damaged"));
}

#[test]
fn what_salvage_gets_past_is_on_the_page() {
    let t = Sandbox::new();
    t.sh("mkdir show; seq 1000 > show/a; seq 9000 > show/b; echo c > show/c").ok();
    t.sh("xtink encrypt -k key --segment-size 1K -o cut.xtk show; cp cut.xtk holed.xtk").ok();
    t.sh("xtink encrypt -k key --segment-size 1K -o gappy.xtk show/b").ok();
    t.edit("gappy.xtk", |file| file[H + R] ^= 1);
    assert_says(
        &Served::start(&t, "--salvage gappy.xtk"),
        "?view",
        200,
        &["zeros stand in for 1024"],
    );

    t.edit("cut.xtk", |file| file.truncate(H + 20 * R));
    for options in ["", "--salvage"] {
        let served = Served::start(&t, &format!("--browse {options} cut.xtk"));
        assert_says(&served, "show/", 200, &["members may be missing"]);
    }
    let served = Served::start(&t, "--browse --salvage cut.xtk");
    assert_says(&served, "show/b?view", 200, &["its end is lost"]);

    // The header of `b` is the first half of segment 5, and its data starts in the second.
    t.edit("holed.xtk", |file| file[H + 5 * R] ^= 1);
    let served = Served::start(&t, "--browse --salvage holed.xtk");
    assert!(get(&served, "show/b").body == [&[0; 512], &t.read("show/b")[512..]].concat());
    assert_says(&served, "show/b?view", 200, &["by the index", "for 512 damaged bytes"]);
    assert!(!page(&served, "show/a?view").1.contains("damaged"));
    assert!(messages(served).contains("holed.xtk: show/b: its header in the archive is damaged"));
}

#[test]
fn an_archive_is_served_as_it_is_now_alone_or_in_a_mirror() {
    let t = show(&["a.avi"]);
    t.sh(
        "mkdir show/d; cp show.tar.xtk show/d/old.tar.xtk; ln -s ../show.tar.xtk show/out.tar.xtk",
    )
    .ok();
    let (alone, mirror) =
        (Served::start(&t, "--browse show.tar.xtk"), Served::start(&t, "--browse show"));
    assert!(
        get(&mirror, "d/old.tar").body == t.sh("xtink decrypt -k key < show.tar.xtk").ok().stdout
    );
    assert_eq!(
        get(&mirror, "d/old.tar?view").field("location"),
        format!("{}d/old.tar/", mirror.path)
    );
    assert_eq!(get(&mirror, "out.tar/plain/a.avi").status(), 404);
    let replacements = ["true", "mv new $old", "cat new > $old"];
    for (contents, replace) in ["a.avi", "2\0", "three\0"].into_iter().zip(replacements) {
        t.write("plain/a.avi", contents);
        let pack = "xtink encrypt -f -k key -o new plain";
        t.sh(&format!("for old in show.tar.xtk show/d/old.tar.xtk; do {pack}; {replace}; done"))
            .ok();
        assert_eq!(text(&alone, "plain/a.avi"), contents);
        assert_eq!(text(&mirror, "d/old.tar/plain/a.avi"), contents);
    }
    assert_says(&mirror, "d/old.tar/plain/", 200, &["a.avi</span><small>6 B"]);
    let command = "/show/d/old.tar.xtk --member plain/a.avi";
    assert_says(&mirror, "d/old.tar/plain/a.avi?view", 200, &[command]);
}

#[test]
fn a_folder_says_why_it_is_empty_and_offers_only_a_playlist_that_has_something() {
    let t = show(&["films/deep/a.mp4", "papers/deep/a.txt"]);
    t.sh("mkdir show/bare; echo > show/bare/plain.mp4").ok();
    let served = Served::start(&t, "show");
    assert_says(&served, "bare/", 200, &["no encrypted files"]);
    let offers =
        ["films/", "papers/", "bare/"].map(|path| page(&served, path).1.contains("playlist.m3u"));
    assert_eq!(offers, [true, false, false]);

    t.sh("ln plain/papers/deep/a.txt plain/papers/deep/b.txt; xtink encrypt -f -k key -o show.tar.xtk plain").ok();
    let served = Served::start(&t, "--browse show.tar.xtk");
    assert_says(&served, "plain/papers/deep/", 200, &["b.txt</span><small>17 B", "href=\"b.txt\""]);
}

#[test]
fn a_list_leaves_out_a_size_that_would_take_reading_the_whole_file() {
    let t = show(&["good"]);
    t.sh("echo a | xtink encrypt -k key --armor -o show/armored.xtk; echo b > show/junk.xtk").ok();
    let rows = ["armored</span><small></small><small>20", "junk</span><small></small><small>20"];
    assert_says(&Served::start(&t, "show"), "", 200, &rows);
}

#[test]
fn a_file_served_alone_has_its_subtitles_and_nothing_else_of_its_folder() {
    let t = show(&["a.mp4", "b.mp4", "b.srt"]);
    t.sh(r"printf '0:01 --> 0:02\nhi' | xtink encrypt -k key -o show/a.en.srt.xtk").ok();
    let served = Served::start(&t, "show/a.mp4.xtk");
    assert_says(&served, "?view", 200, &["src=\"a.mp4?subtitles=a.en.srt\" label=\"en.srt\""]);
    assert!(text(&served, "?subtitles=a.en.srt").ends_with("00:00:02.000\nhi\n"));
    for name in ["b.srt", "b.mp4", "..%2Fshow%2Fa.en.srt"] {
        assert!(!get(&served, &format!("?subtitles={name}")).body.ends_with(b"hi\n"));
    }
    assert_eq!(get(&served, "?subtitles=b.srt").status(), 404);
    assert_eq!(text(&served, "?anything=else"), "a.mp4");
}

#[test]
fn a_url_keeps_its_meaning_when_other_inputs_come_and_go() {
    let t = show(&["work/a", "private/a", "new/a"]);
    let suffixes = |arguments: &str, count| {
        let mut child = t.spawn(&format!("xtink serve -q -k key --token-file t {arguments}"));
        let urls = BufReader::new(child.0.stdout.take().unwrap()).lines().take(count);
        urls.map(|url| url.unwrap().splitn(4, '/').last().unwrap()[32..].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(suffixes("show/work show/private", 2), ["/", "-2/"]);
    assert_eq!(suffixes("show/private/ ./show/work", 2), ["-2/", "/"]);
    t.sh("ln -s show link").ok();
    assert_eq!(suffixes("link/private plain/../show/work", 2), ["-2/", "/"]);
    t.sh("mv show/work away").ok();
    assert_eq!(suffixes("show/work show/private", 1), ["-2/"]);
    assert_eq!(suffixes("show/private/a.xtk show/new/a.xtk", 2), ["-2/a", "-3/a"]);
    // With nothing recorded yet, a missing input still keeps its place.
    t.sh("rm t.urls").ok();
    assert_eq!(suffixes("show/work show/private", 1), ["-2/"]);
    t.write("t.urls", "junk");
    t.sh("xtink serve -k key --token-file t show").fails(1, "t.urls: is not a list");
}

#[test]
fn a_link_to_a_version_of_a_vault_always_gives_that_version() {
    let t = Sandbox::new();
    t.sh(r"mkdir s; printf 'one\0' > s/a.avi; xtink backup --init -k key s v").ok();
    let mut served = Served::start(&t, "--token-file token v");
    let html = page(&served, "").1;
    let first = html.split('"').find(|part| part.contains("@1-")).unwrap();
    t.sh(r"printf 'second\0' > s/a.avi; xtink backup -k key s v").ok();
    assert_says(&served, "", 200, &["Version 1 of 2"]);

    served = Served::start(&t, "--token-file token v");
    assert_eq!(text(&served, "s/a.avi"), "second\0");
    served.path = first.into();
    assert_eq!(text(&served, "s/a.avi"), "one\0");
    assert!(text(&served, "playlist.m3u").contains(&format!("{first}s/a.avi")));
    let command = command_on(&served, "s/a.avi?view");
    t.sh(&format!("cd /; {command} --player true")).ok();
    served.path = first.replace("@1-", "@3-");
    assert_says(&served, "s/", 404, &["Version 2"]);
}

#[test]
fn open_gives_the_browser_a_private_file_and_no_token() {
    let t = show(&["a.mp4"]);
    t.write(
        "browser",
        "#!/bin/sh\n{ echo \"$@$XTINK_PASSPHRASE\"; ls -l \"$1\"; cat \"$1\"; } > s; mv s seen\n",
    );
    t.sh("chmod +x browser; mkdir tmp").ok();
    let serve =
        "env TMPDIR=tmp XTINK_PASSPHRASE=hidden BROWSER=none:./browser xtink serve -k key --open";
    let mut served = start(&t, &format!("{serve} show/a.mp4.xtk"));
    wait_until(|| t.path("seen").exists());
    let seen = String::from_utf8(t.read("seen")).unwrap();
    let (arguments, file) = seen.split_once("-rw-------").unwrap();
    assert!(arguments.ends_with(".html\n") && !arguments.contains(&served.path[1..33]), "{seen}");
    assert!(file.contains(&format!("url={}?view", served.url)), "{seen}");
    served.child.signal(rustix::process::Signal::TERM);
    served.child.wait();
    t.sh("ls -A tmp").ok().prints("");
    for (browser, ending) in [("./browser %s -new", ".html -new\n"), ("sh browser", ".html\n")] {
        t.sh("rm seen").ok();
        let serve = format!("env TMPDIR=tmp BROWSER='{browser}' xtink serve -k key --open show");
        let _served = start(&t, &serve);
        wait_until(|| t.path("seen").exists());
        let seen = String::from_utf8(t.read("seen")).unwrap();
        assert!(seen.contains(&format!("{ending}-rw-------")), "{seen}");
    }
    t.sh("BROWSER=none xtink serve -k key --open show")
        .fails(1, "none: no such program")
        .prints("");
}

#[test]
fn the_notice_on_mending_a_url_names_a_command_that_works() {
    let t = Sandbox::new();
    t.sh("seq 30000 | xtink encrypt -k key --parity=5 -o a.xtk; cp a.xtk whole").ok();
    t.edit("a.xtk", |file| file[50_000] ^= 1);
    let file = t.read("a.xtk");
    let mock = crate::web::Mock::start(move |request| request.partial(&file, "1"));
    let served = start(&t, &format!("xtink serve -k key {}/a.xtk", mock.url));
    assert!(text(&served, "").ends_with("\n30000\n"));
    t.sh(messages(served).split('`').nth(1).unwrap()).ok();
    assert!(t.read("OUT") == t.read("whole"));
}

#[test]
fn a_suggested_command_runs_from_any_folder() {
    let t = Sandbox::new();
    t.write("it's.avi", pattern(LEN));
    t.sh(
        "mkdir m; xtink encrypt -k key --context=-a\\ b --segment-size 1K -o m/it\\'s.avi.xtk it*",
    )
    .ok();
    t.edit("m/it's.avi.xtk", |file| _ = file.pop());
    let serve = "env XTINK_KEY_FILE=key xtink serve --context=-a\\ b --salvage m";
    let command = command_on(&start(&t, serve), "it%27s.avi?view");
    t.sh(&format!("cd /; {command} --player true")).ok();
}

#[test]
fn a_damaged_pack_gets_advice_that_works_and_is_opened_again_once_replaced() {
    let t = Sandbox::new();
    t.sh("mkdir s").ok();
    let noise = t.sh("head -c 300000 /dev/urandom | tee s/a").ok().stdout;
    t.sh("xtink backup --init -k key s v").ok();
    let found = t.sh("find v -type f -size +200k").ok();
    let pack = found.text().trim();
    t.sh(&format!("cp {pack} whole; cp {pack} bad")).ok();
    t.edit("bad", |file| file[1000] ^= 1);
    let replace = |with: &str| t.sh(&format!("cp {with} new; mv new {pack}")).ok();

    replace("bad");
    let served = Served::start(&t, "v");
    let command = command_on(&served, "s/a?view");
    assert_says(&served, "s/", 200, &["<strong>Damaged"]);
    replace("whole");
    assert!(!page(&served, "s/").1.contains("Damaged"));
    assert!(get(&served, "s/a").body == noise);
    // This time it is rewritten while it is open.
    t.sh(&format!("cp whole new; xtink protect new; cat new > {pack}")).ok();
    assert!(get(&served, "s/a").body == noise);

    replace("bad");
    t.sh(&format!("cd /; {command}")).fails(4, "is damaged");
    t.sh("xtink backup -k key s v").ok();
    assert!(get(&Served::start(&t, "v"), "s/a").body == noise);
}

#[test]
fn an_archive_at_a_url_is_opened_again_once_replaced() {
    let t = Sandbox::new();
    let pack = |len| {
        t.write("s/a", pattern(len));
        t.sh("xtink encrypt -f --no-sync -k key --segment-size 1K -o s.xtk s").ok();
    };
    t.sh("mkdir s").ok();
    pack(400_000);
    let stored = t.path("s.xtk");
    let mock = crate::web::Mock::start(move |it| it.answer(&std::fs::read(&stored).unwrap(), ""));
    let served = Served::start(&t, &format!("--browse {}/s.xtk", mock.url));
    // A seek learns of the change from its tags, since this server has no ETag.
    pack(400_001);
    let seek = format!("GET {}s/a HTTP/1.1\nHost: localhost\nRange: bytes=200000-\n", served.path);
    assert!(Reply::read(served.send(&seek)).body == pattern(400_001)[200_000..]);
    // A page reads nothing of the archive, and has to look.
    t.write("s/new", "new");
    pack(400_002);
    wait_until(|| text(&served, "s/").contains("href=\"new\""));
    assert_eq!(text(&served, "s/new"), "new");
}

#[test]
fn a_folder_is_a_grid_if_it_is_mostly_pictures_and_what_goes_with_them() {
    let t = show(&[
        "photos/1.jpg",
        "photos/1.CR2",
        "photos/1.jpg.json",
        "photos/2.jpg",
        "photos/2.jpg.json",
        "albums/folder.jpg",
        "albums/a/1.mp3",
        "albums/b/1.mp3",
        "films/a.mp4",
        "films/a.jpg",
    ]);
    let served = Served::start(&t, "show");
    for (path, style, other) in [
        ("photos/", "grid", "list"),
        ("albums/", "list", "grid"),
        ("films/", "list", "grid"),
        ("photos/?show=list", "list", "grid"),
        ("albums/?show=grid", "grid", "list"),
    ] {
        let parts = [&*format!("class=\"{style}\""), &format!("href=\"?show={other}\"")];
        assert_says(&served, path, 200, &parts);
    }
    let grid = page(&served, "photos/").1;
    assert!(grid.find("<span>2.jpg<").unwrap() < grid.find("<span>1.CR2<").unwrap());
    assert!(!page(&served, "albums/a/").1.contains("show="));
}

#[test]
#[ignore = "needs wget and rclone"]
fn wget_and_rclone_copy_the_files_and_no_pages_of_theirs() {
    let t = show(&["a b.mp4", "d/1.jpg", "d/2.jpg", "d/e/notes"]);
    let served = Served::start(&t, "show");
    t.sh(&format!(
        "set -e; export no_proxy=127.0.0.1
        wget -q -r -nH --cut-dirs=1 -P by-wget {url}
        rclone --config /dev/null copy --http-url {url} :http: by-rclone
        for copy in by-wget by-rclone; do diff -r -x index.html -x playlist.m3u plain $copy; done",
        url = served.url
    ))
    .ok();
}
