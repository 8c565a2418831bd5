//! Owners, set-ID bits, ACLs and extended attributes. No restore may give anyone a new right.

use std::os::unix::fs::MetadataExt;

use super::*;

/// Makes `top`, with ACLs and attributes that any user can set.
const WITH_ACLS: &str = r"set -e
    mkdir -p top/shared/inner top/plain; echo 1 > top/f; echo 2 > top/denied; ln top/f top/twin
    chmod 600 top/f; setfacl -m u:1234:rw top/f; setfacl -m g:2345:- top/denied
    setfacl -m u:1234:rx -m d:u:1234:rwx top; chmod 750 top/shared
    setfacl -m g:2345:rwx -m d:g:2345:rwx top/shared
    echo 3 > top/shared/inherits; echo 4 > top/shared/secret
    setfacl -b top/shared/secret; chmod 640 top/shared/secret
    echo 5 > top/locked; setfattr -n 'user.a=b%3D' -v 0x000aff top/locked; chmod 400 top/locked
    setfattr -n user.empty top/plain; setfattr -n user.note -v top top";

/// Adds what only root can set.
const WITH_PRIVILEGES: &str = r"set -e
    cd top; echo 6 > suid; echo 7 > ping; head -c 99999 /dev/zero > zeros; ln -s f link
    chown -h 1234:2345 suid plain link; chmod 4750 suid; chmod 2775 plain
    setcap cap_net_raw+ep ping cap_chown+ep zeros; setfattr -h -n trusted.x -v y link";

/// Every owner, mode, ACL and attribute under `folder/top`.
fn access(t: &Sandbox, folder: &str) -> String {
    let each = "stat -c '%n %A %u:%g' \"$f\"; getfacl -nP \"$f\"; getfattr -hd -m- \"$f\"";
    let script = format!("cd {folder}; find top | sort | while read f; do {each}; done");
    t.sh(&script).ok().text().into()
}

fn with_acls() -> Sandbox {
    let t = Sandbox::new();
    t.sh(WITH_ACLS).ok();
    t
}

#[test]
#[ignore = "needs acl and attr"]
fn acls_and_attributes_come_back_also_over_an_earlier_restore() {
    let t = with_acls();
    t.sh("xtink encrypt -k key top").ok();
    for input in ["top.tar.xtk", "- < top.tar.xtk"] {
        t.sh("rm -rf out; mkdir out; setfacl -m d:u:4321:rwx out").ok();
        for _ in 0..2 {
            assert_eq!(t.sh(&format!("xtink extract -f -k key {input} -o out")).ok().stderr, "");
            assert_eq!(access(&t, "out"), access(&t, "."));
            t.sh("setfacl -m u:4321:rw out/top/shared/secret out/top/plain").ok();
        }
    }
    t.sh("xtink extract -k key top.tar.xtk top/shared/secret -o one").ok();
    let acls = "getfacl top top/shared top/shared/secret";
    t.sh(&format!("cd one; {acls}")).prints(t.sh(acls).stdout);
}

#[test]
#[ignore = "needs acl, attr and strace"]
fn where_an_acl_is_refused_the_group_gets_its_own_rights_and_the_loss_is_told() {
    let t = with_acls();
    let refusing = format!("{STRACE} -e inject=fsetxattr:error=EOPNOTSUPP");
    t.sh(&format!("xtink encrypt -k key top; {refusing} xtink extract -k key top.tar.xtk -o out"))
        .ok()
        .says("without their ACLs: 6")
        .says("without their extended attributes: 3");
    let modes = ["f", "denied", "shared"].map(|name| t.mode(&format!("out/top/{name}")));
    assert_eq!(modes, [0o600, 0o640, 0o750]);
}

