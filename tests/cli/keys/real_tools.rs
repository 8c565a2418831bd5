//! Keys that the real programs make, fresh each time.

use super::converse;
use crate::sandbox::*;

#[test]
#[ignore = "needs ssh-keygen and age"]
fn keys_from_ssh_keygen_work_and_age_opens_their_slot() {
    for options in ["-t ed25519", "-t rsa", "-t rsa -b 2048 -m PEM"] {
        let t = Sandbox::new();
        t.sh(&format!("ssh-keygen -q -C '' -N '' {options} -f id")).ok();
        t.sh("echo data | xtink encrypt -R id.pub -o a.xtk && xtink decrypt -k id < a.xtk")
            .ok()
            .prints("data\n");
        assert_eq!(t.sh("xtink keygen -y id").ok().text().trim(), t.sh("cat id.pub").text().trim());

        let file = t.read("a.xtk");
        t.write("slot.age", &file[51..][..u16::from_le_bytes([file[49], file[50]]).into()]);
        assert_eq!(t.sh("age -d -i id slot.age").ok().stdout.len(), 32);

        t.sh("ssh-keygen -q -p -P '' -N 'my words' -a 2 -f id").ok();
        converse(&t, "xtink verify -k id a.xtk", &[("for the key id: ", "my words")], 0);
    }
}

#[test]
#[ignore = "needs age-keygen"]
fn keygen_y_agrees_with_age_keygen() {
    let t = Sandbox::new();
    for keygen in ["age-keygen", "age-keygen -pq", "xtink keygen --public --classic"] {
        let expected = t.sh(&format!("{keygen} > id && age-keygen -y id")).ok().stdout;
        t.sh("xtink keygen -y id").ok().prints(&expected);
        t.sh("xtink keygen -y < id").ok().prints(&expected);
    }
}

#[test]
#[ignore = "needs age and age-keygen"]
fn an_identity_file_that_age_has_encrypted_opens() {
    for options in ["-p", "-p -a"] {
        let t = Sandbox::new();
        t.sh("age-keygen -o plain && echo 1 > a && xtink encrypt -r $(age-keygen -y plain) a").ok();
        let answers = [("Enter passphrase", "my words"), ("Confirm passphrase", "my words")];
        converse(&t, &format!("age {options} -o id plain"), &answers, 0);
        converse(&t, "xtink verify -k id a.xtk a.xtk", &[("for the key id: ", "my words")], 0);
        t.sh("xtink keygen -f -o id").fails(1, "key");
    }
}

#[test]
#[ignore = "needs age-keygen and age-plugin-pq"]
fn a_real_plugin_wraps_and_unwraps() {
    let t = Sandbox::new();
    t.sh("age-keygen -pq -o native && age-plugin-pq -identity -o id native").ok();
    assert!(t.sh("cat id").text().contains("AGE-PLUGIN-PQ-1"));
    t.sh("echo 1 | xtink encrypt -i native | xtink decrypt -k id").ok().prints("1\n");
    t.sh("echo 2 | xtink encrypt -i id | xtink decrypt -k native").ok().prints("2\n");
    t.sh("xtink keygen --public -o other; xtink encrypt -i other key; xtink verify -k id key.xtk")
        .fails(3, "wrong key");
}

/// The two recipients whose secrets age's own `age-plugin-tagtest` has. It derives them from its
/// name, and knows only the stanzas of age 1.3.
fn tagtest_recipients() -> [String; 2] {
    use hpke::kem::{DhP256HkdfSha256, MlKem768P256};
    use hpke::{Kem, Serializable};

    let encode = |prefix, key: &[u8]| {
        age_core::primitives::bech32_encode(bech32::Hrp::parse(prefix).unwrap(), key)
    };
    let point = DhP256HkdfSha256::derive_keypair(b"age-plugin-tagtest").1.to_bytes();
    let compressed = [&[2 + point[64] % 2], &point[1..33]].concat();
    let hybrid = MlKem768P256::derive_keypair(b"age-plugin-tagtest").1.to_bytes();
    [encode("age1tag", &compressed), encode("age1tagpq", &hybrid)]
}

#[test]
#[ignore = "needs age-plugin-tagtest"]
fn a_plugin_of_age_1_3_opens_a_file_for_a_tagged_recipient() {
    for recipient in tagtest_recipients() {
        let t = Sandbox::new();
        t.write("id", age::plugin::Identity::default_for_plugin("tagtest").unwrap().to_string());
        t.sh(&format!("echo 1 | xtink encrypt -r {recipient} | xtink decrypt -k id"))
            .ok()
            .prints("1\n");
    }
}

#[test]
fn the_two_stanzas_of_a_tagged_recipient_count_as_one() {
    let t = Sandbox::new();
    t.write("token.pub", &tagtest_recipients()[0]);
    t.sh("xtink keygen --public --classic -o me; xtink encrypt -i me -R token.pub token.pub -o a.xtk").ok();
    t.sh("VISUAL=cat xtink edit -k me a.xtk").fails(3, "would lose 1 of its 2 recipients");
    t.sh("VISUAL=cat xtink edit -k me -R token.pub a.xtk").ok();
    let text = String::from_utf8_lossy(&t.read("a.xtk")).into_owned();
    assert!(text.contains("\n-> p256tag ") && text.contains("\n-> p256tagv2 "));
}
