//! Public keys, with xtink's own and with those of the real age.

use super::with_ssh_keys;
use crate::sandbox::*;

#[test]
fn a_server_encrypts_with_no_secret() {
    let t = Sandbox::new();
    t.sh("xtink keygen --public -o id 2> public && echo data | xtink encrypt -r $(cat public) > a.xtk").ok();
    assert!(t.read("public").starts_with(b"age1pq1"));
    assert_eq!(t.mode("id"), 0o600);
    t.sh("xtink decrypt -k key -k id < a.xtk").ok().prints("data\n");
    t.sh("xtink decrypt a.xtk").fails(3, "needs an age identity file");
    t.sh("xtink rekey -k id --new-key key a.xtk && xtink rekey -k key --new-recipients-file public a.xtk").ok();
    t.sh("xtink decrypt -k id < a.xtk").ok().prints("data\n");
}

#[test]
#[ignore = "needs age and age-keygen"]
fn the_real_age_makes_keys_for_xtink_and_opens_its_slot() {
    for keygen in ["age-keygen", "age-keygen -pq", "xtink keygen --public"] {
        let t = Sandbox::new();
        t.sh(&format!(
            "{keygen} -o id && echo data | xtink encrypt -r $(age-keygen -y id) > a.xtk"
        ))
        .ok();
        t.sh("xtink decrypt -k id < a.xtk").ok().prints("data\n");

        let file = t.read("a.xtk");
        assert_eq!(file[48], 3);
        t.write("slot.age", &file[51..][..u16::from_le_bytes([file[49], file[50]]).into()]);
        assert_eq!(t.sh("age -d -i id slot.age").ok().stdout.len(), 32);
    }
}

#[test]
fn keygen_makes_a_short_pair_and_prints_public_keys() {
    let t = with_ssh_keys();
    let public = t.sh("xtink keygen --public --classic -o id").ok().stderr;
    assert!(public.starts_with("age1") && public.len() == 63, "{public}");
    t.sh("xtink keygen -y id").ok().prints(&public);
    t.sh("cat id id | xtink keygen -y").ok().prints(public.repeat(2));
    t.sh("xtink keygen -y id -o public && cat public").ok().prints(&public);
    assert_eq!(t.mode("public"), 0o644);
    t.sh("xtink encrypt -R public a && xtink verify -k id a.xtk").ok();

    let expected = t.sh("cut -d ' ' -f 1,2 ed25519-protected.pub").stdout;
    t.sh("xtink keygen -y ed25519-protected").ok().prints(expected);
    t.sh("xtink keygen -y key").fails(3, "has no public key");
    t.sh("cat id ecdsa | xtink keygen -y").fails(3, "line 3").prints("");
    t.sh("xtink keygen -y id -f -o id").fails(1, "id");
    t.sh("xtink keygen --classic").fails(2, "--public");
}

#[test]
fn dash_i_encrypts_to_whatever_the_same_file_opens() {
    let t = with_ssh_keys();
    t.sh("xtink keygen --public -o id").ok();
    for key in ["key", "id", "ed25519"] {
        t.sh(&format!("xtink -e -i {key} < a | xtink -d -i {key}")).ok().prints("1\n");
    }
    t.sh("xtink -e -i key -i id a").fails(1, "can't be mixed");
}
