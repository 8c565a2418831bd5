//! Files of a vault that are lost, damaged, swapped or foreign.

use super::*;

/// Has two versions. The second adds `s/c`, in the pack that is returned second.
fn with_two_packs(options: &str) -> (Sandbox, [String; 2]) {
    let t = with_vault(&format!("--level 0 {options}"));
    let first = paths(&t, "v/packs/*/*").remove(0);
    t.sh(&format!("cp -a s s1; echo three > s/c; {BACKUP}")).ok();
    let second = paths(&t, "v/packs/*/*").into_iter().find(|path| *path != first).unwrap();
    (t, [first, second])
}

#[test]
fn a_bad_pack_costs_only_its_files_and_the_next_backup_stores_them_again() {
    for (harm, message) in [
        ("rm $2", "is missing"),
        ("cp $1 $2", "has been swapped"),
        ("truncate -s 1000 $2", "is "),
        ("printf xxxx | dd of=$2 bs=1 seek=1000 conv=notrunc", "is damaged"),
        ("xtink backup --init -k key s w; cp w/packs/*/* $2", "is not this vault's"),
    ] {
        let (t, [first, second]) = with_two_packs("");
        t.sh(&format!("set -- {first} {second}; {harm}")).ok();
        t.sh("xtink extract -k key v -o part").fails(4, "s/c: lost");
        t.sh("diff -r s1 part/s").ok();
        t.sh("xtink verify -k key v --at 1").ok();
        let report = t.sh("xtink verify -k key v").fails(4, "files lost: 1,");
        assert!(report.text().contains(&format!("{second}: {message}")), "{}", report.text());
        assert!(report.text().ends_with("v: lost: s/c, in version 2\n"), "{}", report.text());

        t.sh(BACKUP).ok().says("storing its files again").says("version 3: 0 added");
        check_restores(&t, "v", "s");
        t.sh("xtink prune -k key v --keep-last 1 --now; xtink verify -k key v").ok();
    }
}

#[test]
fn damage_inside_a_pack_costs_only_the_files_that_it_touches() {
    let (t, [first, _]) = with_two_packs("");
    t.edit(&first, |pack| pack[200_000] ^= 1);
    let report = t.sh("xtink verify --json -k key v").fails(4, "").json();
    assert_eq!(report["lost"], serde_json::json!([{ "name": "s/d/large", "versions": [1, 2] }]));
    t.sh("xtink extract -k key v -o out").fails(4, "members lost: 1");
    t.sh("cat out/s/a out/s/c out/s/d/*").prints("one\nthree\ntwo\n");
}

#[test]
fn a_bad_version_costs_no_other_and_is_never_passed_over_in_silence() {
    for (harm, message) in [
        ("cp v/versions/1-* v/versions/2-*", "has been swapped"),
        ("truncate -s 50 v/versions/2-*", "not one page of it is sound"),
        ("xtink backup --init -k key s w; cp w/versions/* v/versions/2-*", "is not this vault's"),
    ] {
        let (t, _) = with_two_packs("");
        t.sh(harm).ok();
        t.sh("xtink list -k key v").fails(4, message).says("--at");
        t.sh("xtink list --versions -k key v").fails(4, message);
        t.sh("xtink verify -k key v | tail -n 1").prints("v: lost: version 2\n");
        t.sh("xtink prune -k key v --keep-last 1 --now").fails(4, "nothing was removed");
        check_restores(&t, "v --at 1", "s1");
        t.sh(BACKUP).ok().says("going on from an earlier version").says("version 3: 1 added");
        check_restores(&t, "v", "s");
    }
    let (t, _) = with_two_packs("");
    t.sh("rm v/versions/1-*").ok();
    check_restores(&t, "v", "s");
}

#[test]
fn a_missing_version_fails_verify_until_a_prune_that_frees_nothing_gives_it_up() {
    for number in [1, 2] {
        let (t, _) = with_two_packs("");
        let packs = checksums(&t, "v/packs");
        t.sh(&format!("rm v/versions/{number}-*; xtink prune -k key v --dry-run")).ok();
        let report = t.sh("xtink verify --json -k key v").fails(4, "").json();
        assert!(report["ok"] == false && report["lost_versions"] == serde_json::json!([number]));
        t.sh("xtink prune -k key v --now").ok().says(&format!("version {number} is missing"));
        assert_eq!(checksums(&t, "v/packs"), packs);
        t.sh("xtink verify -k key v").ok();
    }
}

