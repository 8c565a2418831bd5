//! The options of `extract`, and what it gives members besides their bytes.

use super::*;

#[test]
fn a_dry_run_says_what_would_be_written_and_changes_nothing() {
    let t = Sandbox::new();
    t.sh("mkdir -p top/d; echo 1 > top/a; ln top/a top/d/b; ln -s a top/c").ok();
    t.sh("xtink encrypt -k key top; rm -r top/d; echo mine > top/a").ok();
    let before = snapshot(&t.path(""));
    let dry_run = |options: &str| t.sh(&format!("xtink extract -k key --dry-run {options}"));
    for input in ["top.tar.xtk", "- < top.tar.xtk"] {
        dry_run(&format!("-o new {input}"))
            .ok()
            .prints("would write new/top/a\nwould write new/top/d/b\nwould write new/top/c\n");
        dry_run(&format!("-f {input}"))
            .ok()
            .prints("would replace top/a\nwould write top/d/b\nwould replace top/c\n");
        dry_run(input).fails(1, "top/a: already exists").prints("");
    }
    dry_run("top.tar.xtk -o -").fails(2, "into a folder");
    assert_eq!(snapshot(&t.path("")), before);
}

#[test]
fn the_folders_above_a_chosen_member_get_their_stored_modes() {
    let t = Sandbox::new();
    put(t.path("top/private/will"), "");
    t.sh("chmod 750 top; chmod 700 top/private; xtink encrypt -k key top").ok();
    for input in ["top.tar.xtk", "- < top.tar.xtk"] {
        let extract = format!("xtink extract -k key -f -o out {input} top/private/will");
        t.sh(&format!("rm -rf out; {extract}")).ok();
        assert_eq!((t.mode("out/top"), t.mode("out/top/private")), (0o750, 0o700));
        t.sh(&format!("chmod 755 out/top; {extract}")).ok();
        assert_eq!(t.mode("out/top"), 0o755, "it was there, and was not chosen");
    }
}

#[test]
fn under_force_a_key_that_is_in_the_way_is_renamed_and_named() {
    let t = Sandbox::new();
    t.sh("mkdir top; cd top; xtink keygen -o host; ln host twin; ln -s host link; cp host same")
        .ok();
    t.sh("xtink encrypt -k key top; mv top old; mkdir top; cp old/same top").ok();
    t.sh("cd top; xtink keygen -o host; cp host twin; cp host link").ok();
    let fresh = t.read("top/host");

    t.sh("xtink extract -k key top.tar.xtk").fails(1, "top/host: already exists and holds a key");
    let planned = t.sh("xtink extract -k key top.tar.xtk -f --dry-run").ok();
    assert!(planned.text().contains("would replace top/host, and keep the key"));
    assert_eq!(leaves(&t.path("top")), ["host", "link", "same", "twin"]);

    let run = t.sh("xtink extract -k key top.tar.xtk -f").ok();
    let (aside, restored): (Vec<_>, Vec<_>) =
        leaves(&t.path("top")).into_iter().partition(|name| name.contains(".old-"));
    assert_eq!((aside.len(), restored.len()), (3, 4));
    for name in aside {
        assert!(run.stderr.contains(&format!("is kept as top/{name}")), "{}", run.stderr);
        assert_eq!(t.read(format!("top/{name}")), fresh);
    }
    assert!(restored.iter().all(|name| t.read(format!("top/{name}")) == t.read("old/host")));
    assert_eq!(t.sh("xtink extract -k key top.tar.xtk -f").ok().stderr, "");
}

#[test]
fn delete_gets_a_true_hint() {
    let t = Sandbox::new();
    let run = t.sh("xtink extract --delete a.xtk").fails(2, "name a new folder with -o");
    assert!(!run.stderr.contains("--rm"), "{}", run.stderr);
    assert!(!t.sh("xtink backup --delete a v").fails(2, "").stderr.contains("--rm"));
    t.sh("xtink decrypt --remove a.xtk").fails(2, "use --rm");
}

#[test]
fn a_name_matches_however_its_accents_are_composed() {
    for (stored, typed) in [("e\u{301}", "\u{e9}"), ("\u{e9}", "e\u{301}")] {
        let t = Sandbox::new();
        put(t.path(format!("top/{stored}/{stored}")), "found");
        t.sh("xtink encrypt -k key top").ok();
        t.sh(&format!("xtink extract -k key top.tar.xtk top/{typed} -o -")).ok().prints("found");
        let member = format!("--member top/{typed}/{typed}");
        t.sh(&format!("xtink play -k key --player true top.tar.xtk {member}")).ok();
    }
}

#[test]
fn many_members_need_few_descriptors_and_their_failures_few_lines() {
    let t = Sandbox::new();
    (0..600).for_each(|i| put(t.path(format!("top/{i}")), "x"));
    t.sh("xtink encrypt -k key top; ulimit -n 64; xtink extract -k key -j 64 top.tar.xtk -o out")
        .ok();
    assert_eq!(leaves(&t.path("out")).len(), 600);
    let again = t.sh("xtink extract -k key top.tar.xtk -o out").fails(1, "595 more");
    assert!(again.stderr.lines().count() < 10, "{}", again.stderr);
}

#[test]
#[cfg(feature = "vault")]
fn patterns_choose_members_in_any_kind_of_tree() {
    let t = Sandbox::new();
    t.sh("mkdir -p p/2024/raw p/old; cd p; chmod 700 2024; touch a.jpg 2024/b.jpg 2024/raw/c.jpg old/d.txt").ok();
    t.sh("xtink encrypt -k key p; xtink encrypt -k key --recursive p -o m/p; xtink backup --init -k key p v").ok();
    for tree in ["p.tar.xtk", "- < p.tar.xtk", "m", "v"] {
        for (options, listed) in [
            ("--include '*.jpg' --exclude raw/", "p/2024/b.jpg p/a.jpg"),
            ("--include old --include /a.jpg", "p/a.jpg p/old/ p/old/d.txt"),
            ("--include 'p/2024/*.jpg'", "p/2024/b.jpg"),
            ("p/2024 --exclude '*.jpg'", "p/2024/ p/2024/raw/"),
        ] {
            let list = t.sh(&format!("xtink list -k key {tree} {options}")).ok();
            assert_eq!(list.text().trim().replace('\n', " "), listed, "{tree} {options}");
        }
        t.sh(&format!("rm -rf out; xtink extract -k key {tree} --include b.jpg -o out")).ok();
        t.sh("find out").prints("out\nout/p\nout/p/2024\nout/p/2024/b.jpg\n");
        assert_eq!(t.mode("out/p/2024"), 0o700, "{tree}");
        t.sh(&format!("xtink extract -k key {tree} --include '*.png' -o none"))
            .fails(1, "has no member that matches '*.png'");
    }
    t.sh("xtink list -k key v --include '[a'").fails(2, "not valid");
}
