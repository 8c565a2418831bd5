//! `serve` and `play`. The tests here take one file, and the modules take trees and damaged files.

mod folders;
mod limits;
mod links;
mod pages;
mod play;
mod real_programs;
mod salvage;

use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;

use crate::sandbox::*;
use crate::web::{Reply, Served};

/// Makes the folder `show`, in which each file holds its own name, and encrypts it in place.
fn show(names: &[&str]) -> Sandbox {
    let t = Sandbox::new();
    for name in names {
        std::fs::create_dir_all(t.path("plain").join(name).parent().unwrap()).unwrap();
        t.write(format!("plain/{name}"), name);
    }
    t.sh("cp -r plain show && xtink encrypt --no-sync -k key -o show.tar.xtk plain").ok();
    t.sh(
        "find show -type f -exec sh -c 'xtink encrypt --no-sync -k key \"$@\" && rm \"$@\"' - {} +",
    )
    .ok();
    t
}

/// Starts a command line that ends in `xtink serve`, and waits for its first URL.
fn start(t: &Sandbox, line: &str) -> Served {
    let mut child = t.spawn(line);
    let url = BufReader::new(child.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    Served::at(child, url)
}

/// Asks for a path under a served URL.
fn get(served: &Served, path: &str) -> Reply {
    Reply::read(
        served.send(&format!("GET {}{path} HTTP/1.1\nHost: {}\n", served.path, served.address)),
    )
}

fn text(served: &Served, path: &str) -> String {
    let reply = get(served, path);
    assert_eq!(reply.status(), 200, "{path}");
    String::from_utf8(reply.body).unwrap()
}

/// Stops a server, and returns all that it wrote to stderr.
fn messages(mut served: Served) -> String {
    served.child.0.kill().unwrap();
    std::io::read_to_string(served.child.0.stderr.take().unwrap()).unwrap()
}

#[test]
fn ranges_and_conditions_follow_the_rfc() {
    let (t, p) = (Sandbox::with_file(), pattern(LEN));
    let served = Served::start(&t, "a.xtk");
    let whole = served.get("");
    assert_eq!((whole.status(), whole.field("accept-ranges"), &whole.body), (200, "bytes", &p));
    let etag = whole.field("etag");
    t.sh("xtink encrypt -k key -o b.xtk a.xtk").ok();
    assert_ne!(Served::start(&t, "b.xtk").get("").field("etag"), etag);

    for (fields, status, range, body) in [
        ("Range: bytes=1000-3000\n", 206, "bytes 1000-3000/5000", &p[1000..=3000]),
        ("Range: bytes=4000-\n", 206, "bytes 4000-4999/5000", &p[4000..]),
        ("Range: bytes=-10\n", 206, "bytes 4990-4999/5000", &p[4990..]),
        ("Range: bytes=5000-\n", 416, "bytes */5000", &[]),
        (&format!("Range: bytes=0-0\nIf-Range: {etag}\n"), 206, "bytes 0-0/5000", &p[..1]),
        (&format!("Range: bytes=0-0\nIf-Range: W/{etag}\n"), 200, "", &p),
        ("Range: bytes=0-0\nIf-Range: Fri, 25 Dec 2026 00:00:00 GMT\n", 200, "", &p),
        ("Range: bytes=0-0,5-6\n", 200, "", &p),
        (&format!("If-None-Match: \"x\", W/{etag}\n"), 304, "", &[]),
        ("If-Match: \"x\"\n", 412, "", &[]),
    ] {
        let reply = served.get(fields);
        assert_eq!((reply.status(), &reply.body[..]), (status, body), "{fields}");
        assert!(range.is_empty() || reply.field("content-range") == range);
    }

    let request =
        |method| format!("{method} {} HTTP/1.1\nHost: localhost\nRange: bytes=0-0\n", served.path);
    let head = Reply::read(served.send(&request("HEAD")));
    assert_eq!((head.status(), head.field("content-length"), head.body.len()), (200, "5000", 0));
    assert_eq!(Reply::read(served.send(&request("DELETE"))).field("allow"), "GET, HEAD");
}

#[test]
fn only_the_named_file_is_reachable_and_only_by_its_token() {
    let t = Sandbox::with_file();
    t.sh("mv a.xtk 'my \"film\"?\n.MP4.xtk'").ok();
    let served = Served::start(&t, "*.xtk");
    assert!(served.address.starts_with("127.0.0.1:"));
    let (folder, name) = served.path.split_at(34);
    assert_eq!(name, "my%20%22film%22%3F%0A.MP4");
    assert_ne!(Served::start(&t, "*.xtk").path, served.path);

    let reply = served.get("");
    assert_eq!(reply.field("content-type"), "video/mp4");
    assert_eq!(
        (reply.field("cache-control"), reply.field("x-content-type-options")),
        ("no-store", "nosniff")
    );
    assert!(reply.field("content-security-policy").starts_with("sandbox"));

    let status = |path: &str, fields: &str| {
        Reply::read(served.send(&format!("GET {path} HTTP/1.1\n{fields}"))).status()
    };
    for path in [
        "/",
        "/key",
        folder,
        &format!("/{name}"),
        &format!("{folder}../key"),
        &format!("/{:032}/{name}", 0),
    ] {
        assert_eq!(status(path, "Host: localhost\n"), 404, "{path}");
    }
    for fields in
        ["", "Host: rebound.example\n", "Host: localhost.example\n", "Host: localhost\nHost: a\n"]
    {
        assert_eq!(status(&served.path, fields), 403, "{fields}");
    }
    assert_eq!(served.get(&format!("X: {}\n", "x".repeat(20_000))).status(), 431);
}

#[test]
fn damage_cuts_off_one_reply_and_the_server_goes_on() {
    let (t, p) = (Sandbox::with_file(), pattern(LEN));
    t.edit("a.xtk", |file| file[H + 2 * R] ^= 1);
    let mut served = Served::start(&t, "a.xtk");
    assert!(p[..2 * S].starts_with(&served.get("").body));
    let message =
        BufReader::new(served.child.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(message.contains("a.xtk: segment 2 (bytes 2048-3071) is damaged"), "{message}");
    assert_eq!(served.get("Range: bytes=3072-\n").body, p[3 * S..]);

    t.edit("a.xtk", |file| file.truncate(H + 4 * R));
    t.sh("xtink serve -k key a.xtk").fails(4, "truncated").prints("");
    t.sh("cat a.xtk | xtink serve -k key -").fails(1, "pipe");
}

#[test]
fn a_paused_client_outlasts_resets_and_a_crowd_of_idle_ones() {
    let (t, p) = (Sandbox::new(), pattern(30_000_000));
    t.write("a", &p);
    t.sh("xtink encrypt --no-sync -k key a").ok();
    let served = Served::start(&t, "a.xtk");
    let paused = served.start_get("");
    paused.peek(&mut [0]).unwrap();

    (0..10).for_each(|_| served.start_get("").read_exact(&mut [0; 1000]).unwrap());
    let mut idle: Vec<_> = (0..200).map(|_| TcpStream::connect(&served.address).unwrap()).collect();
    assert_eq!(served.get("Range: bytes=-3\n").body, p[p.len() - 3..]);
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0, "the oldest idle connection made room");
    assert!(Reply::read(paused).body == p);
}

#[test]
fn an_address_that_is_not_loopback_gets_a_warning() {
    // The token file is refused, so nothing ever listens on that address.
    let run =
        Sandbox::with_file().sh("xtink serve -q -k key --listen 0.0.0.0 --token-file key a.xtk");
    run.fails(1, "plaintext will cross the network").says("secret key");
}

#[test]
fn a_port_that_is_taken_is_known_before_any_key_is_needed() {
    let t = Sandbox::with_file();
    let served = Served::start(&t, "a.xtk");
    t.sh(&format!("xtink serve --listen {} a.xtk", served.address)).fails(1, "can't listen");
}

#[test]
fn play_runs_the_player_with_no_shell_and_ends_with_it() {
    let t = Sandbox::with_file();
    let script = r#"printf '%s\n' "$@" "$XTINK_PASSPHRASE"; for last; do :; done
        case $last in *.m3u) ls -l "${last#*=}"; cat "${last#*=}";; esac; exit ${FAIL:-0}"#;
    t.write("script", format!("#!/bin/sh\n{script}\n"));
    t.sh("mkdir bin tmp; for p in other mpv vlc; do cp script bin/$p; chmod +x bin/$p; done").ok();

    let play = "TMPDIR=tmp XTINK_PASSPHRASE=hidden xtink play -k key a.xtk";
    let run = t.sh(&format!("{play} --player bin/other -- '$HOME; x' -y")).ok();
    assert!(
        run.text().starts_with("$HOME; x\n-y\nhttp://127.0.0.1:") && run.text().ends_with("/a\n\n")
    );
    for line in [format!("PATH=$PWD/bin:$PATH {play}"), format!("{play} --player bin/vlc")] {
        let run = t.sh(&line).ok();
        let (arguments, playlist) = run.text().split_once("-rw-------").unwrap();
        assert!(!arguments.contains("http://") && playlist.contains("http://127.0.0.1:"));
        t.sh("ls -A tmp").ok().prints("");
    }
    t.sh(&format!("FAIL=7 {play} --player bin/other")).fails(1, "exit status: 7");
    t.sh(&format!("PATH=tmp '{XTINK}' play a.xtk")).fails(1, "install mpv, VLC or ffplay");
    t.sh(&format!("{play} --player 'mpv --fs'")).fails(1, "no such player");
}
