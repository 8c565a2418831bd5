//! Files with parity: writing them, mending them on the fly, `repair` and `protect`.

mod faults;
mod protect;
mod readers;
mod repair;
mod two_files;

use crate::sandbox::*;

const PAGE: usize = 4096;
const SIZE: usize = 400_000;

/// Has `plain`, and `a.xtk`, which is that in 100 data pages and 5 of parity.
fn sandbox() -> Sandbox {
    let t = Sandbox::new();
    t.write("plain", pattern(SIZE));
    t.sh("xtink encrypt -k key --parity 5% plain -o a.xtk").ok();
    t
}

fn zero_pages(t: &Sandbox, name: &str, pages: std::ops::Range<usize>) {
    t.edit(name, |file| file[pages.start * PAGE..pages.end * PAGE].fill(0));
}

/// Each kind of damage that is within the reach of `a.xtk`.
const DAMAGE: [fn(&mut Vec<u8>); 8] = [
    |file| file[..5 * PAGE].fill(0),
    |file| file[8] = 1,
    |file| file[200_000] ^= 1,
    |file| _ = file.drain(..64),
    |file| _ = file.drain(100_000..110_000),
    |file| _ = file.splice(300_000..300_000, pattern(50_000)),
    |file| file.truncate(file.len() - 5 * PAGE),
    |file| file.push(b'\n'),
];
