//! A store that fails. That is status 1 with the cause, or a retry: never "absent", and never damage.

use std::sync::Mutex;
use std::thread;

use super::proxy::{Action, Request};
use super::{LARGE, Store};
use crate::sandbox::*;

#[test]
fn each_refusal_has_its_cause() {
    const REGION: &str = "x-amz-bucket-region: eu-west-3\r\n";
    const LONG_AGO: &str = "Date: Sat, 01 Jan 2000 00:00:00 GMT\r\n";
    const PARTIAL: &str = "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>";
    type Refusal = fn() -> Action;
    let ways: [(Refusal, &str); 7] = [
        (|| Action::error(404, "NoSuchBucket", ""), "there is no such bucket"),
        (|| Action::error(403, "AccessDenied", ""), "403 AccessDenied"),
        (|| Action::error(301, "PermanentRedirect", REGION), "set AWS_REGION=eu-west-3"),
        (|| Action::error(403, "RequestTimeTooSkewed", LONG_AGO), "this machine's clock is"),
        (|| Action::reply(404, "", "<html>Not Found</html>"), "the store answered 404"),
        (|| Action::error(503, "SlowDown", ""), "503 SlowDown"),
        (|| Action::HangUp, "can't "),
    ];
    let commands = [
        "decrypt $S/a.xtk -o -",
        "encrypt key -o $S/a.xtk",
        "encrypt -f key -o $S/a.xtk",
        "extract $S -o out",
        "verify $S",
        "backup --init . $S",
        "prune --keep-last 1 $S",
    ];
    // The last two ways are tried again for some seconds, so they all run at once.
    thread::scope(|scope| {
        for (action, cause) in ways {
            for command in commands {
                scope.spawn(move || {
                    let t = Store::on("127.0.0.1:0");
                    t.proxy.set_rule(move |_| action());
                    let run = t.sh(&format!("xtink {command}")).fails(1, cause);
                    assert!(!run.stderr.contains("no such object"), "{}", run.stderr);
                    assert!(!run.stderr.contains("not a vault"), "{}", run.stderr);
                });
            }
        }
    });

    let t = Store::on("127.0.0.1:0");
    for (body, cause) in [("<html></html>", "not a listing"), (PARTIAL, "only some keys")] {
        t.proxy.set_rule(move |_| Action::reply(200, "", body));
        t.sh("xtink backup --init . $S").fails(1, cause);
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn a_real_store_says_that_a_bucket_is_missing() {
    let t = Store::new();
    for command in ["decrypt s3://none/a.xtk -o -", "list s3://none", "encrypt key -o s3://none/"] {
        t.sh(&format!("xtink {command}")).fails(1, "there is no such bucket");
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn every_request_is_tried_again_after_a_cut_or_a_slow_down() {
    let ways: [fn() -> Action; 3] =
        [|| Action::HangUp, || Action::CutReply(700), || Action::error(503, "SlowDown", "")];
    for action in ways {
        let t = Store::new();
        // Each request fails the first time. A range that starts further on is a resumed one.
        let seen = Mutex::new(Vec::new());
        t.proxy.set_rule(move |request| {
            let mut seen = seen.lock().unwrap();
            let line = request.head.lines().next().unwrap().to_owned();
            if seen.contains(&line) {
                return Action::Pass;
            }
            seen.push(line);
            action()
        });
        t.write("in", pattern(LARGE));
        t.sh("xtink encrypt -f in -o $S/a.xtk").ok();
        t.sh("xtink decrypt $S/a.xtk -o -").ok().prints(pattern(LARGE));
        t.sh("mkdir s; seq 9000 > s/a; xtink backup --init s $S/v").ok();
        t.sh("xtink extract $S/v -o out && cmp s/a out/s/a").ok();
    }
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn an_outage_in_the_middle_is_waited_out_and_mentioned() {
    let t = Store::new();
    t.proxy.set_rule(
        |request| if (1..=5).contains(&request.number) { Action::HangUp } else { Action::Pass },
    );
    t.sh("xtink encrypt key -o $S/a.xtk").ok().says("; trying again");
}

/// Refuses each of a command's requests in turn, alone, and then with all that follow it.
#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn no_refusal_at_any_step_is_taken_for_damage_or_for_an_answer() {
    let t = Store::new();
    t.sh("mkdir -p s/d; echo 1 > s/a; head -c 1500000 /dev/urandom > s/d/b; ln -s a s/link
          xtink backup --init s $S/v && echo 2 > s/c && xtink backup s $S/v &&
          xtink backup --init --parity 5% s $S/p &&
          xtink encrypt --recursive s -o m && rclone -q copy m $R/m &&
          xtink encrypt -z --parity 5% s -o $S/s.tar.xtk")
        .ok();
    let same = "diff -r --no-dereference s";
    for script in [
        format!("xtink extract --no-sync $S/v -o out && {same} out/s"),
        format!("xtink extract --no-sync $S/p -o out && {same} out/s"),
        format!("xtink extract --no-sync $S/m -o out && {same} out"),
        format!("xtink extract --no-sync $S/s.tar.xtk s -o out && {same} out/s"),
        "xtink list -l $S/s.tar.xtk".into(),
        "xtink list --versions $S/v".into(),
        "xtink verify $S/v".into(),
        "xtink verify $S/p".into(),
        "xtink verify $S/m $S/s.tar.xtk".into(),
        "xtink inspect $S/v".into(),
        "xtink prune --dry-run --keep-last 1 $S/v".into(),
        "xtink backup --dry-run s $S/v".into(),
    ] {
        let script = format!("rm -rf out; {script}");
        t.proxy.pass_all();
        let expected = t.sh(&script).ok().stdout;
        for step in 0..t.proxy.requests().len() {
            for last in [step, usize::MAX] {
                let is_refused = move |request: &Request| (step..=last).contains(&request.number);
                t.proxy.set_rule(move |request| {
                    if is_refused(request) {
                        Action::error(403, "Refused", "")
                    } else {
                        Action::Pass
                    }
                });
                let run = t.sh(&script);
                if run.status == 0 {
                    run.prints(&expected);
                } else {
                    let run = run.fails(1, "");
                    assert!(run.stderr.contains("403 Refused"), "{script}, {step}: {}", run.stderr);
                    assert!(!run.stderr.contains("damaged"), "{script}: {}", run.stderr);
                }
            }
        }
    }
}
