//! Every cipher in the benchmark, behind one trait.

use aes_gcm::aead::{AeadInOut, KeyInit, Nonce, Tag};
use xoodyak::XoodyakKeyed;
use xtink::Tink;

/// The peer that the targets are set against.
pub const RIVAL: &str = "ChaCha20-Poly1305, ring";

/// A cipher that works in place. The tag is passed in a buffer large enough for any.
pub trait Cipher {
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

pub fn peers() -> [(&'static str, Box<dyn Cipher>); 8] {
    fn rust_crypto<A: AeadInOut + KeyInit + 'static>() -> Box<dyn Cipher> {
        Box::new(RustCrypto(A::new(&Default::default())))
    }
    let ring = |algorithm| -> Box<dyn Cipher> {
        let key = ring::aead::UnboundKey::new(algorithm, &[1; 32]).unwrap();
        Box::new(ring::aead::LessSafeKey::new(key))
    };
    [
        (RIVAL, ring(&ring::aead::CHACHA20_POLY1305)),
        ("AES-256-GCM, ring", ring(&ring::aead::AES_256_GCM)),
        ("ChaCha20-Poly1305, RustCrypto", rust_crypto::<chacha20poly1305::ChaCha20Poly1305>()),
        ("AES-256-GCM, RustCrypto", rust_crypto::<aes_gcm::Aes256Gcm>()),
        ("AES-256-GCM-SIV, RustCrypto", rust_crypto::<aes_gcm_siv::Aes256GcmSiv>()),
        ("Adiantum, in 4 KiB sectors", Box::new(Adiantum::new(&Default::default()))),
        ("Ascon-AEAD128", rust_crypto::<ascon_aead::AsconAead128>()),
        ("Xoodyak", Box::new(XoodyakKeyed::new(&[1; 16], None, None, None).unwrap())),
    ]
}
