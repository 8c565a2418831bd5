//! What programs get from a folder's URL: links, playlists and media types.

use super::*;

fn links(page: &str) -> Vec<&str> {
    page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn ask(served: &Served, method: &str, path: &str) -> Reply {
    Reply::read(served.send(&format!("{method} {path} HTTP/1.1\nHost: localhost\n")))
}

#[test]
fn a_page_links_to_all_that_is_in_its_folder_in_natural_order() {
    let t = show(&["e10.mp4", "e2.mp4", "z/y/x.txt", "A.txt"]);
    t.sh("head -c 1572864 /dev/zero | xtink encrypt -f -k key -o show/A.txt.xtk").ok();
    t.sh("touch -d @1073741824 show/A.txt.xtk").ok();
    let served = Served::start(&t, "show");
    let reply = served.get("");
    assert_eq!(reply.field("content-type"), "text/html; charset=utf-8");
    assert!(reply.field("content-security-policy").starts_with("sandbox"));
    let page = text(&served, "");
    assert_eq!(links(&page), ["playlist.m3u", "z/", "A.txt", "e2.mp4", "e10.mp4"]);
    assert!(page.contains("1.5 MiB") && page.contains("2004-01-1"));
    assert_eq!(links(&text(&served, "z/y/")), ["../../", "../", "../", "x.txt"]);
    assert_eq!(text(&served, "z/y/x.txt"), "z/y/x.txt");

    let head = ask(&served, "HEAD", &served.path);
    assert!(head.field("content-length") == page.len().to_string() && head.body.is_empty());
    for folder in [served.path.trim_end_matches('/'), &format!("{}z", served.path)] {
        assert_eq!(ask(&served, "GET", folder).field("location"), format!("{folder}/"));
    }
}

#[test]
fn names_stay_text() {
    const NAME: &str = "javascript:<script>\"a\"&'b'\n#EXTVLCOPT:x?%41.mp4";
    let t = show(&[NAME]);
    t.sh("mv show '<top>'").ok();
    let served = Served::start(&t, "'<top>'");
    let page = text(&served, "");
    let link = links(&page)[1];
    for page in [&page, &text(&served, &format!("{link}?view"))] {
        for markup in ["<script", "<top", "\"a\"", "href=\"javascript:", "src=\"javascript:"] {
            assert!(!page.contains(markup), "{markup}");
        }
    }
    assert_eq!(text(&served, link), NAME);

    let playlist = text(&served, "playlist.m3u");
    let [_, _, item] = playlist.lines().collect::<Vec<_>>()[..] else { panic!("{playlist}") };
    assert_eq!(text(&served, item.strip_prefix(&served.url).unwrap()), NAME);
}

#[test]
fn a_playlist_has_the_media_below_it_or_else_the_pictures() {
    let t = show(&[
        "s10/1.mkv",
        "s2/10.mp3",
        "s2/9.MOV",
        "s2/9.srt",
        "s2/cover.jpg",
        "s2/list.m3u",
        "s2/._9.MOV",
        "s3/a.ape",
        "s3/b.mxf",
        "s3/c.wv",
        "own/playlist.m3u",
        "photos/10.png",
        "photos/9.jpg",
    ]);
    t.sh("cp show.tar.xtk show/old.tar.xtk").ok();
    let served = Served::start(&t, "show");
    let items = |folder| {
        let playlist = text(&served, &format!("{folder}playlist.m3u"));
        let items = playlist.lines().filter_map(|line| line.strip_prefix(&served.url));
        items.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(items(""), "s2/9.MOV s2/10.mp3 s3/a.ape s3/b.mxf s3/c.wv s10/1.mkv");
    assert_eq!(items("photos/"), "photos/9.jpg photos/10.png");
    assert_eq!(items("old.tar/plain/s10/"), "old.tar/plain/s10/1.mkv");
    assert_eq!(text(&served, "own/playlist.m3u"), "own/playlist.m3u");
}

#[test]
fn media_types_are_those_that_browsers_show() {
    let cases = [
        ("a.MOV", "video/mp4"),
        ("a.m4a", "audio/mp4"),
        ("a.srt", "text/plain; charset=utf-8"),
        ("a.csv", "text/plain; charset=utf-8"),
        ("a.html", "text/html; charset=utf-8"),
        ("a.png", "image/png"),
        ("a.pdf", "application/pdf"),
        ("a", "application/octet-stream"),
    ];
    let t = show(&cases.map(|(name, _)| name));
    let served = Served::start(&t, "show");
    for (name, media_type) in cases {
        let reply = get(&served, name);
        assert_eq!(reply.field("content-type"), media_type);
        // Safari shows no PDF that may not use a plug-in.
        let policy = reply.field("content-security-policy");
        assert_eq!(policy.contains("sandbox") || policy.contains("-src"), name != "a.pdf");
    }
}

#[test]
fn a_public_url_is_answered_to_and_starts_every_absolute_link() {
    const PUBLIC: &str = "https://films.example:8443/at/home/";
    let t = show(&["d/a.mp4"]);
    let mut child = t.spawn(&format!("xtink serve -k key --public-url {PUBLIC} show"));
    let url = BufReader::new(child.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let notice = BufReader::new(child.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let address = notice.split(' ').find(|word| word.starts_with("127.0.0.1:")).unwrap();
    let token = url.strip_prefix(PUBLIC).unwrap();
    let served = Served::at(child, format!("http://{address}/{token}"));
    let ask = |path: &str, host: &str| {
        Reply::read(served.send(&format!("GET {path} HTTP/1.1\nHost: {host}\n")))
    };
    // A proxy may or may not take off the prefix, and may or may not pass the host on.
    for top in [format!("/{token}"), format!("/at/home/{token}")] {
        for host in ["Films.example:8443", address] {
            assert_eq!(ask(&format!("{top}d/a.mp4"), host).body, b"d/a.mp4");
            let playlist = ask(&format!("{top}playlist.m3u"), host).body;
            assert!(playlist.ends_with(format!("\n{url}d/a.mp4\n").as_bytes()));
            assert_eq!(
                ask(&format!("{top}d"), host).field("location"),
                format!("/at/home/{token}d/")
            );
        }
        assert_eq!(ask(&top, "rebound.example").status(), 403);
    }
    for bad in
        ["films.example", "ftp://a/", "http://me@a/", "http://a/?q", "http://a//b", "http://a/\\&"]
    {
        t.sh(&format!("xtink serve -k key --public-url {bad} show")).fails(2, "--public-url");
    }
}

#[test]
fn a_bad_path_or_a_bad_file_spoils_only_its_own_request() {
    let t = show(&["a/b"]);
    t.write("show/bad.xtk", "junk");
    let served = Served::start(&t, "show");
    for (method, path, status) in [
        ("GET", "bad", 500),
        ("GET", "a/../bad", 404),
        ("GET", "a%2Fb", 404),
        ("GET", "a/b/", 404),
        ("GET", "c/playlist.m3u", 404),
        ("POST", "a/", 405),
        ("GET", "a/b", 200),
    ] {
        let reply = ask(&served, method, &format!("{}{path}", served.path));
        assert_eq!(reply.status(), status, "{path}");
        assert!(reply.field("content-security-policy").starts_with("sandbox"));
    }
}

#[test]
fn a_given_token_never_gives_one_url_twice() {
    const TOKEN: &str = "0123456789abcdef";
    let t = show(&["a", "b", "d/a", "e/a"]);
    t.write("token", TOKEN);
    let inputs = "show/a.xtk show/b.xtk show/d/a.xtk show/e";
    let mut child = t.spawn(&format!("xtink serve -q -k key --token-file token {inputs}"));
    let mut urls = BufReader::new(child.0.stdout.take().unwrap()).lines();
    for (ending, path, contents) in
        [("/a", "", "a"), ("/b", "", "b"), ("-2/a", "", "d/a"), ("-3/", "a", "e/a")]
    {
        let served = Served::at(child, urls.next().unwrap().unwrap());
        assert_eq!(served.path, format!("/{TOKEN}{ending}"));
        assert_eq!(text(&served, path), contents);
        child = served.child;
    }
}
