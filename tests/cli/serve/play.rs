//! `play`, with a script that stands in for the player.

use std::io::Write;
use std::net::TcpStream;
use std::process::Stdio;

use rexpect::session::spawn_command;
use rustix::process::{Pid, Signal, test_kill_process};

use super::*;

const NAMES: [&str; 9] = [
    "e10.mp4",
    "e2.mp4",
    "e2.en.srt",
    "E2.fr.forced.ASS",
    "e2.5.mp4",
    "e2.5.srt",
    "cover.jpg",
    "s2/e2.mkv",
    "s2/e3.srt",
];

/// Installs a player that prints each URL in its arguments and its private files, and then stays
/// until it is sent a line, so that the test can fetch them.
fn install(t: &Sandbox) {
    let script = r##"#!/bin/sh
        for argument; do
            case $argument in *.m3u | *.lua) cat "${argument#*=}";; *) echo "$argument";; esac
        done > received
        tr '"#=' '\n\n\n' < received | grep '^http://'
        echo ready; read -r line"##;
    t.write("script", script);
    t.sh("chmod +x script; mkdir bin; for p in other mpv vlc; do cp script bin/$p; done").ok();
}

/// The contents at each URL that the player prints, joined by spaces.
fn fetch_all(lines: impl Iterator<Item = String>) -> String {
    let fetch = |url: String| {
        let (address, path) = url.trim().strip_prefix("http://")?.split_once('/')?;
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "GET /{path} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
        String::from_utf8(Reply::read(stream).body).ok()
    };
    let urls = lines.take_while(|line| line.trim() != "ready");
    urls.filter_map(fetch).collect::<Vec<_>>().join(" ")
}

/// What the player was given, and how the run ended.
fn play(t: &Sandbox, arguments: &str) -> (String, Option<i32>, String) {
    let mut play = t.spawn(&format!("xtink play -k key {arguments}"));
    let played =
        fetch_all(BufReader::new(play.0.stdout.take().unwrap()).lines().map(Result::unwrap));
    _ = writeln!(play.0.stdin.take().unwrap());
    let messages = std::io::read_to_string(play.0.stderr.take().unwrap()).unwrap();
    (played, play.wait().code(), messages)
}

#[track_caller]
fn played(t: &Sandbox, arguments: &str) -> String {
    let (played, status, messages) = play(t, arguments);
    assert_eq!((status, &*messages), (Some(0), ""), "{arguments}");
    played
}

#[test]
fn files_a_folder_and_an_archive_play_in_natural_order() {
    let t = show(&NAMES);
    install(&t);
    for input in ["show", "show.tar.xtk", "show/s2/*.mkv.xtk show/[eE]*.xtk"] {
        let order = played(&t, &format!("--player bin/other {input}"));
        assert_eq!(order, "e2.mp4 e2.5.mp4 e10.mp4 s2/e2.mkv", "{input}");
    }
    let members = "--member plain/s2 --member ./plain/e10.mp4 --member plain/cover.jpg";
    let order = played(&t, &format!("--player bin/other show.tar.xtk {members}"));
    assert_eq!(order, "cover.jpg e10.mp4 s2/e2.mkv");
}

#[test]
fn each_video_gets_its_own_subtitles() {
    let t = show(&NAMES);
    install(&t);
    for input in ["show", "show.tar.xtk", "show/e*.mp4.xtk show/s2", "show/[eE]*.xtk show/s2"] {
        assert_eq!(
            played(&t, &format!("--player bin/vlc {input}")),
            "e2.mp4 e2.en.srt E2.fr.forced.ASS e2.5.mp4 e2.5.srt e10.mp4 s2/e2.mkv"
        );
    }
    let arguments = String::from_utf8(t.read("received")).unwrap();
    assert!(arguments.starts_with("--no-one-instance\n--play-and-exit\n"), "{arguments}");
    assert_eq!(played(&t, "--player bin/mpv show/e2.5.mp4.xtk"), "e2.5.mp4 e2.5.srt e2.5.mp4");
}

