"""What every group shares: running commands, racing them fairly, and writing the tables."""

import contextlib
import os
import random
import shlex
import signal
import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
EARLIER = "xtink, earlier"
UNITS = {"s": 1, "ms": 1e3, "µs": 1e6}


def in_repository(path):
    """A path from the root of the repository, quoted for a command."""
    return shlex.quote(str(ROOT / path))


def arguments(command):
    """Leaves out the shell where it can, since that takes as long to start as some commands run."""
    needs_shell = set(command) & set("|&;<>*$")
    return ["bash", "-eo", "pipefail", "-c", command] if needs_shell else shlex.split(command)


def sh(command):
    """Runs a command, which must succeed, and returns what it printed."""
    options = dict(stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    return subprocess.run(arguments(command), **options).stdout.strip()


def seconds(command):
    start = time.perf_counter()
    sh(command)
    return time.perf_counter() - start


@contextlib.contextmanager
def running(command):
    """A command that runs, with its stdin and stdout on pipes, for as long as the block lasts."""
    options = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1, process_group=0)
    with subprocess.Popen(arguments(command), **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def next_line(process):
    if line := process.stdout.readline():
        return line.strip()
    raise subprocess.CalledProcessError(process.wait(), process.args)


def slow_server(options=""):
    """Serves the current folder on loopback. Its first line is its URL."""
    return running(f"python3 {in_repository('benches/slow_server.py')} . {options}")


def random_file(name, size):
    sh(f"head -c {size} /dev/urandom > {name}")


def random_tree(name, count, mean_size):
    """Files of random sizes, a hundred to a folder: NAME/0/0, NAME/0/1, NAME/1/100 and so on."""
    source = random.Random(1)
    for i in range(count):
        if i % 100 == 0:
            os.makedirs(f"{name}/{i // 100}")
        Path(f"{name}/{i // 100}/{i}").write_bytes(source.randbytes(source.randint(0, 2 * mean_size)))


class Times:
    """The result of a race: the seconds that each entrant took in each round."""

    def __init__(self, runs):
        self.runs = runs
        self.medians = {name: statistics.median(times) for name, times in runs.items()}

    def ratio(self, name, other):
        return self.medians[name] / self.medians[other]

    def quartiles(self, name):
        times = sorted(self.runs[name])
        return times[len(times) // 4], times[len(times) * 3 // 4]

    def cell(self, name, unit):
        """The median, half the distance between the quartiles, and the ratio to the first entrant."""
        if name not in self.runs:
            return ""
        (lower, upper), median, first = self.quartiles(name), self.medians[name], next(iter(self.runs))
        spread = (upper - lower) / 2 / median
        value = median * UNITS[unit]
        ratio = "" if name == first else f" ({self.ratio(name, first):.2f}×)"
        return f"{value:,.{1 if value < 100 else 0}f} ±{spread:.0%}{ratio}"


class Bench:
    """One run of one group: the options, and the Markdown so far."""

    def __init__(self, options):
        self.options, self.blocks, self.targets = options, [], []

    def size(self, full):
        """A size or a count, which --quick makes smaller."""
        return full // 50 if self.options.quick else full

    def with_earlier(self, commands):
        """Adds the earlier xtink, if there is one, with the command of this one."""
        if not self.options.earlier:
            return commands
        earlier = commands["xtink"].replace("xtink ", "xtink-earlier ")
        return {"xtink": commands["xtink"], EARLIER: earlier} | commands

    def race(self, entrants, prepare="rm -rf out", check=None, repeat=1, most_rounds=99):
        """Times each entrant once in every round, in a new order each time.

        An entrant is a command, or a function that returns seconds. `prepare` runs before each
        run, and `check` after those of the first round; neither is timed. A job too short to time
        once gives a `repeat`, and a run is then the mean of that many. A long one gives `most_rounds`.
        """

        def run(entrant):
            sh(prepare)
            return entrant() if callable(entrant) else seconds(entrant)

        # A virtual machine gives idle memory back to its host, and whoever touches it next pays
        # dearly. After this run, each output takes the pages that the one before it has just freed.
        run(next(iter(entrants.values())))
        runs = {name: [] for name in entrants}
        for turn in range(1 if self.options.quick else min(self.options.rounds, most_rounds)):
            for name in random.sample([*entrants], len(entrants)):
                runs[name].append(statistics.mean(run(entrants[name]) for _ in range(repeat)))
                if check and turn == 0:
                    sh(check)
        sh(prepare)
        return Times(runs)

    def table(self, head, rows):
        self.blocks.append(markdown_table(head, rows))

    def times(self, title, races, unit="ms"):
        """A table with a column for each race and a row for each entrant."""
        names = dict.fromkeys(name for race in races.values() for name in race.runs)
        rows = [[name, *(race.cell(name, unit) for race in races.values())] for name in names]
        self.table([f"{title}, {unit}", *races], rows)

    def target(self, what, measured, at_most=None, at_least=None):
        if at_least is None:
            goal, met = f"≤ {at_most}", measured <= at_most
        else:
            goal, met = f"≥ {at_least}", measured >= at_least
        figure = measured if isinstance(measured, int) else f"{measured:.2f}"
        self.targets.append([what, goal, figure, "yes" if met else "**no**"])

    def no_slower_than_earlier(self, what, race):
        if self.options.earlier:
            self.target(f"{what}: xtink / earlier", race.ratio("xtink", EARLIER), at_most=1)

    def markdown(self):
        targets = [markdown_table(["what", "target", "measured", "met"], self.targets)] if self.targets else []
        return "\n\n".join(self.blocks + targets)


def markdown_table(head, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in [head, *rows]]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(head) - 1), *lines[1:]])