#[test]
#[ignore = "needs acl, attr, strace, GNU tar and bsdtar"]
fn the_acls_of_other_tars_come_back_or_narrow_the_mode() {
    let t = with_acls();
    t.sh("setfacl -m u:daemon:r -m g:daemon:r top/f").ok();
    let packers = ["tar c --acls --xattrs", "tar c --xattrs", "bsdtar cf - --acls --xattrs"];
    for pack in packers {
        // bsdtar has its own way to escape a name.
        if pack.starts_with("bsdtar") {
            t.sh("rm -f top/locked").ok();
        }
        t.sh(&format!("rm -rf out; {pack} top | xtink encrypt -k key -f -o theirs.xtk")).ok();
        assert_eq!(t.sh("xtink extract -k key theirs.xtk -o out").ok().stderr, "", "{pack}");
        assert_eq!(access(&t, "out"), access(&t, "."), "{pack}");
        let refusing = format!("{STRACE} -e inject=fsetxattr:error=EOPNOTSUPP");
        t.sh(&format!("rm -rf out; {refusing} xtink extract -k key theirs.xtk -o out"))
            .ok()
            .says("without their ACLs");
        assert_eq!(t.mode("out/top/f"), 0o600, "{pack}");
    }
}

#[test]
#[ignore = "needs acl, attr and GNU tar"]
fn a_tar_that_drops_acls_widens_nothing_in_either_direction() {
    let t = with_acls();
    t.sh("mkdir out; xtink encrypt -k key top -o - | xtink decrypt -k key | tar xp -C out").ok();
    assert_eq!((t.mode("out/top/f"), t.mode("out/top/shared")), (0o600, 0o750));
    // This tar has the mask for the group's rights, and only the file that it replaces shows that.
    t.sh("tar c top/f | xtink encrypt -k key | xtink extract -f -k key -").ok();
    t.sh("getfacl top/f | grep ^group::").prints("group::---\n");
}

#[test]
#[ignore = "needs acl and attr"]
fn a_mirror_says_that_it_drops_acls_and_widens_nothing() {
    let t = with_acls();
    t.sh("xtink encrypt -k key --recursive top -o m").ok().says("ACL");
    t.sh("xtink extract -k key m -o mirrored; xtink decrypt -k key --recursive m -o decrypted")
        .ok();
    for copy in ["m", "mirrored", "decrypted"] {
        assert_eq!(t.mode(&format!("{copy}/shared")), 0o750, "{copy}");
    }
}

#[test]
#[cfg(feature = "vault")]
#[ignore = "needs acl and attr"]
fn a_vault_keeps_acls_whether_or_not_a_file_is_read_again() {
    let t = with_acls();
    t.sh("xtink backup --init -k key top v").ok();
    for round in ["read", "unchanged"] {
        t.sh("rm -rf out; xtink extract -k key v -o out").ok();
        assert_eq!(access(&t, "out"), access(&t, "."), "{round}");
        t.sh("echo more >> top/new; xtink backup -k key top v").ok();
    }
}

#[test]
#[cfg(feature = "vault")]
#[ignore = "needs root"]
fn as_root_a_vault_gives_owners_only_for_a_secret_and_a_mirror_never() {
    let t = Sandbox::new();
    t.sh("mkdir top; touch top/a; chown 1234:2345 top/a; chmod 4750 top/a").ok();
    t.sh("xtink keygen --public -o id; xtink backup --init -i id top public").ok();
    t.sh("xtink backup --init -k key top v; xtink encrypt -k key --recursive top -o m/top").ok();
    t.sh("chown 1234:2345 m/top/a.xtk").ok();
    for (source, expected) in
        [("-k key v", "1234:2345 4750"), ("-i id public", "0:0 750"), ("-k key m", "0:0 700")]
    {
        t.sh(&format!("rm -rf out; xtink extract {source} -o out; stat -c '%u:%g %a' out/top/a"))
            .prints(format!("{expected}\n"));
    }
}

#[test]
#[ignore = "needs acl and strace"]
fn a_single_output_keeps_the_acl_of_what_it_replaces_or_is_refused() {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o new; chmod 600 a.xtk; setfacl -m u:1234:r a.xtk").ok();
    let before = t.sh("getfacl a.xtk").stdout;
    let refusing = format!("{STRACE} -e inject=fsetxattr:error=ENOSPC");
    let encrypt = "xtink encrypt -f -k key new -o a.xtk";
    t.sh(&format!("{refusing} {encrypt}")).fails(1, "the ACL of the file that it replaces");
    t.sh("getfacl a.xtk").prints(&before);
    t.sh(&format!("{encrypt}; getfacl a.xtk")).ok().prints(&before);
}

