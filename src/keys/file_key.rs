//! The file key, and everything that is derived from it.

use subtle::ConstantTimeEq;

use crate::Result;
use crate::crypto::{Secret, Tink, derive};
use crate::format::{Header, KdfParams, KeyBox, Preamble, Slot};

/// The random key of one file, which each of its slots holds.
#[derive(Clone, Debug)]
pub(crate) struct FileKey(pub(super) Secret);

impl FileKey {
    pub(crate) fn generate() -> Result<Self> {
        Secret::random().map(Self)
    }

    /// The cipher for the file's records.
    pub(crate) fn cipher(&self, preamble: &Preamble, context: &[u8]) -> Result<Tink> {
        let preamble = preamble.encode();
        let mut key = Secret::default();
        derive("xtink/1 payload", &[self.0.bytes(), &preamble, context], key.bytes_mut());
        Tink::new(key.bytes(), &preamble)
    }

    /// The bytes that mark the start of each frame of a compressed or padded file. They depend on
    /// the file key, so no plaintext can imitate them.
    pub(crate) fn frame_mark(&self) -> [u8; 16] {
        let mut mark = [0; 16];
        derive("xtink/1 frames", &[self.0.bytes()], &mut mark);
        mark
    }

    /// Whether the header's tag is right.
    pub(crate) fn authenticates(&self, header: &Header, context: &[u8]) -> bool {
        let (bytes, tag) = header.tagged();
        self.header_tag(bytes, context).ct_eq(tag).into()
    }

    pub(super) fn header_tag(&self, bytes: &[u8], context: &[u8]) -> [u8; 32] {
        let mut tag = [0; 32];
        derive("xtink/1 header", &[self.0.bytes(), bytes, context], &mut tag);
        tag
    }
}

/// Locks and unlocks the box of one slot of one file.
pub(super) struct KeyBoxCipher<'a> {
    /// The key from a key file, or the hash of a passphrase.
    pub key: &'a Secret,
    pub preamble: &'a Preamble,
    pub params: Option<KdfParams>,
}

impl KeyBoxCipher<'_> {
    pub(super) fn lock(&self, file_key: &FileKey) -> Slot {
        let mut key_box: KeyBox = [0; _];
        let check = self.check(file_key);
        key_box[..16].copy_from_slice(&check);
        key_box[16..].copy_from_slice(self.masked(&check, file_key.0.bytes()).bytes());
        Slot::Symmetric(self.params, key_box)
    }

    pub(super) fn unlock(&self, key_box: &KeyBox) -> Option<FileKey> {
        let (check, masked) = key_box.split_at(16);
        let file_key = FileKey(self.masked(check, masked));
        let is_right = bool::from(self.check(&file_key).ct_eq(check));
        if is_right { Some(file_key) } else { None }
    }

    fn check(&self, file_key: &FileKey) -> [u8; 16] {
        let preamble = self.preamble.encode();
        let description = Slot::description(self.params);
        let strings = [self.key.bytes(), &preamble[..], &description, file_key.0.bytes()];
        let mut check = [0; 16];
        derive("xtink/1 slot check", &strings, &mut check);
        check
    }

    /// `bytes` XOR the pad. Through `check` the pad depends on the file key, so that two files
    /// with one preamble never share a pad.
    fn masked(&self, check: &[u8], bytes: &[u8]) -> Secret {
        let strings = [self.key.bytes(), &self.preamble.encode()[..], check];
        let mut pad = Secret::default();
        derive("xtink/1 slot pad", &strings, pad.bytes_mut());
        for (pad, byte) in pad.bytes_mut().iter_mut().zip(bytes) {
            *pad ^= byte;
        }
        pad
    }
}
