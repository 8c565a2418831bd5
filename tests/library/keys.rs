//! Keys, passphrases, contexts, and the text files that hold them. Plugins are found on the PATH, so
//! the command's tests cover those.

#[cfg(feature = "age")]
mod identity_files;
mod passphrase_files;
#[cfg(feature = "age")]
mod public;
#[cfg(feature = "age")]
mod ssh;
#[cfg(feature = "age")]
mod support;

use std::panic::{RefUnwindSafe, UnwindSafe};

use xtink::{Error, Header, KdfCost, Key, Keyring, Locks, Passphrase, SlotKind};

use crate::support::*;

/// This is checked by compiling.
const _: () = {
    const fn has_every_auto_trait<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    has_every_auto_trait::<(xtink::Locks, xtink::Keyring, xtink::RecordOpener, xtink::Passphrase)>(
    );
    #[cfg(feature = "age")]
    has_every_auto_trait::<xtink::Identity>();
};

fn cheap() -> KdfCost {
    KdfCost::new(32 << 10, 1).unwrap()
}

fn passphrase_locks(text: &str) -> Locks {
    let mut locks = Locks::new();
    locks.add_passphrase(&Passphrase::new(text).unwrap(), cheap()).unwrap();
    locks
}

fn holding(passphrase: Passphrase) -> Keyring {
    let mut keyring = Keyring::new();
    keyring.set_passphrase(passphrase);
    keyring
}

/// One line, as editors and shells save it.
fn saved_forms(line: &str) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for text in ["", "\n", "\r\n", "\r", "\r\n# more\r\n"].map(|end| format!("{line}{end}")) {
        let marked = format!("\u{feff}{text}");
        forms.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        forms.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
        forms.extend([text.into_bytes(), marked.into_bytes()]);
    }
    forms
}

#[test]
fn a_key_file_works_however_it_was_saved() {
    let (file, key) = (encrypt(b"data"), Key::from_bytes(&[7; 32]).encode());
    let other = Key::generate().unwrap().encode();
    let mut forms = saved_forms(&key);
    forms.extend(saved_forms(&format!("\n # note\r\n\t{}\u{a0} ", key.to_lowercase())));
    forms.push(format!("{}\n\u{feff}xtink-key-{}\x1a", *other, &key[10..]).into());
    forms.push([b"# cl\xe9\n", key.as_bytes()].concat());
    for form in forms {
        let (mut keyring, mut locks) = (Keyring::new(), Locks::new());
        keyring.add_key_file(&form).unwrap();
        locks.add_key_file(&form).unwrap();
        assert_eq!(decrypt_with(&file, &mut keyring, b"").unwrap(), b"data");
        assert!(open(&encrypt_with(options(&locks), b"data")).is_ok());
    }
}

#[test]
fn a_passphrase_file_works_however_it_was_saved() {
    let file = encrypt_with(options(&passphrase_locks(" caf\u{e9} #1 ")), b"data");
    for form in saved_forms(" cafe\u{301} #1 ") {
        let passphrase = Passphrase::from_file(&form).unwrap();
        assert!(passphrase.has_outer_spaces());
        assert_eq!(decrypt_with(&file, &mut holding(passphrase), b"").unwrap(), b"data");
    }
    let trimmed = Passphrase::new("caf\u{e9} #1").unwrap();
    assert!(!trimmed.has_outer_spaces());
    assert!(matches!(decrypt_with(&file, &mut holding(trimmed), b""), Err(Error::WrongKey)));
}

