//! Noticing a secret key anywhere in a file, so that the file is never overwritten.
//!
//! Every key has a hyphen near its start, so only the bytes round each hyphen are looked at. Keys
//! are ASCII, and without its zero bytes ASCII is the same in UTF-8, UTF-16 and UTF-32. So nothing
//! is decoded or copied, and a file that mixes encodings is searched too.

/// The fewest characters of data that make a key. A real one has more, so one that is mistyped or
/// cut still counts, but a manual that quotes only the start doesn't.
const MIN_DATA: usize = 32;

/// The same for what may be short: a plugin's reference to a token, or the salt of a locked key.
const MIN_SHORT_DATA: usize = 16;

/// How far past a hyphen to look: enough for a BEGIN line and an indented line of data in UTF-32.
const REACH: usize = 512;

/// Whether any line holds a secret key of a kind that xtink reads, even in a comment or in quotes.
///
/// An age file that is encrypted with a passphrase counts, since it may be an identity file.
pub(crate) fn holds_secret_key(contents: &[u8]) -> bool {
    memchr::memchr_iter(b'-', contents).any(|at| {
        let before = characters(contents[..at].iter().rev());
        let after = characters(contents[at + 1..].iter());
        let follows = |word: &str| skip(before.clone(), word.bytes().rev()).is_some();
        if follows("XTINK") {
            skip(after, "KEY-1".bytes()).is_some_and(|data| is_data(data, MIN_DATA))
        } else if follows("AGE") {
            is_rest_of_age_key(after)
        } else {
            skip(after, "BEGIN ".bytes()).is_some_and(is_rest_of_pem_key)
        }
    })
}

/// Characters in upper case. A clone reads on from the same place, to try another pattern.
trait Characters: Iterator<Item = u8> + Clone {}
impl<I: Iterator<Item = u8> + Clone> Characters for I {}

fn characters<'a>(bytes: impl Iterator<Item = &'a u8> + Clone) -> impl Characters {
    bytes.take(REACH).filter(|&&byte| byte != 0).map(u8::to_ascii_uppercase)
}

/// What follows `start`, if the text starts so.
fn skip<T: Characters>(mut text: T, start: impl Iterator<Item = u8>) -> Option<T> {
    for wanted in start {
        if text.next()? != wanted.to_ascii_uppercase() {
            return None;
        }
    }
    Some(text)
}

/// Whether the text starts with `len` characters of Bech32 or Base64, and not with a placeholder
/// such as `XXXX`.
fn is_data(text: impl Characters, len: usize) -> bool {
    let is_symbol = |c: &u8| c.is_ascii_alphanumeric() || b"+/".contains(c);
    let first = text.clone().next();
    let is_long_enough = text.clone().take(len).take_while(is_symbol).count() == len;
    is_long_enough && text.take(len).any(|c| Some(c) != first)
}

fn is_short_data(text: impl Characters) -> bool {
    is_data(text, MIN_SHORT_DATA)
}

/// Whether a secret follows `AGE-`.
fn is_rest_of_age_key(text: impl Characters) -> bool {
    let after = |start: &str| skip(text.clone(), start.bytes());
    let data = after("SECRET-KEY-1").or_else(|| after("SECRET-KEY-PQ-1"));
    data.is_some_and(|data| is_data(data, MIN_DATA))
        || after("PLUGIN-").is_some_and(is_rest_of_plugin_identity)
        || after("encryption.org/v1\n-> scrypt ").is_some_and(is_short_data)
}

/// Whether this is a plugin's name, `-1`, and data.
fn is_rest_of_plugin_identity(mut text: impl Characters) -> bool {
    while text.next().is_some_and(|c| c.is_ascii_alphanumeric() || b"+-._".contains(&c)) {
        if skip(text.clone(), "-1".bytes()).is_some_and(is_short_data) {
            return true;
        }
    }
    false
}

/// Whether a secret follows `-BEGIN `.
fn is_rest_of_pem_key(text: impl Characters) -> bool {
    let body = |label: &str| {
        let is_margin = |c: &u8| c.is_ascii_whitespace() || b"-#>".contains(c);
        skip(text.clone(), label.bytes()).map(|rest| rest.skip_while(is_margin))
    };
    let ssh = body("OPENSSH PRIVATE KEY").or_else(|| body("RSA PRIVATE KEY"));
    // In a quoted string the line end is written `\n`.
    let is_ssh_key = ssh.is_some_and(|body| {
        let body = skip(body.clone(), "\\n".bytes()).unwrap_or(body);
        is_data(body.clone(), MIN_DATA) || skip(body, "Proc-Type:".bytes()).is_some_and(has_salt)
    });
    // This is the Base64 of the start of an age file with a scrypt stanza.
    let scrypt = "YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IHNjcnlwdC";
    let salt = body("AGE ENCRYPTED FILE").and_then(|body| skip(body, scrypt.bytes()));
    is_ssh_key || salt.is_some_and(is_short_data)
}

/// In the headers of a locked PEM key, the salt follows a comma.
fn has_salt(mut headers: impl Characters) -> bool {
    while headers.any(|c| c == b',') {
        if is_short_data(headers.clone()) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::holds_secret_key;
    use crate::Key;

    const LOCKED_PEM: &str = "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED";
    const LOCKED_AGE: &str =
        "-----BEGIN AGE ENCRYPTED FILE-----\nYWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IHNjcnlwdCBz";

    #[test]
    fn a_secret_is_found_wherever_and_however_it_is_written() {
        let key = Key::from_bytes(&[7; 32]).encode();
        let data = &key["XTINK-KEY-1".len()..];
        for secret in [
            key.to_string(),
            key.to_lowercase(),
            format!("AGE-SECRET-KEY-1{data}"),
            format!("AGE-SECRET-KEY-PQ-1{data}"),
            format!("AGE-PLUGIN-FIDO2-HMAC-1{}", &data[..21]),
            format!("-----BEGIN OPENSSH PRIVATE KEY-----\r\n  {data}"),
            format!("-----BEGIN RSA PRIVATE KEY-----\n{data}"),
            format!("{LOCKED_PEM}\nDEK-Info: AES-128-CBC,{data}"),
            format!("age-encryption.org/v1\n-> scrypt {} 18", &data[..22]),
            format!("{LOCKED_AGE}{}", &data[..20]),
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
    fn public_keys_foreign_keys_and_talk_of_keys_are_passed_over() {
        for text in [
            "",
            "A key starts with XTINK-KEY-1... or AGE-SECRET-KEY-1, and is a private key.",
            "Install age-plugin-yubikey-1.2.0 first.",
            "It starts with -----BEGIN OPENSSH PRIVATE KEY----- and is not for sharing.",
            "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAA",
            "api-key-1aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
            "AGE-PLUGIN-FIDO2-HMAC-1VE5KGMEJ",
            "AGE-SECRET-KEY-1XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX",
            "age-encryption.org/v1\n-> scrypt salt 18",
            LOCKED_PEM,
            LOCKED_AGE,
            include_str!("secret_search.rs"),
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5",
        ] {
            assert!(!holds_secret_key(text.as_bytes()), "{text}");
        }
    }
}
