//! Noticing a secret key anywhere in a file, so that the file is never overwritten.

use memchr::memmem;
use zeroize::Zeroizing;

/// How each secret key starts, and the fewest letters and digits that must follow. These are fewer
/// than a real key has, so that a mistyped one counts, and more than a manual would quote.
const KEYS: [(&str, usize); 3] =
    [("XTINK-KEY-1", 32), ("AGE-SECRET-KEY-1", 32), ("AGE-SECRET-KEY-PQ-1", 32)];

/// What only a file with a private key has. The last two start an age file that is encrypted with a
/// passphrase, as it is and in Base64. Such a file may well be an identity file.
const MARKS: [&str; 6] = [
    " PRIVATE KEY-----",
    " PRIVATE KEY BLOCK-----",
    " PRIVATE KEY ----",
    "PUTTY-USER-KEY-FILE-",
    "AGE-ENCRYPTION.ORG/V1\n-> SCRYPT ",
    "YWDLLWVUY3J5CHRPB24UB3JNL3YXCI0+IHNJCNLWDC",
];

/// Whether any line holds a secret key of any kind, even in a comment or in quotes.
pub(crate) fn holds_secret_key(contents: &[u8]) -> bool {
    // Keys are ASCII, and without its zero bytes ASCII is the same in UTF-8, UTF-16 and UTF-32. So
    // nothing needs decoding, and a file that mixes encodings is searched too.
    let mut text = Zeroizing::new(Vec::with_capacity(contents.len()));
    text.extend(contents.iter().filter(|&&byte| byte != 0).map(u8::to_ascii_uppercase));
    let after = |start: &'static str| {
        let text = &text[..];
        memmem::find_iter(text, start).map(move |at| &text[at + start.len()..])
    };
    KEYS.iter().any(|&(start, len)| after(start).any(|rest| starts_with_word(rest, len)))
        || MARKS.iter().any(|mark| after(mark).next().is_some())
        || after("AGE-PLUGIN-").any(is_rest_of_plugin_identity)
}

/// Whether this is a plugin's name, `-1`, and at least the six characters of a checksum.
fn is_rest_of_plugin_identity(text: &[u8]) -> bool {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-._".contains(byte);
    let longest_name = text.iter().take(64).take_while(is_in_name).count();
    (1..longest_name)
        .any(|len| text[len..].strip_prefix(b"-1").is_some_and(|rest| starts_with_word(rest, 6)))
}

fn starts_with_word(text: &[u8], len: usize) -> bool {
    text.get(..len).is_some_and(|word| word.iter().all(u8::is_ascii_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::holds_secret_key;
    use crate::Key;

    #[test]
    fn a_secret_is_found_wherever_and_however_it_is_written() {
        let key = Key::from_bytes(&[7; 32]).encode();
        let data = &key["XTINK-KEY-1".len()..];
        for secret in [
            key.to_string(),
            key.to_lowercase(),
            format!("AGE-SECRET-KEY-1{data}"),
            format!("AGE-SECRET-KEY-PQ-1{data}"),
            "AGE-PLUGIN-FIDO2-HMAC-1VE5KGMEJ".into(),
            "-----BEGIN OPENSSH PRIVATE KEY-----".into(),
            "-----BEGIN PRIVATE KEY-----".into(),
            "-----BEGIN PGP PRIVATE KEY BLOCK-----".into(),
            "age-encryption.org/v1\n-> scrypt salt 18".into(),
            "YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IHNjcnlwdCBz".into(),
        ] {
            let text = format!("my note\r\n# old = \"{secret}\"");
            let forms: [Vec<u8>; 4] = [
                [b"\xff\0\xe9", text.as_bytes()].concat(),
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            ];
            assert!(forms.iter().all(|form| holds_secret_key(form)), "{secret}");
        }
    }

    #[test]
    fn public_keys_and_talk_of_keys_are_no_secret() {
        for text in [
            "",
            "A key starts with XTINK-KEY-1... or AGE-SECRET-KEY-1, and is a private key.",
            "Install age-plugin-yubikey-1.2.0 first.",
            "-----BEGIN PUBLIC KEY-----",
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5",
        ] {
            assert!(!holds_secret_key(text.as_bytes()), "{text}");
        }
    }
}
