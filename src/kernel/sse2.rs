//! Four states in 128-bit registers. Every x86-64 CPU has these.

use std::arch::x86_64::*;

use super::vector::{Job, Quads, State, Vector};
use super::xoodoo::{BLOCK, load};

/// Proof that the CPU has SSE2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sse2(());

impl Sse2 {
    pub(super) fn detect() -> Option<Self> {
        if is_x86_feature_detected!("sse2") { Some(Self(())) } else { None }
    }

    pub(super) fn run(self, job: impl Job) {
        job.run::<U32x4>(self);
    }
}

#[derive(Clone, Copy)]
struct U32x4(__m128i);

impl Vector for U32x4 {
    type Cpu = Sse2;
    const WIDTH: usize = 4;

    #[inline(always)]
    fn splat(_: Sse2, word: u32) -> Self {
        // SAFETY: the token proves SSE2.
        Self(unsafe { _mm_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(_: Sse2, bytes: &[u8]) -> Self {
        // SAFETY: the token proves SSE2, the slicing checks the length, and any alignment will do.
        Self(unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves SSE2, the slicing checks the length, and any alignment will do.
        unsafe { _mm_storeu_si128(bytes[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves SSE2.
        Self(unsafe { _mm_xor_si128(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves SSE2.
        Self(unsafe { _mm_andnot_si128(self.0, other.0) })
    }

    #[inline(always)]
    fn rotate_left<const N: i32>(self) -> Self {
        // SAFETY: `self` proves SSE2.
        Self(unsafe {
            let right = _mm_srl_epi32(self.0, _mm_cvtsi32_si128(32 - N));
            _mm_or_si128(_mm_slli_epi32::<N>(self.0), right)
        })
    }

    #[inline(always)]
    fn load_lanes(cpu: Sse2, bytes: &[u8]) -> State<Self> {
        Self::rows_to_lanes(load(cpu, bytes))
    }

    #[inline(always)]
    fn to_blocks(lanes: State<Self>) -> State<Self> {
        Self::lanes_to_rows(lanes)
    }
}

/// Rounds of Xoodoo on one state, with a plane in each register. This takes a third of the
/// instructions that general-purpose registers need.
#[inline(always)]
pub(super) fn rounds_by_planes(state: &mut [u8; BLOCK], constants: &[u32]) {
    // The target itself is the proof.
    const { assert!(cfg!(target_feature = "sse2")) };
    let cpu = Sse2(());
    let [mut a, mut b, mut c] = [0, 16, 32].map(|start| U32x4::load(cpu, &state[start..]));
    for &constant in constants {
        let parity = a.xor3(b, c).shift_by_one();
        let effect = parity.rotate_left::<5>().xor(parity.rotate_left::<14>());
        [a, b, c] = U32x4::chi([
            a.xor(U32x4::load(cpu, &u128::from(constant).to_le_bytes())).xor(effect),
            b.xor(effect).shift_by_one(),
            c.xor(effect).rotate_left::<11>(),
        ]);
        b = b.rotate_left::<1>();
        c = c.shift_by_two().rotate_left::<8>();
    }
    for (plane, bytes) in [a, b, c].into_iter().zip(state.chunks_exact_mut(16)) {
        plane.store(bytes);
    }
}

impl U32x4 {
    /// Moves lane `x` of a plane to `x + 1`.
    #[inline(always)]
    fn shift_by_one(self) -> Self {
        // SAFETY: `self` proves SSE2.
        Self(unsafe { _mm_shuffle_epi32::<0b10_01_00_11>(self.0) })
    }

    #[inline(always)]
    fn shift_by_two(self) -> Self {
        self.shift_by_one().shift_by_one()
    }
}

impl Quads for U32x4 {
    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the arguments prove SSE2.
        unsafe {
            let ab0 = _mm_unpacklo_epi32(a.0, b.0);
            let ab1 = _mm_unpackhi_epi32(a.0, b.0);
            let cd0 = _mm_unpacklo_epi32(c.0, d.0);
            let cd1 = _mm_unpackhi_epi32(c.0, d.0);
            [
                Self(_mm_unpacklo_epi64(ab0, cd0)),
                Self(_mm_unpackhi_epi64(ab0, cd0)),
                Self(_mm_unpacklo_epi64(ab1, cd1)),
                Self(_mm_unpackhi_epi64(ab1, cd1)),
            ]
        }
    }
}
