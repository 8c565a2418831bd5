"""A small server that is backed up every night, beside restic; and a huge disk image."""

import random
import sqlite3
import statistics
import sysconfig
from pathlib import Path

from .bench import GIB, KIB, MIB, Bench, Times, seconds, sh
from .limits import cost
from .vaults import BACKUP, size_of, use_own_state_folder

PROGRAMS = "restic sqlite3"
RESTIC = "restic -q --password-file password --cache-dir cache -r repo"
BLOCK = 4 * KIB


class Server:
    """Text files, a mail spool, a SQLite database, its dump and a disk image, in the folder `srv`.

    All the text is from Python's own library. `scale` is about the MiB of each of the large files.
    """

    def __init__(self, scale: int) -> None:
        self.random = random.Random(1)
        self.scale = scale
        sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
        texts = [source.read_text(errors="replace") for source in sources]
        self.lines = [line for text in texts for line in text.splitlines(keepends=True)]

        Path("srv/text").mkdir(parents=True)
        self.texts = [Path("srv/text", source.name) for source in sources[: 8 * scale]]
        for path, text in zip(self.texts, texts):
            path.write_text(text)
        self.mails = [self.mail() for _ in range(400 * scale)]
        self.database = sqlite3.connect("srv/app.db")
        self.database.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, owner, body)")
        self.database.execute("CREATE INDEX by_owner ON notes (owner)")
        self.insert_rows(2000 * scale)
        self.blocks = 2 * scale * MIB // BLOCK
        Path("srv/disk.img").write_bytes(b"".join(self.block() for _ in range(self.blocks)))
        self.save()

    def text(self, lines: int) -> str:
        start = self.random.randrange(len(self.lines) - lines)
        return "".join(self.lines[start : start + lines])

    def mail(self) -> bytes:
        header = f"From user{self.random.randrange(100)}\nMessage-ID: <{self.random.randbytes(12).hex()}>\n\n"
        return (header + self.text(self.random.randint(10, 130)) + "\n").encode()

    def block(self) -> bytes:
        """Half of an image's blocks are text, a tenth don't compress, and the rest are free."""
        kind = self.random.random()
        if kind < 0.1:
            return self.random.randbytes(BLOCK)
        text = self.text(150).encode() if kind < 0.6 else b""
        return text[:BLOCK].ljust(BLOCK, b"\0")

    def insert_rows(self, count: int) -> None:
        rows = [(self.random.randrange(50), self.text(12)) for _ in range(count)]
        self.database.executemany("INSERT INTO notes (owner, body) VALUES (?, ?)", rows)

    def save(self) -> None:
        self.database.commit()
        Path("srv/spool").write_bytes(b"".join(self.mails))
        sh("sqlite3 srv/app.db '.output srv/app.sql' .dump")

    def live_for_a_day(self) -> None:
        """Makes about one small change, at a random place, for each two MiB of each file."""
        changes = max(1, self.scale // 2)
        with open("srv/disk.img", "r+b") as image:
            for _ in range(2 * changes):
                image.seek(BLOCK * self.random.randrange(self.blocks))
                image.write(self.block())
        for _ in range(changes):
            del self.mails[self.random.randrange(len(self.mails))]
            self.mails += [self.mail(), self.mail()]
            row = self.random.randrange(2000 * self.scale)
            self.database.execute("UPDATE notes SET body = ? WHERE id = ?", (self.text(12), row))
        self.insert_rows(4 * changes)
        for path in self.random.sample(self.texts, 2):
            path.write_text(path.read_text() + self.text(5))
        self.save()


def month(bench: Bench) -> None:
    use_own_state_folder()
    server = Server(1 if bench.options.quick else 24)
    Path("password").write_text("passphrase")
    sh(f"{RESTIC} init")
    key_time = statistics.median(seconds(f"{RESTIC} --no-lock cat config") for _ in range(5))
    sh(f"{RESTIC} backup srv; {BACKUP} --init srv vault")
    first = {"xtink": size_of("vault"), "restic": size_of("repo")}

    commands = {"xtink": (f"{BACKUP} srv vault", 0.0), "restic": (f"{RESTIC} backup srv", key_time)}
    runs: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(2 if bench.options.quick else 29):
        server.live_for_a_day()
        sh("sync -f .")
        for name in random.sample([*commands], len(commands)):
            command, deducted = commands[name]
            runs[name].append(seconds(command) - deducted)
    night = Times(runs)
    last = {"xtink": size_of("vault"), "restic": size_of("repo")}

    # restic flushes what it backs up, and not what it restores.
    restore = bench.race({
        "xtink": "xtink extract -k key vault -o out",
        "restic": lambda: seconds(f"{RESTIC} restore latest --target out && sync -f out") - key_time,
    }, prepare="rm -rf out; sync -f .", check="diff -r srv out/srv")

    title = f"a server of {size_of('srv') / 1e6:.0f} MB"
    rows = [[name, f"{first[name] / 1e6:.1f}", f"{last[name] / 1e6:.1f}"] for name in commands]
    bench.table([f"{title}, MB stored", "night 1", "night 30"], rows)
    bench.times(title, {"a night's backup": night, "restoring the last night": restore})
    bench.target("room after thirty nights: restic / xtink", last["restic"] / last["xtink"], at_least=4)
    bench.target("a night's backup: restic / xtink", night.ratio("restic", "xtink"), at_least=2)
    bench.target("restoring the last night: restic / xtink", restore.ratio("restic", "xtink"), at_least=2)


def year(bench: Bench) -> None:
    use_own_state_folder()
    server = Server(1 if bench.options.quick else 6)
    sh(f"{BACKUP} --init srv year")
    for _ in range(bench.size(364)):
        server.live_for_a_day()
        sh(f"{BACKUP} --no-sync srv year")
    sh(f"{BACKUP} --init srv fresh")
    restore = bench.race({
        "a fresh vault": "xtink extract -k key fresh -o out",
        "after 365 nights": "xtink extract -k key year -o out",
    }, prepare="rm -rf out; sync -f .", check="diff -r srv out/srv", repeat=3)
    bench.times(f"a server of {size_of('srv') / 1e6:.0f} MB, from", {"restoring": restore})
    slowdown = restore.ratio("after 365 nights", "a fresh vault")
    bench.target("restoring: after 365 nights / a fresh vault", slowdown, at_most=2)


def image(bench: Bench) -> None:
    """The image is sparse, with 32 MiB of random data in each GiB."""
    use_own_state_folder()
    jobs = {
        "first backup": ("true", f"{BACKUP} --init disk vault"),
        "one block changed": ("echo changed | dd of=disk/image conv=notrunc 2> /dev/null", f"{BACKUP} disk vault"),
        "full restore": ("rm -r disk", "xtink extract -k key vault"),
    }
    sizes = [10, 100]
    costs: dict[str, list[tuple[float, float]]] = {job: [] for job in jobs}
    source = random.Random(1)
    for gibibytes in sizes:
        Path("disk").mkdir()
        with open("disk/image", "wb") as file:
            for index in range(gibibytes):
                file.seek(index * GIB)
                file.write(source.randbytes(bench.size(32 * MIB)))
            file.truncate(gibibytes * GIB)
        for job, (change, command) in jobs.items():
            sh(f"{change}; sync -f .")
            costs[job].append(cost(command))
        sh("rm -r disk vault")
    rows = [[job, *(f"{time:.2f} s, {peak:.0f} MiB" for time, peak in runs)] for job, runs in costs.items()]
    bench.table(["a sparse disk image", *(f"{size} GiB" for size in sizes)], rows)
    bench.target("100 GiB: peak MiB", max(runs[1][1] for runs in costs.values()), at_most=512)
    worst = max(runs[1][0] / runs[0][0] for runs in costs.values())
    bench.target("ten times the image: the most that any job's time grows", worst, at_most=15)