#[test]
fn a_version_under_another_name_is_not_passed_over_and_keeps_its_packs() {
    for name in ["ID (1).xtk", "Copy of ID.xtk", ".ID.xtk.icloud", "conflict-7-ID.XTK"] {
        let (t, _) = with_two_packs("");
        let version = paths(&t, "v/versions/2-*").remove(0);
        let id = version.trim_start_matches("v/versions/").trim_end_matches(".xtk");
        let renamed = format!("v/versions/{}", name.replace("ID", id));
        t.sh(&format!("mv {version} '{renamed}'; rm -r .state")).ok();
        t.sh("xtink extract -k key v -o out").fails(4, &renamed).says("--at");
        t.sh("xtink verify -k key v").fails(4, "whole versions lost: 1");
        check_restores(&t, "v --at 1", "s1");
        for _ in 0..2 {
            t.sh("xtink prune -k key v --now").ok().says("seems to be a version");
        }
        t.sh("xtink backup -k key s1 v --force").ok().says("version 3");
        t.sh(&format!("mv '{renamed}' {version}")).ok();
        check_restores(&t, "v --at 2", "s");
    }
}

#[test]
fn a_backup_writes_a_version_after_a_damaged_one_even_if_nothing_differs() {
    let t = with_vault("");
    t.sh(&format!("chmod 600 s/a; {BACKUP}; chmod 644 s/a; truncate -s 50 v/versions/2-*")).ok();
    t.sh(BACKUP).ok().says("version 3: 0 added, 0 changed");
    check_restores(&t, "v", "s");
}

