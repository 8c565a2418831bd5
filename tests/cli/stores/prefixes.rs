//! A prefix as a mirror.

use std::io::{BufRead, BufReader};

use super::{Store, server};
use crate::sandbox::*;
use crate::web::{Reply, Served};

const FILM: usize = 3 << 20;

/// Has the folder `show` here, and its mirror at `$S/show`.
pub fn add_show(t: &Store) {
    t.sh("mkdir -p show/extras; echo more > show/extras/a.txt; ln -s film.mp4 show/link
          printf '1\\n00:00:01,000 --> 00:00:02,000\\nHello\\n' > show/film.en.srt")
        .ok();
    t.write("show/film.mp4", pattern(FILM));
    t.sh("xtink encrypt --recursive show -o mirror && rclone -q copy mirror $R/show").ok();
}

pub fn check_mirror(t: &Store) {
    add_show(t);
    let names = "extras/\nextras/a.txt\nfilm.en.srt\nfilm.mp4\nlink\n";
    t.sh("xtink list $S/show").ok().prints(names);
    t.sh("xtink extract $S/show/ -o out && diff -r --no-dereference show out").ok();
    t.sh("xtink extract $S/show extras/a.txt -o -").ok().prints("more\n");
    assert_eq!(t.sh("xtink verify $S/show").ok().text().matches(": ok\n").count(), 4);
}

fn serve(t: &Store, arguments: &str) -> Served {
    let mut child = t.spawn(&format!("xtink serve {arguments}"));
    let url = BufReader::new(child.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    Served::at(child, url)
}

fn get(served: &Served, path: &str, fields: &str) -> Reply {
    let Served { path: top, address, .. } = served;
    Reply::read(served.send(&format!("GET {top}{path} HTTP/1.1\nHost: {address}\n{fields}")))
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_prefix_is_a_mirror() {
    let t = Store::new();
    check_mirror(&t);
    t.sh("xtink list $S/sho").fails(1, "no such object");
    t.sh("xtink list $S/sho/").fails(1, "has no .xtk file");
    t.sh("xtink verify $S/sho/").fails(1, "has no .xtk file");
    t.sh("xtink decrypt --recursive $S/show").fails(1, "is a prefix").says("extract");

    t.edit("mirror/film.mp4.xtk", |file| file[FILM / 2] ^= 1);
    t.sh("rclone -q copy -I mirror $R/show; xtink verify $S/show")
        .fails(4, "film.mp4.xtk: damaged");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_listing_of_more_than_a_thousand_keys_is_whole() {
    let t = Store::new();
    let upload = format!("PUT -Z --data-binary @{}", t.path("a.xtk").display());
    server::request(t.server, &upload, &format!("{}/[1-1100].xtk", t.place)).unwrap();
    t.sh("xtink extract $S 999 -o -").ok().prints(pattern(LEN));
    assert_eq!(t.sh("xtink list $S").ok().text().lines().count(), 1100);
    assert!(t.proxy.count(|request| request.has("continuation-token=")) > 0);
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_seek_in_a_served_video_is_one_request() {
    let t = Store::new();
    add_show(&t);
    for (source, path) in [("$S/show", "film.mp4"), ("$S/show/film.mp4.xtk", "")] {
        let served = serve(&t, source);
        assert_eq!(get(&served, path, "Range: bytes=0-9\n").body, pattern(10));
        t.proxy.pass_all();
        let reply = get(&served, path, "Range: bytes=2000000-2000999\n");
        assert_eq!(reply.body, pattern(FILM)[2_000_000..2_001_000]);
        assert_eq!(t.proxy.requests().len(), 1, "{:?}", t.proxy.requests());
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_served_object_that_is_replaced_is_opened_again() {
    let t = Store::new();
    add_show(&t);
    let served = serve(&t, "$S/show");
    assert_eq!(get(&served, "film.mp4", "Range: bytes=0-9\n").status(), 206);
    assert_eq!(get(&served, "none/a%0Ab", "").status(), 404);
    t.sh("echo new | xtink encrypt -f -o $S/show/film.mp4.xtk").ok();
    wait_until(|| get(&served, "film.mp4", "").body == b"new\n");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_player_gets_the_subtitles_beside_a_video() {
    let t = Store::new();
    add_show(&t);
    let player = r##"#!/bin/sh
        for argument; do
            case $argument in *.m3u | *.lua) cat "${argument#*=}";; *) echo "$argument";; esac
        done | tr '"#=' '\n\n\n' | grep '^http://.*srt' | xargs curl -qs"##;
    t.write("mpv", player);
    for source in ["$S/show", "$S/show/film.mp4.xtk"] {
        let run = t.sh(&format!("chmod +x mpv; PATH=$PWD:$PATH xtink play {source}")).ok();
        assert!(run.text().contains("Hello"), "{source}");
    }
}

#[cfg(feature = "mount")]
#[test]
#[ignore = "needs SeaweedFS, rclone, curl and FUSE"]
fn a_prefix_and_a_vault_can_be_mounted() {
    let t = Store::new();
    add_show(&t);
    t.sh("mkdir m; xtink backup --init show $S/v").ok();
    for (source, top) in [("$S/show", "m"), ("$S/v", "m/show")] {
        let mut mount = t.spawn(&format!("xtink mount {source} m"));
        BufReader::new(mount.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let compared = t.sh(&format!("diff -r --no-dereference show {top}"));
        wait_until(|| t.sh("fusermount3 -u m").status == 0);
        compared.ok();
        assert_eq!(mount.wait().code(), Some(0));
    }
}
