"""Reading through a mount, beside gocryptfs. Each run has a fresh mount."""

import contextlib
import os
import re
import time
from pathlib import Path

from .bench import KIB, MIB, next_line, random_file, random_tree, running, seconds, sh

GOCRYPTFS = "gocryptfs -q -nosyslog -passfile key cipher m"


def xtink(source):
    return f"xtink mount -k key {source} m"


@contextlib.contextmanager
def mounted(source):
    """Has xtink mount `source` on m, or gocryptfs its own folder if that is None."""
    with running(xtink(source)) if source else contextlib.nullcontext() as process:
        next_line(process) if source else sh(f"{GOCRYPTFS} > /dev/null 2>&1")
        try:
            yield process
        finally:
            sh("fusermount3 -uz m")


def peak_mib(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / KIB


def mounts(bench):
    os.mkdir("m")
    # This keeps the vaults out of what xtink remembers for the user.
    os.environ["XDG_STATE_HOME"] = os.path.abspath("state")
    beside_gocryptfs(bench)
    large_archive(bench)
    many_readers(bench)


def beside_gocryptfs(bench):
    random_file("video", bench.size(512 * MIB))
    random_tree("tree", bench.size(5000), 28_000)
    sh("mkdir cipher mirror; gocryptfs -q -init -scryptn 10 -passfile key cipher")
    with mounted(None):
        sh("cp -r video tree m")
    sh("xtink encrypt -k key video; xtink encrypt -k key tree; xtink encrypt -k key --recursive tree -o mirror/tree")
    sh("xtink backup --init -k key tree vault")

    def race(sources, command, check):
        def timed(source):
            with mounted(source):
                return seconds(f"{command} > /dev/null")

        for source in sources.values():
            with mounted(source):
                sh(check)
        entrants = sources | {"gocryptfs": None}
        return bench.race({name: lambda source=source: timed(source) for name, source in entrants.items()})

    in_order = race({"xtink": "video.xtk"}, "cat m/video", "cmp video m/video")
    trees = {"xtink, archive": "tree.tar.xtk", "xtink, vault": "vault", "xtink, mirror": "mirror"}
    races = {
        "read them": race(trees, "find m/tree -type f -exec cat {} +", "diff -r tree m/tree"),
        "`ls -lR`": race(trees, "ls -lR m/tree", "true"),
    }
    bench.times("512 MiB", {"read in order": in_order})
    bench.times("5,000 files of about 28 KB", races)
    bench.target("read in order: gocryptfs / xtink", in_order.ratio("gocryptfs", "xtink"), at_least=2)
    for job, times in races.items():
        for name in trees:
            least = 1 if "mirror" in name else 2
            bench.target(f"{job}: gocryptfs / {name}", times.ratio("gocryptfs", name), at_least=least)
    sh("rm -r video* tree* cipher mirror vault")


def large_archive(bench):
    random_tree("many", bench.size(100_000), 10)
    sh("xtink encrypt -k key many; rm -r many")

    def time_to_ready():
        start = time.perf_counter()
        with mounted("many.tar.xtk"):
            os.stat("m/many/0/0")
            return time.perf_counter() - start

    bench.target("100,000 members: seconds until ready", bench.race({"": time_to_ready}).medians[""], at_most=1)
    with mounted("many.tar.xtk") as process:
        bench.target("100,000 members: peak MiB", peak_mib(process), at_most=128)
        sh("ls -lR m > /dev/null")
        bench.target("100,000 members: peak MiB after `ls -lR`", peak_mib(process), at_most=128)


def many_readers(bench):
    os.mkdir("files")
    for i in range(100):
        random_file(f"files/{i}", bench.size(8 * MIB))
    rows = []
    for name, command in [
        ("an archive", "encrypt files -o"),
        ("a vault", "backup --init files"),
        ("a mirror", "encrypt --recursive files -o"),
    ]:
        rows.append([name])
        for compression in ["", "-z"]:
            sh(f"xtink {command} source -k key {compression}")
            with mounted("source") as process:
                elapsed = seconds("find m -type f | xargs -n 1 -P 100 cat > /dev/null")
                rows[-1].append(f"{peak_mib(process):.0f} MiB, {elapsed:.1f} s")
            sh("rm -rf source state")
    bench.table(["100 files of 8 MiB read at once: peak memory and time", "plain", "with `-z`"], rows)
