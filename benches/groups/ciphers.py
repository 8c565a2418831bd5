"""The library rather than the command: the bare ciphers, and seeks beside Google Tink."""

import functools
import random
import shlex
from pathlib import Path

from .bench import KIB, MIB, in_repository, next_line, random_file, running, sh
from .files import set_up_google_tink

TINK_JAVA = "com.google.crypto.tink:tink:1.24.0"


def cargo_bench(bench, name):
    profile = "dev" if bench.options.quick else "release"
    return f"cargo run -q --manifest-path {in_repository('benches/Cargo.toml')} --profile {profile} --bin {name} --"


def ciphers(bench):
    bench.blocks.append(sh(cargo_bench(bench, "ciphers") + (" --quick" if bench.options.quick else "")))


def seeks(bench):
    size, count = bench.size(256 * MIB), bench.size(2000)
    random_file("plain", size)
    set_up_google_tink()
    sh("xtink encrypt -k key plain; google-tink encrypt raw-key -o plain.tink plain")
    sh(f"mvn -q dependency:copy -Dartifact={TINK_JAVA} -DoutputDirectory=. -Dmdep.stripVersion")

    def mean_read(reader):
        print(*(random.randrange(size - 4 * KIB) for _ in range(count)), file=reader.stdin)
        return float(next_line(reader)) / count

    ours = shlex.join(str(Path(name).resolve()) for name in ("key", "plain.xtk"))
    source = in_repository("benches/google-tink/Seeks.java")
    with (
        running(f"{cargo_bench(bench, 'seeks')} {ours}") as xtink,
        running(f"java -cp tink.jar {source} raw-key plain.tink") as tink,
    ):
        # Java compiles its hot code only after it has run for a while.
        for reader in [xtink] + 20 * [tink]:
            mean_read(reader)
        readers = {"xtink": xtink, "Google Tink, Java": tink}
        race = bench.race({name: functools.partial(mean_read, reader) for name, reader in readers.items()})
    bench.times("an open file of 256 MiB", {"read 4 KiB anywhere": race}, unit="µs")
