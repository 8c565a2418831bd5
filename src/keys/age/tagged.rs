//! Recipients for hardware tokens: `age1tag1...` and `age1tagpq1...`.
//!
//! Their stanza has two versions, and a plugin skips the one that it doesn't know. No plugin takes
//! part in encrypting, so nothing tells which it knows, and each recipient gets both. The age
//! library writes only the second. The first, that of age 1.3, is written here.

use std::collections::HashSet;
use std::fmt;

use age::secrecy::ExposeSecret;
use age::{EncryptError, tag, tagpq};
use age_core::format::{FileKey as AgeKey, Stanza};
use age_core::primitives::{bech32_decode, hpke_seal};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use getrandom::SysRng;
use getrandom::rand_core::UnwrapErr;
use hkdf::Hkdf;
use hpke::kem::{DhP256HkdfSha256, MlKem768P256};
use hpke::{Deserializable, Kem, Serializable};
use p256::elliptic_curve::sec1::ToSec1Point;
use sha2::{Digest, Sha256};

/// A hybrid public key is an ML-KEM-768 key of this size, and then a P-256 point.
const ML_KEM_KEY_LEN: usize = 1184;

/// A tagged recipient. `R` is the age library's type for it, and `K` is its KEM.
pub(super) struct TaggedRecipient<R, K: Kem> {
    second_version: R,
    /// The name of the first version's stanza.
    name: &'static str,
    public_key: K::PublicKey,
    /// The start of the SHA-256 of its P-256 point, as the recipient spells that.
    point_hash: [u8; 4],
}

pub(super) fn classic(text: &str) -> Option<TaggedRecipient<tag::Recipient, DhP256HkdfSha256>> {
    let compressed = decode(text)?;
    let uncompressed = p256::PublicKey::from_sec1_bytes(&compressed).ok()?.to_sec1_point(false);
    Some(TaggedRecipient {
        second_version: text.parse().ok()?,
        name: "p256tag",
        public_key: Deserializable::from_bytes(uncompressed.as_bytes()).ok()?,
        point_hash: *Sha256::digest(&compressed).first_chunk()?,
    })
}

pub(super) fn post_quantum(text: &str) -> Option<TaggedRecipient<tagpq::Recipient, MlKem768P256>> {
    let key = decode(text)?;
    Some(TaggedRecipient {
        second_version: text.parse().ok()?,
        name: "mlkem768p256tag",
        public_key: Deserializable::from_bytes(&key).ok()?,
        point_hash: *Sha256::digest(key.get(ML_KEM_KEY_LEN..)?).first_chunk()?,
    })
}

fn decode(text: &str) -> Option<Vec<u8>> {
    bech32_decode(text, |_| (), |_| Ok(()), |_, bytes| Ok(bytes.collect())).ok()
}

impl<R, K: Kem> TaggedRecipient<R, K> {
    /// `-> NAME tag enc`, with the key sealed by HPKE as its body. The tag lets a plugin tell that
    /// the stanza is for its token without asking the token.
    fn first_version(&self, key: &AgeKey) -> Stanza {
        let label = format!("age-encryption.org/{}", self.name);
        let label = label.as_bytes();
        let mut random = UnwrapErr(SysRng);
        let (enc, body) =
            hpke_seal::<K, _>(&self.public_key, label, key.expose_secret(), &mut random);
        let enc = enc.to_bytes();
        let (tag, _) = Hkdf::<Sha256>::extract(Some(label), &[&enc[..], &self.point_hash].concat());
        let args = vec![BASE64.encode(&tag[..4]), BASE64.encode(enc)];
        Stanza { tag: self.name.into(), args, body }
    }
}

impl<R: age::Recipient, K: Kem> age::Recipient for TaggedRecipient<R, K> {
    /// The first version goes first, which is how `recipient_marks` knows the pair for one recipient.
    fn wrap_file_key(&self, key: &AgeKey) -> Result<(Vec<Stanza>, HashSet<String>), EncryptError> {
        let (mut stanzas, labels) = self.second_version.wrap_file_key(key)?;
        stanzas.insert(0, self.first_version(key));
        Ok((stanzas, labels))
    }
}

impl<R: fmt::Display, K: Kem> fmt::Display for TaggedRecipient<R, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.second_version.fmt(f)
    }
}
