//! The memory that a run needs, and what happens without it.

use crate::sandbox::*;

#[test]
fn memory_does_not_grow_with_the_input() {
    let script = "ulimit -d 16384; head -c 200000000 /dev/zero | xtink encrypt -j 2 -k key \
                  | xtink decrypt -j 2 -k key | wc -c";
    Sandbox::new().sh(script).ok().prints("200000000\n");
}

#[test]
fn a_costly_passphrase_is_refused_and_low_memory_is_a_message() {
    let t = Sandbox::new();
    let vector = |name: &str| fixture("vectors/files").join(name).display().to_string();
    let decrypt = "ulimit -d 65536; XTINK_PASSPHRASE=pw xtink decrypt -o out";
    t.sh(&format!("{decrypt} '{}'", vector("passphrase-too-costly.xtk")))
        .fails(1, "--max-kdf-memory");
    t.sh(&format!("{decrypt} '{}'", vector("passphrase-default-cost.xtk")))
        .fails(1, "not enough memory");
    t.sh("ulimit -d 65536; XTINK_PASSPHRASE=pw xtink encrypt -o out").fails(1, "not enough memory");
    assert_eq!(t.listing(), "key");

    let run = format!(
        "export XTINK_PASSPHRASE=pw; xtink encrypt {CHEAP} | xtink decrypt --max-kdf-memory"
    );
    t.sh(&format!("{run} 63K")).fails(1, "over the limit");
    t.sh(&format!("{run} 64K")).ok();
}

#[test]
fn many_threads_in_little_address_space_never_abort() {
    let t = Sandbox::new();
    t.write("a", pattern(8 << 20));
    // The binary itself has to fit, and one built for tests is large.
    let least = (20..400).step_by(4).map(|mebibytes| mebibytes * 1024).find(|limit| {
        t.sh(&format!("ulimit -v {limit}; xtink encrypt -j 1 -k key a -o -")).status == 0
    });
    for extra in (0..40).map(|step| 1024 + step * step * 211) {
        let limit = least.unwrap() + extra;
        let run =
            t.sh(&format!("ulimit -v {limit}; xtink encrypt -j 64 -k key a -o - > /dev/null"));
        assert_eq!(run.status, 0, "{limit}: {}", run.stderr);
    }
}
