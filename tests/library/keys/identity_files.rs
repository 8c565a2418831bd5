//! Identity files with a passphrase, and age's other kinds of recipient.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use xtink::{Header, Identity, Key, Keyring, Locks};

use super::support::*;
use crate::support::*;

/// The base point of P-256, which stands in for a token's public key.
const X: &str = "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296";
const Y: &str = "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5";

fn recipient(prefix: &str, key: &[u8]) -> String {
    age_core::primitives::bech32_encode(bech32::Hrp::parse(prefix).unwrap(), key)
}

fn protected(contents: &str) -> Vec<u8> {
    let mut recipient = age::scrypt::Recipient::new("open sesame".into());
    recipient.set_work_factor(4);
    age::encrypt(&recipient, contents.as_bytes()).unwrap()
}

fn armored(file: &[u8]) -> String {
    let lines: Vec<_> = file.chunks(48).map(|line| STANDARD.encode(line) + "\n").collect();
    format!(
        "-----BEGIN AGE ENCRYPTED FILE-----\n{}-----END AGE ENCRYPTED FILE-----\n",
        lines.concat()
    )
}

#[test]
fn an_identity_file_is_decrypted_once_and_only_when_it_is_needed() {
    let identity = Identity::generate_classic().unwrap();
    let binary = protected(&format!("# made today\n{}\n", *identity.encode()));
    let saved_by_powershell = travelled_forms(&armored(&binary)).swap_remove(2);
    for form in [binary, saved_by_powershell] {
        let typist = Typist::new(&["open sesame"]);
        let mut keyring = typist.keyring(form);
        keyring.add_key(Key::from_bytes(&[7; 32]));
        assert_eq!(attempt(&encrypt(b"data"), &mut keyring), Ok(()));
        assert_eq!(typist.questions(), []);

        assert_eq!(attempt(&file_for(identity.recipient()), &mut keyring), Ok(()));
        assert_eq!(keyring.public_keys().unwrap(), [identity.recipient()]);
        assert_eq!(typist.questions(), [("mine".into(), false)]);
    }
}

#[test]
fn an_identity_file_that_does_not_open_says_why() {
    let identity = Identity::generate_classic().unwrap();
    let (file, good) = (file_for(identity.recipient()), protected(&identity.encode()));
    for (contents, typed, limit, message) in [
        (&good[..], "wrong", 1 << 20, "wrong passphrase for mine"),
        (&good[..], "open sesame", 8 << 10, "mine: its passphrase costs more memory"),
        (&good[..good.len() - 1], "open sesame", 1 << 20, "mine: the encrypted identity file is"),
        (&protected("notes")[..], "open sesame", 1 << 20, "mine: line 1: not a key"),
    ] {
        let mut keyring = Typist::new(&[typed]).keyring(contents);
        keyring.set_max_kdf_memory(limit);
        let error = attempt(&file, &mut keyring).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }

    let for_a_recipient = age::pq::Identity::generate().to_public();
    for (result, cause) in [
        (Keyring::new().add_key_file(&good[..40]), "damaged or cut short"),
        (Keyring::new().add_key_file(&armored(&good).as_bytes()[..200]), "damaged or cut short"),
        (Keyring::new().add_key_file(&age::encrypt(&for_a_recipient, b"").unwrap()), "public keys"),
        (Locks::new().add_key_file(&good), "an encrypted identity file"),
        (Locks::new().add_recipients_file(armored(&good).as_bytes()), "an encrypted identity file"),
    ] {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_keyring_opens_what_its_own_keys_lock() {
    let mut with_identity = Keyring::new();
    with_identity.add_identity(Identity::generate().unwrap());
    let mut locks = [Locks::new(), Locks::new()];
    for (locks, keyring) in locks.iter_mut().zip([&mut keyring(), &mut with_identity]) {
        locks.add_keys_of(keyring).unwrap();
        assert_eq!(attempt(&encrypt_with(options(locks), b"data"), keyring), Ok(()));
    }
    let error = locks[0].add_keys_of(&mut with_identity).unwrap_err();
    assert!(error.to_string().contains("can't be mixed"));
}

#[test]
fn a_tagged_recipient_needs_no_plugin() {
    let tagged = recipient("age1tag", &hex::decode(format!("03{X}")).unwrap());
    let spare = Identity::generate_classic().unwrap();

    let file = file_for(format!("{tagged}\n{}", spare.recipient()));
    let header = Header::parse(&file).unwrap();
    assert!(String::from_utf8_lossy(header.as_bytes()).contains("\n-> p256tagv2 "));
    assert_eq!(attempt(&file, &mut Typist::new(&[]).keyring(&*spare.encode())), Ok(()));

    let mut locks = Locks::new();
    locks.add_recipient(&Identity::generate().unwrap().recipient()).unwrap();
    assert!(locks.add_recipient(&tagged).unwrap_err().to_string().contains("can't be mixed"));
    for mistyped in [&tagged[..50], &tagged.replace("age1tag", "age1tagpq")] {
        assert!(locks.add_recipient(mistyped).unwrap_err().to_string().contains("mistyped"));
    }
}

#[test]
fn the_most_post_quantum_tagged_recipients_fit_in_a_header() {
    // An ML-KEM key is numbers under 3329 and then a seed, so zeros and any seed make a valid one.
    let point = hex::decode(format!("04{X}{Y}")).unwrap();
    let tagged = |seed| recipient("age1tagpq", &[&[0; 1152], &[seed; 32][..], &point].concat());
    let (mut locks, mut keyring) = (Locks::new(), Keyring::new());
    keyring.add_identity(Identity::generate().unwrap());
    locks.add_keys_of(&mut keyring).unwrap();
    (1..20).for_each(|seed| locks.add_recipient(&tagged(seed)).unwrap());
    assert!(locks.add_recipient(&tagged(20)).unwrap_err().to_string().contains("too many"));
    assert_eq!(attempt(&encrypt_with(options(&locks), b"data"), &mut keyring), Ok(()));
}
