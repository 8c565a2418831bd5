//! Reading in order on several connections.

use std::io::Read;
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use xtink::ReadAt;
use xtink::http::Remote;

use crate::sandbox::*;
use crate::web::{Mock, Request, reply};

const MIB: usize = 1 << 20;
static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| pattern(40 * MIB + 17));

/// A server that is far away. A client adds connections only when it is kept waiting.
fn far(answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Mock {
    Mock::start(move |request| {
        thread::sleep(Duration::from_millis(60));
        answer(request)
    })
}

fn open(host: &Mock, connections: usize) -> Remote {
    let mut remote = Remote::open(&host.url).unwrap();
    remote.set_connections(connections.try_into().unwrap());
    remote
}

fn read_all(mut remote: Remote) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    remote.read_to_end(&mut bytes).map(|_| bytes)
}

#[track_caller]
fn check_range(remote: &Remote, mut offset: usize, len: usize) {
    let end = FILE.len().min(offset + len);
    let mut buffer = vec![0; len];
    while offset < end {
        let len = remote.read_at(&mut buffer[..end - offset], offset as u64).unwrap();
        assert!(len > 0 && buffer[..len] == FILE[offset..][..len], "at {offset}");
        offset += len;
    }
}

fn most_at_once(host: &Mock) -> usize {
    host.requests().iter().map(|request| request.open).max().unwrap()
}

fn bytes_asked(host: &Mock) -> usize {
    host.requests().iter().map(|request| request.within(&FILE).len()).sum()
}

#[test]
fn each_byte_is_fetched_once_on_no_more_connections_than_allowed() {
    for (connections, expected) in [(1, 1..=1), (3, 2..=3), (8, 2..=8)] {
        let host = far(|r| r.answer(&FILE, ""));
        assert!(read_all(open(&host, connections)).unwrap() == *FILE);
        assert!(expected.contains(&most_at_once(&host)), "{}", most_at_once(&host));
        assert_eq!(bytes_asked(&host), FILE.len());
    }
}

#[test]
fn a_slow_open_ended_request_is_helped_and_counts_as_a_connection() {
    for (connections, expected) in [(1, 1..=1), (4, 3..=4)] {
        let host = Mock::paced(Duration::from_millis(5), |r| r.answer(&FILE, ""));
        let mut remote = Remote::open_whole(&host.url).unwrap();
        remote.set_connections(connections.try_into().unwrap());
        assert!(read_all(remote).unwrap() == *FILE);
        // The second request only finds out whether the server takes one.
        let most = host.requests()[2..].iter().map(|request| request.open).max().unwrap_or(1);
        assert!(expected.contains(&most), "{most}");
    }
}

#[test]
fn the_open_ended_request_catches_up_when_the_others_stop_working() {
    for refusal in [403, 503] {
        let host = Mock::paced(Duration::from_millis(5), move |r| {
            let has_expired = r.within(&FILE).start > 20 * MIB;
            if has_expired { reply(refusal, "", b"") } else { r.answer(&FILE, "") }
        });
        assert!(read_all(Remote::open_whole(&host.url).unwrap()).unwrap() == *FILE);
        assert!(host.requests().iter().any(|r| r.within(&FILE).start > 20 * MIB));
    }
}

#[test]
fn reads_that_step_back_a_little_or_hop_forward_are_in_order() {
    let host = far(|r| r.answer(&FILE, ""));
    let remote = open(&host, 8);
    let mut offset = MIB;
    for step in 1.. {
        check_range(&remote, offset, 70_000);
        offset += if step % 100 == 0 { 800_000 } else { 66_000 };
        if offset >= FILE.len() {
            break;
        }
    }
    assert!(most_at_once(&host) > 1 && host.requests().len() < 50);
}

#[test]
fn a_reader_that_stops_has_wasted_no_more_than_it_used() {
    for (len, most_connections) in [(2 * MIB, 1), (9 * MIB, 8)] {
        let host = far(|r| r.answer(&FILE, ""));
        let remote = open(&host, 8);
        (0..len).step_by(65_536).for_each(|at| check_range(&remote, 5 * MIB + at, 65_536));
        assert!(most_at_once(&host) <= most_connections && bytes_asked(&host) <= 2 * len + 4096);

        check_range(&remote, 30 * MIB, 65_576);
        assert!(host.requests().iter().any(|r| r.range == Some(30 * MIB..30 * MIB + 65_576)));
    }
}

#[test]
fn several_readers_share_one_remote() {
    let host = far(|r| r.answer(&FILE, ""));
    let remote = &open(&host, 4);
    thread::scope(|scope| {
        for start in [0, 14 * MIB, 28 * MIB] {
            let offsets = (start..start + 12 * MIB).step_by(MIB);
            scope.spawn(move || offsets.for_each(|offset| check_range(remote, offset, MIB)));
        }
    });
    // The four are shared, and a reader that gets none of them still has its own request.
    assert!((2..=4 + 3).contains(&most_at_once(&host)), "{}", most_at_once(&host));
}

#[test]
fn a_server_that_objects_gets_fewer_connections() {
    for objection in [reply(429, "", b""), reply(403, "", b""), Vec::new()] {
        let host = Mock::start(move |r| {
            if r.waiting > 1 {
                return objection.clone();
            }
            thread::sleep(Duration::from_millis(60));
            r.answer(&FILE, "")
        });
        assert!(read_all(open(&host, 8)).unwrap() == *FILE);
        let refused = host.requests().iter().filter(|request| request.waiting > 1).count();
        assert!((1..40).contains(&refused), "{refused}");
    }
}

#[test]
fn replies_that_break_off_or_are_capped_lose_nothing() {
    let cut = far(|r| {
        let len = if r.number % 9 == 8 { 100_000 } else { usize::MAX };
        r.answer(&FILE, "").into_iter().take(len).collect()
    });
    let capped = far(|r| {
        let range = r.within(&FILE);
        let range = Some(range.start..range.end.min(range.start + MIB));
        Request { range, ..r.clone() }.answer(&FILE, "")
    });
    for host in [cut, capped] {
        assert!(read_all(open(&host, 8)).unwrap() == *FILE);
    }
}

#[test]
fn a_change_is_noticed_on_any_connection() {
    let host =
        far(|r| r.answer(&FILE, &format!("ETag: \"{}\"\r\n", r.within(&FILE).start > 20 * MIB)));
    let error = read_all(open(&host, 8)).map(drop).unwrap_err();
    assert!(error.to_string().contains("the file changed") && most_at_once(&host) > 1);
}
