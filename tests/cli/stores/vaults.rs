//! A vault in a bucket.

use std::sync::{Arc, Barrier};

use super::Store;
use super::proxy::{Action, Request};

/// Has the folder `s`, and two versions of it at `$S/v`.
fn add_vault(t: &Store) {
    t.sh("mkdir -p s/d; echo 1 > s/a; head -c 3000000 /dev/urandom > s/d/b").ok();
    t.sh("xtink backup --init s $S/v").ok().says("version 1: 2 added");
    t.sh("echo 2 > s/a; xtink backup s $S/v").ok().says("version 2: 0 added, 1 changed");
}

fn check_restores(t: &Store, vault: &str) {
    t.sh(&format!("rm -rf out; xtink extract {vault} -o out && diff -r s out/s")).ok();
    t.sh(&format!("xtink verify {vault}")).ok();
}

pub fn check_life(t: &Store) {
    add_vault(t);
    t.sh("xtink backup s $S/v/").ok().says("nothing has changed");
    check_restores(t, "$S/v");
    t.sh("xtink extract --at 1 $S/v s/a -o -").ok().prints("1\n");
    t.sh("xtink backup --init s $S/v").fails(1, "is a vault already");
    t.sh("xtink backup --init s $S").fails(1, "has other files in it");
    t.sh("xtink backup s $S/none").fails(1, "is not a vault");

    t.sh("xtink prune --keep-last 1 $S/v").ok().says("1 version removed");
    assert_eq!(t.sh("xtink list --versions $S/v").ok().text().lines().count(), 1);
    t.sh("xtink keygen -o new; xtink rekey --new-key new $S/v").ok();
    t.sh("xtink list $S/v").fails(3, "");
    t.sh("mv new key; echo 3 > s/a; xtink backup s $S/v").ok();
    check_restores(t, "$S/v");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn every_command_for_a_vault_takes_one_in_a_bucket() {
    check_life(&Store::new());
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn rclone_moves_a_vault_either_way() {
    let t = Store::new();
    add_vault(&t);
    t.sh("rclone -q sync $R/v here; echo 3 > s/a; xtink backup s here").ok().says("version 3");
    check_restores(&t, "here");
    t.sh("rclone -q sync here $R/w; echo 4 > s/a; xtink backup s $S/w").ok().says("version 4");
    check_restores(&t, "$S/w");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_backup_neither_removes_nor_replaces_anything() {
    let t = Store::new();
    add_vault(&t);
    assert_eq!(t.proxy.count(|request| request.is("DELETE") || request.has("?delete")), 0);
    assert_eq!(t.proxy.count(|request| request.publishes() && !request.has("if-none-match: *")), 0);

    t.proxy.set_rule(|it| {
        if it.is("DELETE") { Action::error(403, "AccessDenied", "") } else { Action::Pass }
    });
    t.sh("xtink prune --keep-last 1 $S/v").fails(1, "can't remove: the store answered 403");
    t.sh("xtink extract --at 1 $S/v s/a -o -").ok().prints("1\n");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_backup_that_fails_at_any_write_can_be_run_again() {
    let t = Store::new();
    t.sh("mkdir s; echo 1 > s/a; xtink backup --init s $S/whole").ok();
    let writes: Vec<_> = t.proxy.requests().into_iter().filter(Request::publishes).collect();
    for Request { number: first, .. } in writes {
        t.proxy.set_rule(move |request| {
            if request.number >= first { Action::error(403, "Refused", "") } else { Action::Pass }
        });
        t.sh(&format!("xtink backup --init s $S/{first}")).fails(1, "403 Refused");
        t.proxy.pass_all();
        t.sh(&format!("xtink backup --init s $S/{first}")).ok();
        t.sh(&format!("xtink extract $S/{first} s/a -o -")).ok().prints("1\n");
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn prunes_on_another_machine_leave_what_a_running_backup_needs() {
    let t = Store::new();
    add_vault(&t);

    // The backup is held just before it writes its version, which names old packs and a new one.
    let gate = Arc::new(Barrier::new(2));
    let held = gate.clone();
    let is_first = std::sync::atomic::AtomicBool::new(true);
    t.proxy.set_rule(move |request| {
        let writes_version = request.publishes() && request.has("/versions/");
        if writes_version && is_first.swap(false, std::sync::atomic::Ordering::SeqCst) {
            held.wait();
            held.wait();
        }
        Action::Pass
    });
    t.sh("echo 3 > s/a").ok();
    let mut backup = t.spawn("xtink backup s $S/v");
    gate.wait();
    let other = "export XDG_STATE_HOME=$PWD/other";
    t.sh(&format!("{other}; mkdir -p o/s; echo o > o/s/a; xtink backup --force o/s $S/v")).ok();
    t.sh(&format!("{other}; xtink prune --keep-last 1 $S/v")).ok().says("2 versions removed");
    t.sh(&format!("{other}; xtink prune --keep-last 1 $S/v"))
        .ok()
        .says("freed 0 B")
        .says("a week\n");
    t.sh(&format!("{other}; xtink prune --now --keep-last 1 $S/v")).fails(1, "leave out --now");
    gate.wait();
    assert_eq!(backup.wait().code(), Some(0));

    let versions = t.sh("xtink list --versions --json $S/v").ok();
    let versions = crate::sandbox::objects(&versions);
    let id = versions[0]["id"].as_str().unwrap();
    t.sh(&format!("xtink extract --at {id} $S/v -o out && diff -r s out/s")).ok();
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_missing_pack_is_damage_and_the_next_backup_mends_it() {
    let t = Store::new();
    add_vault(&t);
    t.sh("rclone -q delete $R/v/packs; xtink verify $S/v").fails(4, "");
    t.sh("xtink backup s $S/v; xtink extract $S/v -o out && diff -r s out/s").ok();
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn small_jobs_take_few_requests() {
    let t = Store::new();
    add_vault(&t);
    // A listing, the key file and its copy, and the version.
    for (command, most) in [("backup s $S/v", 4), ("extract $S/v s/a -o -", 6)] {
        t.proxy.pass_all();
        t.sh(&format!("xtink {command}")).ok();
        assert!(t.proxy.requests().len() <= most, "{:#?}", t.proxy.requests());
    }
}
