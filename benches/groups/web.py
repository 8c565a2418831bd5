"""Reading from a URL beside curl, and serving. All of it is on loopback."""

import functools
import os
import random
import re
import time
import urllib.request
from pathlib import Path

from .archives import folder_with_a_video
from .bench import KIB, MIB, next_line, random_file, random_tree, running, sh, slow_server

CURL = "curl, only downloading"


def urls(bench):
    random_file("plain", bench.size(256 * MIB))
    sh("xtink encrypt -k key plain")

    def commands(server):
        url = f"{next_line(server)}/plain.xtk"
        return {"xtink": f"xtink decrypt -k key {url} -o out", CURL: f"curl -sSf {url} -o out"}

    with slow_server("--delay-ms 50 --mb-per-second 25") as server:
        far = bench.race(commands(server))
    with slow_server() as server:
        near = bench.race(bench.with_earlier(commands(server)))
    bench.times("decrypt 256 MiB", {"no delay or cap": near, "50 ms a request, 25 MB/s a connection": far})
    bench.target("with the delay and the cap: curl / xtink", far.ratio(CURL, "xtink"), at_least=4)
    bench.no_slower_than_earlier("with neither", near)


def serve(bench):
    a_large_folder(bench)
    seeking(bench)


def a_large_folder(bench):
    random_tree("many", bench.size(10_000), KIB)
    # All in one folder, since that makes the longest page.
    for path in [*Path("many").glob("*/*")]:
        path.rename(f"many/{path.parent.name}-{path.name}.mp4")
    sh("xtink encrypt --recursive -k key many -o mirror")
    command, peaks = "ulimit -n 256; exec xtink serve -q -k key mirror", []

    def until_url():
        start = time.perf_counter()
        with running(command) as server:
            url = next_line(server)
            elapsed = time.perf_counter() - start
            for path in ("", "playlist.m3u", "0-1.mp4"):
                urllib.request.urlopen(url + path).read()
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]))
        return elapsed

    start = bench.race({"xtink": until_url}).medians["xtink"]
    bench.target("10,000 files under `ulimit -n 256`: ms until the URL", 1000 * start, at_most=1000)
    bench.target("the same, after the page and the playlist: peak MiB", max(peaks) / KIB, at_most=64)


def seeking(bench):
    folder_with_a_video(bench)
    sh("xtink encrypt -k key tree/video.mp4 -o video.mp4.xtk")
    size = os.path.getsize("tree/video.mp4")

    def first_byte(url):
        """Seeks as ffmpeg does: on a new connection, asking for all that follows."""
        request = urllib.request.Request(url, headers={"Range": f"bytes={random.randrange(size)}-"})
        start = time.perf_counter()
        with urllib.request.urlopen(request) as reply:
            reply.read(1)
            return time.perf_counter() - start

    own, member = "a file of its own", "a member of an archive"
    with (
        running("xtink serve -q -k key video.mp4.xtk") as file_server,
        running("xtink serve -q -k key --browse tree.tar.xtk") as archive_server,
    ):
        places = {own: next_line(file_server), member: next_line(archive_server) + "tree/video.mp4"}
        race = bench.race({name: functools.partial(first_byte, url) for name, url in places.items()}, repeat=30)
    bench.times("a video", {"first byte after a seek": race}, unit="µs")
    bench.target("first byte: a member / a file of its own", race.ratio(member, own), at_most=2)
