//! Xoodoo on one state, for the steps that must wait for each other: Derive, and the start and the
//! end of a message.

#[cfg(target_arch = "x86_64")]
use super::sse2::rounds_by_planes as rounds;
use super::vector::State;
use super::xoodoo::{BLOCK, ROUND_CONSTANTS, load, store};

/// Xoodoo\[6\], the permutation of Xoofff, kept out of line so that its callers share one copy.
#[inline(never)]
pub(super) fn permute_one(state: State<u32>) -> State<u32> {
    let mut bytes = [0; BLOCK];
    store(state, &mut bytes);
    rounds(&mut bytes, &ROUND_CONSTANTS[6..]);
    load((), &bytes)
}

/// Xoodoo\[12\], the permutation of Xoodyak.
pub(crate) fn permute_bytes(state: &mut [u8; BLOCK]) {
    rounds(state, &ROUND_CONSTANTS);
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn rounds(state: &mut [u8; BLOCK], constants: &[u32]) {
    use super::xoodoo::{rho_east, theta_to_chi};

    let round = |lanes, &constant| rho_east(theta_to_chi((), lanes, constant));
    store(constants.iter().fold(load::<u32>((), state), round), state);
}
