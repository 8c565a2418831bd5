//! The back ends, and which of them this CPU has.

use std::fmt;

use super::farfalle::Ceiling;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::neon::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::simd128::Simd128;
use super::vector::{Job, Vector};
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512, sse2::Sse2};

/// An implementation of the cipher that this CPU can run. All give the same results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(Option<Simd>);

impl Backend {
    pub(super) const PORTABLE: Self = Self(None);

    /// Every back end that this CPU can run, the fastest first.
    pub fn available() -> Vec<Self> {
        Simd::detect().map(|simd| Self(Some(simd))).chain([Self::PORTABLE]).collect()
    }

    /// `avx512`, `avx2`, `sse2`, `neon`, `simd128` or `portable`.
    pub fn name(self) -> &'static str {
        self.0.map_or("portable", Simd::name)
    }

    /// Runs only the permutations that wrapping `len` bytes needs, as a yardstick for the
    /// benchmark. Not part of the API.
    #[doc(hidden)]
    pub fn permutation_ceiling(self, len: usize) {
        match self.0 {
            Some(simd) => simd.run(Ceiling { len }),
            None => Ceiling { len }.run::<u32>(()),
        }
    }

    pub(super) fn simd(self) -> Option<Simd> {
        self.0
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A vector unit, with the proof that this CPU has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Simd {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(Sse2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(Simd128),
}

impl Simd {
    fn detect() -> impl Iterator<Item = Self> {
        let units: [Option<Self>; _] = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Sse2::detect().map(Self::Sse2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Neon::detect().map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Self::Simd128(Simd128)),
        ];
        units.into_iter().flatten()
    }

    fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => "sse2",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(_) => "simd128",
        }
    }

    /// The [`Vector::WIDTH`] of this unit.
    pub(super) fn width(self) -> usize {
        struct Width<'a>(&'a mut usize);
        impl Job for Width<'_> {
            fn run<V: Vector>(self, _: V::Cpu) {
                *self.0 = V::WIDTH;
            }
        }
        let mut width = 0;
        self.run(Width(&mut width));
        width
    }

    pub(super) fn run(self, job: impl Job) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => cpu.run(job),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.run(job),
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(cpu) => cpu.run(job),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(cpu) => cpu.run(job),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(cpu) => cpu.run(job),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The other tests loop over `available`, so none of them notices a back end left out of it.
    #[test]
    fn no_vector_unit_of_this_cpu_is_left_out() {
        let units = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", is_x86_feature_detected!("avx512f")),
            #[cfg(target_arch = "x86_64")]
            ("avx2", is_x86_feature_detected!("avx2")),
            ("sse2", cfg!(target_arch = "x86_64")),
            ("neon", cfg!(all(target_arch = "aarch64", target_endian = "little"))),
            ("portable", true),
        ];
        let expected: Vec<_> = units.iter().filter(|unit| unit.1).map(|unit| unit.0).collect();
        let found: Vec<_> = Backend::available().into_iter().map(Backend::name).collect();
        println!("back ends under test: {found:?}");
        assert_eq!(found, expected);
    }
}
