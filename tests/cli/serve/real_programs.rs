//! Collections with the real ffmpeg, mpv, VLC and an S3 server.

use super::*;

const MPV: &str = "-- --no-config --vo=null --ao=null --frames=3";

/// Makes `plain` with two episodes and their subtitles, and `show` and `show.tar.xtk` from it.
fn season() -> Sandbox {
    let t = Sandbox::new();
    t.sh(r#"set -e; mkdir plain show
        for n in 2 10; do
            ffmpeg -v error -f lavfi -i testsrc2=size=320x240:duration=8 -vf noise=alls=$n:allf=t \
                -c:v mpeg4 -b:v 4M -g 12 -movflags +faststart plain/e$n.mp4
            printf '1\n00:00:00,000 --> 00:20:00,000\nline of episode %s\n' $n > plain/e$n.en.srt
        done
        for name in $(ls plain); do xtink encrypt -k key -o show/$name.xtk plain/$name; done
        xtink encrypt -k key -o show.tar.xtk plain"#)
        .ok();
    t
}

/// The checksums of ten frames. ffmpeg exits with 0 whatever happens, so they are counted.
fn frames(t: &Sandbox, input: &str, second: u32) -> String {
    let decode = format!("ffmpeg -v error -ss {second} -i '{input}' -frames:v 10 -f framemd5 -");
    let run = t.sh(&format!("no_proxy=127.0.0.1 {decode} | grep -v '^#'")).ok();
    assert_eq!(run.text().lines().count(), 10, "{}", run.stderr);
    run.text().into()
}

/// What mpv has on screen at the end of each file: its name and the line of its subtitle.
fn seen_in_mpv(t: &Sandbox, arguments: &str) -> Vec<String> {
    let script = "mp.add_hook('on_unload', 50, function()
        print(mp.get_property('filename') .. ': ' .. mp.get_property('sub-text', ''))
    end)";
    t.write("seen.lua", script);
    let run =
        t.sh(&format!("xtink play -k key --player mpv {arguments} {MPV} --script=seen.lua")).ok();
    run.text()
        .lines()
        .filter_map(|line| line.strip_prefix("[seen] "))
        .map(|line| line.trim().into())
        .collect()
}

const BOTH_EPISODES: [&str; 2] = ["e2.mp4: line of episode 2", "e10.mp4: line of episode 10"];

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_decodes_the_same_frames_from_a_folder_an_archive_and_a_salvaged_file() {
    let t = season();
    let mut damaged = t.read("show/e10.mp4.xtk");
    let len = damaged.len();
    damaged.truncate(len - 100_000);
    damaged.drain(len / 2..len / 2 + 1234);
    t.write("damaged.mp4.xtk", damaged);
    for (arguments, path) in [
        ("show", "e10.mp4"),
        ("--browse show.tar.xtk", "plain/e10.mp4"),
        ("--salvage damaged.mp4.xtk", ""),
    ] {
        let served = Served::start(&t, arguments);
        for second in [6, 0] {
            let url = format!("{}{path}", served.url);
            assert_eq!(
                frames(&t, &url, second),
                frames(&t, "plain/e10.mp4", second),
                "{arguments}"
            );
        }
    }
}

#[test]
#[ignore = "needs ffmpeg and mpv"]
fn mpv_goes_through_a_playlist_and_shows_each_subtitle() {
    let t = season();
    for input in ["show", "show.tar.xtk", "show/e10.mp4.xtk show/e2.mp4.xtk"] {
        assert_eq!(seen_in_mpv(&t, input), BOTH_EPISODES, "{input}");
    }
    let served = Served::start(&t, "show");
    let run =
        t.sh(&format!("no_proxy=127.0.0.1 mpv {} {}playlist.m3u", &MPV[3..], served.url)).ok();
    let played = run
        .text()
        .lines()
        .filter_map(|line| line.strip_prefix(&format!("Playing: {}", served.url)));
    assert!(
        played.filter(|name| name.ends_with(".mp4")).eq(["e2.mp4", "e10.mp4"]),
        "{}",
        run.text()
    );
}

#[test]
#[ignore = "needs ffmpeg and VLC"]
fn vlc_plays_each_video_with_its_subtitle_and_then_ends() {
    let t = season();
    // VLC refuses to run as root, and the playlist is private, so all of it runs as someone else.
    let user = match rustix::process::geteuid().is_root() {
        true => "chown -R 65534 . && setpriv --reuid 65534 --regid 65534 --clear-groups",
        false => "",
    };
    let run = t
        .sh(&format!(
            "cp '{XTINK}' . && export HOME=$PWD TMPDIR=$PWD && {user} ./xtink play -k key --player cvlc show \
             -- -vv --vout dummy --aout dummy --run-time 0.3"
        ))
        .ok();
    let mut events: Vec<_> = (run.stderr.lines())
        .filter(|line| {
            line.contains("loading spu-es slave") || line.ends_with(".mp4' successfully opened")
        })
        .map(|line| line.rsplit('/').next().unwrap().split([' ', '\'']).next().unwrap())
        .collect();
    events.dedup();
    assert_eq!(events, ["e2.en.srt", "e2.mp4", "e10.en.srt", "e10.mp4"]);
}

#[test]
#[ignore = "needs ffmpeg, mpv and rclone"]
fn an_s3_server_gives_an_archive_by_a_presigned_url() {
    let t = season();
    t.sh("mkdir -p store/bucket; cp show.tar.xtk store/bucket").ok();
    let rclone = "env no_proxy=127.0.0.1 rclone --config /dev/null --cache-dir cache";
    let mut store = t.spawn(&format!(
        "{rclone} serve s3 --addr 127.0.0.1:0 --auth-key xtinktest,secretsecret store"
    ));
    let mut log = BufReader::new(store.0.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    let port = log.find_map(|line| {
        Some(line.split_once("http://127.0.0.1:")?.1.split('/').next()?.to_owned())
    });
    let endpoint = format!("http://127.0.0.1:{}", port.unwrap());
    let link = t
        .sh(&format!(
            "{rclone} link --expire 1h --s3-provider Rclone --s3-endpoint {endpoint} \
             --s3-access-key-id xtinktest --s3-secret-access-key secretsecret :s3:bucket/show.tar.xtk"
        ))
        .ok();
    let url = format!("'{}'", link.text().trim());
    assert!(url.contains("X-Amz-Signature="), "{url}");

    assert!(t.sh(&format!("xtink list -k key {url}")).ok().text().contains("plain/e10.en.srt"));
    t.sh(&format!(
        "mkdir out && cd out && xtink extract -k ../key {url} && diff -r plain ../plain"
    ))
    .ok();
    assert_eq!(seen_in_mpv(&t, &url), BOTH_EPISODES);
    t.sh(&format!("xtink list -k key {endpoint}/bucket/show.tar.xtk"))
        .fails(1, "the server answered 4");
}
