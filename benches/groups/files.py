"""One file at a time, beside cp, age, rage, GnuPG, openssl and Google Tink."""

import contextlib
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
AGE_KEYS = "age-keygen -o identity; age-keygen -y identity > recipient"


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
    """File to file in memory. The larger size is left to the peers that the targets name."""
    races, copy = {}, {"`cp`": "cp plain out"}
    with peers():
        for label, size, tools in [("256 MiB", 256 * MIB, [*ENCRYPT]), ("1 GiB", GIB, ["xtink", "age"])]:
            sealed = seal_with_each(tools, bench.size(size))
            encrypt = {tool: file_to_file(ENCRYPT[tool], "plain") for tool in tools}
            decrypt = {tool: file_to_file(DECRYPT[tool], sealed[tool]) for tool in tools}
            races[f"encrypt {label}"] = bench.race(bench.with_earlier(copy | encrypt))
            races[f"decrypt {label}"] = bench.race(bench.with_earlier(copy | decrypt), check="cmp plain out")

    bench.times("file to file", races)
    for job, race in races.items():
        bench.target(f"{job}: xtink / `cp`", race.ratio("xtink", "`cp`"), at_most=1)
        bench.target(f"{job}: age / xtink", race.ratio("age", "xtink"), at_least=2.5)
    for job in ("encrypt 1 GiB", "decrypt 1 GiB"):
        bench.no_slower_than_earlier(job, races[job])
    if bench.options.write:
        panels = {
            job: {name.strip("`"): median for name, median in races[job].medians.items() if name != EARLIER}
            for job in ("encrypt 256 MiB", "decrypt 256 MiB")
        }
        (ROOT / "docs/speed.svg").write_text(chart(panels))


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
    random_file("plain", bench.size(256 * MIB))
    commands = {tool: file_to_file(command, "plain") + " && sync out" for tool, command in ENCRYPT.items()}
    commands["xtink"] = file_to_file(ENCRYPT["xtink"], "plain")
    commands["`dd conv=fsync`"] = "dd if=plain of=out bs=1M conv=fsync"
    with peers():
        race = bench.race(bench.with_earlier(commands), prepare="rm -f out; sync -f .")
    bench.times("256 MiB to disk, flushed", {"encrypt": race})


def small(bench):
    """What it costs to start: for one small file, and for a passphrase that many files share."""
    sh(f"echo passphrase > pw; {AGE_KEYS}")
    tools = ["xtink", "age"]
    sealed = seal_with_each(tools, KIB)
    jobs = {
        "encrypt": {tool: file_to_file(ENCRYPT[tool], "plain") for tool in tools},
        "decrypt": {tool: file_to_file(DECRYPT[tool], sealed[tool]) for tool in tools},
    }
    bench.times("1 KiB", {job: bench.race(bench.with_earlier(c), repeat=10) for job, c in jobs.items()})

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
