"""`-z`, beside zstd and age in a pipe, on real text and code and on random bytes."""

import os
import random
import re
from pathlib import Path

from .bench import GIB, KIB, MIB, random_file, sh
from .limits import cost

PROGRAMS = "age age-keygen strace time zstd"
PEER = "zstd and age"
TEXT_FOLDERS = ["/usr/include", "/usr/share", "/usr/lib", "/usr/local", Path.home() / ".cargo/registry/src"]
TEXT_NAME = re.compile(r".*\.(c|cc|cpp|go|h|hpp|html|java|js|md|pl|pm|py|rb|rs|rst|txt|xml)")


def compression(bench):
    real_text("text", bench.size(256 * MIB))
    on_text(bench)
    on_random_bytes(bench)
    on_large_inputs(bench)


def real_text(name, size):
    """The source code and documents that this machine has, end to end, with no file twice."""
    seen = set()
    with open(name, "wb") as output:
        for folder, folders, names in (entry for top in TEXT_FOLDERS for entry in os.walk(top)):
            folders.sort()
            for path in (Path(folder, name) for name in sorted(names) if TEXT_NAME.fullmatch(name)):
                if path.is_file() and os.access(path, os.R_OK) and hash(text := path.read_bytes()) not in seen:
                    seen.add(hash(text))
                    output.write(text[: size - output.tell()])
                if output.tell() == size:
                    return
    raise OSError(f"less than {size // MIB} MiB of text in {', '.join(map(str, TEXT_FOLDERS))}")


def on_text(bench):
    sh("age-keygen -o age.key")
    ours, theirs = "xtink encrypt -z -k key text -o", "zstd -q -T0 -3 < text | age -e -i age.key -o"
    sh(f"{ours} text.xtk; {theirs} text.age; zstd -q -3 text")
    sizes = {"text": "text", "`zstd -3`": "text.zst", "xtink": "text.xtk"}
    sizes = {label: os.path.getsize(name) for label, name in sizes.items()}
    bench.table(["size", "MiB"], [[label, f"{size / MIB:.1f}"] for label, size in sizes.items()])
    races = {
        "encrypt": bench.race({"xtink": f"{ours} out", PEER: f"{theirs} out"}),
        "decrypt": bench.race(
            {"xtink": "xtink decrypt -k key text.xtk -o out", PEER: "age -d -i age.key text.age | zstd -q -d > out"},
            check="cmp text out",
        ),
    }
    bench.times("256 MiB of text and code", races)
    bench.target("size: % more than `zstd -3`", 100 * (sizes["xtink"] / sizes["`zstd -3`"] - 1), at_most=6)
    bench.target(f"encrypt: xtink / {PEER}", races["encrypt"].ratio("xtink", PEER), at_most=1)
    bench.target(f"decrypt: {PEER} / xtink", races["decrypt"].ratio(PEER, "xtink"), at_least=1.5)


def on_random_bytes(bench):
    random_file("random", bench.size(256 * MIB))
    options = {"without `-z`": "", "with `-z`": "-z"}
    encrypt = {name: f"xtink encrypt {option} -k key random -o out" for name, option in options.items()}
    decrypt = {name: f"xtink decrypt -k key random{option}.xtk -o out" for name, option in options.items()}
    sh("xtink encrypt -k key random; xtink encrypt -z -k key random -o random-z.xtk")
    races = {"encrypt": bench.race(encrypt), "decrypt": bench.race(decrypt, check="cmp random out")}
    bench.times("256 MiB of random bytes", races)
    growth = os.path.getsize("random-z.xtk") / os.path.getsize("random.xtk") - 1
    bench.target("random bytes: % larger with `-z`", 100 * growth, at_most=0.1)
    for job, race in races.items():
        bench.target(f"random bytes, {job}: with `-z` / without", race.ratio(*reversed(options)), at_most=1.5)
    sh("rm random*")


def on_large_inputs(bench):
    """The text is repeated, further apart than zstd can see. Only 1 GiB of it is ever stored."""

    def copies(size):
        return f"<(for i in $(seq {size // (256 * MIB)}); do cat text; done)"

    sh(f"xtink encrypt -z -k key -o large.xtk < {copies(GIB)}")
    rows = []
    for name, size in {"1 GiB": GIB, "10 GiB": 10 * GIB}.items():
        encrypt = f"command time -f %M -o first xtink encrypt -z --threads 2 -k key < {copies(size)}"
        decrypt = cost("xtink decrypt --threads 2 -k key", f"exec < <({encrypt})")[1]
        rows.append([name, int(Path("first").read_text()) / KIB, decrypt])
    bench.table(["peak memory on two threads, MiB", "encrypt", "decrypt"], [[n, f"{e:.0f}", f"{d:.0f}"] for n, e, d in rows])
    bench.target("peak MiB", max(peak for row in rows for peak in row[1:]), at_most=96)

    # Each read starts just before the end of a frame, so it needs two.
    frames = range(1, bench.size(GIB) // (2 * MIB))
    most = max(bytes_read(frame * 2 * MIB - 2 * KIB) for frame in random.Random(1).choices(frames, k=40))
    bench.target("4 KiB from anywhere in 1 GiB: MiB read", most / MIB, at_most=4)


def bytes_read(offset):
    command = f"xtink decrypt -k key --offset {offset} --length 4K large.xtk -o /dev/null"
    sh(f"strace -f -qq -e read,readv,pread64 -P large.xtk -o trace {command}")
    return sum(map(int, re.findall(r"= (\d+)$", Path("trace").read_text(), re.MULTILINE)))
