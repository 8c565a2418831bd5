//! BLAKE3, zstd and FastCDC. The first two are partly in C, so all are behind the feature `vault`,
//! and without it no vault can be opened or made.

#[cfg(not(feature = "vault"))]
pub use self::absent::*;
#[cfg(feature = "vault")]
pub use self::present::*;

#[cfg(feature = "vault")]
mod present {
    use std::io::{self, BufRead, Read, Write};

    use fastcdc::v2020::{self as cdc, Normalization};
    use zeroize::Zeroizing;

    use crate::Result;
    use crate::vault::version::Digest;

    /// The text is mostly digests, on which a higher level gains nothing.
    const LEVEL: i32 = 1;

    /// A frame's header could otherwise claim 128 MiB of memory.
    const MAX_WINDOW_LOG: u32 = 23;

    /// Keyed BLAKE3. With Xoofff, whoever once had the vault's key could make two files collide.
    #[derive(Clone)]
    pub struct Hasher(Zeroizing<blake3::Hasher>);

    impl Hasher {
        pub fn new(key: &[u8; 32]) -> Result<Self> {
            Ok(Self(blake3::Hasher::new_keyed(key).into()))
        }

        pub fn update(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        pub fn finish(&self) -> Digest {
            self.0.finalize().into()
        }

        /// The digest of these bytes alone. The hasher is then as new.
        pub fn digest_of(&mut self, bytes: &[u8]) -> Digest {
            let digest = self.0.update(bytes).finalize().into();
            self.0.reset();
            digest
        }
    }

    /// FastCDC's two tables, which decide where bytes are cut.
    pub struct Gears(Vec<u64>, Vec<u64>);

    impl Gears {
        pub fn new(seed: u64) -> Self {
            let (plain, shifted) = cdc::get_gear_with_seed(seed);
            Self(plain.into(), shifted.into())
        }

        /// The length of the first piece. Unless the bytes end first it is from `least` to `most`,
        /// and on average twice `least`, which is a power of two.
        pub fn cut(&self, bytes: &[u8], least: usize, most: usize) -> usize {
            let (mask, _) = cdc::select_masks(least, Normalization::Level0);
            let Self(plain, shifted) = self;
            let (_, len) = cdc::cut_gear(
                bytes,
                least,
                least,
                most,
                mask,
                mask,
                mask << 1,
                mask << 1,
                plain,
                shifted,
            );
            len
        }
    }

    /// Makes one frame of what `write` writes.
    pub fn compress(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Vec<u8>> {
        let mut encoder = zstd::Encoder::new(Vec::new(), LEVEL)?;
        write(&mut encoder)?;
        encoder.finish()
    }

    pub fn decompress(input: impl BufRead) -> io::Result<impl Read> {
        let mut decoder = zstd::Decoder::with_buffer(input)?;
        decoder.window_log_max(MAX_WINDOW_LOG)?;
        Ok(decoder)
    }
}

#[cfg(not(feature = "vault"))]
mod absent {
    use std::convert::Infallible;
    use std::io::{self, BufRead, Write};

    use crate::vault::version::Digest;
    use crate::{Error, Result};

    const ABSENT: Error = Error::Invalid("this xtink was built without the `vault` feature");

    #[derive(Clone)]
    pub struct Hasher(Infallible);

    impl Hasher {
        pub fn new(_: &[u8; 32]) -> Result<Self> {
            Err(ABSENT)
        }

        pub fn update(&mut self, _: &[u8]) {}

        pub fn finish(&self) -> Digest {
            match self.0 {}
        }

        pub fn digest_of(&mut self, _: &[u8]) -> Digest {
            match self.0 {}
        }
    }

    pub struct Gears;

    impl Gears {
        pub fn new(_: u64) -> Self {
            Self
        }

        pub fn cut(&self, bytes: &[u8], _: usize, most: usize) -> usize {
            bytes.len().min(most)
        }
    }

    pub fn compress(_: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Vec<u8>> {
        Err(ABSENT.into())
    }

    pub fn decompress(_: impl BufRead) -> io::Result<io::Empty> {
        Err(ABSENT.into())
    }
}