#[test]
#[ignore = "needs root, acl, attr, libcap and GNU tar"]
fn as_root_owners_set_id_bits_and_capabilities_come_back_and_gnu_tar_agrees() {
    let t = with_acls();
    t.sh(WITH_PRIVILEGES).ok();
    let gnu = "tar --acls --xattrs --xattrs-include='*'";
    for restore in [
        "xtink encrypt -k key top; xtink extract -k key top.tar.xtk -o out".into(),
        format!("{gnu} -c top | xtink encrypt -k key | xtink extract -k key - -o out"),
        format!("xtink decrypt -k key < top.tar.xtk | {gnu} -xC out"),
    ] {
        assert_eq!(t.sh(&format!("rm -rf out; mkdir out; {restore}")).ok().stderr, "");
        assert_eq!(access(&t, "out"), access(&t, "."), "{restore}");
    }
}

#[test]
#[ignore = "needs root, acl, attr and libcap"]
fn as_root_what_only_a_public_key_vouches_for_needs_same_owner() {
    let t = with_acls();
    t.sh(WITH_PRIVILEGES).ok();
    t.sh("xtink keygen --public -o id; xtink keygen -y id > id.pub").ok();
    t.sh("xtink encrypt -R id.pub top -o public; xtink encrypt -k key top -o secret").ok();
    let extract = |options| t.sh(&format!("rm -rf out; xtink extract -o out {options}")).ok();
    for options in ["-k id public", "-k key secret --no-same-owner"] {
        let run = extract(options);
        assert_eq!(run.stderr.contains("only --same-owner"), !options.contains("--no-"));
        assert_eq!((t.mode("out/top/suid"), t.mode("out/top/plain")), (0o750, 0o775));
        t.sh("getcap -r out; find out ! -user 0").prints("");
    }
    for options in ["-k id public --same-owner", "-k key secret"] {
        assert_eq!(extract(options).stderr, "");
        assert_eq!(access(&t, "out"), access(&t, "."), "{options}");
    }
}

#[test]
#[ignore = "needs root and strace"]
fn as_root_a_file_whose_owner_is_refused_gets_no_set_id_bit() {
    let t = Sandbox::new();
    t.sh("mkdir top; touch top/a; chown 1234 top/a; chmod 4755 top/a; xtink encrypt -k key top")
        .ok();
    let extract = format!("{STRACE} -e inject=fchown:error=EPERM xtink extract -k key top.tar.xtk");
    t.sh(&format!("{extract} -o out")).ok().says("without their owners: 2");
    t.sh(&format!("{extract} -o same --same-owner")).fails(1, "without their owners: 2");
    assert_eq!((t.mode("out/top/a"), t.mode("same/top/a")), (0o755, 0o755));
}

#[test]
fn root_restores_owners_and_others_do_so_only_when_asked() {
    let theirs = |header: &mut tar::Header| {
        header.set_uid(1234);
        header.set_gid(2345);
        header.set_mode(0o2755);
    };
    let tar = Tar::default().with(b'5', "top/", b"", theirs).with(b'0', "top/a", b"", theirs);
    let t = with_tar(tar.pax(&[("linkpath", "a")]).with(b'2', "top/b", b"", theirs).end());
    let plain = t.sh("xtink extract -k key tar.xtk -o plain").ok();
    let own = t.sh("xtink extract -k key tar.xtk -o own --no-same-owner").ok();
    let same = t.sh("xtink extract -k key tar.xtk -o same --same-owner top/a top/b");
    let owners = |folder: &str| {
        ["top", "top/a", "top/b"].map(|name| {
            let metadata = t.path(folder).join(name).symlink_metadata().unwrap();
            (metadata.uid(), metadata.gid())
        })
    };
    assert_eq!(plain.stderr + &own.stderr, "");
    assert_eq!(t.mode("own/top/a"), 0o755);
    if rustix::process::geteuid().is_root() {
        assert_eq!(same.ok().stderr, "");
        assert_eq!([owners("plain"), owners("same")], [[(1234, 2345); 3]; 2]);
        assert_eq!(t.mode("plain/top/a"), 0o2755);
        assert_eq!(owners("own").map(|(user, _)| user), [0; 3]);
    } else {
        same.fails(1, "without their owners: 3");
        assert_eq!([owners("plain"), owners("same")], [owners("own"); 2]);
        assert_eq!((t.mode("plain/top/a"), t.mode("same/top/a")), (0o755, 0o755));
    }
}
