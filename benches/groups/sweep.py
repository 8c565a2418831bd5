"""Each everyday job, small and large, with files and with pipes, beside the fastest peer for it."""

import os
import shutil
from pathlib import Path

from .bench import EARLIER, KIB, MIB, Bench, random_file, sh
from .compression import real_text

PROGRAMS = "age age-keygen tar zstd"
PEER = "peer"
MODEL = "no cipher"

# The sources of xtink's dependencies: real files of every size, on any machine that has built it.
REAL_FILES = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry/src"


class Sweep:
    """One table, with a row for each job."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.rows: list[list[str]] = []

    def race(
        self,
        job: str,
        ours: str,
        theirs: str,
        *,
        check: str | None = None,
        repeat: int = 1,
        target: float | None = None,
        model: str | None = None,
    ) -> None:
        """A `model` does the job with no cipher, and shows the most that any tool could reach."""
        entrants = self.bench.with_earlier({"xtink": ours, PEER: theirs})
        if model:
            entrants[MODEL] = model
        times = self.bench.race(entrants, check=check, repeat=repeat)
        earlier = [f"{times.ratio(EARLIER, 'xtink'):.2f}"] if EARLIER in times.runs else []
        limit = f"{times.ratio(PEER, MODEL):.2f}" if model else ""
        ratio = times.ratio(PEER, "xtink")
        self.rows.append([job, times.cell("xtink", "ms"), f"{ratio:.2f}", limit, *earlier])
        if target:
            self.bench.target(f"{job}: peer / xtink", ratio, at_least=target)


def sweep(bench: Bench) -> None:
    """The peer is age, in a pipe with zstd and tar where the job needs those."""
    sh("age-keygen -pq=false -o classic; age-keygen -y classic > classic.pub")
    sh("age-keygen -pq -o pq; age-keygen -y pq > pq.pub")
    table = Sweep(bench)
    for name, size, repeat in [("20 KB", 20 * KIB, 15), ("3 MB", 3_000_000, 15), ("150 MiB", 150 * MIB, 1)]:
        one_file(table, name, size if repeat > 1 else bench.size(size), repeat)
    compressed(table)
    real_tree(table)
    earlier = ["earlier / xtink"] if bench.options.earlier else []
    bench.table(["job", "xtink, ms", "peer / xtink", "peer / no cipher", *earlier], table.rows)


def one_file(table: Sweep, name: str, size: int, repeat: int) -> None:
    random_file("plain", size)
    is_large = repeat == 1
    # For each kind of file: xtink's options to encrypt and to decrypt, and then age's.
    kinds = {"key file": ("-k key", "-k key", "-R classic.pub", "-i classic")}
    if is_large:
        kinds["armor"] = ("-a -k key", "-k key", "-a -R classic.pub", "-i classic")
    else:
        kinds["X25519"] = ("-R classic.pub", "-i classic") * 2
        kinds["post-quantum"] = ("-R pq.pub", "-i pq") * 2
    targets = {("3 MB", "post-quantum"): 1.5, ("150 MiB", "armor"): 2.5}

    for kind, (lock, unlock, age_lock, age_unlock) in kinds.items():
        sh(f"xtink encrypt -f {lock} plain -o ours; age {age_lock} -o theirs plain")
        table.race(
            f"encrypt {name}, {kind}",
            f"xtink encrypt {lock} plain -o out",
            f"age {age_lock} -o out plain",
            repeat=repeat,
            target=targets.get((name, kind)),
            model=None if kind == "armor" else "cp plain out",
        )
        table.race(
            f"decrypt {name}, {kind}",
            f"xtink decrypt {unlock} ours -o out",
            f"age -d {age_unlock} -o out theirs",
            check="cmp plain out",
            repeat=repeat,
        )
        if kind == "key file" and size > MIB:
            pipe = "cat {} | {} | cat > /dev/null".format
            encrypt = pipe("plain", f"xtink encrypt {lock}"), pipe("plain", f"age {age_lock}")
            decrypt = pipe("ours", f"xtink decrypt {unlock}"), pipe("theirs", f"age -d {age_unlock}")
            table.race(f"encrypt {name}, in a pipe", *encrypt, repeat=repeat)
            table.race(f"decrypt {name}, in a pipe", *decrypt, repeat=repeat)
    sh("rm plain ours theirs")


def compressed(table: Sweep) -> None:
    real_text("text", table.bench.size(60 * MIB))
    ours = "xtink encrypt -z -k key text -o"
    theirs = "zstd -q -T0 < text | age -R classic.pub -o"
    sh(f"{ours} ours; {theirs} theirs")
    table.race("encrypt 60 MiB of text, `-z`", f"{ours} out", f"{theirs} out")
    table.race(
        "decrypt 60 MiB of text, `-z`",
        "xtink decrypt -k key ours -o out",
        "age -d -i classic theirs | zstd -q -d > out",
        check="cmp text out",
    )
    sh("rm text ours theirs")


def real_tree(table: Sweep) -> None:
    copy_real_files("tree", table.bench.size(8000))
    # The model unpacks each half of the tree on a core of its own.
    sh("find tree -type f > files; split -n l/2 -d files half")
    sh("for half in half0?; do tar c -T $half > $half.tar; zstd -q $half.tar; done")
    for label, option, compress, decompress in [("", "", "", ""), (", `-z`", "-z", "| zstd -q -T0", "| zstd -q -d")]:
        ours = f"xtink encrypt {option} -k key tree -f -o"
        theirs = f"tar c tree {compress} | age -R classic.pub -o"
        sh(f"{ours} ours; {theirs} theirs")
        unpack = "zstd -qdc {}.tar.zst | tar x -C out" if option else "tar xf {}.tar -C out"
        table.race(f"pack 8,000 real files{label}", f"{ours} out", f"{theirs} out")
        table.race(
            f"extract 8,000 real files{label}",
            "xtink extract -k key ours -o out",
            f"age -d -i classic theirs {decompress} | tar x --one-top-level=out",
            check="diff -r tree out/tree",
            target=2 if option else None,
            model=f"mkdir out; {unpack.format('half00')} & {unpack.format('half01')}; wait $!",
        )


def copy_real_files(name: str, count: int) -> None:
    copied = 0
    for folder, folders, names in os.walk(REAL_FILES):
        folders.sort()
        copy = Path(name, Path(folder).relative_to(REAL_FILES))
        copy.mkdir()
        for file in sorted(names):
            shutil.copy2(Path(folder, file), copy)
        copied += len(names)
        if copied >= count:
            return
    raise OSError(f"fewer than {count} files in {REAL_FILES}")
