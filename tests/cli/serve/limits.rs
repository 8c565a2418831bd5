//! The server's bounds on descriptors and memory.

use std::io::Read;
use std::net::TcpStream;

use super::*;

fn with_limit(t: &Sandbox, descriptors: u32, arguments: &str) -> Running {
    t.spawn(&format!("sh -c 'ulimit -n {descriptors}; exec xtink serve -k key {arguments}'"))
}

fn copies(t: &Sandbox, count: usize) {
    t.sh("mkdir many").ok();
    for number in 0..count {
        std::fs::hard_link(t.path("a.xtk"), t.path(format!("many/{number}.mp4.xtk"))).unwrap();
    }
}

fn peak_mebibytes(served: &Served) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", served.child.0.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024
}

#[test]
fn more_files_can_be_named_than_can_be_open() {
    let t = Sandbox::with_file();
    copies(&t, 1100);
    let mut child = with_limit(&t, 256, "many/*");
    let lines = BufReader::new(child.0.stdout.take().unwrap()).lines();
    let urls: Vec<_> = lines.take(1100).map(Result::unwrap).collect();
    assert_eq!(urls.len(), 1100);
    for url in urls {
        let served = Served::at(child, url);
        assert!(served.get("").body == pattern(LEN));
        child = served.child;
    }
}

#[test]
fn a_folder_of_ten_thousand_files_takes_little_memory() {
    let t = Sandbox::with_file();
    copies(&t, 10_000);
    let served = start(&t, "sh -c 'ulimit -n 256; exec xtink serve -k key many'");
    assert_eq!(text(&served, "").matches("4.9 KiB").count(), 10_000);
    assert_eq!(text(&served, "playlist.m3u").matches("http://").count(), 10_000);
    (0..300)
        .for_each(|number| assert!(get(&served, &format!("{number}.mp4")).body == pattern(LEN)));
    assert!(peak_mebibytes(&served) < 64, "{}", peak_mebibytes(&served));
}

#[test]
fn paused_clients_stay_within_the_bounds() {
    let (t, plaintext) = (Sandbox::new(), pattern((24 << 20) - 1));
    t.write("a", &plaintext);
    t.sh("xtink encrypt --no-sync -k key --segment-size 4M a").ok();
    copies(&t, 140);
    let served = start(&t, "sh -c 'ulimit -n 256; exec xtink serve -k key many'");
    let ask = |number| {
        served.send(&format!("GET {}{number}.mp4 HTTP/1.1\nHost: localhost\n", served.path))
    };
    let has_begun =
        |stream: &TcpStream| wait_until(|| stream.peek(&mut [0; 1000]).unwrap() == 1000);
    // As many as there is room for come all at once, and each of the rest drops one of those.
    let crowd: Vec<_> = (0..128).map(ask).collect();
    crowd.iter().for_each(has_begun);
    let mut paused: Vec<_> = (0..70).map(|number| ask(139 - number)).inspect(has_begun).collect();

    // This one's file has been closed since, and its segment thrown away.
    let mut reply = Vec::new();
    paused[20].read_to_end(&mut reply).unwrap();
    assert!(reply.ends_with(&plaintext));
    assert!(peak_mebibytes(&served) < 160, "{}", peak_mebibytes(&served));
}
