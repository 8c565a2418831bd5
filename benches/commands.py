#!/usr/bin/env python3
"""Times whole commands beside cp, age, rage, GnuPG and openssl, and prints Markdown tables.

    cargo build --release && benches/commands.py [--chart docs/speed.svg] [GROUP...]

It needs hyperfine, GNU time, age, age-keygen, rage, gpg and openssl, 10 GiB free in --memory and
12 GiB in --disk. A machine's speed drifts, so the commands of a group take turns, one run each in
every round and in a rotating order, and the figure is the median over the rounds.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

GIB = 1 << 30
GPG = "gpg -q --batch --homedir . --pinentry-mode loopback --passphrase-file pw"
OPENSSL = "openssl enc -aes-256-ctr -pbkdf2 -pass file:pw"

# A virtual machine gives idle memory back to its host, and whoever touches it next pays dearly. So
# the memory for an output is touched just before each run.
WARM = "sh -c 'rm -f out; head -c 1200M /dev/zero > out; rm out; sync'"

# Each tool's commands to encrypt and to decrypt, and its option for the output.
TOOLS = {
    "xtink": ("xtink encrypt -k key", "xtink decrypt -k key", "-o"),
    "age": ("age -R recipient", "age -d -i identity", "-o"),
    "rage": ("rage -R recipient", "rage -d -i identity", "-o"),
    "GnuPG": (f"{GPG} -z 0 --s2k-count 65536 -c", f"{GPG} -d", "-o"),
    "openssl enc": (OPENSSL, f"{OPENSSL} -d", "-out"),
}


def sh(command):
    subprocess.run(command, shell=True, check=True)


def file_to_file(tool, direction, source, target):
    command, output = TOOLS[tool][direction], TOOLS[tool][2]
    return f"{command} {output} {target} {'-in ' if output == '-out' else ''}{source}"


def race(title, commands, rounds, prepare="rm -rf out"):
    """Prints and returns each command's median time, with its ratio to the first."""
    times = {name: [] for name in commands}
    for turn in range(rounds):
        names = [*commands][turn % len(commands):] + [*commands][:turn % len(commands)]
        lines = [f"sh -c '{c}'" if set(c) & set("|&*") else c for c in map(commands.get, names)]
        options = ["-N", "--runs=1", "--style=none", "--export-json=run.json", "--prepare", prepare]
        subprocess.run(["hyperfine", *options, *lines], check=True, stderr=subprocess.DEVNULL)
        for name, result in zip(names, json.loads(Path("run.json").read_text())["results"]):
            times[name].append(result["mean"])
    sh("rm -rf out")

    medians = {name: statistics.median(runs) for name, runs in times.items()}
    first = next(iter(medians))
    print(f"\n| {title} | median, ms | range | time / {first} |\n|---|--:|--:|--:|")
    for name, runs in times.items():
        low, median, high = (round(1000 * t, 1 if t < 0.1 else None) for t in (min(runs), medians[name], max(runs)))
        print(f"| {name} | {median} | {low}-{high} | {medians[name] / medians[first]:.2f} |", flush=True)
    return medians


def set_up(size=GIB):
    sh(f"head -c {size} /dev/urandom > plain; echo passphrase > pw; xtink keygen -o key")
    sh("age-keygen -o identity 2> /dev/null; age-keygen -y identity > recipient")


def in_memory(args):
    set_up()
    sealed = {tool: f"plain.{i}" for i, tool in enumerate(TOOLS)}
    for tool, name in sealed.items():
        sh(file_to_file(tool, 0, "plain", name))
    copy = {"cp": "cp plain out"}
    encrypt = copy | {tool: file_to_file(tool, 0, "plain", "out") for tool in TOOLS}
    decrypt = copy | {tool: file_to_file(tool, 1, sealed[tool], "out") for tool in TOOLS}
    results = {
        "encrypt": race("encrypt 1 GiB in memory", encrypt, args.rounds, WARM),
        "decrypt": race("decrypt 1 GiB in memory", decrypt, args.rounds, WARM),
    }
    if args.chart:
        args.chart.write_text(chart(results))


def pipes(args):
    set_up()
    stages = {"cat": "cat"} | {tool: TOOLS[tool][0] for tool in TOOLS}
    race("encrypt 1 GiB between pipes", {n: f"cat plain | {c} | cat" for n, c in stages.items()}, args.rounds)


def on_disk(args):
    set_up()
    commands = {"dd conv=fsync": "dd if=plain of=out bs=1M conv=fsync"}
    for tool in TOOLS:
        commands[tool] = file_to_file(tool, 0, "plain", "out") + ("" if tool == "xtink" else " && sync out")
    race("encrypt 1 GiB to disk, flushed", commands, args.rounds, WARM)


def back_ends(args):
    set_up()
    names = [name for name in ("portable", "sse2", "avx2", "avx512", "neon")
             if subprocess.run(f"XTINK_BACKEND={name} xtink -V", shell=True, capture_output=True).returncode == 0]
    command = "xtink encrypt -j 1 -k key plain -o /dev/null"
    race("encrypt 1 GiB on one thread", {n: f"env XTINK_BACKEND={n} {command}" for n in names}, args.rounds)


