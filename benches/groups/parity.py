"""Parity at 5%, beside no parity and par2."""

import os

from .bench import KIB, MIB, random_file, sh

WITH, WITHOUT = "with parity", "without"
ENCRYPT = "xtink encrypt -k key"


def parity(bench):
    beside_none(bench)
    beside_par2(bench)


def seal_both_ways(size):
    random_file("plain", size)
    sh(f"{ENCRYPT} -f plain -o bare.xtk; {ENCRYPT} -f --parity 5% plain -o paged.xtk")


def beside_none(bench):
    seal_both_ways(bench.size(256 * MIB))
    races = {
        "encrypt": bench.race({WITHOUT: f"{ENCRYPT} plain -o out", WITH: f"{ENCRYPT} --parity 5% plain -o out"}),
        "decrypt": bench.race(
            {WITHOUT: "xtink decrypt -k key bare.xtk -o out", WITH: "xtink decrypt -k key paged.xtk -o out"},
            check="cmp plain out",
        ),
    }
    bench.times("256 MiB, with and without parity", races)
    bench.target("size: % more", 100 * (os.path.getsize("paged.xtk") / os.path.getsize("bare.xtk") - 1), at_most=8)
    for job, race in races.items():
        bench.target(f"{job}: with parity / without", race.ratio(WITH, WITHOUT), at_most=1.5)


def beside_par2(bench):
    """par2 is given a file that is already encrypted."""
    size = bench.size(256 * MIB)
    seal_both_ways(size)
    par2_create = "par2 create -qq -r5"
    create = bench.race(
        {"xtink": f"{ENCRYPT} --parity 5% plain -o out", "par2": f"{par2_create} out.par2 bare.xtk"},
        prepare="rm -f out*",
    )

    sh(f"mkdir damaged; cp bare.xtk paged.xtk damaged; {par2_create} damaged/bare.par2 damaged/bare.xtk")
    for name in ("damaged/bare.xtk", "damaged/paged.xtk"):
        with open(name, "r+b") as file:
            for quarter in range(4):
                file.seek(size // 4 * quarter)
                file.write(bytes(4 * KIB))
    repair = bench.race(
        {"xtink": "xtink repair out/paged.xtk", "par2": "par2 repair -qq out/bare.par2"},
        prepare="rm -rf out; cp -r damaged out",
        check="cmp out/paged.xtk paged.xtk || cmp out/bare.xtk bare.xtk",
    )

    bench.times("256 MiB, beside par2", {"add parity": create, "repair four bad sectors": repair})
    bench.target("add parity: par2 / xtink, which also encrypts", create.ratio("par2", "xtink"), at_least=20)
    bench.target("repair: par2 / xtink", repair.ratio("par2", "xtink"), at_least=10)
