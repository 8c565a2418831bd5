//! SSH keys that the real ssh-keygen made.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use xtink::{Error, ErrorKind, Header, Identity, Keyring, Locks, Passphrase};

use super::support::*;
use crate::support::*;

fn sample(name: &str) -> String {
    std::fs::read_to_string(fixture("frozen/ssh").join(name)).unwrap()
}

fn public_key(kind: &str, fields: &[&[u8]]) -> String {
    let field = |bytes: &&[u8]| [&(bytes.len() as u32).to_be_bytes(), *bytes].concat();
    let data: Vec<u8> = [kind.as_bytes()].iter().chain(fields).flat_map(field).collect();
    format!("{kind} {}", STANDARD.encode(data))
}

#[test]
fn a_private_key_opens_a_file_however_it_was_saved() {
    for (private, public) in [("ed25519", "ed25519"), ("rsa", "rsa"), ("rsa-pem", "rsa")] {
        let public = sample(&format!("{public}.pub"));
        let (file, other) = (file_for(&public), file_for(sample("ed25519-protected.pub")));
        for form in travelled_forms(&sample(private)) {
            let mut keyring = Typist::new(&[]).keyring(form);
            assert_eq!(attempt(&file, &mut keyring), Ok(()));
            assert!(matches!(decrypt_with(&other, &mut keyring, b""), Err(Error::WrongKey)));
            assert_eq!(keyring.public_keys().unwrap(), [public.trim_end_matches(" test\n")]);
        }
    }
}

#[test]
fn authorized_keys_may_have_options_and_comments() {
    let [ed25519, rsa, quoted] = ["ed25519.pub", "rsa.pub", "ed25519-protected.pub"].map(sample);
    let classic = Identity::generate_classic().unwrap();
    let file = file_for(format!(
        "# team\n\nno-pty,command=\"echo \\\" {} \\\"\"\t{}\nrestrict {} and \"more\n{}",
        quoted.trim(),
        ed25519.replace(' ', "\t"),
        rsa.trim(),
        classic.recipient(),
    ));
    for key in [sample("ed25519"), sample("rsa"), classic.encode().to_string()] {
        assert_eq!(attempt(&file, &mut Typist::new(&[]).keyring(key)), Ok(()));
    }
    let mut keyring = Typist::new(&["open sesame"]).keyring(sample("ed25519-protected"));
    assert!(matches!(decrypt_with(&file, &mut keyring, b""), Err(Error::WrongKey)));
}

#[test]
fn a_passphrase_is_asked_for_once_and_only_if_the_file_names_the_key() {
    let typist = Typist::new(&["", "open sesame"]);
    let mut keyring = typist.keyring(sample("ed25519-protected") + &sample("rsa"));
    let (protected, rsa) = (sample("ed25519-protected.pub"), sample("rsa.pub"));
    assert!(attempt(&file_for(sample("ed25519.pub")), &mut keyring).is_err());
    assert_eq!(attempt(&file_for(protected.clone() + &rsa), &mut keyring), Ok(()));
    assert_eq!(keyring.public_keys().unwrap().len(), 2);
    assert_eq!(typist.questions(), []);

    for _ in 0..2 {
        assert_eq!(attempt(&file_for(&protected), &mut keyring), Ok(()));
    }
    assert_eq!(typist.questions(), [("mine".into(), false), ("mine".into(), true)]);
}

#[test]
fn a_passphrase_that_is_wrong_or_missing_is_not_asked_for_again() {
    let file = file_for(sample("ed25519-protected.pub"));
    for (typed, questions, message) in [
        (&["a", "b", "c", "open sesame"][..], 3, "wrong passphrase for mine"),
        (&[], 1, "mine needs its passphrase, and none was given"),
    ] {
        let typist = Typist::new(typed);
        let mut keyring = typist.keyring(sample("ed25519-protected"));
        for _ in 0..2 {
            assert_eq!(attempt(&file, &mut keyring), Err(message.into()));
        }
        assert_eq!(typist.questions().len(), questions);
    }
}

#[test]
fn the_keyrings_own_passphrase_is_tried_first() {
    let typist = Typist::new(&[]);
    let mut keyring = typist.keyring(sample("ed25519-protected"));
    keyring.set_passphrase(Passphrase::new("open sesame").unwrap());
    assert_eq!(attempt(&file_for(sample("ed25519-protected.pub")), &mut keyring), Ok(()));
    assert_eq!(typist.questions(), []);
}

