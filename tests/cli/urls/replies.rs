//! Replies that are odd, or wrong. None of them may make a good file look damaged.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::sandbox::*;
use crate::web::{Mock, Request, reply};

const SIZE: usize = 700_000;

fn sandbox() -> (Sandbox, &'static [u8]) {
    let t = Sandbox::new();
    t.write("plain", pattern(SIZE));
    let file = t.sh("xtink encrypt -k key < plain").ok().stdout;
    (t, file.leak())
}

fn decrypt(t: &Sandbox, url: &str) -> Run {
    t.sh(&format!("xtink decrypt -k key -o - '{url}/a'"))
}

#[track_caller]
fn reads_whole_and_in_part(t: &Sandbox, url: &str) {
    decrypt(t, url).ok().prints(pattern(SIZE));
    t.sh(&format!("xtink decrypt -k key --offset 600000 --length 9 '{url}/a'"))
        .ok()
        .prints(&pattern(SIZE)[600_000..600_009]);
}

fn redirect(location: &str) -> Vec<u8> {
    reply(302, &format!("Location: {location}\r\n"), b"moved")
}

#[test]
fn a_content_range_counts_under_status_200_if_the_length_agrees() {
    let (t, file) = sandbox();
    let size = file.len();
    reads_whole_and_in_part(
        &t,
        &Mock::start(move |r| r.part(file, 200, &size.to_string(), "")).url,
    );

    let field = format!("Content-Range: bytes 0-4095/{size}\r\n");
    decrypt(&t, &Mock::start(move |_| reply(200, &field, file)).url).ok().prints(pattern(SIZE));
}

#[test]
fn a_reply_may_hold_more_or_less_than_was_asked_for() {
    let (t, file) = sandbox();
    for adjust in [|start, end| start / 10_000 * 10_000..end + 77, |start, _| start..start + 50_000]
    {
        let host = Mock::start(move |r| {
            let asked = r.within(file);
            Request { range: Some(adjust(asked.start, asked.end)), ..r.clone() }.answer(file, "")
        });
        reads_whole_and_in_part(&t, &host.url);
    }
}

#[test]
fn a_servers_fault_is_named_and_is_not_damage() {
    let (t, file) = sandbox();
    let after_first = |later: Vec<u8>| {
        Mock::start(move |r| if r.number == 0 { r.answer(file, "") } else { later.clone() })
    };
    let size = file.len();
    let page = b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n".iter().chain(&[b'x'; 9000]);
    for (host, message) in [
        (Mock::start(|r| reply(200, "", &file[r.within(file)])), "parts without a Content-Range"),
        (Mock::start(|r| reply(206, "", &file[r.within(file)])), "didn't say which"),
        (
            after_first(reply(206, &format!("Content-Range: bytes 4096-4099/{size}\r\n"), file)),
            "longer than its Content-Range",
        ),
        (
            after_first(reply(416, &format!("Content-Range: bytes */{size}\r\n"), b"")),
            "refuses a range that lies within the file",
        ),
        (after_first(reply(416, "Content-Range: bytes */10\r\n", b"")), "the file changed"),
        (after_first(page.copied().collect()), "the file changed"),
        (Mock::start(|_| reply(416, "", b"")), "refuses a range"),
        (Mock::start(|_| reply(204, "", b"")), "204 No Content"),
        (Mock::start(|_| reply(302, "", b"")), "302 Found"),
        (Mock::start(|_| redirect("file:///etc/passwd")), "not a valid URL"),
    ] {
        decrypt(&t, &host.url).fails(1, message);
    }
}

#[test]
fn only_a_coding_that_changes_bytes_is_refused() {
    let (t, file) = sandbox();
    let with = |coding| {
        let field = format!("Content-Encoding: {coding}\r\n");
        decrypt(&t, &Mock::start(move |r| r.answer(file, &field)).url)
    };
    for coding in ["", "identity, Identity", "aws-chunked", "UTF-8", "binary", "none"] {
        with(coding).ok().prints(pattern(SIZE));
    }
    for coding in ["GZIP", "aws-chunked, br", "identity\r\nContent-Encoding: zstd"] {
        with(coding).fails(1, "compressed");
    }
}

#[test]
fn a_busy_server_is_waited_for_within_a_limit() {
    let (t, file) = sandbox();

    let opens = OnceLock::new();
    let busy = Mock::start(move |r| {
        let opens = *opens.get_or_init(|| Instant::now() + Duration::from_secs(1));
        match r.number {
            0 => reply(429, "Retry-After: 1\r\n", b""),
            _ if Instant::now() < opens => reply(403, "", b""),
            _ => r.answer(file, ""),
        }
    });
    decrypt(&t, &busy.url).ok().prints(pattern(SIZE));

    for field in ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let closed = Mock::start(move |_| reply(503, &format!("Retry-After: {field}\r\n"), b""));
        decrypt(&t, &closed.url).fails(1, "over the limit of 60");
        assert_eq!(closed.requests().len(), 1);
    }
}

