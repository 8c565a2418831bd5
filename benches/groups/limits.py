"""What must hold on very large inputs. Most of these run once, since they are slow."""

import contextlib
import tempfile
from pathlib import Path

from .bench import GIB, KIB, MIB, random_tree, seconds, sh


def cost(command, setup="true"):
    """The seconds that a command takes, and its peak memory in MiB."""
    elapsed = seconds(f"{setup}; command time -f %M -o peak {command} > /dev/null")
    return elapsed, int(Path("peak").read_text()) / KIB


def limits(bench):
    large_files(bench)
    large_trees(bench)
    large_archives(bench)


def large_files(bench):
    sizes, rows = {"1 MiB": MIB, "1 GiB": bench.size(GIB), "10 GiB": bench.size(10 * GIB)}, []
    for kind, option, most in [("with parity", "--parity 5%", 64), ("without parity", "", 16)]:
        sh("rm -f *.xtk")
        for job, command in [("encrypt", f"{option} --no-sync plain -o {{}}.xtk"), ("decrypt", "{}.xtk -o /dev/null")]:
            peaks = [
                cost(f"xtink {job} -k key {command.format(size)}", f"truncate -s {size} plain")[1]
                for size in sizes.values()
            ]
            rows.append([f"{job}, {kind}", *(f"{peak:.1f}" for peak in peaks)])
            bench.target(f"{job}, {kind}: peak MiB", max(peaks), at_most=most)
    bench.table(["peak memory, MiB", *sizes], rows)

    # The files without parity are still there. They are flushed first, or `rekey` would pay for it.
    sh("sync -f .")
    read = {name: f"xtink decrypt -k key --offset {n // 2} --length 4K {n}.xtk -o /dev/null" for name, n in sizes.items()}
    rekey = {name: f"xtink rekey -k key --new-key key {n}.xtk" for name, n in sizes.items()}
    races = {"read 4 KiB": bench.race(read, repeat=10), "`rekey`": bench.race(rekey, repeat=3)}
    bench.times("in a file of", races)
    sh("rm *.xtk")


def growth(bench, things, counts, mean_size, jobs, setup="true"):
    """Runs each job on a tree of each count, and returns the greatest peak memory of each job."""
    costs = {job: [] for job in jobs}
    for count in counts:
        with tempfile.TemporaryDirectory(dir=".") as folder, contextlib.chdir(folder):
            sh("ln -s ../bin ../key .")
            random_tree("tree", bench.size(count), mean_size)
            sh("sync -f .")
            for job, command in jobs.items():
                costs[job].append(cost(command, setup))
    rows = [[job, *(f"{time:.2f} s, {peak:.0f} MiB" for time, peak in runs)] for job, runs in costs.items()]
    bench.table([things, *(f"{count:,}" for count in counts)], rows)
    return {job: max(peak for _, peak in runs) for job, runs in costs.items()}


def large_trees(bench):
    jobs = {
        "`encrypt --recursive`": "xtink encrypt --recursive -k key tree -o mirror",
        "`decrypt --recursive`": "xtink decrypt --recursive -k key mirror -o back",
    }
    peaks = growth(bench, "files of about 1 KB, under `ulimit -n 64`", [10_000, 100_000], 1000, jobs, "ulimit -n 64")
    bench.target("100,000 files: peak MiB", max(peaks.values()), at_most=64)


def large_archives(bench):
    jobs = {
        "pack": "xtink encrypt -k key tree",
        "`list`": "xtink list -k key tree.tar.xtk",
        "`extract` one": "xtink extract -k key tree.tar.xtk tree/1/101 -o out",
    }
    # A million files take too long to make and to delete on a disk.
    with tempfile.TemporaryDirectory(dir=bench.options.memory) as folder:
        sh(f"cp -a bin key {folder}")
        with contextlib.chdir(folder):
            peaks = growth(bench, "empty members of an archive", [100_000, 1_000_000], 0, jobs)
    for job in ("`list`", "`extract` one"):
        bench.target(f"1,000,000 members, {job}: peak MiB", peaks[job], at_most=256)
