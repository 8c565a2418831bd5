//! Eight states in 256-bit registers.

use std::arch::x86_64::*;

use super::vector::{Job, Quads, State, Vector};
use super::xoodoo::load;

/// Proof that the CPU has AVX2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        if is_x86_feature_detected!("avx2") { Some(Self(())) } else { None }
    }

    pub(super) fn run(self, job: impl Job) {
        #[target_feature(enable = "avx2")]
        fn entry(cpu: Avx2, job: impl Job) {
            job.run::<U32x8>(cpu);
        }
        // SAFETY: `self` proves AVX2.
        unsafe { entry(self, job) }
    }
}

#[derive(Clone, Copy)]
struct U32x8(__m256i);

impl Vector for U32x8 {
    type Cpu = Avx2;
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(_: Avx2, word: u32) -> Self {
        // SAFETY: the token proves AVX2.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(_: Avx2, bytes: &[u8]) -> Self {
        // SAFETY: the token proves AVX2, the slicing checks the length, and any alignment will do.
        Self(unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX2, the slicing checks the length, and any alignment will do.
        unsafe { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_andnot_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn rotate_left<const N: i32>(self) -> Self {
        // The compiler knows the idiom: it makes a byte shuffle of 8, and uses an add for 1.
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            let right = _mm256_srl_epi32(self.0, _mm_cvtsi32_si128(32 - N));
            _mm256_or_si256(_mm256_slli_epi32::<N>(self.0), right)
        })
    }

    #[inline(always)]
    fn load_lanes(cpu: Avx2, bytes: &[u8]) -> State<Self> {
        let blocks = load(cpu, bytes);
        let mut rows = blocks;
        for i in 0..6 {
            [rows[2 * i], rows[2 * i + 1]] = transpose_quads(blocks[i], blocks[6 + i]);
        }
        Self::rows_to_lanes(rows)
    }

    #[inline(always)]
    fn to_blocks(lanes: State<Self>) -> State<Self> {
        let rows = Self::lanes_to_rows(lanes);
        let mut blocks = rows;
        for i in 0..6 {
            [blocks[i], blocks[6 + i]] = transpose_quads(rows[2 * i], rows[2 * i + 1]);
        }
        blocks
    }
}

/// Transposes 2 x 2 quads.
#[inline(always)]
fn transpose_quads(a: U32x8, b: U32x8) -> [U32x8; 2] {
    // SAFETY: the arguments prove AVX2.
    unsafe {
        [
            U32x8(_mm256_permute2x128_si256::<0x20>(a.0, b.0)),
            U32x8(_mm256_permute2x128_si256::<0x31>(a.0, b.0)),
        ]
    }
}

impl Quads for U32x8 {
    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the arguments prove AVX2.
        unsafe {
            let ab0 = _mm256_unpacklo_epi32(a.0, b.0);
            let ab1 = _mm256_unpackhi_epi32(a.0, b.0);
            let cd0 = _mm256_unpacklo_epi32(c.0, d.0);
            let cd1 = _mm256_unpackhi_epi32(c.0, d.0);
            [
                Self(_mm256_unpacklo_epi64(ab0, cd0)),
                Self(_mm256_unpackhi_epi64(ab0, cd0)),
                Self(_mm256_unpacklo_epi64(ab1, cd1)),
                Self(_mm256_unpackhi_epi64(ab1, cd1)),
            ]
        }
    }
}
