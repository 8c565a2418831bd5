"""Jobs that are easy to leave slow: joining parts, and small reads of the library, a URL or a mount."""

import functools
import json
import os
import random
import time
import urllib.request
from collections.abc import Callable

from .bench import KIB, MIB, Bench, Times, next_line, random_file, running, seconds, sh, slow_server
from .ciphers import cargo_bench
from .mounts import mounted

AGE = "age, one whole file"
CURL = "curl, only downloading"


def join(bench: Bench) -> None:
    sh("age-keygen -o age-key")
    races: dict[str, Times] = {}
    for title, size, options in [
        ("300 MiB in parts of 4 MiB", bench.size(300 * MIB), "--part-size 4M"),
        ("300 MiB in parts of 64 KiB", bench.size(300 * MIB), ""),
        ("3 MB in parts of 64 KiB", 3_000_000, ""),
    ]:
        random_file("plain", size)
        sh("rm -rf parts plain.*; xtink encrypt -k key plain; age -e -i age-key -o plain.age plain")
        sh(f"xtink split plain.xtk -o parts {options}")
        commands = {
            "xtink": "xtink join -k key parts -o out",
            "`xtink decrypt`, one whole file": "xtink decrypt -k key plain.xtk -o out",
            AGE: "age -d -i age-key -o out plain.age",
        }
        races[title] = bench.race(bench.with_earlier(commands), check="cmp plain out")
    bench.times("`join` to a file", races)
    bench.target("parts of 4 MiB: age / xtink", next(iter(races.values())).ratio(AGE, "xtink"), at_least=2)


def library(bench: Bench) -> None:
    large = bench.size(64) * MIB
    with running(f"{cargo_bench(bench, 'library')} {os.getcwd()}") as timer:

        def timed(name: str, job: str, step: int, size: int) -> float:
            print(name, job, step, size, file=timer.stdin)
            return float(next_line(timer))

        rows: list[list[str]] = []
        for size, steps in [(large, [16, 4 * KIB, MIB]), (4 * KIB, [256])]:
            for step in steps:
                row = [f"{size // KIB:,} KiB, {step:,} bytes a call"]
                # Writing comes first, and leaves the files that the others read.
                for job in ["write", "read", "read-at", "seek"]:
                    entrants = {name: functools.partial(timed, name, job, step, size) for name in ("xtink", "age")}
                    if job == "seek" and step == MIB or job == "read-at" and size // step > 1_000_000:
                        row.append("")
                        continue
                    race = bench.race(entrants, prepare="true")
                    row.append(f"{1000 * race.medians['xtink']:.2f} ({race.ratio('age', 'xtink'):.2f}×)")
                rows.append(row)
    bench.table(["ms, and the `age` crate's time over that", "write", "read", "read at offsets", "1,000 seeks"], rows)


def url_reads(bench: Bench) -> None:
    """What a seek costs, in time and in bytes that are fetched for nothing."""
    size = bench.size(128 * MIB)
    random_file("plain", size)
    random_file("small", 100 * KIB)
    sh("xtink encrypt -k key plain small")
    races: dict[str, Times] = {}
    fetched: list[str] = []
    with slow_server("--delay-ms 50 --mb-per-second 25") as server:
        url = next_line(server)
        races["a file of 100 KiB"] = bench.race(
            {"xtink": f"xtink decrypt -k key {url}/small.xtk -o out", CURL: f"curl -sSf {url}/small.xtk -o out"}
        )
        for length in [4 * KIB, size // 128, size // 16]:
            start = size // 4
            commands = {
                "xtink": f"xtink decrypt -k key {url}/plain.xtk --offset {start} --length {length} -o out",
                CURL: f"curl -sSf {url}/plain.xtk -r {start}-{start + length - 1} -o out",
            }
            races[f"a range of {length // KIB:,} KiB"] = bench.race(commands)
            urllib.request.urlopen(f"{url}/.counts").read()
            sh(f"{commands['xtink']}; rm out")
            fetched.append(f"{json.load(urllib.request.urlopen(f'{url}/.counts'))['bytes'] // KIB:,}")
    bench.times("50 ms a request, 25 MB/s a connection", races)
    bench.table(["KiB fetched", *[*races][1:]], [["xtink", *fetched]])


def mount_sweep(bench: Bench) -> None:
    """Ways to read one file, also beside a mount that only hands out zeros, which is the limit."""
    size = bench.size(512 * MIB)
    random_file("video", size)
    sh("mkdir m cipher; gocryptfs -q -init -scryptn 10 -passfile key cipher; xtink encrypt -k key video")
    with mounted(None):
        sh("cp video m")
    empty = f"{cargo_bench(bench, 'empty_mount')} {size} {os.path.abspath('m')}"

    def scattered() -> float:
        offsets = random.Random(1).sample(range(size - 4 * KIB), 1000)
        with open("m/video", "rb", buffering=0) as file:
            start = time.perf_counter()
            for offset in offsets:
                os.pread(file.fileno(), 4 * KIB, offset)
            return time.perf_counter() - start

    def through(source: str | None, job: Callable[[], float]) -> float:
        with mounted(source):
            return job()

    def through_empty(options: str, job: Callable[[], float]) -> float:
        with running(f"{empty} {options}") as process:
            next_line(process)
            try:
                return job()
            finally:
                sh("fusermount3 -uz m")

    jobs = {
        "all of it": functools.partial(seconds, "cat m/video > /dev/null"),
        "32 MiB, 4 KiB at a time": functools.partial(seconds, "dd if=m/video of=/dev/null bs=4K count=8K"),
        "4 KiB in 1,000 places": scattered,
    }
    entrants = {
        "xtink": functools.partial(through, "video.xtk"),
        "gocryptfs": functools.partial(through, None),
        "zeros, with no cipher or disk": functools.partial(through_empty, ""),
        "the same, past the page cache": functools.partial(through_empty, "direct"),
    }
    races = {
        title: bench.race({name: functools.partial(entrant, job) for name, entrant in entrants.items()})
        for title, job in jobs.items()
    }
    bench.times("a mounted file of 512 MiB", races)