#[test]
fn a_bad_passphrase_file_names_the_cause() {
    let cases: [(&[u8], &str); _] = [
        (b"", "empty"),
        (b"\r\nsecond line", "empty"),
        (b"caf\xe9\n", "must be UTF-8"),
        (b"p\0w\0", "no byte order mark"),
        (b"\xff\xfe\0\0p\0\0\0", "UTF-32"),
        (b"\xff\xfep", "not valid UTF-16"),
        (b"\xff\xfe\x00\xd8", "not valid UTF-16"),
    ];
    for (contents, cause) in cases {
        assert!(
            Passphrase::from_file(contents).unwrap_err().to_string().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn a_bad_key_names_its_line_and_cause_but_not_itself() {
    let key = Key::from_bytes(&[7; 32]).encode();
    let prefix = bech32::Hrp::parse("xtink-key-").unwrap();
    let old_checksum = bech32::encode_upper::<bech32::Bech32>(prefix, &[7; 32]).unwrap();
    let other_prefix = bech32::Hrp::parse("xtink-key-ab").unwrap();
    let if_age = |cause| if cfg!(feature = "age") { cause } else { "without the `age` feature" };
    for (line, cause) in [
        (key.replace("QURS", "QURZ"), "checksum"),
        (old_checksum, "checksum"),
        (bech32::encode_upper::<bech32::Bech32m>(other_prefix, &[7; 31]).unwrap(), "mistyped"),
        (key[..60].to_owned(), "69 characters"),
        (format!("\"{}\"", *key), "not a key"),
        ("ssh-ed25519 AAAAC3Nza".into(), if_age("a public key")),
        ("-----BEGIN OPENSSH PRIVATE KEY-----".into(), if_age("cut short")),
        ("AGE-PLUGIN-YUBIKEY-1QQQ".into(), if_age("mistyped")),
        ("age1yubikey1qwt50d05nh5vutpdzmlg5wn80xq5".into(), if_age("a public key")),
        ("age-encryption.org/v1".into(), "encrypted identity"),
    ] {
        let contents = format!("# comment\r\n\r\n{line}\r\n");
        let message = Keyring::new().add_key_file(contents.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("line 3: ") && message.contains(cause), "{message}");
        assert!(!message.contains(&key[12..20]));
    }
    assert!(Keyring::new().add_key_file(b"# none\n").unwrap_err().to_string().contains("no key"));
    assert!(Locks::new().add_recipient(&key).unwrap_err().to_string().contains("a secret key"));
}

#[test]
fn debug_output_holds_no_secret() {
    let (key, passphrase) = (Key::from_bytes(&[77; 32]), Passphrase::new("hunter2").unwrap());
    assert_eq!(format!("{key:?} {passphrase:?}"), "Key(<secret>) Passphrase(<secret>)");
    let (mut keyring, mut locks) = (holding(passphrase), passphrase_locks("hunter2"));
    keyring.add_key(key.clone());
    locks.add_key(key).unwrap();
    let text = format!("{keyring:?} {locks:?}");
    assert!(!text.contains("77, 77") && !text.contains("hunter2"), "{text}");
}

#[test]
fn any_one_lock_opens_a_file_and_there_are_limits() {
    let mut locks = passphrase_locks("first");
    assert!(locks.add_passphrase(&Passphrase::new("second").unwrap(), cheap()).is_err());
    (0..63).for_each(|i| locks.add_key(Key::from_bytes(&[i; 32])).unwrap());
    assert!(locks.add_key(Key::generate().unwrap()).is_err());

    let file = encrypt_with(options(&locks), b"data");
    assert_eq!(Header::parse(&file).unwrap().slots().next(), Some(SlotKind::Passphrase(cheap())));
    let mut corrected = holding(Passphrase::new("wrong").unwrap());
    assert!(decrypt_with(&file, &mut corrected, b"").is_err());
    corrected.set_passphrase(Passphrase::new("first").unwrap());
    for mut keyring in [keyring(), corrected] {
        assert_eq!(decrypt_with(&file, &mut keyring, b"").unwrap(), b"data");
    }
    assert!(matches!(decrypt_with(&file, &mut Keyring::new(), b""), Err(Error::WrongKey)));
}

#[test]
fn the_cost_of_a_passphrase_is_limited() {
    let allowed = |memory, passes| {
        Keyring::new().check_kdf_cost(KdfCost::new(memory, passes).unwrap()).is_ok()
    };
    assert!(allowed(1 << 30, 16) && allowed(1 << 20, 16 * 1024));
    assert!(
        !allowed((1 << 30) + 1, 1) && !allowed(1 << 30, 17) && !allowed(1 << 20, 16 * 1024 + 1)
    );
    assert!(!allowed((4 << 40) - 1024, u32::MAX));
    assert!(
        [(7 << 10, 1), (8 << 10, 0), (4 << 40, 1)]
            .iter()
            .all(|&(m, p)| KdfCost::new(m, p).is_err())
    );
    let default = KdfCost::default();
    assert_eq!((default.memory(), default.passes(), default.lanes()), (256 << 20, 3, 4));
    assert_eq!(KdfCost::new(256 << 20, 3).unwrap(), default);

    let file = encrypt_with(options(&passphrase_locks("p")), b"");
    let mut keyring = holding(Passphrase::new("p").unwrap());
    keyring.set_max_kdf_memory((32 << 10) - 1);
    let error = decrypt_with(&file, &mut keyring, b"").unwrap_err();
    assert!(matches!(error, Error::KdfLimit { needed_limit: 32768, .. }));
}

#[test]
fn a_context_must_match() {
    let file = encrypt_with(options(&locks()).context(b"ctx"), b"data");
    let attempt = |file: &[u8], context: &[u8]| decrypt_with(file, &mut keyring(), context);
    assert!(matches!(attempt(&file, b"ctx "), Err(Error::WrongContext)));
    assert!(matches!(attempt(&file, b""), Err(Error::ContextRequired)));
    assert!(matches!(attempt(&encrypt(b""), b"ctx"), Err(Error::ContextUnexpected)));
    assert_eq!(attempt(&file, b"ctx").unwrap(), b"data");
}

#[test]
#[cfg(not(feature = "age"))]
fn without_the_age_feature_public_keys_say_why_they_fail() {
    let file = std::fs::read(fixture("frozen/v1/classic.xtk")).unwrap();
    let identity = std::fs::read(fixture("frozen/v1/classic.key")).unwrap();
    for error in [open(&file).unwrap_err(), Keyring::new().add_key_file(&identity).unwrap_err()] {
        assert!(error.to_string().contains("without the `age` feature"), "{error}");
    }
}
