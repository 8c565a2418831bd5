"""Vaults on disk, beside restic and cp; and vaults of very many files or versions."""

import contextlib
import os
import statistics
import tempfile
from pathlib import Path

from .bench import MIB, random_file, random_tree, seconds, sh
from .limits import cost

CP = "`cp -r`, then `sync -f`"
BACKUP = "xtink backup -q -k key"


def use_own_state_folder():
    """Keeps what xtink remembers of these vaults out of the user's home."""
    os.environ["XDG_STATE_HOME"] = str(Path("state").resolve())


def size_of(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


def vaults(bench):
    use_own_state_folder()
    random_tree("tree", bench.size(5000), 28_000)
    random_file("tree/video.mp4", bench.size(256 * MIB))
    Path("password").write_text("passphrase")
    restic = "restic -q --password-file password --cache-dir cache -r"
    sh(f"{restic} empty init; cp -a empty repo; {restic} repo backup tree; {BACKUP} --init tree vault; sync -f .")
    key_time = statistics.median(seconds(f"{restic} empty --no-lock cat config") for _ in range(5))

    def without_key_time(command):
        return lambda: seconds(f"{restic} {command}") - key_time

    first = bench.race({
        "xtink": f"{BACKUP} --init tree out/vault",
        "restic": without_key_time("out/repo backup tree"),
        CP: "cp -r tree out/tree && sync -f out",
    }, prepare="rm -rf out; mkdir out; cp -a empty out/repo; sync -f .")
    nothing = bench.race({"xtink": f"{BACKUP} tree vault", "restic": without_key_time("repo backup tree")})
    restore = bench.race({
        "xtink": "xtink extract -k key vault -o out",
        # restic flushes what it backs up, and not what it restores.
        "restic": without_key_time("repo restore latest --target out && sync -f out"),
    }, prepare="rm -rf out; sync -f .", check="diff -r tree out/tree")

    races = {"first backup": first, "nothing to do": nothing, "full restore": restore}
    bench.times("5,000 files of about 28 KB, and 256 MiB of video", races)
    bench.target("first backup: restic / xtink", first.ratio("restic", "xtink"), at_least=3)
    bench.target(f"first backup: xtink / {CP}", first.ratio("xtink", CP), at_most=1)
    bench.target("nothing to do: restic / xtink", nothing.ratio("restic", "xtink"), at_least=2)
    bench.target("full restore: restic / xtink", restore.ratio("restic", "xtink"), at_least=2)
    for what, change in [
        ("one small file changed", "echo more >> tree/0/0"),
        ("all moved into another folder", "mkdir new; mv tree/* new; mv new tree"),
    ]:
        before = size_of("vault")
        sh(f"{change}; {BACKUP} tree vault")
        bench.target(f"{what}: KB added", (size_of("vault") - before) // 1000, at_most=500)


def large_vaults(bench):
    use_own_state_folder()
    many_versions(bench)
    # A million files take too long to make and to delete on a disk.
    with tempfile.TemporaryDirectory(dir=bench.options.memory) as folder:
        sh(f"cp -a bin key {folder}")
        with contextlib.chdir(folder):
            many_files(bench)


def many_versions(bench):
    random_tree("tree", bench.size(5000), 2000)
    sh(f"{BACKUP} --init tree many")
    for number in range(1, bench.size(1000)):
        Path(f"tree/{number // 100}/{number}").write_text(f"changed for version {number + 1}")
        sh(f"{BACKUP} --no-sync tree many")
    sh(f"{BACKUP} --init tree one; sync -f .")

    def race(command, prepare="true"):
        return bench.race({"1 version": command.format("one"), "1,000 versions": command.format("many")}, prepare)

    races = {
        "`backup`, nothing to do": race(f"{BACKUP} tree {{}}"),
        "`backup`, one file changed": race(f"{BACKUP} tree {{}}", prepare="echo more >> tree/0/0"),
        "`list`": race("xtink list -k key {}"),
    }
    bench.times("5,000 files, in a vault with", races)
    for job, times in races.items():
        bench.target(f"{job}: 1,000 versions / 1", times.ratio("1,000 versions", "1 version"), at_most=2)


def many_files(bench):
    # Each job, after the change that is made for it.
    jobs = {
        "first backup": ("true", f"{BACKUP} --init tree vault"),
        "nothing to do": ("true", f"{BACKUP} tree vault"),
        "all moved into another folder": ("mkdir new; mv tree/* new; mv new tree", f"{BACKUP} tree vault"),
        "`list`": ("true", "xtink list -k key vault"),
        "full restore": ("rm -r tree", "xtink extract -k key vault"),
    }
    counts, costs = [100_000, 1_000_000], {job: [] for job in jobs}
    for count in counts:
        random_tree("tree", bench.size(count), 50)
        for job, (change, command) in jobs.items():
            sh(change)
            costs[job].append(cost(command, "ulimit -n 64"))
        sh("rm -r tree vault")
    rows = [[job, *(f"{time:.2f} s, {peak:.0f} MiB" for time, peak in runs)] for job, runs in costs.items()]
    bench.table(["tiny files in memory, under `ulimit -n 64`", *(f"{count:,}" for count in counts)], rows)
    bench.target("1,000,000 files: peak MiB", max(runs[1][1] for runs in costs.values()), at_most=512)
    worst = max(runs[1][0] / runs[0][0] for runs in costs.values())
    bench.target("ten times the files: the most that any job's time grows", worst, at_most=15)
