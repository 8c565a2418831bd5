//! Four states in 128-bit registers. Every 64-bit Arm CPU for general use has these.

use std::arch::aarch64::*;

use super::vector::{Job, Quads, State, Vector};
use super::xoodoo::load;

/// Proof that the CPU has NEON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        if std::arch::is_aarch64_feature_detected!("neon") { Some(Self(())) } else { None }
    }

    pub(super) fn run(self, job: impl Job) {
        job.run::<U32x4>(self);
    }
}

#[derive(Clone, Copy)]
struct U32x4(uint32x4_t);

impl Vector for U32x4 {
    type Cpu = Neon;
    const WIDTH: usize = 4;

    #[inline(always)]
    fn splat(_: Neon, word: u32) -> Self {
        // SAFETY: the token proves NEON.
        Self(unsafe { vdupq_n_u32(word) })
    }

    #[inline(always)]
    fn load(_: Neon, bytes: &[u8]) -> Self {
        // SAFETY: the token proves NEON, and the slicing checks the length.
        Self(unsafe { vreinterpretq_u32_u8(vld1q_u8(bytes[..16].as_ptr())) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves NEON, and the slicing checks the length.
        unsafe { vst1q_u8(bytes[..16].as_mut_ptr(), vreinterpretq_u8_u32(self.0)) }
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { veorq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vbicq_u32(other.0, self.0) })
    }

    #[inline(always)]
    fn rotate_left<const N: i32>(self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vsliq_n_u32::<N>(vshlq_u32(self.0, vdupq_n_s32(N - 32)), self.0) })
    }

    #[inline(always)]
    fn load_lanes(cpu: Neon, bytes: &[u8]) -> State<Self> {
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
        // SAFETY: the arguments prove NEON.
        unsafe {
            let ac = vzipq_u32(a.0, c.0);
            let bd = vzipq_u32(b.0, d.0);
            let low = vzipq_u32(ac.0, bd.0);
            let high = vzipq_u32(ac.1, bd.1);
            [Self(low.0), Self(low.1), Self(high.0), Self(high.1)]
        }
    }
}
