//! `xtink protect`

use super::*;

#[test]
fn parity_is_added_changed_and_removed_without_a_key() {
    let t = Sandbox::with_file();
    let bare = t.read("a.xtk");
    t.sh("chmod 640 a.xtk; touch -t 200101010000 a.xtk old").ok();
    for (options, percent) in [("", 5), ("--parity 100%", 100), ("", 100), ("--parity 7", 7)] {
        assert_eq!(
            t.sh(&format!("xtink protect --json {options} a.xtk")).ok().json()["parity"],
            percent
        );
        assert_eq!(t.read("a.xtk")[8..10], [2, percent]);
        t.sh("xtink verify -k key a.xtk && xtink repair --check a.xtk").ok();
    }
    t.sh("xtink protect --remove a.xtk && test -z \"$(find a.xtk -newer old)\"").ok();
    assert_eq!((t.read("a.xtk"), t.mode("a.xtk")), (bare, 0o640));
    assert_eq!(t.listing(), "a.xtk key old");
}

#[test]
fn a_file_that_is_as_wanted_is_left_alone() {
    let t = sandbox();
    let before = t.read("a.xtk");
    let json = t.sh("xtink protect --json --parity 5 a.xtk").ok().says("already has 5%").json();
    assert!(json["unchanged"] == true && t.read("a.xtk") == before);
    t.sh("xtink protect --remove a.xtk && xtink protect --remove a.xtk")
        .ok()
        .says("no parity to remove");
}

#[test]
fn visible_damage_is_refused() {
    type Case = (fn(&mut Vec<u8>), &'static str);
    let cases: [Case; 5] = [
        (|file| file[60] ^= 1, "header is damaged"),
        (|file| file.truncate(H + 2 * R), "truncated"),
        (|file| file.push(0), "segment 4"),
        (|file| _ = file.drain(H + 5..H + 6), "segment 0"),
        (|file| *file = b"plain text".into(), "not an xtink file"),
    ];
    for (damage, message) in cases {
        let t = Sandbox::with_file();
        t.edit("a.xtk", damage);
        let damaged = t.read("a.xtk");
        t.sh("xtink protect a.xtk").fails(4, message);
        assert_eq!((t.read("a.xtk"), t.listing()), (damaged, "a.xtk key".into()));
    }

    let t = sandbox();
    zero_pages(&t, "a.xtk", 104..105);
    let damaged = t.read("a.xtk");
    for options in ["", "--parity 20", "--remove"] {
        t.sh(&format!("xtink protect {options} a.xtk")).fails(4, "xtink repair a.xtk");
    }
    assert!(t.read("a.xtk") == damaged);
}

#[test]
fn a_tree_is_protected_and_armor_is_kept() {
    let t = sandbox();
    t.sh("mkdir -p v/sub; cp a.xtk plain v
        xtink encrypt -k key plain -o v/sub/b.xtk && xtink encrypt -k key -a plain -o v/c.xtk")
        .ok();
    t.sh("xtink protect --recursive v").ok().says("2 files done").says("1 unchanged");
    t.sh("xtink repair --check --recursive v && xtink verify -k key --recursive v").ok();
    assert!(t.read("v/c.xtk").starts_with(b"-----BEGIN"));
}

#[test]
fn only_a_regular_file_is_taken() {
    let t = Sandbox::with_file();
    t.sh("xtink protect - < a.xtk").fails(2, "in place");
    t.sh("xtink protect --remove --parity 5 a.xtk").fails(2, "--remove");
    t.sh("xtink protect .").fails(1, "--recursive");
    t.sh("mkfifo pipe; xtink protect pipe").fails(1, "not a regular file");
    t.sh("xtink repair pipe").fails(1, "not a regular file");
}
