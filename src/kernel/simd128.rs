//! Four states in WebAssembly's 128-bit vectors, which a browser maps to its CPU's own.

use std::arch::wasm32::*;

use super::vector::{Job, Quads, State, Vector};
use super::xoodoo::load;

/// It needs no detecting: an engine without SIMD128 refuses the whole module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Simd128;

impl Simd128 {
    pub(super) fn run(self, job: impl Job) {
        job.run::<U32x4>(self);
    }
}

#[derive(Clone, Copy)]
struct U32x4(v128);

impl Vector for U32x4 {
    type Cpu = Simd128;
    const WIDTH: usize = 4;

    #[inline(always)]
    fn splat(_: Simd128, word: u32) -> Self {
        Self(u32x4_splat(word))
    }

    #[inline(always)]
    fn load(_: Simd128, bytes: &[u8]) -> Self {
        // SAFETY: the slicing checks the length, and any alignment will do.
        Self(unsafe { v128_load(bytes[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the slicing checks the length, and any alignment will do.
        unsafe { v128_store(bytes[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(v128_andnot(other.0, self.0))
    }

    #[inline(always)]
    fn rotate_left<const N: i32>(self) -> Self {
        Self(v128_or(u32x4_shl(self.0, N as u32), u32x4_shr(self.0, 32 - N as u32)))
    }

    #[inline(always)]
    fn load_lanes(cpu: Simd128, bytes: &[u8]) -> State<Self> {
        Self::rows_to_lanes(load(cpu, bytes))
    }

    #[inline(always)]
    fn to_blocks(lanes: State<Self>) -> State<Self> {
        Self::lanes_to_rows(lanes)
    }
}

impl Quads for U32x4 {
    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ab0 = u32x4_shuffle::<0, 4, 1, 5>(a.0, b.0);
        let ab1 = u32x4_shuffle::<2, 6, 3, 7>(a.0, b.0);
        let cd0 = u32x4_shuffle::<0, 4, 1, 5>(c.0, d.0);
        let cd1 = u32x4_shuffle::<2, 6, 3, 7>(c.0, d.0);
        [
            Self(u64x2_shuffle::<0, 2>(ab0, cd0)),
            Self(u64x2_shuffle::<1, 3>(ab0, cd0)),
            Self(u64x2_shuffle::<0, 2>(ab1, cd1)),
            Self(u64x2_shuffle::<1, 3>(ab1, cd1)),
        ]
    }
}
