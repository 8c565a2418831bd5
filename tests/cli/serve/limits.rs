//! The server's bounds on descriptors, memory and reading.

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

/// How many bytes the server reads from files while `work` is done.
fn bytes_read_during(served: &Served, work: impl FnOnce()) -> usize {
    let so_far = || -> usize {
        let counts = std::fs::read_to_string(format!("/proc/{}/io", served.child.0.id())).unwrap();
        counts.lines().find_map(|line| line.strip_prefix("rchar: ")).unwrap().parse().unwrap()
    };
    let before = so_far();
    work();
    so_far() - before
}

#[test]
fn a_file_is_opened_when_asked_for_and_again_only_when_it_has_changed() {
    let t = Sandbox::with_file();
    let served = Served::start(&t, "a.xtk");
    let fetch = || bytes_read_during(&served, || _ = served.get("Range: bytes=0-0\n"));
    assert!(fetch() >= H + R);
    assert!(fetch() < H + R);
    t.sh("printf new | xtink encrypt -f -k key -o a.xtk").ok();
    assert_eq!(text(&served, ""), "new");
}

#[test]
fn a_large_segment_is_decrypted_once_for_a_reply() {
    let t = Sandbox::new();
    let plaintext = pattern(9 << 20);
    t.write("a", &plaintext);
    t.sh("xtink encrypt --no-sync -k key --segment-size 4M a").ok();
    let served = Served::start(&t, "a.xtk");
    served.get("Range: bytes=-1\n");
    let read = bytes_read_during(&served, || assert!(served.get("").body == plaintext));
    assert!((8 << 20..10 << 20).contains(&read), "{read}");
}

#[test]
fn every_file_can_be_fetched_with_few_descriptors() {
    let t = Sandbox::with_file();
    copies(&t, 100);
    let served = start(&t, "sh -c 'ulimit -n 40; exec xtink serve -k key many'");
    let _idle: Vec<_> = (0..50).map(|_| TcpStream::connect(&served.address).unwrap()).collect();
    for number in 0..100 {
        assert!(get(&served, &format!("{number}.mp4")).body == pattern(LEN), "{number}");
    }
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
