//! URLs as inputs, against servers that misbehave.

mod connections;
mod expiry;
mod replies;

use crate::sandbox::*;
use crate::web::{Mock, Served, reply};

const SIZE: usize = 3_000_000;

fn sandbox() -> (Sandbox, &'static [u8]) {
    let t = Sandbox::new();
    t.write("plain", pattern(SIZE));
    let file = t.sh("xtink encrypt -k key < plain").ok().stdout;
    (t, file.leak())
}

#[test]
fn every_reader_takes_a_url_and_uses_get_alone() {
    let (t, file) = sandbox();
    let mock = Mock::start(|request| request.partial(file, "1"));
    let url = format!("'{}/a/..%2F..%2Fmy film.xtk?sig=a%2Fb'", mock.url);
    // A proxy from the environment is not used for loopback.
    let dead = Mock::start(|_| Vec::new());
    t.sh(&format!(
        "ALL_PROXY={} xtink decrypt -k key {url} && xtink verify -k key {url}",
        dead.url
    ))
    .ok();
    assert!(t.read("my film") == pattern(SIZE));
    let json = t.sh(&format!("xtink inspect --json {url}")).ok().json();
    assert_eq!(
        (json["plaintext_size"].as_u64(), json["file"].as_str().unwrap().contains("sig")),
        (Some(3_000_000), false)
    );
    assert_eq!(Served::start(&t, &url).get("Range: bytes=-9\n").body, pattern(SIZE)[SIZE - 9..]);

    let log = mock.requests();
    assert!(
        log.iter().all(|r| r.method == "GET" && r.target == "/a/..%2F..%2Fmy%20film.xtk?sig=a%2Fb")
    );
    assert!(log.len() < 20, "reading ahead keeps requests few: {}", log.len());
}

#[test]
fn a_descriptor_that_was_not_passed_is_never_the_connection() {
    let (t, file) = sandbox();
    let mock = Mock::start(|request| request.partial(file, "1"));
    for number in 3..7 {
        t.sh(&format!("xtink decrypt -k key {}/a -o /dev/fd/{number} {number}>&-", mock.url))
            .fails(1, &format!("descriptor {number} was not passed"));
    }
}