#[test]
fn a_server_that_has_sent_data_gets_more_than_five_tries() {
    let (t, file) = sandbox();
    let host = Mock::start(|r| match r.number {
        1..=3 => Vec::new(),
        4..=5 => reply(522, "", b""),
        _ => r.answer(file, ""),
    });
    t.sh(&format!("xtink decrypt -k key --offset 600000 --length 9 {}/a", host.url))
        .ok()
        .prints(&pattern(SIZE)[600_000..600_009]);
}

#[test]
fn early_hints_are_skipped() {
    let (t, file) = sandbox();
    let hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n";
    reads_whole_and_in_part(&t, &Mock::start(|r| [&hints[..], &r.answer(file, "")].concat()).url);
}

#[test]
fn a_redirect_is_followed_once_however_it_is_spelled() {
    let (t, file) = sandbox();
    let host = Mock::start(|r| match (r.number, &*r.target) {
        (0, "/a") => redirect("x/../f?name=my film [1] é.mp4"),
        // The first link is spent by now, so the last must get another try.
        (2, _) => reply(503, "", b""),
        (_, "/f?name=my%20film%20[1]%20%C3%A9.mp4") => r.answer(file, ""),
        _ => reply(410, "", b""),
    });
    decrypt(&t, &host.url).ok().prints(pattern(SIZE));
}

#[test]
fn a_redirect_that_has_expired_is_asked_for_again() {
    let (t, file) = sandbox();
    let host = Mock::start(|r| match &r.target[1..] {
        "a" => redirect(&format!("/{}", r.number + 1)),
        ticket if ticket == r.number.to_string() => r.answer(file, ""),
        _ => reply(403, "", b""),
    });
    decrypt(&t, &host.url).ok().prints(pattern(SIZE));
}

#[test]
fn credentials_are_decoded_and_stay_with_their_server() {
    let (t, file) = sandbox();
    let other = Mock::start(|r| r.answer(file, ""));
    let elsewhere = other.url.clone();
    let own = Mock::start(move |r| redirect(if r.target == "/a" { "/b" } else { &elsewhere }));
    decrypt(&t, &own.url.replace("//", "//me%40x.org:p%40ss@")).ok().prints(pattern(SIZE));

    let sent =
        |host: &Mock| host.requests().into_iter().map(|r| r.authorization).collect::<Vec<_>>();
    assert_eq!(sent(&own), vec![Some("Basic bWVAeC5vcmc6cEBzcw==".into()); 2]);
    assert!(sent(&other).iter().all(Option::is_none));
}

#[test]
fn a_file_of_unstated_size_is_read_in_order() {
    let (t, file) = sandbox();
    for (size, is_strict) in
        [(file.len().to_string(), true), (file.len().to_string(), false), ("*".into(), false)]
    {
        let host = Mock::start(move |r| match r.range.clone().unwrap() {
            range if range.start >= file.len() || is_strict && range.end > file.len() => {
                reply(416, &format!("Content-Range: bytes */{size}\r\n"), b"")
            }
            _ => r.part(file, 206, "*", ""),
        });
        decrypt(&t, &host.url).ok().prints(pattern(SIZE));
        t.sh(&format!("xtink decrypt -k key --offset 9 {}/a", host.url))
            .fails(1, "doesn't say how long the file is");
    }
}

#[test]
fn a_server_that_refuses_ranges_past_the_end_is_read() {
    let t = Sandbox::new();
    for len in [0, 100, SIZE] {
        t.write("plain", pattern(len));
        let file = &*t.sh("xtink encrypt -k key < plain").ok().stdout.leak();
        for field in [format!("Content-Range: bytes */{}\r\n", file.len()), String::new()] {
            let host = Mock::start(move |r| match &r.range {
                Some(range) if range.end > file.len() => reply(416, &field, b""),
                Some(_) => r.answer(file, ""),
                None => reply(200, "", file),
            });
            decrypt(&t, &host.url).ok().prints(pattern(len));
        }
    }
    let empty = Mock::start(|_| reply(416, "Content-Range: bytes */0\r\n", b""));
    decrypt(&t, &empty.url).fails(4, "empty");
}

#[test]
fn validators_differ_only_if_the_file_does() {
    let (t, file) = sandbox();
    let with = |first: &'static str, later: &'static str| {
        let fields = move |number| format!("{}\r\n", if number == 0 { first } else { later });
        decrypt(&t, &Mock::start(move |r| r.answer(file, &fields(r.number))).url)
    };
    with("ETag: \"a\"", "ETag: W/\"a\"").ok();
    with("ETag: \"a\"\r\nLast-Modified: 1", "ETag: \"a\"\r\nLast-Modified: 2").ok();
    with("ETag: \"a\"\r\nLast-Modified: 1", "Last-Modified: 1").ok();
    with("ETag: \"a\"", "ETag: W/\"b\"").fails(1, "the file changed");
    with("ETag: \"a\"\r\nLast-Modified: 1", "Last-Modified: 2").fails(1, "the file changed");
}
