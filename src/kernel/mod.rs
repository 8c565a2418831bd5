//! The Xoodoo permutation and the Xoofff deck function, on whichever vector unit the CPU has.
//!
//! [`xoodoo`], [`farfalle`] and [`multi_record`] hold the algorithms, written once and in safe code over
//! the traits of [`vector`]. Each instruction set supplies those traits in one short file, and those
//! files hold the crate's unsafe code, but for the exports of the WebAssembly module.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod choose;
mod deck;
mod farfalle;
#[cfg(test)]
mod model;
mod multi_record;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
mod roll;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
mod single;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod vector;
mod xoodoo;

pub use backend::Backend;
pub(crate) use deck::{Deck, Decks, Frame};
pub(crate) use multi_record::Rows;
pub(crate) use single::permute_bytes;
pub(crate) use vector::MAX_WIDTH;
pub(crate) use xoodoo::BLOCK;
