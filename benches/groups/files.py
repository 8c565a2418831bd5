"""One file at a time, beside cp, age, rage, GnuPG, openssl and Google Tink."""

import contextlib
import subprocess
import time
from functools import partial
from pathlib import Path

from .bench import EARLIER, GIB, KIB, MIB, ROOT, in_repository, random_file, sh
from .chart import chart

PEERS = "age age-keygen go gpg gpgconf openssl rage"
GPG = "gpg -q --batch --homedir . --pinentry-mode loopback --passphrase-file pw"
OPENSSL = "openssl enc -aes-256-ctr -pbkdf2 -pass file:pw"

# Each tool's command to encrypt and to decrypt. Given no files, each is a filter.
ENCRYPT = {
    "xtink": "xtink encrypt -k key",
    "age": "age -R recipient",
    "rage": "rage -R recipient",
    "GnuPG": f"{GPG} -z 0 --s2k-count 65536 -c",
    "openssl enc": OPENSSL,
    "Google Tink": "google-tink encrypt raw-key",
}
DECRYPT = {
    "xtink": "xtink decrypt -k key",
    "age": "age -d -i identity",
    "rage": "rage -d -i identity",
    "GnuPG": f"{GPG} -d",
    "openssl enc": f"{OPENSSL} -d",
    "Google Tink": "google-tink decrypt raw-key",
}
AGE_KEYS = "age-keygen -pq=false -o identity; age-keygen -y identity > recipient"


def set_up_google_tink():
    sh(f"go build -C {in_repository('benches/google-tink')} -o $PWD/bin/google-tink")
    random_file("raw-key", 32)


@contextlib.contextmanager
def peers():
    sh(f"echo passphrase > pw; {AGE_KEYS}")
    set_up_google_tink()
    try:
        yield
    finally:
        sh("gpgconf --homedir . --kill gpg-agent")


def file_to_file(command, source, target="out"):
    if command.startswith("openssl"):
        return f"{command} -out {target} -in {source}"
    return f"{command} -o {target} {source}"


def seal_with_each(tools, size):
    """Makes `plain`, and returns the name of each tool's encrypted copy."""
    sh("rm -f sealed.*")
    random_file("plain", size)
    sealed = {tool: f"sealed.{i}" for i, tool in enumerate(tools)}
    for tool, name in sealed.items():
        sh(file_to_file(ENCRYPT[tool], "plain", name))
    return sealed


def files(bench):
    """File to file in memory."""
    copy = {"`cp`": "cp plain out"}
    with peers():
        sealed = seal_with_each(ENCRYPT, bench.size(256 * MIB))
        encrypt = {tool: file_to_file(ENCRYPT[tool], "plain") for tool in sealed}
        decrypt = {tool: file_to_file(DECRYPT[tool], sealed[tool]) for tool in sealed}
        races = {
            "encrypt": bench.race(bench.with_earlier(encrypt | copy)),
            "decrypt": bench.race(bench.with_earlier(decrypt | copy), check="cmp plain out"),
        }
    bench.times("256 MiB, file to file in memory", races)
    for job, race in races.items():
        bench.target(f"{job}: xtink / `cp`", race.ratio("xtink", "`cp`"), at_most=1)
        bench.target(f"{job}: age / xtink", race.ratio("age", "xtink"), at_least=2.5)
        bench.no_slower_than_earlier(job, race)


def pipes(bench):
    def between_cats(filters, sources):
        commands = {tool: f"cat {sources.get(tool, 'plain')} | {filters[tool]}" for tool in filters}
        commands["`cat`"] = "cat plain | cat"
        return bench.race(bench.with_earlier({tool: f"{c} | cat > /dev/null" for tool, c in commands.items()}))

    with peers():
        sealed = seal_with_each(ENCRYPT, bench.size(256 * MIB))
        races = {"encrypt": between_cats(ENCRYPT, {}), "decrypt": between_cats(DECRYPT, sealed)}
    bench.times("256 MiB between two `cat`s", races)
    for job, race in races.items():
        bench.target(f"{job}: age / xtink", race.ratio("age", "xtink"), at_least=2)


