//! Pipes, FIFOs, devices and descriptors.

use std::io::{PipeWriter, Read, Write};
use std::os::unix::fs::FileTypeExt;
use std::{fs, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;

use crate::sandbox::*;

#[test]
fn pipes_carry_data_and_nothing_else() {
    let t = Sandbox::new();
    t.write("a", pattern(3_000_000));
    let script = "cat a | xtink encrypt -k key -j 3 --segment-size 4k | xtink decrypt -k key -";
    assert_eq!(t.sh(script).ok().prints(pattern(3_000_000)).stderr, "");
}

fn is_asleep(child: &Running) -> bool {
    fs::read_dir(format!("/proc/{}/task", child.0.id())).unwrap().all(|thread| {
        let status = fs::read_to_string(thread.unwrap().path().join("status"));
        status.is_ok_and(|status| status.contains("(sleeping)"))
    })
}

fn is_full(pipe: &PipeWriter) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&Timespec::default())) == Ok(0)
}

#[test]
fn non_blocking_pipes_give_the_same_result() {
    let t = Sandbox::new();
    t.write("a", pattern(3_000_000));
    let file = t.sh("xtink encrypt -k key < a").ok().stdout;
    let ((stdin, mut feed), (mut drain, stdout)) =
        (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    rustix::io::ioctl_fionbio(&stdin, true).unwrap();
    rustix::io::ioctl_fionbio(&stdout, true).unwrap();
    let its_stdout = stdout.try_clone().unwrap();
    let mut child =
        Running(t.shell("exec xtink decrypt -k key").stdin(stdin).stdout(stdout).spawn().unwrap());

    // Its reads and writes never block, so it sleeps only once one has failed with EAGAIN.
    for piece in [&file[..3], &file[3..100], &file[100..1000]] {
        feed.write_all(piece).unwrap();
        wait_until(|| rustix::io::ioctl_fionread(&feed) == Ok(0) && is_asleep(&child));
    }
    let feeder = thread::spawn(move || feed.write_all(&file[1000..]).unwrap());
    wait_until(|| is_full(&its_stdout) && is_asleep(&child));
    drop(its_stdout);
    let mut output = Vec::new();
    drain.read_to_end(&mut output).unwrap();
    feeder.join().unwrap();
    assert!(child.wait().success() && output == pattern(3_000_000));
}

#[test]
fn a_closed_pipe_ends_it_quietly_by_sigpipe() {
    let t = Sandbox::with_file();
    for line in
        ["encrypt -k key /dev/zero -o -", "decrypt -k key a.xtk -o -", "inspect a.xtk", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(t.shell(&format!("exec xtink {line}")).stdout(writer));
        assert_eq!(run.fails(128 + Signal::PIPE.as_raw(), "").stderr, "");
    }
}

#[test]
fn a_full_or_unwritable_stdout_is_an_error() {
    let t = Sandbox::with_file();
    let others = [
        "keygen",
        "inspect a.xtk",
        "verify -k key a.xtk",
        "completions bash",
        "--help",
        "--version",
    ];
    let lines = WRITERS.map(|writer| format!("{writer} -")).into_iter();
    for line in lines.chain(others.map(|other| format!("xtink {other}"))) {
        t.sh(&format!("{line} > /dev/full")).fails(1, "stdout: can't write: No space left");
        t.sh(&format!("{line} 1< /dev/null")).fails(1, "stdout: can't write");
    }
    t.sh("xtink decrypt -k key missing.xtk 2> /dev/full").fails(1, "");
}

#[test]
fn fifos_devices_and_descriptors_are_written_directly() {
    let t = Sandbox::with_file();
    let decrypt = "xtink decrypt -k key -f a.xtk -o";
    t.sh(&format!("mkfifo fifo; cat fifo & {decrypt} fifo && wait")).ok().prints(pattern(LEN));
    assert!(fs::metadata(t.path("fifo")).unwrap().file_type().is_fifo());
    t.sh(&format!("ln -s /dev/null null; {decrypt} null && test -L null")).ok();
    t.sh(&format!("{decrypt} /dev/stdout")).ok().prints(pattern(LEN));

    let framed = [b"before\n", &pattern(LEN)[..], b"after\n"].concat();
    t.sh("ln -s /dev/stdout link").ok();
    for name in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"] {
        t.sh(&format!("{{ echo before; {decrypt} {name}; echo after; }} > out")).ok();
        assert_eq!(t.read("out"), framed, "{name}");
    }
    t.sh(&format!("{{ echo before >&7; {decrypt} /dev/fd/7; }} 7> out")).ok();
    assert_eq!(t.read("out"), framed[..7 + LEN]);
}

#[test]
fn a_failure_does_not_wait_for_a_silent_pipe() {
    let t = Sandbox::new();
    let (mut child, _) = half_way(&t, "");
    _ = child.0.stdin.as_mut().unwrap().write_all(&[1; 65536 + 40]);
    assert_eq!(child.wait().code(), Some(4));
    let mut message = String::new();
    child.0.stderr.take().unwrap().read_to_string(&mut message).unwrap();
    assert!(message.contains("segment 45"), "{message}");
}

/// 1 KiB segments make 8,192 records of this input. It comes from a file, since what a pipe holds
/// at each read depends on timing.
#[test]
#[ignore = "needs strace"]
fn a_stream_is_read_and_written_many_segments_at_a_time() {
    let t = Sandbox::new();
    t.sh("head -c 8M /dev/zero > big").ok();
    let encrypt = "xtink encrypt -j 1 -k key --segment-size 1K";
    for line in [
        format!("{encrypt} < big > big.xtk"),
        format!("{encrypt} --live -o live.xtk < big"),
        format!("{encrypt} --parity 5 < big > paged.xtk"),
        "xtink decrypt -j 1 -k key < big.xtk > back".to_owned(),
        "xtink decrypt -j 1 -k key < paged.xtk > back".to_owned(),
    ] {
        let traced = format!("strace -qq -e trace=read,readv,pread64,preadv,write,writev {line}");
        let calls = t.sh(&traced).ok().stderr.lines().count();
        assert!((10..400).contains(&calls), "{line}: {calls} calls");
    }
}
