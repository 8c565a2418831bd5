//! The library's server, with a tree that is held in memory.

#![cfg(feature = "http")]

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, SystemTime};

use xtink::http::{Details, Entry, Plaintext, Remote, Running, Server, Token, Tree};
use xtink::{Encryptor, ReadAt, SegmentSize};

use crate::support::*;

/// Files that each hold their own path.
struct Paths(&'static [&'static str]);

impl Tree for Paths {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entry = |path: &&str| {
            let mut rest = Path::new(path).strip_prefix(folder).ok()?.iter();
            let name = rest.next()?;
            Some(if rest.next().is_some() { Entry::folder(name) } else { Entry::file(name) })
        };
        let mut entries: Vec<_> = self.0.iter().filter_map(entry).collect();
        entries.dedup();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn details(&self, _: &Path, _: &Entry) -> Details {
        Details::new(Some(3 << 19), Some(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)))
    }

    fn open(&self, file: &Path) -> io::Result<Plaintext> {
        match self.0.iter().find(|path| Path::new(path) == file) {
            Some(&"bad") => Err(io::Error::other("a private cause")),
            Some(path) => Ok(Plaintext::new(path.as_bytes(), b"1")?),
            None => self.list(file).and(Err(io::ErrorKind::IsADirectory.into())),
        }
    }
}

fn server() -> Server {
    Server::bind("127.0.0.1:0".parse().unwrap()).unwrap()
}

fn serve(paths: &'static [&'static str]) -> (Running, String) {
    let mut server = server();
    let url = server.add_tree("<top>".as_ref(), Paths(paths)).unwrap();
    (server.start().unwrap(), url)
}

fn send(method: &str, url: &str) -> io::Result<TcpStream> {
    let (address, path) = url["http://".len()..].split_once('/').unwrap();
    let mut stream = TcpStream::connect(address)?;
    write!(stream, "{method} /{path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")?;
    Ok(stream)
}

/// The head and the body of a reply.
fn ask(method: &str, url: &str) -> (String, String) {
    let reply = io::read_to_string(send(method, url).unwrap()).unwrap();
    let (head, body) = reply.split_once("\r\n\r\n").unwrap();
    (head.into(), body.into())
}

