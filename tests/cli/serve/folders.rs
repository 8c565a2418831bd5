//! A folder, or an archive, under one URL.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::*;

const NAMES: [&str; 4] = ["e10.mp4", "e2.mp4", "extras/a b.mkv", "notes.txt"];

fn links(page: &str) -> String {
    let links = page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    links.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_folder_and_an_archive_have_the_same_pages_files_and_playlist() {
    let t = show(&NAMES);
    t.write("show/not-encrypted.mp4", "plain");
    for arguments in ["show", "show/", "--browse show.tar.xtk", "--browse - < show.tar.xtk"] {
        let served = Served::start(&t, arguments);
        let top = if arguments.starts_with("show") { "" } else { "plain/" };
        assert!(served.url.ends_with('/'));
        let page = text(&served, top);
        assert!(links(&page).ends_with("extras/ e2.mp4 e10.mp4 notes.txt"), "{page}");
        assert!(page.contains("<small>9 B</small><small>20"), "{page}");
        assert_eq!(text(&served, &format!("{top}extras/a%20b.mkv")), NAMES[2]);

        let playlist = text(&served, "playlist.m3u").replace(&format!("{}{top}", served.url), "");
        let items: Vec<_> = playlist.lines().filter(|line| !line.starts_with('#')).collect();
        assert_eq!(items, ["e2.mp4", "e10.mp4", "extras/a%20b.mkv"]);
        for (path, status) in
            [("extras", 302), ("e2.mp4.xtk", 404), ("not-encrypted.mp4", 404), ("e2.mp4/", 404)]
        {
            assert_eq!(get(&served, &format!("{top}{path}")).status(), status, "{path}");
        }
    }
    let tar = t.sh("xtink decrypt -k key -o - show.tar.xtk").ok().stdout;
    assert!(Served::start(&t, "show.tar.xtk").get("").body == tar);
    t.sh("xtink serve -k key --browse show/e2.mp4.xtk").fails(1, "not an archive");
}

#[test]
fn the_token_and_the_host_are_checked_on_every_route() {
    let t = show(&NAMES);
    let served = Served::start(&t, "show");
    for path in ["", "extras", "extras/", "playlist.m3u", "notes.txt", "missing"] {
        assert!(get(&served, path).field("content-security-policy").starts_with("sandbox"));
        let status = |token: &str, host| {
            Reply::read(served.send(&format!("GET {token}{path} HTTP/1.1\nHost: {host}\n")))
                .status()
        };
        assert_eq!(status(&served.path, "rebound.example"), 403);
        assert_eq!(status(&format!("/{:032}/", 0), "localhost"), 404);
        assert_eq!(status("/", "localhost"), 404);
    }
}

#[test]
fn nothing_outside_the_folder_can_be_reached() {
    let t = show(&["inside", "sub/deep"]);
    t.sh("mkdir show-too; echo secret | xtink encrypt -k key -o show-too/out.xtk; cd show
          ln -s ../show-too/out.xtk file.xtk; ln -s \"$PWD/../show-too\" folder; ln -s .. up
          ln -s . loop; ln -s self.xtk self.xtk; ln -s sub/deep.xtk alias.xtk; mkfifo fifo.xtk
          cp inside.xtk ..xtk; cp inside.xtk ...xtk; cp inside.xtk .xtk")
        .ok();
    let served = Served::start(&t, "show");
    for path in [
        "file",
        "folder/",
        "folder/out",
        "folder/playlist.m3u",
        "up/",
        "up/show-too/out",
        "self",
        "fifo",
        "../show-too/out",
        "%2e%2e/show-too/out",
        "..%2Fshow-too%2Fout",
        "sub/../../show-too/",
        &t.path("show-too/out").display().to_string(),
    ] {
        assert_eq!(get(&served, path).status(), 404, "{path}");
    }
    assert_eq!(links(&text(&served, "")), "sub/ alias inside");
    assert_eq!(text(&served, "alias"), "sub/deep");
    assert_eq!(text(&served, "playlist.m3u"), "#EXTM3U\n");
}

#[test]
fn any_name_can_be_fetched_by_its_link() {
    let t = show(&["a"]);
    for name in [&b"<b>\"&\n#?%41.xtk"[..], b"caf\xe9.xtk", b"LOUD.XTK", b"back\\slash.xtk"] {
        t.write(t.path("show").join(OsStr::from_bytes(name)), t.read("show/a.xtk"));
    }
    let served = Served::start(&t, "show");
    let links = links(&text(&served, ""));
    assert_eq!(links.split(' ').map(|link| text(&served, link)).collect::<String>(), "aaaaa");
}

#[test]
fn one_bad_file_spoils_only_its_own_url() {
    let t = show(&["good", "z-cut"]);
    t.sh("xtink keygen -o other; echo x | xtink encrypt -k other -o show/a-foreign.xtk").ok();
    t.write("show/b-junk.xtk", "junk");
    t.edit("show/z-cut.xtk", |file| _ = file.pop());
    let served = Served::start(&t, "show");
    assert_eq!(links(&text(&served, "")), "a-foreign b-junk good z-cut");
    for path in ["a-foreign", "b-junk", "z-cut", "z-cut"] {
        assert_eq!(get(&served, path).status(), 500, "{path}");
    }
    assert_eq!(text(&served, "good"), "good");
    let messages = messages(served);
    for part in
        ["a-foreign.xtk: wrong key", "b-junk.xtk: not an xtink", "z-cut.xtk: segment", "--salvage"]
    {
        assert_eq!(messages.matches(part).count(), 1, "{part}: {messages}");
    }

    let lock = format!("XTINK_PASSPHRASE=other xtink encrypt {CHEAP} -o show/$n.xtk");
    t.sh(&format!("for n in $(seq 30); do echo | {lock}; done")).ok();
    assert_eq!(text(&Served::start(&t, "show"), "good"), "good");
    t.sh("rm show/[0-9]*; xtink keygen -o third; xtink serve -k third show")
        .fails(3, "wrong key")
        .prints("");
}

#[test]
fn a_folder_is_served_as_it_is_now() {
    let t = Sandbox::new();
    t.sh("mkdir show").ok();
    let served = Served::start(&t, "show");
    for contents in ["one", "two"] {
        t.sh(&format!("printf {contents} | xtink encrypt -f -k key -o show/a.xtk")).ok();
        assert_eq!(text(&served, "a"), contents);
    }
    t.sh("rm show/a.xtk").ok();
    assert_eq!(get(&served, "a").status(), 404);
}

#[test]
fn files_with_parity_are_served_and_those_with_armor_say_why_not() {
    let t = Sandbox::new();
    t.write("a", pattern(100_000));
    t.sh("mkdir show && xtink encrypt -k key --parity=5 -o show/p.xtk a").ok();
    t.sh("xtink encrypt -k key --armor -o show/t.xtk a").ok();
    t.edit("show/p.xtk", |file| file[50_000] ^= 1);
    let served = Served::start(&t, "show");
    assert!(text(&served, "").contains("97.7 KiB"));
    assert!(get(&served, "p").body == pattern(100_000));
    assert_eq!(get(&served, "t").status(), 500);
    assert!(messages(served).contains("armor"));
}

#[test]
fn a_token_file_keeps_the_url() {
    let t = show(&NAMES);
    let path = |arguments| Served::start(&t, &format!("--token-file token {arguments}")).path;
    let first = path("show");
    let token = String::from_utf8(t.read("token")).unwrap();
    assert_eq!((first.clone(), t.mode("token")), (format!("/{}/", token.trim()), 0o600));
    assert_eq!(path("show"), first);
    assert_eq!(path("show/e2.mp4.xtk"), first.clone() + "e2.mp4");

    let saved = format!("\u{feff}\r\n {} \r\n", token.trim());
    for contents in [saved.encode_utf16().flat_map(u16::to_le_bytes).collect(), saved.into_bytes()]
    {
        t.write("token", contents);
        assert_eq!(path("show"), first);
    }
    for contents in ["", "short\n", "0123456789abcdef/../x", "0123456789 abcdef"] {
        t.write("token", contents);
        t.sh("xtink serve -k key --token-file token show").fails(1, "token: a token is 16 to");
    }
    t.sh("grep -v '^#' key > bare; xtink serve -k key --token-file bare show")
        .fails(1, "secret key")
        .prints("");
}
