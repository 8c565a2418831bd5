//! Real tars, in both directions.

use std::fs::File;
use std::os::unix::fs::FileExt;

use super::*;

/// Without a filter, newer Pythons would change modes and refuse the link that leads outside.
const PYTHON_UNPACK: &str = "python3 -c \"import sys, tarfile
tar = tarfile.open(fileobj=sys.stdin.buffer, mode='r|')
tar.extraction_filter = lambda member, _: member
tar.extractall()\"";

fn python_pack(format: &str) -> String {
    format!(
        "python3 -c \"import sys, tarfile
with tarfile.open(fileobj=sys.stdout.buffer, mode='w|', format=tarfile.{format}) as tar: tar.add('top')\""
    )
}

#[test]
#[ignore = "needs GNU tar, bsdtar and python3"]
fn other_tars_unpack_an_archive_to_the_same_tree() {
    let t = with_awkward_tree();
    // An index that takes more than one carrier is the harder case.
    (0..2600).for_each(|i| put(t.path(format!("top/many/{i:04}{}", "x".repeat(240))), ""));
    t.sh("xtink encrypt -k key -f top").ok();
    // GNU tar would remark on the times before 1970 and in the future.
    for unpack in ["tar xp --warning=no-timestamp", "bsdtar xpf -", PYTHON_UNPACK] {
        let script = format!(
            "rm -rf out; mkdir out; cd out; xtink decrypt -k ../key < ../top.tar.xtk | {unpack}"
        );
        assert_eq!(t.sh(&script).ok().stderr, "", "{unpack}");
        assert_eq!(fs::read_dir(t.path("out")).unwrap().count(), 1);
        let [unpacked, original] = ["out/top", "top"].map(|top| {
            let mut tree = snapshot(&t.path(top));
            // Python doesn't give a symlink its time.
            let links = tree.iter_mut().filter(|(path, _)| t.path(top).join(path).is_symlink());
            links.for_each(|(_, facts)| facts.modified = 0);
            tree
        });
        assert!(unpacked == original, "{unpack}");
    }
}

#[test]
#[ignore = "needs GNU tar, bsdtar and python3"]
fn what_other_tars_wrote_is_extracted() {
    let t = with_awkward_tree();
    let holes = File::create(t.path("top/holes")).unwrap();
    (1..40).for_each(|i| holes.write_all_at(b"data", i << 16).unwrap());
    holes.set_len(3 << 20).unwrap();
    let sparse = |version| format!("tar c --format=posix --sparse-version={version} top");
    let fixed =
        ["tar c top", "tar cS ./top top/large", "bsdtar cf - top", "bsdtar cf - --format=pax top"];
    let packers = (fixed.map(String::from).into_iter().chain(["0.0", "0.1", "1.0"].map(sparse)))
        .chain(["PAX_FORMAT", "GNU_FORMAT"].map(python_pack));
    for pack in packers {
        t.sh(&format!("{pack} 2>warnings | xtink encrypt -k key -f -o theirs.xtk")).ok();
        for input in ["theirs.xtk", "-"] {
            t.sh(&format!("rm -rf out; cat theirs.xtk | xtink extract -k key {input} -o out")).ok();
            assert_eq!(snapshot(&t.path("out/top")), snapshot(&t.path("top")), "{pack}");
        }
    }
}

#[test]
#[ignore = "needs GNU tar"]
fn old_formats_and_archives_that_tar_has_edited_are_read() {
    let t = with_five_files("");
    let all = "top/\ntop/a\ntop/b\ntop/c\ntop/d\ntop/e\n";
    let ours = "xtink decrypt -k key < top.tar.xtk > t.tar";
    for (make, names) in [
        ("tar cf t.tar --sort=name --format=v7 top".into(), all.into()),
        ("tar cf t.tar --sort=name --format=ustar top".into(), all.into()),
        (format!("{ours}; tar rf t.tar key"), format!("{all}key\n")),
        (format!("{ours}; tar f t.tar --delete top/b"), all.replace("top/b\n", "")),
        (format!("{ours}; tar f t.tar --delete top/e"), all.replace("top/e\n", "")),
    ] {
        t.sh(&format!("{make}; xtink encrypt -k key -f t.tar; xtink list -k key t.tar.xtk"))
            .ok()
            .prints(names);
    }
}

#[test]
#[ignore = "needs GNU tar, bsdtar and python3"]
fn other_tars_unpack_files_with_holes() {
    let t = super::packing::with_holes();
    t.sh("truncate -s 2M top/all-holes top/\u{e9}t\u{e9}; xtink encrypt -k key top").ok();
    for unpack in ["tar x", "LC_ALL=C.UTF-8 bsdtar xf -", PYTHON_UNPACK] {
        let decrypt = "xtink decrypt -k ../key < ../top.tar.xtk";
        t.sh(&format!("rm -rf out; mkdir out; cd out; {decrypt} | {unpack}")).ok();
        t.sh("diff -r top out/top; ls out").ok().prints("top\n");
    }
}
