//! Xoofff-Tink on each back end, beside its ceiling and other ciphers, on one core.
//!
//! `cargo bench` runs it all; `cargo bench -- /64K` runs one size. The `portable` back end is the
//! `xoofff` crate.

use std::time::{Duration, Instant};

use aes_gcm::aead::{AeadInOut, KeyInit, Nonce, Tag};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use xoodyak::XoodyakKeyed;
use xtink::{Backend, Tink};

const SIZES: [(&str, usize); 5] =
    [("1K", 1 << 10), ("8K", 8 << 10), ("64K", 64 << 10), ("1M", 1 << 20), ("64M", 64 << 20)];

/// A cipher that works in place. The tag is passed in a buffer large enough for any.
trait Cipher {
    fn wrap(&self, data: &mut [u8], tag: &mut [u8; 32]);
    fn unwrap(&self, data: &mut [u8], tag: &[u8; 32]);
}

impl Cipher for Tink {
    fn wrap(&self, data: &mut [u8], tag: &mut [u8; 32]) {
        *tag = self.wrap_in_place(0, data);
    }

    fn unwrap(&self, data: &mut [u8], tag: &[u8; 32]) {
        self.unwrap_in_place(0, data, tag).unwrap();
    }
}

struct RustCrypto<A>(A);

impl<A: AeadInOut> Cipher for RustCrypto<A> {
    fn wrap(&self, data: &mut [u8], tag: &mut [u8; 32]) {
        let made = self.0.encrypt_inout_detached(&Nonce::<A>::default(), &[], data.into());
        tag[..16].copy_from_slice(&made.unwrap());
    }

    fn unwrap(&self, data: &mut [u8], tag: &[u8; 32]) {
        let tag = Tag::<A>::try_from(&tag[..16]).unwrap();
        self.0.decrypt_inout_detached(&Nonce::<A>::default(), &[], data.into(), &tag).unwrap();
    }
}

impl Cipher for ring::aead::LessSafeKey {
    fn wrap(&self, data: &mut [u8], tag: &mut [u8; 32]) {
        let nonce = ring::aead::Nonce::assume_unique_for_key([0; 12]);
        let made = self.seal_in_place_separate_tag(nonce, ring::aead::Aad::empty(), data);
        tag[..16].copy_from_slice(made.unwrap().as_ref());
    }

    fn unwrap(&self, data: &mut [u8], tag: &[u8; 32]) {
        let nonce = ring::aead::Nonce::assume_unique_for_key([0; 12]);
        let tag = tag[..16].try_into().unwrap();
        self.open_in_place_separate_tag(nonce, ring::aead::Aad::empty(), tag, data, 0..).unwrap();
    }
}

impl Cipher for XoodyakKeyed {
    fn wrap(&self, data: &mut [u8], tag: &mut [u8; 32]) {
        tag[..16].copy_from_slice(self.clone().aead_encrypt_in_place_detached(data).as_ref());
    }

    fn unwrap(&self, data: &mut [u8], tag: &[u8; 32]) {
        let tag = <[u8; 16]>::try_from(&tag[..16]).unwrap().into();
        self.clone().aead_decrypt_in_place_detached(data, &tag).unwrap();
    }
}

/// A cipher for disks: it has no tag, and its crate takes one 4 KiB sector at a time.
type Adiantum = adiantum::Cipher<chacha20::XChaCha12, aes::Aes256>;

impl Cipher for Adiantum {
    fn wrap(&self, data: &mut [u8], _: &mut [u8; 32]) {
        data.chunks_mut(4096).for_each(|sector| self.encrypt(sector, &[]));
    }

    fn unwrap(&self, data: &mut [u8], _: &[u8; 32]) {
        data.chunks_mut(4096).for_each(|sector| self.decrypt(sector, &[]));
    }
}

fn tink(backend: Backend) -> Tink {
    Tink::with_backend(backend, &[1; 32], b"header")
}

fn ciphers() -> Vec<(&'static str, Box<dyn Cipher>)> {
    fn rust_crypto<A: AeadInOut + KeyInit + 'static>() -> Box<dyn Cipher> {
        Box::new(RustCrypto(A::new(&Default::default())))
    }
    let ring = |algorithm| -> Box<dyn Cipher> {
        let key = ring::aead::UnboundKey::new(algorithm, &[1; 32]).unwrap();
        Box::new(ring::aead::LessSafeKey::new(key))
    };
    let peers = [
        ("ring-chacha20-poly1305", ring(&ring::aead::CHACHA20_POLY1305)),
        ("ring-aes-256-gcm", ring(&ring::aead::AES_256_GCM)),
        ("chacha20-poly1305", rust_crypto::<chacha20poly1305::ChaCha20Poly1305>()),
        ("aes-256-gcm", rust_crypto::<aes_gcm::Aes256Gcm>()),
        ("aes-256-gcm-siv", rust_crypto::<aes_gcm_siv::Aes256GcmSiv>()),
        ("ascon-aead128", rust_crypto::<ascon_aead::AsconAead128>()),
        ("xoodyak", Box::new(XoodyakKeyed::new(&[1; 16], None, None, None).unwrap())),
        ("adiantum", Box::new(Adiantum::new(&Default::default()))),
    ];
    let ours = |backend: Backend| (backend.name(), Box::new(tink(backend)) as Box<dyn Cipher>);
    Backend::available().into_iter().map(ours).chain(peers).collect()
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();

    // What is compared runs close together, since a machine's speed drifts.
    for (name, cipher) in ciphers() {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        for (label, size) in SIZES {
            let id = |operation| BenchmarkId::new(operation, label);
            let (mut data, mut tag) = (vec![1; size], [0; 32]);
            group.throughput(Throughput::BytesDecimal(size as u64));

            group.bench_function(id("wrap"), |b| b.iter(|| cipher.wrap(&mut data, &mut tag)));
            group.bench_function(id("unwrap"), |b| {
                // Unwrapping uses up its input, so each is preceded by a wrap that isn't timed.
                let mut once = || {
                    cipher.wrap(&mut data, &mut tag);
                    let start = Instant::now();
                    cipher.unwrap(&mut data, &tag);
                    start.elapsed()
                };
                b.iter_custom(|count| (0..count).map(|_| once()).sum());
            });

            if let Some(backend) = Backend::available().into_iter().find(|b| b.name() == name) {
                let tink = tink(backend);
                let tag = tink.wrap_in_place(0, &mut data);
                group.bench_function(id("check"), |b| {
                    b.iter(|| tink.verify(0, &data, &tag).unwrap())
                });
                group.bench_function(id("ceiling"), |b| {
                    b.iter(|| backend.permutation_ceiling(size))
                });
            }
        }
    }
    criterion.final_summary();
}