#[test]
fn braces_in_the_arguments_stand_for_each_url_in_turn() {
    let t = show(&["a.mp4", "b.mp4"]);
    let run = t.sh("xtink play -k key --player echo show -- -i {} --to={}. last").ok();
    let lines: Vec<_> = run.text().lines().collect();
    assert_eq!(lines.len(), 2);
    for (line, name) in lines.into_iter().zip(["/a.mp4", "/b.mp4"]) {
        let url = line.split(' ').nth(1).unwrap();
        assert!(url.starts_with("http://127.0.0.1:") && url.ends_with(name));
        assert_eq!(line, format!("-i {url} --to={url}. last"));
    }
}

#[test]
fn a_film_at_a_url_finds_its_subtitles_beside_it() {
    let t = show(&["a b.mp4", "a b.srt", "c.mp4"]);
    install(&t);
    let folder = t.path("show");
    let mock = crate::web::Mock::start(move |request| {
        let name = request.target.strip_suffix("?sig=1").unwrap()[1..].replace("%20", " ");
        match std::fs::read(folder.join(name)) {
            Ok(file) => request.partial(&file, "1"),
            Err(_) => crate::web::reply(404, "", b""),
        }
    });
    let films = format!("'{0}/a%20b.mp4.xtk?sig=1' '{0}/c.mp4.xtk?sig=1'", mock.url);
    assert_eq!(played(&t, &format!("--player bin/vlc {films}")), "a b.mp4 a b.srt c.mp4");
    assert!(text(&Served::start(&t, &films), "?view").contains("?subtitles=a%20b.srt"));
}

#[test]
fn a_failing_server_is_not_taken_for_one_without_subtitles() {
    let t = show(&["a.mp4"]);
    install(&t);
    let film = t.read("show/a.mp4.xtk");
    let mock = crate::web::Mock::start(move |request| match &*request.target {
        "/a.mp4.xtk" => request.partial(&film, "1"),
        _ => crate::web::reply(500, "", b""),
    });
    let (played, status, messages) = play(&t, &format!("--player bin/vlc {}/a.mp4.xtk", mock.url));
    assert_eq!((&*played, status), ("a.mp4", Some(0)));
    assert!(messages.contains("500 Internal Server Error"), "{messages}");
    assert!(messages.contains("going on without these subtitles"), "{messages}");
}

#[test]
fn a_confined_player_finds_its_playlist_in_its_own_folder() {
    let t = show(&["a.mp4"]);
    t.write("script", "#!/bin/sh\nfor last; do :; done; dirname \"$last\"");
    for (player, folder) in [
        ("snap/bin/vlc", "snap/vlc/common"),
        ("flatpak/exports/bin/org.videolan.VLC", ".var/app/org.videolan.VLC/cache"),
    ] {
        t.sh(&format!("mkdir -p $(dirname {player}); cp script {player}; chmod +x {player}")).ok();
        t.sh(&format!("HOME=home xtink play -k key --player {player} show; ls -A home/{folder}"))
            .prints(format!("home/{folder}\n"));
    }
}

#[test]
fn what_cannot_be_played_is_named() {
    let t = show(&["a.mp4", "b.mp4", "text/notes.txt"]);
    install(&t);
    t.sh("cp -r show damaged; xtink encrypt -k key --segment-size 1K -f -o damaged/b.mp4.xtk show.tar.xtk").ok();
    t.edit("damaged/b.mp4.xtk", |file| file[H] ^= 1);
    for (arguments, expected, status, message) in [
        ("show/text", "", 1, "no video, sound or pictures"),
        ("show.tar.xtk --member plain/c.mp4", "", 1, "has no file or folder plain/c.mp4"),
        ("show/a.mp4.xtk --member a", "", 1, "not an archive"),
        ("show --member a.mp4", "", 1, "not an archive"),
        ("missing.xtk show/b.mp4.xtk", "b.mp4", 1, "missing.xtk"),
        ("damaged", "a.mp4 ", 4, "b.mp4.xtk: segment 0"),
    ] {
        let (played, code, messages) = play(&t, &format!("--player bin/other {arguments}"));
        assert_eq!((&*played, code), (expected, Some(status)), "{arguments}");
        assert!(messages.contains(message), "{messages}");
    }
}

