//! Armor and parity together with each other feature: each pair works, or says why not.

use crate::sandbox::*;
use crate::trees::{assert_same, with_tree};
use crate::web::Mock;

/// The options for each way that a file can be wrapped.
const LAYERS: [&str; 4] = ["", "--parity 5", "-a", "-a --parity 5"];

#[test]
fn an_archive_in_any_layers_opens_from_a_file_a_pipe_and_a_url() {
    let t = with_tree();
    for layers in LAYERS {
        t.sh(&format!("xtink -ef -k key --context c {layers} photos")).ok();
        let file = t.read("photos.tar.xtk");
        let site = Mock::start(move |request| request.partial(&file, "1"));
        for source in ["photos.tar.xtk", "-", &format!("{}/a", site.url)] {
            let xtink = "cat photos.tar.xtk 2> /dev/null | xtink";
            let open = format!("-k key --context c {source}");
            t.sh(&format!("{xtink} list {open} photos/a/2.jpg")).ok().prints("photos/a/2.jpg\n");
            t.sh(&format!("{xtink} extract {open} photos/a/2.jpg -o -")).ok().prints("1\n2\n");
            t.sh(&format!("rm -rf out; {xtink} extract {open} -o out")).ok();
            assert_same(&t, "photos", "out/photos");
        }
    }
}

#[test]
fn a_tree_in_any_layers_moves_under_an_ssh_key_and_a_new_one() {
    let keys = fixture("frozen/ssh").display().to_string();
    for layers in LAYERS {
        let t = with_tree();
        t.sh(&format!(
            "set -e; cp -rp photos kept
             xtink -e -R '{keys}/ed25519.pub' {layers} --rm --recursive photos -o mirror
             xtink rekey -i '{keys}/ed25519' --new-key key --recursive mirror
             xtink protect --parity 10 --recursive mirror; xtink repair --check --recursive mirror
             xtink -d -k key --rm --recursive mirror -o photos
             diff -r kept photos; test -z \"$(find mirror -type f)\""
        ))
        .ok();
    }
}

#[test]
fn a_range_and_parts_work_in_any_layers_unless_armor_would_have_to_seek() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    for layers in LAYERS {
        t.sh(&format!("xtink -ef -k key --segment-size 1K {layers} a")).ok();
        t.sh("xtink -d -k key --offset 2K --length 9 a.xtk").ok().prints(&pattern(LEN)[2048..2057]);
        t.sh("xtink split -f a.xtk -o p && xtink join -k key p -o -").ok().prints(pattern(LEN));
        let from_the_end = t.sh("xtink -d -k key --offset -9 a.xtk");
        if layers.contains("-a") {
            from_the_end.fails(1, "armor");
            t.sh("xtink serve -k key a.xtk").fails(1, "armor");
        } else {
            from_the_end.ok().prints(&pattern(LEN)[LEN - 9..]);
        }
    }
}

#[test]
fn every_layer_is_seen_through_from_a_file_a_pipe_and_a_url() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    for (layer, armor, parity) in [("--armor", true, None), ("--parity 5%", false, Some(5))] {
        t.sh(&format!("xtink encrypt -f -k key {layer} a")).ok();
        let file = t.read("a.xtk");
        let site = Mock::start(move |request| request.partial(&file, "1"));
        for input in ["a.xtk", "-", &format!("{}/a.xtk", site.url)] {
            for command in ["join", "recover"] {
                let line = format!("cat a.xtk | xtink {command} -k key {input} -o -");
                t.sh(&line).ok().prints(pattern(LEN));
            }
            let json = t.sh(&format!("cat a.xtk | xtink inspect --json {input}")).ok().json();
            assert_eq!(json["plaintext_size"], LEN);
            assert_eq!((json["armor"] == true, json["parity"].as_u64()), (armor, parity));
        }
    }
}
