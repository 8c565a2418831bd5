#!/usr/bin/env python3
"""Times xtink beside its peers, and prints Markdown tables.

    cargo build --release && benches/commands.py [--write] [GROUP...]

docs/performance.md gives the method, the programs that each group needs, and the results.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True

from groups import (
    archives,
    ciphers,
    compression,
    files,
    limits,
    mounts,
    nights,
    parity,
    serving,
    share,
    small_steps,
    stores,
    sweep,
    trees,
    vaults,
    web,
)
from groups.bench import ROOT, Bench, sh

# Each group, the option that names its folder, and the programs that it needs.
GROUPS = {
    group.__name__: (group, place, programs.split())
    for group, place, programs in [
        (files.files, "memory", files.PEERS),
        (files.pipes, "memory", files.PEERS),
        (files.disk, "disk", "age age-keygen"),
        (files.small, "memory", "age age-keygen gzip"),
        (files.damage, "memory", ""),
        (sweep.sweep, "memory", sweep.PROGRAMS),
        (trees.trees, "disk", "rclone rsync"),
        (archives.archives, "memory", "7zz curl tar"),
        (vaults.vaults, "disk", "restic"),
        (nights.month, "disk", nights.PROGRAMS),
        (nights.year, "disk", "sqlite3"),
        (nights.image, "disk", "time"),
        (compression.compression, "memory", compression.PROGRAMS),
        (parity.parity, "memory", "par2"),
        (web.urls, "memory", "curl"),
        (stores.store_files, "memory", "curl rclone time weed"),
        (stores.store_vaults, "memory", "curl restic weed"),
        (web.serve, "memory", ""),
        (serving.serving, "memory", serving.PROGRAMS),
        (small_steps.url_reads, "memory", "curl"),
        (small_steps.join, "memory", "age age-keygen"),
        (small_steps.library, "memory", "cargo"),
        (share.share, "memory", "chromium ffmpeg nginx npm"),
        (mounts.mounts, "memory", "fusermount3 gocryptfs"),
        (small_steps.mount_sweep, "memory", "cargo fusermount3 gocryptfs"),
        (ciphers.seeks, "memory", "cargo go java mvn"),
        (ciphers.ciphers, "memory", "cargo"),
        (limits.limits, "disk", "time"),
        (vaults.large_vaults, "disk", "time"),
    ]
}


def parse_options():
    def path(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", default=[*GROUPS], help=", ".join(GROUPS))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--xtink", type=path, default=ROOT / "target/release/xtink", help="the binary to time")
    parser.add_argument("--earlier", type=path, help="an earlier xtink, to time as a peer")
    parser.add_argument("--memory", type=path, default="/dev/shm", help="a folder on tmpfs, with 6 GiB free")
    parser.add_argument("--disk", type=path, default="/var/tmp", help="a folder on a disk, with 12 GiB free")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="one round on small inputs, to check that all works")
    mode.add_argument("--write", action="store_true", help="also put the tables and the chart in docs/")
    options = parser.parse_args()

    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    programs = {str(options.xtink)}.union(*(GROUPS[name][2] for name in options.groups))
    if missing := sorted(program for program in programs if not shutil.which(program)):
        parser.error(f"not found: {', '.join(missing)}")
    return options


def run_group(name, options):
    """Runs a group in a new folder that holds a key, with the folder's bin first on PATH."""
    group, place, _ = GROUPS[name]
    with tempfile.TemporaryDirectory(dir=getattr(options, place)) as folder, contextlib.chdir(folder):
        os.mkdir("bin")
        os.symlink(options.xtink, "bin/xtink")
        if options.earlier:
            os.symlink(options.earlier, "bin/xtink-earlier")
        sh("xtink keygen -o key")
        bench = Bench(options)
        group(bench)
        return bench.markdown()


def write_into_manual(markdown):
    """The manual chooses what it shows: only the tables and rows that it has already are put in."""
    page = ROOT / "docs/performance.md"
    fresh = {table.splitlines()[0]: table for table in markdown.split("\n\n")}

    def refreshed(table):
        labels = [row.split("|")[1] for row in table[0].splitlines()]
        rows = fresh.get(table[1], table[0]).splitlines()
        return "".join(f"{row}\n" for row in rows if row.split("|")[1] in labels)

    page.write_text(re.sub(r"(?m)^(\|.*)\n(?:\|.*\n)+", refreshed, page.read_text()))


def main():
    options = parse_options()
    os.environ["PATH"] = f"bin{os.pathsep}{os.environ['PATH']}"
    status = 0
    for name in options.groups:
        start = time.monotonic()
        try:
            markdown = run_group(name, options)
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"{name}: {error}\n{getattr(error, 'stderr', None) or ''}", file=sys.stderr)
            status = 1
            continue
        print(f"## {name} ({time.monotonic() - start:.0f} s)\n\n{markdown}\n", flush=True)
        if options.write:
            write_into_manual(markdown)
    return status


if __name__ == "__main__":
    sys.exit(main())