def disk(bench):
    """xtink flushes its output itself, so the others are followed by a flush."""
    sh(AGE_KEYS)
    sealed = seal_with_each(["xtink", "age"], bench.size(GIB))

    def race(commands, sources):
        entrants = {
            "xtink": file_to_file(commands["xtink"], sources["xtink"]),
            "`cp`": "cp plain out && sync out",
            "age": file_to_file(commands["age"], sources["age"]) + " && sync out",
        }
        # Every input is read first, so that only the writing goes to the disk.
        prepare = f"rm -f out; sync -f .; cat plain {' '.join(sources.values())} > /dev/null"
        return bench.race(bench.with_earlier(entrants), prepare)

    races = {"encrypt": race(ENCRYPT, dict.fromkeys(sealed, "plain")), "decrypt": race(DECRYPT, sealed)}
    bench.times("1 GiB to disk, flushed", races)
    for job, times in races.items():
        bench.target(f"{job}: `cp` / xtink", times.ratio("`cp`", "xtink"), at_least=1.5)
        bench.target(f"{job}: age / xtink", times.ratio("age", "xtink"), at_least=3.5)
        upper_quartile = times.quartiles("xtink")[1] / times.medians["xtink"]
        bench.target(f"{job}: xtink's upper quartile / its median", upper_quartile, at_most=1.3)
        bench.no_slower_than_earlier(job, times)
    if bench.options.write:
        panels = {
            f"{job} 1 GiB to disk": {name.strip("`"): it for name, it in times.medians.items() if name != EARLIER}
            for job, times in races.items()
        }
        (ROOT / "docs/speed.svg").write_text(chart(panels))


def small(bench):
    """What it costs to start: for one small file, and for a passphrase that many files share."""
    sh(f"echo passphrase > pw; {AGE_KEYS}")
    tools = ["xtink", "age"]
    sealed = seal_with_each(tools, KIB)
    sh("gzip -k plain")

    def piped(command, source):
        data, start = Path(source).read_bytes(), time.perf_counter()
        subprocess.run(command.split(), input=data, capture_output=True, check=True)
        return time.perf_counter() - start

    def race(commands, sources):
        commands = bench.with_earlier(commands)
        entrants = {tool: partial(piped, it, sources.get(tool, sources["xtink"])) for tool, it in commands.items()}
        return bench.race(entrants, prepare="true", repeat=30)

    races = {
        "encrypt": race({tool: ENCRYPT[tool] for tool in tools} | {"gzip": "gzip"}, {"xtink": "plain"}),
        "decrypt": race({tool: DECRYPT[tool] for tool in tools} | {"gzip": "gzip -d"}, sealed | {"gzip": "plain.gz"}),
    }
    bench.times("1 KiB through a pipe", races)
    for job, times in races.items():
        bench.target(f"{job}: xtink / gzip", times.ratio("xtink", "gzip"), at_most=1.5)

    sh("mkdir many mirror")
    for i in range(bench.size(1000)):
        Path(f"many/{i}").write_bytes(Path("plain").read_bytes())
    sh("xtink encrypt --passphrase-file pw -o mirror many/*")
    races = {}
    for job, one, all_of_them in [("encrypt", "many/0", "many/*"), ("decrypt", "mirror/0.xtk", "mirror/*")]:
        command = f"xtink {job} --passphrase-file pw -o out"
        commands = {"1 file": f"{command} {one}", "1,000 files": f"{command} {all_of_them}"}
        races[job] = bench.race(commands, prepare="rm -rf out; mkdir out")
    bench.times("with a passphrase", races)


def damage(bench):
    size = bench.size(256 * MIB)
    random_file("plain", size)
    sh("xtink encrypt -k key plain")
    whole = Path("plain.xtk").read_bytes()
    tenths = [whole[start : start + size // 10 + KIB] for start in range(0, size, size // 10 + KIB)]
    Path("shifted").write_bytes(b"".join(tenth[:5000] + tenth[5100:] for tenth in tenths))
    Path("zeroed").write_bytes(whole[: size // 4] + bytes(size // 2) + whole[size // 4 + size // 2 :])

    # `recover` exits 4 when some of the file is lost.
    commands = {
        "`decrypt`": "xtink decrypt -k key plain.xtk -o out",
        "`verify`": "xtink verify -k key plain.xtk",
        "`recover`, with bytes deleted in 10 places": "xtink recover -k key shifted -o out || test $? = 4",
        "`recover`, with half of it zeroed": "xtink recover -k key zeroed -o out || test $? = 4",
    }
    bench.times("256 MiB", {"xtink": bench.race(commands)})
