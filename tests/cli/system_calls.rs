//! Counts of system calls, which hold the speed of streams where a clock couldn't.

use crate::sandbox::*;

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
