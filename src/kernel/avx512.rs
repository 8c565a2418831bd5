//! Sixteen states in 512-bit registers, with true rotations and three-input logic.
//!
//! That logic overwrites its first input. Theta and chi are therefore arranged so that this input
//! is never needed again, which spares twelve copies in each round of 49 instructions.

use std::arch::x86_64::*;

use super::vector::{Job, Quads, State, Vector};
use super::xoodoo::BLOCK;

/// Proof that the CPU has AVX-512F.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        if is_x86_feature_detected!("avx512f") { Some(Self(())) } else { None }
    }

    pub(super) fn run(self, job: impl Job) {
        #[target_feature(enable = "avx512f")]
        fn entry(cpu: Avx512, job: impl Job) {
            job.run::<U32x16>(cpu);
        }
        // SAFETY: `self` proves AVX-512F.
        unsafe { entry(self, job) }
    }
}

#[derive(Clone, Copy)]
struct U32x16(__m512i);

impl Vector for U32x16 {
    type Cpu = Avx512;
    const WIDTH: usize = 16;
    const OVERLAPS: bool = true;

    #[inline(always)]
    fn splat(_: Avx512, word: u32) -> Self {
        // SAFETY: the token proves AVX-512F.
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(_: Avx512, bytes: &[u8]) -> Self {
        // SAFETY: the token proves AVX-512F, the slicing checks the length, and any alignment will do.
        Self(unsafe { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512F, the slicing checks the length, and any alignment will do.
        unsafe { _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_andnot_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn rotate_left<const N: i32>(self) -> Self {
        // SAFETY: `self` proves AVX-512F.
        Self(unsafe { _mm512_rol_epi32::<N>(self.0) })
    }

    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        logic::<{ A ^ B ^ C }>(self, b, c)
    }

    #[inline(always)]
    fn theta([a, _, c]: [Self; 3], parity: Self, e5: Self, e14: Self) -> [Self; 3] {
        // The parity has overwritten the middle lane, which the other two give back.
        let c = c.xor3(e5, e14);
        let b = parity.xor3(a, c);
        [a.xor3(e5, e14), b, c]
    }

    #[inline(always)]
    fn chi([a, b, c]: [Self; 3]) -> [Self; 3] {
        // A lane changes only in bits that the steps after it mask out, so they can take the new one.
        const CHI: i32 = A ^ (!B & C);
        let a = logic::<CHI>(a, b, c);
        let b = logic::<CHI>(b, c, a);
        [a, b, logic::<CHI>(c, a, b)]
    }

    #[inline(always)]
    fn load_lanes(cpu: Avx512, bytes: &[u8]) -> State<Self> {
        let bytes = &bytes[..BLOCK * Self::WIDTH];
        let mut lanes = [Self::splat(cpu, 0); 12];
        for y in 0..3 {
            let mut plane = [Self::splat(cpu, 0); 4];
            for (i, quads) in plane.iter_mut().enumerate() {
                *quads = load_four_planes(cpu, &bytes[4 * BLOCK * i + 16 * y..]);
            }
            [lanes[4 * y], lanes[4 * y + 1], lanes[4 * y + 2], lanes[4 * y + 3]] =
                transpose_quads(plane);
        }
        lanes
    }

    #[inline(always)]
    fn to_blocks(lanes: State<Self>) -> State<Self> {
        let rows = Self::lanes_to_rows(lanes);
        let mut blocks = rows;
        for i in 0..3 {
            [blocks[i], blocks[3 + i], blocks[6 + i], blocks[9 + i]] =
                transpose_quads([rows[4 * i], rows[4 * i + 1], rows[4 * i + 2], rows[4 * i + 3]]);
        }
        blocks
    }
}

// The truth tables of the three inputs of `logic`. A formula over these is its own truth table.
const A: i32 = 0b1111_0000;
const B: i32 = 0b1100_1100;
const C: i32 = 0b1010_1010;

#[inline(always)]
fn logic<const TABLE: i32>(a: U32x16, b: U32x16, c: U32x16) -> U32x16 {
    // SAFETY: the arguments prove AVX-512F.
    U32x16(unsafe { _mm512_ternarylogic_epi32::<TABLE>(a.0, b.0, c.0) })
}

/// Loads the plane at the start of `bytes` and the same plane of the next three blocks, with lane
/// `x` of all four in quad `x`. A vector spans a block and one plane more, so a load brings two.
#[inline(always)]
fn load_four_planes(cpu: Avx512, bytes: &[u8]) -> U32x16 {
    let first = U32x16::load(cpu, bytes);
    let second = U32x16::load(cpu, &bytes[2 * BLOCK..]);
    // SAFETY: the token proves AVX-512F.
    U32x16(unsafe {
        let order = _mm512_setr_epi32(0, 12, 16, 28, 1, 13, 17, 29, 2, 14, 18, 30, 3, 15, 19, 31);
        _mm512_permutex2var_epi32(first.0, order, second.0)
    })
}

/// Transposes 4 x 4 quads.
#[inline(always)]
fn transpose_quads([a, b, c, d]: [U32x16; 4]) -> [U32x16; 4] {
    let [ab0, ab1] = unzip_quads(a, b);
    let [cd0, cd1] = unzip_quads(c, d);
    let [q0, q2] = unzip_quads(ab0, cd0);
    let [q1, q3] = unzip_quads(ab1, cd1);
    [q0, q1, q2, q3]
}

/// The even quads of `a` and `b`, and the odd ones.
#[inline(always)]
fn unzip_quads(a: U32x16, b: U32x16) -> [U32x16; 2] {
    // SAFETY: the arguments prove AVX-512F.
    unsafe {
        [
            U32x16(_mm512_shuffle_i32x4::<0b10_00_10_00>(a.0, b.0)),
            U32x16(_mm512_shuffle_i32x4::<0b11_01_11_01>(a.0, b.0)),
        ]
    }
}

impl Quads for U32x16 {
    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the arguments prove AVX-512F.
        unsafe {
            let ab0 = _mm512_unpacklo_epi32(a.0, b.0);
            let ab1 = _mm512_unpackhi_epi32(a.0, b.0);
            let cd0 = _mm512_unpacklo_epi32(c.0, d.0);
            let cd1 = _mm512_unpackhi_epi32(c.0, d.0);
            [
                Self(_mm512_unpacklo_epi64(ab0, cd0)),
                Self(_mm512_unpackhi_epi64(ab0, cd0)),
                Self(_mm512_unpacklo_epi64(ab1, cd1)),
                Self(_mm512_unpackhi_epi64(ab1, cd1)),
            ]
        }
    }
}