#[test]
fn an_unusable_key_is_named_and_does_not_block_a_usable_one() {
    let (usable, file) = (sample("ed25519"), file_for(sample("ed25519.pub")));
    let plugin = bech32::Hrp::parse("age-plugin-not-installed-").unwrap();
    let rsa = sample("rsa");
    for (unusable, cause) in [
        (sample("ecdsa"), "line 1: SSH keys of the kind ecdsa-sha2-nistp256 are not supported"),
        (sample("rsa.pub"), "line 1: this is a public key"),
        (rsa[..500].into(), "line 1: the key is cut short"),
        (rsa.replacen("AAAA", "!", 1), "line 1: the SSH key is mistyped"),
        (rsa.replace("OPENSSH ", ""), "line 1: keys in this format are not supported"),
        (sample("rsa-pem").replacen('\n', "\nProc-Type: 4,ENCRYPTED\n", 1), "ssh-keygen -p"),
        (
            bech32::encode_upper::<bech32::Bech32>(plugin, &[1]).unwrap(),
            "age-plugin-not-installed is not installed",
        ),
    ] {
        let alone = Keyring::new().add_key_file(unusable.as_bytes()).unwrap_err();
        assert!(alone.to_string().contains(cause), "{alone}");
        assert_eq!(alone.kind(), ErrorKind::WrongKey);

        let mut keyring = Keyring::new();
        let both = format!("{unusable}\n{usable}");
        let left_out = keyring.add_named_key_file("mine", both.as_bytes()).unwrap();
        assert_eq!(left_out.iter().map(Error::to_string).collect::<Vec<_>>(), [alone.to_string()]);
        assert_eq!(attempt(&file, &mut keyring), Ok(()));
    }
}

#[test]
fn no_recipient_is_left_out_in_silence() {
    let ed25519 = sample("ed25519.pub");
    let mut neutral = [0; 32];
    neutral[0] = 1;
    for (line, cause) in [
        (sample("ecdsa.pub"), "the kind ecdsa-sha2-nistp256"),
        (public_key("sk-ssh-ed25519@openssh.com", &[&[9; 32], b"ssh:"]), "the kind sk-ssh-ed25519"),
        (sample("rsa-short.pub"), "from 2048 to 8192 bits"),
        (format!("cert-authority {ed25519}"), "certificate authority"),
        (ed25519.trim().to_owned() + &sample("rsa.pub"), "a second SSH key"),
        (ed25519[..60].into(), "mistyped"),
        (public_key("ssh-ed25519", &[&neutral]), "mistyped"),
        (public_key("ssh-rsa", &[&[0], &[1; 257]]), "mistyped"),
        (sample("ed25519"), "a private SSH key"),
    ] {
        let contents = format!("{ed25519}{line}");
        let error = Locks::new().add_recipients_file(contents.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("line 2: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn no_mistyped_length_in_a_private_key_panics() {
    let text = sample("rsa");
    let lines: Vec<_> = text.lines().collect();
    let key = STANDARD.decode(lines[1..lines.len() - 1].concat()).unwrap();
    let moduli: Vec<_> =
        (0..key.len()).filter(|&i| key[i..].starts_with(&[0, 0, 1, 1, 0])).collect();
    assert!(moduli.len() >= 2);
    for at in moduli {
        let mut key = key.clone();
        key[at + 2] = 0;
        let text = [lines[0], &STANDARD.encode(key), lines[lines.len() - 1]].join("\n");
        let error = Keyring::new().add_key_file(text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("mistyped"), "{error}");
    }
}

#[test]
fn long_keys_are_accepted_only_while_they_fit_in_a_header() {
    let mut locks = Locks::new();
    let long_key = |i| public_key("ssh-rsa", &[&[1, 0, 1], &[&[0x7f, i], &[1; 1022][..]].concat()]);
    let refused = (0..127).find_map(|i| Some(i).zip(locks.add_recipient(&long_key(i)).err()));
    let (count, error) = refused.unwrap();
    assert!(count == 46 && error.to_string().contains("too many"), "{count}: {error}");
    while locks.add_recipient(&Identity::generate_classic().unwrap().recipient()).is_ok() {}
    assert!(Header::parse(&encrypt_with(options(&locks), b"")).unwrap().size() > 65_000);
}