#[test]
fn a_url_in_the_wrong_place_keeps_its_secrets() {
    let t = Sandbox::with_file();
    let url = "'https://me:hunter2@127.0.0.1:1/a b?sig=hunter2&next=http://x/y'";
    for place in
        ["play a.xtk ", "verify -j ", "verify -j", "verify --json=", "decrypt -k key a.xtk -o "]
    {
        let message = t.sh(&format!("xtink {place}{url}")).says("https://127.0.0.1:1/a b").stderr;
        assert!(!message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_range_fetches_the_header_and_its_own_record() {
    let (t, file) = sandbox();
    let mock = Mock::start(|request| request.partial(file, "1"));
    t.sh(&format!("xtink decrypt -k key --offset 2M --length 4K {}/a", mock.url))
        .ok()
        .prints(&pattern(SIZE)[2 << 20..][..4096]);
    assert!(mock.log.lock().unwrap().iter().map(|(_, bytes)| *bytes).eq([4096, 65536 + 40]));
}

#[test]
fn broken_replies_are_resumed_and_retries_are_bounded() {
    let (t, file) = sandbox();
    let flaky = Mock::start(|request| match request.number % 3 {
        0 => reply(503, "", b""),
        1 => request.partial(file, "1").into_iter().take(500_000).collect(),
        _ => request.partial(file, "1"),
    });
    t.sh(&format!("xtink decrypt -k key -o - {}/a", flaky.url)).ok().prints(pattern(SIZE));

    let dead = Mock::start(|_| Vec::new());
    t.sh(&format!("xtink decrypt -k key {}/a.xtk", dead.url)).fails(1, "can't open");
    assert_eq!(dead.requests().len(), 5);

    let dying = Mock::start(|r| match r.number {
        0 => r.partial(file, "1")[..1_000_000].into(),
        _ => reply(404, "", b""),
    });
    t.sh(&format!("xtink decrypt -k key {}/a.xtk", dying.url)).fails(1, "can't read");
    assert!(dying.log.lock().unwrap().len() <= 10);
    assert_eq!(t.listing(), "key plain");
}

#[test]
fn without_ranges_whole_files_work_and_seeks_say_why_not() {
    let (t, file) = sandbox();
    let with_length = Mock::start(|r| {
        reply(200, "", file)
            .into_iter()
            .take(if r.number == 0 { 999_999 } else { usize::MAX })
            .collect()
    });
    let without =
        Mock::start(move |_| [b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n", file].concat());
    for Mock { url, .. } in [with_length, without] {
        t.sh(&format!("xtink decrypt -k key -o - {url}/a")).ok().prints(pattern(SIZE));
        assert_eq!(
            t.sh(&format!("xtink inspect --json {url}/a")).ok().json()["plaintext_size"],
            SIZE
        );
        t.sh(&format!("xtink decrypt -k key --offset 1M {url}/a"))
            .fails(1, "ignores range requests");
        t.sh(&format!("xtink serve -k key {url}/a")).fails(1, "ignores range requests");
    }
}

#[test]
fn a_changed_file_or_a_wrong_reply_is_noticed() {
    let (t, file) = sandbox();
    let cases = [
        (Mock::start(|r| r.partial(file, &r.number.to_string())), "the file changed"),
        (Mock::start(|r| r.partial(&file[..SIZE - r.number], "1")), "the file changed"),
        (Mock::start(|_| reply(206, "Content-Range: bytes 1-1/9\r\n", b"x")), "wasn't asked for"),
        (Mock::start(|_| reply(200, "Content-Encoding: gzip\r\n", b"x")), "compressed"),
    ];
    for (mock, message) in cases {
        t.sh(&format!("xtink decrypt -k key {}/a.xtk", mock.url)).fails(1, message);
    }
    assert_eq!(t.listing(), "key plain");
}

#[test]
fn credentials_in_a_url_stay_out_of_messages() {
    let t = Sandbox::new();
    let refusing = Mock::start(|_| reply(403, "", b""));
    let looping = Mock::start(|_| reply(302, "Location: /a?sig=SECRET\r\n", b""));
    t.sh("xtink inspect 'http://localhost:SECRET#@localhost/a'")
        .fails(1, "http://...: can't open: the URL is not");
    for (Mock { url, .. }, message) in [(refusing, "403 Forbidden"), (looping, "redirects")] {
        let url = url.replace("//", "//me:SECRET@");
        let run = t
            .sh(&format!("xtink verify --json -k key '{url}/a.xtk?sig=SECRET#SECRET'"))
            .fails(1, message);
        assert!(!run.stderr.contains("SECRET") && !run.text().contains("SECRET"), "{}", run.stderr);
    }
}

#[test]
fn the_url_of_a_folder_is_not_taken_for_a_vault() {
    let t = Sandbox::new();
    let site = Mock::start(|_| reply(200, "", b"<html>an index</html>"));
    for command in ["list", "verify", "serve"] {
        t.sh(&format!("xtink {command} -k key {}/mirror/", site.url))
            .says("if it is a mirror, give the URL of one of its files");
    }
}

#[test]
fn the_library_lists_and_reads_an_archive_at_a_url() -> Result<(), Box<dyn std::error::Error>> {
    fn can_cross_threads(_: &(impl Send + Sync + Unpin)) {}

    let t = Sandbox::new();
    t.sh("mkdir -p top/d; printf one > top/a; printf 'and two' > top/d/b").ok();
    let archive = t.sh("xtink encrypt -k key top -o -").ok().stdout;
    let site = Mock::start(move |request| request.partial(&archive, "1"));
    let mut keyring = xtink::Keyring::new();
    keyring.add_key_file(&t.read("key"))?;

    let remote = xtink::http::Remote::open(&site.url)?;
    can_cross_threads(&remote);
    let tree = xtink::tree::Tree::open(remote, keyring)?;
    assert_eq!(tree.entries()?.len(), 4);
    assert_eq!(std::io::read_to_string(tree.file("top/d/b")?)?, "and two");
    Ok(())
}
