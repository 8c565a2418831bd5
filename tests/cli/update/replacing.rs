//! What `--update` knows of the outputs that it replaces.

use super::deleting::with_mirror;
use crate::sandbox::*;

const UPDATE: &str = "xtink encrypt -k key --recursive --update s -o v";

#[test]
fn with_rm_the_only_copy_is_replaced_only_by_force() {
    let t = Sandbox::new();
    t.sh(&format!("mkdir s; echo monday > s/scan; {UPDATE} --rm; echo tuesday > s/scan")).ok();
    t.sh(&format!("{UPDATE} --rm")).fails(1, "may be the only copy").says("--force");
    t.sh("cat s/scan; xtink -dc -k key v/scan.xtk").ok().prints("tuesday\nmonday\n");
    t.sh(&format!("{UPDATE} --rm -f; ls s; xtink -dc -k key v/scan.xtk")).ok().prints("tuesday\n");
}

#[test]
fn an_older_input_is_named_but_a_rekey_is_not_taken_for_newer_work() {
    let t = with_mirror();
    t.sh(&format!("touch -t 200102030405 s/a; {UPDATE}"))
        .ok()
        .says("v/a.xtk: is replaced, though s/a is older");
    let rekey = "xtink keygen -o k2; xtink rekey -k key --keep --new-key k2 --recursive v";
    let run = t.sh(&format!("{rekey}; echo A > s/a; touch -t 200102030405.02 s/a; {UPDATE} -k k2"));
    assert!(!run.ok().stderr.contains("s/d/b is older"));
    t.sh("xtink -dc -k k2 v/a.xtk").ok().prints("A\n");
}

#[test]
fn no_key_is_dropped_or_added() {
    let t = Sandbox::new();
    let update = format!("xtink encrypt {CHEAP} --passphrase-file pw --recursive --update s -o v");
    t.sh(&format!("mkdir s; echo 1 > s/a; echo pw > pw; {update}; echo 22 > s/a")).ok();
    t.sh(&format!("{update} -k key")).fails(3, "nothing was written");
    t.sh("xtink rekey --passphrase-file pw --keep --new-key key --recursive v").ok();
    t.sh(&update).fails(3, "nothing was written").says("would lose");
    t.sh(&format!("{update} -k key; xtink -dc -k key v/a.xtk")).ok().prints("22\n");
}

#[test]
fn a_recipient_who_is_not_named_again_is_not_dropped() {
    let t = Sandbox::new();
    let update = "xtink encrypt --recursive --update s -o v -R ann.pub";
    t.sh(&format!(
        "for who in ann bob; do xtink keygen --public -o $who; xtink keygen -y $who > $who.pub; done
         mkdir s; echo 1 > s/a; {update} -R bob.pub; echo 22 > s/a"
    ))
    .ok();
    t.sh(update).fails(3, "would lose 1 of its 2 recipients").says("-r or -R");
    t.sh(&format!("{update} -R bob.pub && xtink -dc -k bob v/a.xtk")).ok().prints("22\n");
}

#[test]
fn a_new_version_is_made_as_the_old_one_was() {
    let t = Sandbox::new();
    let update = "echo more >> a; XTINK_PASSPHRASE=pw xtink encrypt --update a";
    let describe = |options: &str| {
        let facts = t.sh(&format!("{update} {options} && xtink inspect --json a.xtk")).ok().json();
        let cost = &facts["slots"][0];
        let facts = [
            &facts["parity"],
            &facts["armor"],
            &facts["segment_size"],
            &cost["memory"],
            &cost["passes"],
        ];
        facts.map(ToString::to_string).join(" ")
    };
    let first = describe("-a --parity 7 --segment-size 2K --kdf-memory 128K --kdf-passes 2");
    assert_eq!([first, describe("")], ["7 true 2048 131072 2"; 2]);
    assert_eq!(describe(&format!("--parity 9 --segment-size 1K {CHEAP}")), "9 true 1024 65536 1");
}

#[test]
fn an_output_that_cannot_be_compared_is_named_with_its_cause() {
    let t = with_mirror();
    t.sh(": > v/a.xtk").ok();
    t.edit("v/d/b.xtk", |file| file[20] ^= 1);
    t.sh(&format!("echo new > s/new; {UPDATE}"))
        .fails(1, "v/a.xtk: already exists, but can't be compared: it is empty")
        .says("damaged")
        .says("--force")
        .says("1 file done");
    t.sh(&format!("{UPDATE} -f && xtink verify -k key --recursive v")).ok().says("2 files done");
}

#[test]
fn a_change_of_the_execute_bit_alone_is_a_change() {
    let t = with_mirror();
    for (change, mode) in [("+x", 0o700), ("-x", 0o600)] {
        t.sh(&format!("chmod {change} s/d/b; {UPDATE}")).ok().says("1 file done");
        t.sh("xtink decrypt -f -k key --recursive v -o back").ok();
        assert_eq!((t.mode("back/d/b"), t.mode("back/a")), (mode, 0o600));
    }
    t.sh("ls -A v/d").ok().prints("b.xtk\ne\n");
}

#[test]
#[ignore = "needs strace"]
fn a_disk_that_keeps_fine_times_is_found_out_whatever_it_is_called() {
    let t = with_mirror();
    let unknown_disk = format!("{STRACE} -e inject=statfs:error=ENOSYS");
    for time in ["1700000000", "1700000001.5"] {
        t.sh(&format!("touch -d @{time} s/a; {unknown_disk} {UPDATE}")).ok().says("1 file done");
    }
}
