//! SSH keys, from the text that people keep them in.

use age::ssh::{Identity, ParseRecipientKeyError, Recipient, UnsupportedKey};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use zeroize::Zeroizing;

use super::{slot, split_pem};
use crate::keys::key_kind::KeyKind;
use crate::keys::malformed;
use crate::{Error, Result};

const MISTYPED: Error = malformed("the SSH key is mistyped or cut short");

/// Whether this is a line of a `.pub` or an `authorized_keys` file.
pub(super) fn is_public_key(line: &str) -> bool {
    KeyKind::of(split_options(line).1) == KeyKind::SshPublic
}

/// Reads such a line: any options, the kind of key, the key, and any comment.
pub(super) fn public_key(line: &str) -> Result<Recipient> {
    let (options, key) = split_options(line);
    if options.split(',').any(|option| option.eq_ignore_ascii_case("cert-authority")) {
        return Err(malformed("this is the key of a certificate authority, not of a recipient"));
    }
    let mut words = key.split_whitespace();
    let kind = words.next().ok_or(MISTYPED)?;
    let data = words.next().ok_or(MISTYPED)?;
    // Every key's data starts with a small 32-bit number, which is `AAAA` in Base64.
    if words.any(|word| word.starts_with("AAAA") && word.len() >= 68) {
        return Err(malformed("there is a second SSH key here; give each on a line of its own"));
    }
    let bytes = BASE64.decode(data).map_err(|_| MISTYPED)?;
    if has_zero_number(&bytes) {
        return Err(MISTYPED);
    }
    usable(format!("{} {data}", kind.to_ascii_lowercase()).parse())
}

/// Splits off the options that may start a line. They end at the first space outside quotes.
fn split_options(line: &str) -> (&str, &str) {
    if KeyKind::of(line) == KeyKind::SshPublic {
        return ("", line);
    }
    let mut is_quoted = false;
    let mut previous = ' ';
    for (at, character) in line.char_indices() {
        if character == '"' && previous != '\\' {
            is_quoted = !is_quoted;
        } else if character.is_whitespace() && !is_quoted {
            return (&line[..at], line[at..].trim_start());
        }
        previous = character;
    }
    ("", line)
}

/// Reads a private key, which may have a passphrase, and gives its public half too.
pub(super) fn private_key(block: &str) -> Result<(Identity, Recipient)> {
    let (label, body) = split_pem(block)?;
    if body.trim_start().starts_with("Proc-Type:") {
        return Err(malformed(
            "this SSH key has its passphrase in an old format; `ssh-keygen -p -f FILE` converts it",
        ));
    }
    let mut data = Zeroizing::new(String::with_capacity(body.len()));
    data.extend(body.split_whitespace());
    let mut bytes = Zeroizing::new(Vec::with_capacity(data.len() + 3));
    BASE64.decode_vec(&data, &mut bytes).map_err(|_| MISTYPED)?;
    if private_key_has_zero_number(&bytes) == Some(true) {
        return Err(MISTYPED);
    }
    // The library parses all that it has again after each line, so the data goes on one.
    let text = ["-----BEGIN ", label, "-----\n", &data, "\n-----END ", label, "-----\n"];
    let text = Zeroizing::new(text.concat());
    match Identity::from_buffer(text.as_bytes(), None).map_err(|_| MISTYPED)? {
        Identity::Unsupported(UnsupportedKey::EncryptedSsh(cipher)) => {
            Err(Error::UnusableKey(format!(
                "SSH keys that are encrypted with {} are not supported; \
                 `ssh-keygen -p -Z aes256-ctr -f FILE` converts one",
                shortened(&cipher)
            )))
        }
        identity => Ok((identity.clone(), usable(identity.try_into())?)),
    }
}

/// How the stanza for this key starts in an age file. It has a short hash of the public key, so a
/// key that the file doesn't name is never unlocked.
pub(super) fn stanza_start(recipient: &Recipient) -> Result<String> {
    let (stanzas, _) = slot::sample(recipient)?;
    Ok(format!("\n-> {} {}", stanzas[0].tag, stanzas[0].args[0]))
}

fn usable(parsed: Result<Recipient, ParseRecipientKeyError>) -> Result<Recipient> {
    match parsed {
        // The secret shared with such a point is zero, so anyone could open the file.
        Ok(Recipient::SshEd25519(_, point)) if point.is_small_order() => Err(MISTYPED),
        Ok(recipient) => Ok(recipient),
        Err(
            ParseRecipientKeyError::RsaModulusTooSmall | ParseRecipientKeyError::RsaModulusTooLarge,
        ) => Err(malformed("an ssh-rsa key must have from 2048 to 8192 bits")),
        // The library calls a damaged key of these two kinds unsupported.
        Err(ParseRecipientKeyError::Unsupported(kind))
            if !matches!(&*shortened(&kind), "ssh-ed25519" | "ssh-rsa") =>
        {
            Err(Error::UnusableKey(format!(
                "SSH keys of the kind {} are not supported; only ssh-ed25519 and ssh-rsa are",
                shortened(&kind)
            )))
        }
        Err(_) => Err(MISTYPED),
    }
}

/// The name of a kind or a cipher, cut short for a message, since in a damaged key it may run on
/// into the secret.
fn shortened(name: &str) -> String {
    name.chars().take_while(char::is_ascii_graphic).take(64).collect()
}

/// Whether these are the fields of an RSA key, and one of its numbers is nothing but zero bytes.
/// One mistyped length can make it so, and the age library panics on it.
fn has_zero_number(mut fields: &[u8]) -> bool {
    let is_rsa = take_field(&mut fields) == Some(b"ssh-rsa");
    let mut numbers = std::iter::from_fn(|| take_field(&mut fields)).take(6);
    is_rsa && numbers.any(|number| !number.is_empty() && number.iter().all(|&byte| byte == 0))
}

/// The same for both halves of a key in OpenSSH's format, or `None` if it is not one.
fn private_key_has_zero_number(key: &[u8]) -> Option<bool> {
    let mut rest = key.strip_prefix(b"openssh-key-v1\0")?;
    for _cipher_kdf_and_options in 0..3 {
        take_field(&mut rest)?;
    }
    // The number of keys, which is always 1, comes next.
    let mut halves = rest.get(size_of::<u32>()..)?;
    let public = take_field(&mut halves)?;
    let private = take_field(&mut halves)?;
    // The private half starts with two check words.
    Some(has_zero_number(public) || private.get(8..).is_some_and(has_zero_number))
}

/// Takes a string as SSH stores it: a length of four bytes, and then the bytes.
fn take_field<'a>(fields: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (len, rest) = fields.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_be_bytes(*len) as usize)?;
    *fields = rest;
    Some(field)
}