def small_files(args):
    set_up(1024)
    commands = {"age": "age -R recipient -o out plain", "xtink": "xtink encrypt --no-sync -k key -o out plain"}
    race("encrypt 1 KiB", commands, 20 * args.rounds)

    sh("mkdir many; for i in $(seq 1000); do cp plain many/$i; done")
    encrypt, decrypt = (f"xtink {verb} --no-sync --passphrase-file pw -o out" for verb in ("encrypt", "decrypt"))
    sh(f"mkdir out; {encrypt} many/*; mv out sealed")
    fresh = "sh -c 'rm -rf out; mkdir out'"
    race("encrypt with a passphrase", {"1 file": f"{encrypt} many/1", "1,000 files": f"{encrypt} many/*"}, args.rounds, fresh)
    race("decrypt with a passphrase", {"1 file": f"{decrypt} sealed/1.xtk", "1,000 files": f"{decrypt} sealed/*"}, args.rounds, fresh)


def damage(args):
    set_up()
    sh("xtink encrypt -k key plain")
    # Ten places with bytes deleted, and the same file with its middle half zeroed.
    with open("plain.xtk", "rb") as source, open("light", "wb") as target:
        while block := source.read(GIB // 10 + 100_000):
            target.write(block[:5000] + block[5100:])
    sh("cp plain.xtk zeroed; dd if=/dev/zero of=zeroed bs=1M seek=256 count=512 conv=notrunc status=none")
    race("1 GiB in memory", {
        "decrypt": "xtink decrypt -k key plain.xtk -o out",
        "decrypt to /dev/null": "xtink decrypt -k key plain.xtk -o /dev/null",
        "verify": "xtink verify -k key plain.xtk",
        "recover, 10 deletions": "xtink recover -k key light -o out || test $? = 4",
        "recover, half zeroed": "xtink recover -k key zeroed -o out || test $? = 4",
    }, args.rounds, WARM)


def sizes(args):
    """What must not depend on the size of the file."""
    set_up(0)
    files = {"1 KiB": 1 << 10, "1 MiB": 1 << 20, "1 GiB": GIB, "10 GiB": 10 * GIB}
    print("\n| peak memory, KiB | encrypt | decrypt |\n|---|--:|--:|")
    for name, size in files.items():
        time = "/usr/bin/time -f %M -o"
        sh(f"truncate -s {size} plain; {time} e xtink encrypt -k key plain -o {size}.xtk")
        sh(f"{time} d xtink decrypt -k key {size}.xtk -o /dev/null")
        sh(f"xtink rekey -k key --new-passphrase-file pw --new-key key {size}.xtk")
        print(f"| {name} | {Path('e').read_text().strip()} | {Path('d').read_text().strip()} |")

    read = "xtink decrypt -k key --length 4K --offset"
    race("read 4 KiB from", {n: f"{read} {files[n] // 2} {files[n]}.xtk" for n in ("1 MiB", "10 GiB")}, 20 * args.rounds)
    rekey = "xtink rekey --passphrase-file pw --new-passphrase-file pw --new-key key"
    race("change the passphrase of", {n: f"{rekey} {files[n]}.xtk" for n in ("1 KiB", "10 GiB")}, args.rounds)


def chart(results):
    """Bars of seconds, as an SVG that reads on a light or a dark page."""
    longest = max(seconds for panel in results.values() for seconds in panel.values())
    height = 50 + 26 * (len(TOOLS) + 1)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" font-family="sans-serif" font-size="14">',
             f'<rect width="760" height="{height}" rx="6" fill="#fff"/>']
    for x, (title, panel) in zip((10, 390), results.items()):
        parts.append(f'<text x="{x + 92}" y="24" font-weight="bold">{title} 1 GiB, seconds</text>')
        for row, (name, seconds) in enumerate(sorted(panel.items(), key=lambda item: item[1])):
            y, width = 38 + 26 * row, round(220 * seconds / longest)
            colour = "#0b6bcb" if name == "xtink" else "#b4bcc6"
            parts += [f'<text x="{x + 84}" y="{y + 14}" text-anchor="end">{name}</text>',
                      f'<rect x="{x + 92}" y="{y}" width="{width}" height="18" fill="{colour}"/>',
                      f'<text x="{x + 98 + width}" y="{y + 14}">{seconds:.2f}</text>']
    return "\n".join(parts + ["</svg>\n"])


def main():
    groups = {group.__name__: group for group in (in_memory, pipes, on_disk, back_ends, small_files, damage, sizes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", default=groups, help=", ".join(groups))
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--memory", default="/dev/shm", help="a folder on tmpfs")
    parser.add_argument("--disk", default="/var/tmp", help="a folder on a disk")
    parser.add_argument("--chart", type=lambda path: Path(path).resolve(), help="where to draw in_memory")
    args = parser.parse_args()

    release = Path(__file__).resolve().parent.parent / "target" / "release"
    os.environ["PATH"] = f"{release}{os.pathsep}{os.environ['PATH']}"
    for name in args.groups:
        with tempfile.TemporaryDirectory(dir=args.disk if name in ("on_disk", "sizes") else args.memory) as folder:
            os.chdir(folder)
            groups[name](args)
            subprocess.run(["gpgconf", "--homedir", ".", "--kill", "gpg-agent"], check=False)
            os.chdir("/")


if __name__ == "__main__":
    main()
