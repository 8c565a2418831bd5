//! Links among the inputs of `--rm`, and in the way of outputs.

use crate::paused::Paused;
use crate::sandbox::*;

#[test]
fn nothing_is_written_through_a_link_below_the_named_folder() {
    let t = Sandbox::new();
    t.sh("mkdir -p s/d v back other; echo new > s/d/a; echo > s/b; ln -s v named
          echo theirs | xtink -e -k key -o other/a.xtk; ln -s ../other v/d; ln -s ../other back/d")
        .ok();
    t.sh("xtink -e -k key --recursive --update s -o named")
        .fails(1, "named/d: is a symbolic link")
        .says("1 file done");
    t.sh("xtink -e -k key --recursive s/d s/b -o back").fails(1, "back/d: is a symbolic link");
    t.sh("xtink -e -k key --recursive s -o w && xtink -d -k key --recursive w -o back")
        .fails(1, "back/d: is a symbolic link");
    t.sh("ls other; xtink -dc -k key other/a.xtk").ok().prints("a.xtk\ntheirs\n");
}

#[test]
#[ignore = "needs strace"]
fn a_folder_that_is_swapped_for_a_link_is_not_followed() {
    let t = Sandbox::new();
    t.sh("mkdir -p s/d/e other/e; for f in s/d/e/a s/d/e/b other/e/b; do echo $f > $f; done").ok();
    let paused = Paused::at(&t, "writev:when=1", "xtink -e -j 1 -k key --recursive --rm s -o v");
    t.sh("mv s/d moved; ln moved/e/a other/e/a; ln -s ../other s/d").ok();
    paused.ends(1, "s/d/e/b: can't open: a folder above it has been replaced");
    t.sh("ls other/e v/d/e").ok().prints("other/e:\na\nb\n\nv/d/e:\na.xtk\n");
}

#[test]
fn rm_says_when_the_plaintext_stays() {
    let t = Sandbox::new();
    t.sh("echo 1 > a; ln -s a soft; ln a hard").ok();
    t.sh("xtink -e -k key --rm soft").ok().says("soft: removed, but it was a symbolic link");
    t.sh("xtink -e -k key --rm hard").ok().says("hard: removed, but its data stays");
    assert_eq!(t.sh("xtink -e -k key --rm a").ok().stderr, "");
}

#[test]
fn two_paths_that_a_link_makes_one_do_not_overwrite_each_other() {
    let t = Sandbox::new();
    t.sh("mkdir -p d/a d/b v/a; ln -s a v/b; echo 1 > d/a/x; echo 2 > d/b/x").ok();
    t.sh("xtink encrypt -k key -f --rm --recursive d -o v").fails(1, "earlier file");
    t.sh("xtink decrypt -k key < v/a/x.xtk; cat d/b/x").ok().prints("1\n2\n");
}
