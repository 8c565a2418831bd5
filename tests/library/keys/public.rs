//! Public keys.

use xtink::{Error, Identity, Key, Keyring, Locks};

use crate::support::*;

fn holding(identity: &str) -> Keyring {
    let mut keyring = Keyring::new();
    keyring.add_key_file(identity.as_bytes()).unwrap();
    keyring
}

#[allow(deprecated)]
fn classic_recipient() -> String {
    age::x25519::Identity::generate().to_public().to_string()
}

#[test]
fn each_recipient_opens_the_file_and_nobody_else_does() {
    let identities = [(); 3].map(|()| Identity::generate().unwrap());
    let (first, second) = (identities[0].recipient(), identities[1].recipient().to_uppercase());
    let mut locks = Locks::new();
    locks
        .add_recipients_file(format!("\u{feff}# team\r\n{first}\r\n\r\n {second}").as_bytes())
        .unwrap();
    let file = encrypt_with(options(&locks), b"data");

    let attempt = |identity: &str| decrypt_with(&file, &mut holding(identity), b"");
    assert_eq!(attempt(&identities[0].encode()).unwrap(), b"data");
    assert_eq!(attempt(&identities[1].encode().to_lowercase()).unwrap(), b"data");
    assert!(matches!(attempt(&identities[2].encode()), Err(Error::WrongKey)));
    assert!(matches!(open(&file), Err(Error::WrongKey)));
    assert_eq!(format!("{:?}", identities[0]), "Identity(<secret>)");
}

#[test]
fn the_most_recipients_allowed_still_make_a_readable_file() {
    let post_quantum = || Identity::generate().unwrap().recipient();
    for (limit, make) in [(127, classic_recipient as fn() -> String), (40, post_quantum)] {
        let (mut locks, first) = (Locks::new(), make());
        locks.add_recipient(&first).unwrap();
        (1..limit).for_each(|_| locks.add_recipient(&make()).unwrap());
        locks.add_recipient(&first).expect("a repeat takes no room");
        assert!(locks.add_recipient(&make()).unwrap_err().to_string().contains("too many"));
        assert!(xtink::Header::parse(&encrypt_with(options(&locks), b"")).is_ok());
    }
}

#[test]
fn kinds_of_key_are_never_mixed() {
    let (classic, post_quantum) = (classic_recipient(), Identity::generate().unwrap().recipient());
    assert!(locks().add_recipient(&classic).unwrap_err().to_string().contains("can't be mixed"));
    for (first, second) in [(&classic, &post_quantum), (&post_quantum, &classic)] {
        let mut locks = Locks::new();
        locks.add_recipient(first).unwrap();
        assert!(locks.add_key(Key::generate().unwrap()).is_err());
        assert!(locks.add_recipient(second).unwrap_err().to_string().contains("can't be mixed"));
    }
}

#[test]
fn a_key_in_the_wrong_place_or_mistyped_names_its_line() {
    let (identity, recipient) = (Identity::generate().unwrap().encode(), classic_recipient());
    let line = |text: &str| format!("#\n{text}\n").into_bytes();
    // The low-order point 0, which no identity has and which age can't encrypt to.
    let zero =
        bech32::encode::<bech32::Bech32>(bech32::Hrp::parse("age").unwrap(), &[0; 32]).unwrap();
    for (result, cause) in [
        (Locks::new().add_recipients_file(&line(&recipient[..61])), "mistyped"),
        (
            Locks::new().add_recipients_file(&line(&format!("age1qq1{}", &recipient[7..]))),
            "mistyped",
        ),
        (Locks::new().add_recipients_file(&line(&zero)), "mistyped"),
        (Locks::new().add_recipients_file(&line(&identity)), "secret age identity"),
        (Locks::new().add_key_file(&line(&identity)), "secret age identity"),
        (Keyring::new().add_key_file(&line(&recipient)), "a public key"),
        (Keyring::new().add_key_file(&line(&identity[..70])), "mistyped"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.starts_with("line 2: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn an_age_slot_must_hold_exactly_one_key() {
    let identity = Identity::generate().unwrap();
    let recipient: age::pq::Recipient = identity.recipient().parse().unwrap();
    for (len, cause) in [(31, "slot is not valid"), (33, "slot is not valid"), (32, "tag is wrong")]
    {
        let body = age::encrypt(&recipient, &vec![1; len]).unwrap();
        let header = header_with_slots(&encrypt(b""), &[(3, &body)]);
        let error = decrypt_with(&header, &mut holding(&identity.encode()), b"").unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
