//! The Xoodoo permutation (<https://ia.cr/2018/767>), on as many states as a vector is wide.

use super::vector::{State, Vector};

/// The size of a state in bytes.
pub(crate) const BLOCK: usize = 48;

pub(super) const ROUND_CONSTANTS: [u32; 12] =
    [0x058, 0x038, 0x3c0, 0x0d0, 0x120, 0x014, 0x060, 0x02c, 0x380, 0x0f0, 0x1a0, 0x012];

/// Xoodoo\[6\], the permutation of Xoofff.
#[inline(always)]
pub(super) fn permute<V: Vector>(cpu: V::Cpu, state: State<V>) -> State<V> {
    rho_east(permute_before_rho_east(cpu, state))
}

/// All of [`permute`] but its last step. That step is linear, so a sum of many permuted states
/// needs it only once.
#[inline(always)]
pub(super) fn permute_before_rho_east<V: Vector>(cpu: V::Cpu, state: State<V>) -> State<V> {
    second_half(cpu, first_half(cpu, state))
}

/// The first three rounds of [`permute`].
#[inline(always)]
pub(super) fn first_half<V: Vector>(cpu: V::Cpu, state: State<V>) -> State<V> {
    // Unrolled by hand: moving a lane between rounds then costs only a change of name.
    let state = rho_east(theta_to_chi(cpu, state, ROUND_CONSTANTS[6]));
    let state = rho_east(theta_to_chi(cpu, state, ROUND_CONSTANTS[7]));
    rho_east(theta_to_chi(cpu, state, ROUND_CONSTANTS[8]))
}

/// The last three rounds of [`permute`], but for their last step.
#[inline(always)]
pub(super) fn second_half<V: Vector>(cpu: V::Cpu, state: State<V>) -> State<V> {
    let state = rho_east(theta_to_chi(cpu, state, ROUND_CONSTANTS[9]));
    let state = rho_east(theta_to_chi(cpu, state, ROUND_CONSTANTS[10]));
    theta_to_chi(cpu, state, ROUND_CONSTANTS[11])
}

/// A round, up to its last step.
#[inline(always)]
pub(super) fn theta_to_chi<V: Vector>(cpu: V::Cpu, a: State<V>, constant: u32) -> State<V> {
    // Theta, and the rotation of rho-west. Each sheet takes the parity of the one before it.
    let mut b = a;
    let mut west = a[7].xor3(a[3], a[11]);
    for x in 0..4 {
        let parity = a[4 + x].xor3(a[x], a[8 + x]);
        let e5 = west.rotate_left::<5>();
        let e14 = west.rotate_left::<14>();
        [b[x], b[4 + x], b[8 + x]] = V::theta([a[x], a[4 + x], a[8 + x]], parity, e5, e14);
        b[8 + x] = b[8 + x].rotate_left::<11>();
        west = parity;
    }

    // Iota.
    b[0] = b[0].xor(V::splat(cpu, constant));

    // The shift of rho-west, and chi.
    let mut c = b;
    for x in 0..4 {
        [c[x], c[4 + x], c[8 + x]] = V::chi([b[x], b[4 + (x + 3) % 4], b[8 + x]]);
    }
    c
}

/// The last step of a round.
#[inline(always)]
pub(super) fn rho_east<V: Vector>(a: State<V>) -> State<V> {
    let mut b = a;
    for x in 0..4 {
        b[4 + x] = a[4 + x].rotate_left::<1>();
        b[8 + (x + 2) % 4] = a[8 + x].rotate_left::<8>();
    }
    b
}

/// Loads `V::WIDTH` blocks in memory order.
#[inline(always)]
pub(super) fn load<V: Vector>(cpu: V::Cpu, bytes: &[u8]) -> State<V> {
    let bytes = &bytes[..BLOCK * V::WIDTH];
    let mut blocks = [V::splat(cpu, 0); 12];
    for (i, vector) in blocks.iter_mut().enumerate() {
        *vector = V::load(cpu, &bytes[4 * V::WIDTH * i..]);
    }
    blocks
}

/// The inverse of [`load`].
#[inline(always)]
pub(super) fn store<V: Vector>(blocks: State<V>, bytes: &mut [u8]) {
    let bytes = &mut bytes[..BLOCK * V::WIDTH];
    for (i, vector) in blocks.iter().enumerate() {
        vector.store(&mut bytes[4 * V::WIDTH * i..]);
    }
}

#[inline(always)]
pub(super) fn xor<V: Vector>(mut a: State<V>, b: State<V>) -> State<V> {
    for i in 0..12 {
        a[i] = a[i].xor(b[i]);
    }
    a
}

/// `V::WIDTH` copies of one state.
#[inline(always)]
pub(super) fn splat<V: Vector>(cpu: V::Cpu, state: &State<u32>) -> State<V> {
    let mut lanes = [V::splat(cpu, 0); 12];
    for i in 0..12 {
        lanes[i] = V::splat(cpu, state[i]);
    }
    lanes
}