fn links(page: &str) -> Vec<&str> {
    page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn a_page_links_to_all_that_is_in_its_folder_in_natural_order() {
    let (_running, url) = serve(&["e10.mp4", "e2.mp4", "z/y/x.txt", "A.txt"]);
    let (head, page) = ask("GET", &url);
    assert!(head.contains("text/html; charset=utf-8") && head.contains("Policy: sandbox"));
    assert_eq!(links(&page), ["playlist.m3u", "z/", "A.txt", "e2.mp4", "e10.mp4"]);
    assert!(page.contains("1.5 MiB") && page.contains("2004-01-1"));
    assert_eq!(links(&ask("GET", &format!("{url}z/y/")).1), ["../../", "../", "../", "x.txt"]);
    assert_eq!(ask("GET", &format!("{url}z/y/x.txt")).1, "z/y/x.txt");

    let (head, body) = ask("HEAD", &url);
    assert!(head.contains(&format!("Content-Length: {}\r", page.len())) && body.is_empty());
    for folder in [url.trim_end_matches('/'), &format!("{url}z")] {
        let path = &folder[folder.match_indices('/').nth(2).unwrap().0..];
        assert!(ask("GET", folder).0.contains(&format!("Location: {path}/\r")));
    }
}

#[test]
fn names_stay_text() {
    const NAME: &str = "javascript:<script>\"a\"&'b'\n#EXTVLCOPT:x?%41.mp4";
    let (_running, url) = serve(&[NAME]);
    let page = ask("GET", &url).1;
    assert!(!page.contains("<script") && !page.contains("<top") && !page.contains("\"javascript:"));
    assert_eq!(ask("GET", &format!("{url}{}", links(&page)[1])).1, NAME);

    let playlist = ask("GET", &format!("{url}playlist.m3u")).1;
    let [_, _, item] = playlist.lines().collect::<Vec<_>>()[..] else { panic!("{playlist}") };
    assert_eq!(ask("GET", item).1, NAME);
}

#[test]
fn a_playlist_has_the_media_below_it_or_else_the_pictures() {
    let (_running, url) = serve(&[
        "s10/1.mkv",
        "s2/10.mp3",
        "s2/9.MOV",
        "s2/9.srt",
        "s2/cover.jpg",
        "s2/list.m3u",
        "own/playlist.m3u",
        "photos/10.png",
        "photos/9.jpg",
    ]);
    let items = |folder| {
        let playlist = ask("GET", &format!("{url}{folder}playlist.m3u")).1;
        playlist.lines().filter_map(|line| line.strip_prefix(&url)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(items(""), "s2/9.MOV s2/10.mp3 s10/1.mkv");
    assert_eq!(items("photos/"), "photos/9.jpg photos/10.png");
    assert_eq!(ask("GET", &format!("{url}own/playlist.m3u")).1, "own/playlist.m3u");
}

#[test]
fn media_types_are_those_that_browsers_show() {
    let (_running, url) = serve(&["a.MOV", "a.m4a", "a.srt", "a.csv", "a.html", "a.png", "a"]);
    for (name, media_type) in [
        ("a.MOV", "video/mp4"),
        ("a.m4a", "audio/mp4"),
        ("a.srt", "text/plain; charset=utf-8"),
        ("a.csv", "text/plain; charset=utf-8"),
        ("a.html", "text/html; charset=utf-8"),
        ("a.png", "image/png"),
        ("a", "application/octet-stream"),
    ] {
        let head = ask("GET", &format!("{url}{name}")).0;
        assert!(head.contains(&format!("Content-Type: {media_type}\r")), "{head}");
    }
}

#[test]
fn a_bad_path_or_a_bad_file_spoils_only_its_own_request() {
    let (_running, url) = serve(&["a/b", "bad"]);
    for (method, path, status) in [
        ("GET", "bad", 500),
        ("GET", "a/../bad", 404),
        ("GET", "a%2Fb", 404),
        ("GET", "a/b/", 404),
        ("GET", "c/playlist.m3u", 404),
        ("POST", "a/", 405),
        ("GET", "a/b", 200),
    ] {
        let (head, body) = ask(method, &format!("{url}{path}"));
        assert!(head.starts_with(&format!("HTTP/1.1 {status}")), "{path}: {head}");
        assert!(head.contains("Policy: sandbox") && !body.contains("private"));
    }
}

#[test]
fn a_given_token_gives_the_same_urls_and_never_one_twice() {
    const TOKEN: &str = "0123456789abcdef";
    let mut server = server();
    server.set_token(TOKEN.parse().unwrap());
    let mut add = |name: &str, contents: &'static str| {
        server.add_file(name.as_ref(), move || Ok(Plaintext::new(contents.as_bytes(), b"")?))
    };
    let mut urls = Vec::from([add("a", "1"), add("b", "2"), add("a", "3")].map(Result::unwrap));
    urls.push(server.add_tree(OsStr::new(""), Paths(&["a"])).unwrap() + "a");
    let _running = server.start().unwrap();
    let found = urls.iter().map(|url| (url.split_once(TOKEN).unwrap().1, ask("GET", url).1));
    let expected = [("/a", "1"), ("/b", "2"), ("-2/a", "3"), ("-3/a", "a")];
    assert!(found.eq(expected.map(|(path, body)| (path, body.to_owned()))));

    for text in ["", "short", "0123456789abcdef/..", "0123456789 abcdef"] {
        assert!(text.parse::<Token>().is_err(), "{text}");
    }
    assert_eq!(format!("{:?}", TOKEN.parse::<Token>().unwrap()), "Token { .. }");
}

#[test]
fn a_file_is_opened_when_asked_for_and_again_when_it_has_changed() {
    static OPENED: AtomicUsize = AtomicUsize::new(0);
    static IS_CURRENT: AtomicBool = AtomicBool::new(true);
    let mut server = server();
    let open = || {
        let text = (OPENED.fetch_add(1, SeqCst) + 1).to_string().into_bytes();
        Ok(Plaintext::new(text.clone(), &text)?.reuse_while(|| IS_CURRENT.swap(true, SeqCst)))
    };
    let url = server.add_file("a".as_ref(), open).unwrap();
    let _running = server.start().unwrap();
    assert_eq!(OPENED.load(SeqCst), 0);
    assert_eq!([ask("GET", &url).1, ask("GET", &url).1], ["1", "1"]);
    IS_CURRENT.store(false, SeqCst);
    assert_eq!(ask("GET", &url).1, "2");
}

#[test]
fn a_large_segment_is_decrypted_once_for_a_reply() {
    let (plaintext, locks) = (pattern(9 << 20), locks());
    let encryptor = Encryptor::new(&locks).segment_size(SegmentSize::new(4 << 20).unwrap());
    let file = encrypt_with(encryptor, &plaintext);
    let (decryptor, len) = (open(&file).unwrap().0, file.len());
    let (mut server, source) = (server(), Arc::new(Counted::new(file)));
    let url = server.add("a".as_ref(), &decryptor, Arc::clone(&source), drop).unwrap();
    let _running = server.start().unwrap();
    source.take();

    let mut reply = Vec::new();
    send("GET", &url).unwrap().read_to_end(&mut reply).unwrap();
    assert!(reply.ends_with(&plaintext));
    assert!((8 << 20..len).contains(&source.take()));
}

#[test]
fn stopping_closes_the_port_and_the_connections() {
    let mut server = server();
    let url =
        server.add_file("a".as_ref(), || Ok(Plaintext::new(vec![0; 50 << 20], b"")?)).unwrap();
    let running = server.start().unwrap();
    assert_eq!(Remote::open(&url).unwrap().size().unwrap(), 50 << 20);
    let mut paused = send("GET", &url).unwrap();
    paused.read_exact(&mut [0; 1000]).unwrap();

    running.stop();
    assert!(io::copy(&mut paused, &mut io::sink()).unwrap_or(0) < 40 << 20);
    assert_eq!(send("GET", &url).unwrap_err().kind(), io::ErrorKind::ConnectionRefused);
}

#[test]
fn the_public_types_can_cross_threads() {
    fn check<T: Send + Sync + Unpin>() {}
    check::<(Server, Remote, Running, Plaintext)>();
}