#[test]
fn the_passphrase_is_asked_for_once_before_the_player_starts() {
    let t = show(&["1.mp4"]);
    install(&t);
    for (number, passphrase) in [(2, "secret"), (3, "secret"), (4, "another")] {
        t.sh(&format!(
            "printf film{number} | XTINK_PASSPHRASE={passphrase} xtink encrypt {CHEAP} -o show/{number}.mp4.xtk"
        ))
        .ok();
    }
    for (options, opens_first) in [("", false), ("-p -k key", true)] {
        let mut command = t.shell(&format!("xtink play {options} --player bin/other show"));
        command.stdin(Stdio::inherit());
        let mut session = spawn_command(command, Some(60_000)).unwrap();
        session.exp_string("Passphrase").unwrap();
        session.send_line("secret").unwrap();
        let played = fetch_all(std::iter::repeat_with(|| session.read_line().unwrap()));
        assert!(played.contains(" film2 film3 "), "{played}");
        assert_eq!(played.starts_with("1.mp4"), opens_first);
        session.send_line("").unwrap();
        let rest = session.exp_eof().unwrap();
        assert!(
            rest.contains("4.mp4.xtk: wrong passphrase") && !rest.contains("Passphrase"),
            "{rest}"
        );
    }
}

#[test]
fn the_player_and_its_playlist_do_not_outlive_sigterm() {
    let t = show(&["a.mp4"]);
    t.write("mpv", "#!/bin/sh\necho $$; exec sleep 600");
    t.sh("chmod +x mpv; mkdir tmp").ok();
    let mut play = t.spawn("env TMPDIR=tmp xtink play -k key --player ./mpv show");
    let line = BufReader::new(play.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let player = Pid::from_raw(line.parse().unwrap()).unwrap();
    play.signal(Signal::TERM);
    play.wait();
    // Nobody may have reaped it, but then it no longer has a command line.
    let command_line = std::fs::read(format!("/proc/{line}/cmdline")).unwrap_or_default();
    assert!(test_kill_process(player).is_err() || command_line.is_empty());
    t.sh("ls -A tmp").ok().prints("");
}

#[test]
fn a_missing_player_hides_no_missing_input() {
    let t = Sandbox::with_file();
    let run = t.sh(&format!("PATH=none '{XTINK}' play a.xtk . typo.xtk"));
    let run = run.fails(1, "typo.xtk: can't open").says("no video player found");
    assert_eq!(run.stderr.matches("xtink: ").count(), 2, "{}", run.stderr);
}

#[test]
#[ignore = "needs root, curl and setpriv"]
fn as_root_another_user_gets_nothing_from_the_url() {
    let t = show(&["a.mp4"]);
    let script = r#"#!/bin/sh
        get="curl -sg --noproxy * -H Host:localhost"; set -f
        for url in "$1" "$(echo "$1" | sed 's/127.0.0.1/[::ffff:&]/')"; do
            echo "own: $($get "$url")"
            echo "other: $(setpriv --reuid 65534 --regid 65534 --clear-groups $get "$url")"
        done"#;
    t.write("script", script);
    let run = t.sh("chmod +x script; xtink play -k key --player ./script show").ok();
    run.prints("own: a.mp4\nother: \n".repeat(2)).says("it comes from user 65534");
}

#[test]
fn the_port_and_the_connections_close_when_the_player_ends() {
    let t = Sandbox::new();
    install(&t);
    t.sh("head -c 50M /dev/zero | xtink encrypt --no-sync -k key -o a.xtk").ok();
    let mut served = start(&t, "xtink play -k key --player bin/other a.xtk");
    let mut paused = served.start_get("");
    paused.read_exact(&mut [0; 1000]).unwrap();

    writeln!(served.child.0.stdin.take().unwrap()).unwrap();
    assert!(served.child.wait().success());
    assert!(std::io::copy(&mut paused, &mut std::io::sink()).unwrap_or(0) < 40 << 20);
    let refusal = TcpStream::connect(&served.address).unwrap_err();
    assert_eq!(refusal.kind(), std::io::ErrorKind::ConnectionRefused);
}
