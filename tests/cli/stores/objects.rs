//! Writing, reading and replacing single objects.

use std::io::Write;
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::process::Signal;

use super::proxy::{Action, Request};
use super::{LARGE, Store, server};
use crate::sandbox::*;

/// The commands that write an object and read it back, which must work on any store.
pub fn check_round_trips(t: &Store) {
    let large = pattern(LARGE);
    t.write("large", &large);
    t.write("é #?%+ b", "odd");
    t.sh("touch empty; xtink encrypt large empty é* -o $S/d/").ok();
    t.sh("xtink encrypt -z --from-command -o $S/seq.xtk -- seq 3").ok();
    assert_eq!(t.keys(), "d/empty.xtk d/large.xtk d/é #?%+ b.xtk seq.xtk");

    t.sh("xtink decrypt $S/d/large.xtk -o -").ok().prints(&large);
    t.sh("xtink decrypt --offset -1K $S/d/large.xtk").ok().prints(&large[LARGE - 1024..]);
    t.sh("xtink decrypt $S/d/empty.xtk \"$S/d/é #?%+ b.xtk\" -o -").ok().prints("odd");
    t.sh("xtink decrypt $S//seq.xtk && cat seq").ok().prints("1\n2\n3\n");
    t.sh("rclone -q cat $R/seq.xtk | xtink decrypt").ok().prints("1\n2\n3\n");
    t.sh("xtink encrypt key -o $S/seq.xtk").fails(1, "already exists");
    t.sh("xtink decrypt $S/none.xtk").fails(1, "no such object");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn an_object_is_written_and_read_as_a_file_is() {
    let t = Store::new();
    check_round_trips(&t);
    assert_eq!(t.unfinished_uploads(), 0);

    t.sh("mkdir s; echo 1 > s/one; xtink encrypt s -o $S/").ok();
    t.sh("xtink extract $S/s.tar.xtk s/one -o -").ok().prints("1\n");
    assert_eq!(t.sh("xtink inspect --json $S/d/large.xtk").ok().json()["plaintext_size"], LARGE);
    t.sh("xtink recover $S/seq.xtk -o -").ok().prints("1\n2\n3\n");
    t.sh("xtink encrypt --dry-run key -o $S/seq.xtk").fails(1, "already exists");
    let planned = t.sh("xtink encrypt --dry-run -f key -o $S/seq.xtk").ok();
    assert!(planned.text().starts_with("would replace s3://"));
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn parts_go_up_side_by_side() {
    let t = Store::new();
    let both = Barrier::new(2);
    t.proxy.set_rule(move |request| {
        if request.has("partNumber=") {
            both.wait();
        }
        Action::Pass
    });
    t.sh(&format!("head -c {LARGE} /dev/zero | timeout 60 xtink encrypt -o $S/a.xtk")).ok();
    assert_eq!(t.proxy.count(|request| request.has("partNumber=")), 2);
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn the_store_itself_refuses_to_replace_an_object_that_has_just_appeared() {
    for size in [10, LARGE] {
        let t = Store::new();
        let address = t.server;
        let target = format!("{}/a.xtk", t.place);
        t.proxy.set_rule(move |request| {
            if request.publishes() {
                server::request(address, "PUT -d theirs", &target).unwrap();
            }
            Action::Pass
        });
        t.write("in", pattern(size));
        t.sh("xtink encrypt --rm in -o $S/a.xtk").fails(1, "already exists").says("--force");
        t.sh("test -f in && rclone -q cat $R/a.xtk").ok().prints("theirs");
        assert_eq!(t.unfinished_uploads(), 0);

        t.sh("xtink encrypt --rm --force in -o $S/a.xtk && ! test -e in").ok();
        t.sh("xtink decrypt $S/a.xtk -o -").ok().prints(pattern(size));
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_store_that_has_no_conditions_is_asked_beforehand() {
    let t = Store::new();
    t.proxy.set_rule(|request| {
        if request.has("if-none-match") {
            return Action::error(501, "NotImplemented", "");
        }
        Action::Pass
    });
    t.sh("echo 1 | xtink encrypt -o $S/a.xtk").ok();
    t.sh("echo 2 | xtink encrypt -o $S/a.xtk").fails(1, "already exists");
    t.sh("xtink decrypt $S/a.xtk -o -").ok().prints("1\n");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_failure_leaves_the_old_object_and_no_parts() {
    let t = Store::new();
    t.write("in", pattern(LARGE));
    t.sh("echo old | xtink encrypt -o $S/a.xtk").ok();

    t.sh("xtink encrypt -f -o $S/a.xtk --from-command -- sh -c 'cat in; exit 3'")
        .fails(1, "the command failed");
    assert_eq!(t.proxy.count(|request| request.has("partNumber=")), 1);
    t.sh("false | xtink encrypt -f -o $S/a.xtk").fails(1, "is not replaced");

    let steps: [fn(&Request) -> bool; 4] = [
        |request| request.has("?uploads"),
        |request| request.has("partNumber=1"),
        |request| request.has("partNumber=2"),
        Request::publishes,
    ];
    for is_refused in steps {
        t.proxy.set_rule(move |request| {
            if is_refused(request) { Action::error(403, "AccessDenied", "") } else { Action::Pass }
        });
        t.sh("xtink encrypt -f --rm in -o $S/a.xtk").fails(1, "403 AccessDenied");
    }
    t.sh("test -f in && xtink decrypt $S/a.xtk -o -").ok().prints("old\n");
    assert_eq!(t.unfinished_uploads(), 0);
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_signal_aborts_the_upload() {
    for signal in [Signal::TERM, Signal::INT] {
        let t = Store::new();
        let mut run = t.spawn("env --default-signal xtink encrypt -o $S/a.xtk");
        run.0.stdin.as_mut().unwrap().write_all(&vec![0; 2 * LARGE]).unwrap();
        wait_until(|| t.proxy.count(|request| request.has("partNumber=")) > 0);
        assert_eq!(t.unfinished_uploads(), 1);
        run.signal(signal);
        assert_eq!(run.wait().code(), None);
        assert_eq!((t.unfinished_uploads(), t.keys()), (0, "".into()));
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn an_object_whose_confirmation_is_lost_is_known_for_this_runs_own() {
    for size in [10, LARGE] {
        let t = Store::new();
        let was_cut = AtomicBool::new(false);
        t.proxy.set_rule(move |request| {
            let is_cut = request.publishes() && !was_cut.swap(true, SeqCst);
            if is_cut { Action::CutReply(0) } else { Action::Pass }
        });
        t.write("in", pattern(size));
        t.sh("xtink encrypt --rm in -o $S/a.xtk && ! test -e in").ok();
        assert_eq!(t.proxy.count(Request::publishes), 2);
        t.sh("xtink decrypt $S/a.xtk -o -").ok().prints(pattern(size));
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn rekey_protect_and_repair_replace_an_object_unless_it_has_changed() {
    let t = Store::new();
    t.sh("rclone -q copyto a.xtk $R/a.xtk; xtink keygen -o new; xtink protect $S/a.xtk").ok();
    t.sh("rclone -q copyto $R/a.xtk sound.xtk; cp sound.xtk bad.xtk").ok();
    t.edit("bad.xtk", |file| file[5000] ^= 1);
    t.sh("rclone -q copyto -I bad.xtk $R/a.xtk; xtink repair --check $S/a.xtk").fails(4, "");
    t.sh("xtink repair $S/a.xtk && rclone -q cat $R/a.xtk | cmp - sound.xtk").ok();
    t.sh("xtink repair bad.xtk -o $S/b.xtk && rclone -q cat $R/b.xtk | cmp - sound.xtk").ok();

    t.sh("xtink rekey --new-key new $S/a.xtk").ok();
    t.sh("xtink decrypt $S/a.xtk -o -").fails(3, "");
    t.sh("xtink decrypt -k new $S/a.xtk -o -").ok().prints(pattern(LEN));

    let address = t.server;
    let target = format!("{}/a.xtk", t.place);
    t.proxy.set_rule(move |request| {
        if request.publishes() {
            server::request(address, "PUT -d theirs", &target).unwrap();
        }
        Action::Pass
    });
    t.sh("xtink rekey -k new --new-key key $S/a.xtk").fails(1, "replaced by another program");
    t.sh("rclone -q cat $R/a.xtk").ok().prints("theirs");
}

#[test]
fn nothing_but_ciphertext_is_sent_to_a_store() {
    // No request may be made, so there need be no store behind the proxy.
    let t = Store::on("127.0.0.1:0");
    t.proxy.set_rule(|_| Action::HangUp);
    t.sh("mkdir s; echo 1 > s/one; xtink encrypt s").ok();
    let before = t.listing();
    for command in [
        "decrypt a.xtk -o",
        "a.xtk -o",
        "extract s.tar.xtk -o",
        "join a.xtk -o",
        "recover a.xtk -o",
        "keygen -o",
        "split a.xtk -o",
        "inspect a.xtk --save-header",
        "edit",
    ] {
        t.sh(&format!("xtink {command} $S/a")).fails(1, "can't write to one");
    }
    t.sh("xtink encrypt --recursive s -o $S").fails(2, "rclone copy mirror :s3,env_auth:bucket/");
    t.sh("xtink encrypt --update key -o $S/a.xtk").fails(2, "rclone copy");
    t.sh("xtink encrypt --live -o $S/a.xtk").fails(2, "only when it is whole");
    t.sh("xtink encrypt key a.xtk -o $S").fails(2, "must end in a slash");
    t.sh("xtink encrypt -o $S/").fails(1, "not the name of a file");
    t.sh("xtink encrypt key -o $S/../a").fails(1, "no part . or ..");
    t.sh("xtink decrypt -k $S/key a.xtk").fails(2, "aren't read from URLs");
    t.sh("xtink decrypt --rm $S/a.xtk").fails(2, "--rm removes files");
    assert_eq!((t.listing(), t.proxy.requests().len()), (before, 0));
}
