"""A tree of small files on disk, beside cp, rclone crypt and rsync."""

from pathlib import Path

from .bench import random_tree, sh

FLUSHED, UNFLUSHED = "`cp -r`, then `sync -f`", "`cp -r`"
NO_SYNC, NAMED = "xtink `--no-sync`", "xtink, each file named"


def trees(bench):
    random_tree("tree", bench.size(5000), 28_000)
    # Like xtink, rclone leaves the names in the clear here. It never flushes.
    password = sh("rclone obscure passphrase")
    Path("rclone.conf").write_text("".join(
        f"[{name}]\ntype = crypt\nremote = {Path.cwd() / name}\npassword = {password}\nfilename_encryption = off\n"
        for name in ("out", "crypt")
    ))
    rclone, xtink = "rclone --config rclone.conf copy", "xtink {} --recursive -k key".format
    sh(f"{xtink('encrypt')} tree -o mirror; {rclone} tree crypt:; rsync -a tree/ copy")

    def race(ours, rclone_paths, check=None):
        commands = {
            "xtink": f"{ours} -o out",
            NAMED: f"mkdir out; {ours.replace(' --recursive', '')}/*/* -o out",
            NO_SYNC: f"{ours} -o out --no-sync",
            FLUSHED: "cp -r tree out && sync -f out",
            UNFLUSHED: "cp -r tree out",
            "rclone crypt": f"{rclone} {rclone_paths}",
        }
        return bench.race(bench.with_earlier(commands), prepare="rm -rf out; sync -f .", check=check)

    races = {
        "encrypt": race(f"{xtink('encrypt')} tree", "tree out:"),
        "decrypt": race(f"{xtink('decrypt')} mirror", "crypt: out", check="cmp tree/0/1 $(find out -name 1 -type f)"),
    }
    update = bench.race({
        "xtink": f"{xtink('encrypt')} --update tree -o mirror",
        "`rsync -a`": "rsync -a tree/ copy",
        "rclone crypt": f"{rclone} tree crypt:",
    })

    bench.times("5,000 files of about 28 KB", races | {"update, with nothing to do": update})
    for job, times in races.items():
        for ours in ("xtink", NAMED):
            bench.target(f"{job}: {FLUSHED} / {ours}", times.ratio(FLUSHED, ours), at_least=0.9)
        bench.no_slower_than_earlier(job, times)
        bench.target(f"{job}: {NO_SYNC} / {UNFLUSHED}", times.ratio(NO_SYNC, UNFLUSHED), at_most=1)
    bench.target("update: xtink / `rsync -a`", update.ratio("xtink", "`rsync -a`"), at_most=2)
