//! `backup` and `prune`, and what the other commands do with a vault.

mod backing_up;
mod damage;
mod faults;
mod interruptions;
mod keys;
mod live;
mod pieces;
mod pruning;
mod sources;
mod targets;

use crate::sandbox::*;

const BACKUP: &str = "xtink backup -k key s v";

/// A sandbox with the folder `s`, and the vault `v`, which has one version of it.
fn with_vault(options: &str) -> Sandbox {
    let t = Sandbox::new();
    t.sh("mkdir -p s/d/empty; echo one > s/a; echo two > s/d/b").ok();
    t.write("s/d/large", noise(1, 300_000));
    t.sh(&format!("{BACKUP} --init {options}")).ok().says("version 1: 3 added");
    t
}

/// Bytes that don't compress, and that differ for each seed.
fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut random = Random(seed);
    (0..len).map(|_| random.below(256) as u8).collect()
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) % limit
    }
}

/// The paths that a shell pattern matches.
fn paths(t: &Sandbox, pattern: &str) -> Vec<String> {
    t.sh(&format!("ls -d {pattern}")).text().lines().map(String::from).collect()
}

/// Every file under a folder, with its checksum.
fn checksums(t: &Sandbox, folder: &str) -> String {
    t.sh(&format!("find {folder} -type f -exec cksum {{}} + | sort")).ok().text().into()
}

fn version_numbers(t: &Sandbox, vault: &str) -> String {
    let list = t.sh(&format!("xtink list --versions -k key {vault}")).ok();
    let numbers = list.text().lines().map(|line| line.split_whitespace().next().unwrap());
    numbers.collect::<Vec<_>>().join(" ")
}

/// Checks that `extract` with these arguments gives `folder` back as `s`, modes and times too.
#[track_caller]
fn check_restores(t: &Sandbox, arguments: &str, folder: &str) {
    t.sh(&format!("rm -rf out; xtink extract --no-sync -k key {arguments} -o out")).ok();
    let describe = |folder| {
        let find = "find . -printf '%p %y %m %n %T@ %l\\n' -type f -exec cksum {} \\; | sort";
        t.sh(&format!("cd {folder} && {find}")).ok().stdout.escape_ascii().to_string()
    };
    assert_eq!(describe("out/s"), describe(folder));
}