#[test]
#[ignore = "needs zstd"]
fn a_version_whose_counts_disagree_with_its_entries_is_refused() {
    let (t, _) = with_two_packs("");
    // In format 1, a checkpoint differs from a version only in having no counts.
    t.sh(r"set -e; xtink decrypt -k key v/keys/*-copy.xtk -o vault.key; set v/versions/2-*
        xtink decrypt -k vault.key $1 -o - | zstd -d |
            sed 's/^counts.*/counts\t0\t0\t0\t0\t0\t0\t9\t0\t0/' | zstd |
            xtink encrypt -k vault.key -o part; mv part $1")
        .ok();
    t.sh("xtink extract -k key v -o out").fails(4, "its counts disagree with its entries");
    t.sh("xtink verify -k key v").fails(4, "whole versions lost: 1");
    t.sh("xtink prune -k key v --keep-last 1 --now").fails(4, "nothing was removed");
    check_restores(&t, "v --at 1", "s1");
}

#[test]
fn nothing_is_pruned_while_a_kept_version_uses_a_pack_that_verify_found_damaged() {
    let (t, [_, second]) = with_two_packs("");
    t.edit(&second, |pack| pack[1000] ^= 1);
    t.sh("xtink verify -k key v").fails(4, "");
    t.sh("xtink prune -k key v --keep-last 1 --now").fails(4, "was found to be damaged");
    assert_eq!(version_numbers(&t, "v"), "1 2");
}

#[test]
fn a_file_that_is_cut_to_a_few_bytes_is_called_damaged_and_not_too_new() {
    let t = with_vault("");
    t.sh("truncate -s 50 v/versions/* v/keys/*").ok();
    for line in ["verify -k key v/versions/*", "repair v/versions/*", "list -k key v"] {
        t.sh(&format!("xtink {line}")).fails(4, "not one page of it is sound");
    }
}

#[test]
fn a_label_can_be_repaired() {
    let t = with_vault("");
    t.edit(&paths(&t, "v/keys/*-label.xtk")[0], |file| {
        file[200..204].iter_mut().for_each(|it| *it ^= 1)
    });
    t.sh("xtink verify -k key v").fails(4, "parity can repair");
    t.sh("xtink repair --recursive v && xtink verify -k key v").ok();
}

#[test]
fn a_symlink_does_not_pass_another_vault_off_as_the_known_one() {
    let t = with_vault("");
    t.sh("XDG_STATE_HOME=$PWD/theirs xtink backup --init -k key s w; mv v mine; ln -s w v").ok();
    let refusal = t.sh(BACKUP).fails(1, "is not the vault that was here before");
    t.sh(refusal.stderr.split('`').nth(1).unwrap()).ok();
    let inspected = t.sh("xtink inspect --json -k key v").ok().json();
    t.sh(BACKUP).ok().says(inspected["fingerprint"].as_str().unwrap());
    assert!(!t.sh(BACKUP).ok().stderr.contains("fingerprint"));
    t.sh("rm v; ln -s mine v; xtink list -k key v/").fails(1, "is not the vault that was here");
}

#[test]
fn parity_can_be_added_and_used_with_no_key() {
    let (t, [first, _]) = with_two_packs("");
    t.edit(&paths(&t, "v/versions/*")[0], |file| file[..4096].fill(0));
    t.sh("xtink repair --recursive v").ok().says("no parity are skipped");
    t.sh("xtink protect --recursive v").ok();
    t.sh(BACKUP).ok().says("nothing has changed");
    let before = checksums(&t, "v");
    for path in paths(&t, &format!("{first} v/versions/2-* v/keys/*-copy.xtk")) {
        t.edit(&path, |file| file[..4096].fill(0));
    }
    check_restores(&t, "v", "s");
    t.sh("xtink verify -k key v").fails(4, "3 files, which parity can repair");
    t.sh("xtink repair --recursive v; xtink verify -k key v").ok();
    assert_eq!(checksums(&t, "v"), before);

    // Later packs get it too, also once the protected ones have gone.
    for text in ["uno", "eins"] {
        t.sh(&format!("rm -r s/*; echo {text} > s/a; {BACKUP}")).ok();
        t.sh("xtink prune -k key v --keep-last 1 --now && xtink repair --check --recursive v").ok();
    }
}

#[test]
fn what_a_cloud_client_leaves_about_does_no_harm() {
    let t = with_vault("");
    t.sh(r#"for f in v/*/*.xtk v/packs/*/*.xtk; do
            cp $f "${f%.xtk} (conflicted copy).xtk"; echo x > "$(dirname $f)/._$(basename $f)"
        done
        for d in v v/*/ v/packs/*/; do echo x > $d/.DS_Store; done; rm v/README.txt"#)
        .ok();
    t.sh(&format!("echo uno > s/a; {BACKUP}; xtink prune -k key v --keep-last 1 --now")).ok();
    t.sh("xtink verify -k key v").ok().says("conflicted copy).xtk: is not used");
    check_restores(&t, "v", "s");
}

#[test]
fn an_old_copy_is_read_only_with_at_and_its_lost_number_is_not_given_again() {
    for gives_up_first in [false, true] {
        let t = with_vault("");
        t.sh(&format!("cp -r v old; echo 3 > s/c; {BACKUP}; rm -r v; mv old v; rm s/c")).ok();
        for line in ["extract v -o out", "list -q v"] {
            t.sh(&format!("xtink {line} -k key")).fails(4, "has gone back in time").says("--at");
        }
        t.sh("xtink extract -q -k key v --at 1 s/a -o -").ok().says("has gone back in time");
        if gives_up_first {
            t.sh("xtink prune -k key v && xtink list -k key v").ok();
        }
        t.sh(BACKUP).ok().says("version 3: 0 added");
        check_restores(&t, "v", "s");
        if !gives_up_first {
            t.sh("xtink verify -k key v | tail -n 1").prints("v: lost: version 2\n");
            t.sh("xtink prune -k key v").ok().says("version 2 is missing");
        }
        t.sh("xtink verify -k key v").ok();
    }
}

#[test]
fn a_vault_that_has_become_another_is_refused() {
    let t = with_vault("");
    // A key file from another vault opens, and is passed over, with or without any memory of this one.
    t.sh("xtink backup --init -k key s w; cp w/keys/*-copy.xtk v/keys/0000000000000000.xtk").ok();
    t.sh("xtink list -k key v; XDG_STATE_HOME=$PWD/new xtink list -k key v").ok();

    let before = checksums(&t, "w").replace(" w/", " v/");
    t.sh("rm -r v; mv w v; echo secret > s/new").ok();
    let refusal = t.sh(BACKUP).fails(1, "is not the vault that was here before");
    assert_eq!(checksums(&t, "v"), before);
    t.sh("grep -r XTINK-KEY .state").prints("");
    t.sh(refusal.stderr.split('`').nth(1).unwrap()).ok();
    t.sh(BACKUP).ok();
}
