//! Public keys, with xtink's own and with those of the real age.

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
