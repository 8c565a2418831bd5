"""`serve` beside servers that send the plaintext, and have nothing to decrypt. All of it is on loopback."""

import contextlib
import os
import random
import re
import socket
import time
from pathlib import Path

from .bench import EARLIER, KIB, MIB, Bench, Times, next_line, random_file, running, sh

PROGRAMS = "curl nginx rclone"
RCLONE = "rclone, plaintext"
NGINX = "nginx, plaintext"
RANGE = 64 * KIB
CLIENTS = 16


def serving(bench: Bench) -> None:
    make_tree(bench)
    with contextlib.ExitStack() as servers:
        urls = start_servers(bench, servers)
        races = {name: race(bench, urls, requests) for name, requests in jobs(bench).items()}
        races[f"{CLIENTS} clients at once"] = race(bench, urls, parts_of_the_video(), "--parallel --parallel-immediate")
    bench.times("serving to curl", races)
    bench.target("one whole file: rclone / xtink", races["a video"].ratio(RCLONE, "xtink"), at_least=0.8)
    bench.no_slower_than_earlier("small files", races["2,000 small files"])


def make_tree(bench: Bench) -> None:
    """Makes `tree`, and the same as a mirror, a compressed mirror, an archive and a vault."""
    source = random.Random(1)
    os.makedirs("tree/many")
    for number in range(bench.size(10_000)):
        Path(f"tree/many/{number}").write_bytes(source.randbytes(source.randint(0, 16 * KIB)))
    random_file("tree/video", bench.size(300 * MIB))
    lines = [f"{source.randrange(10**9)} GET /page/{source.randrange(500)} 200 ok\n" for _ in range(200_000)]
    text = "".join(lines).encode()
    size = bench.size(100 * MIB)
    Path("tree/log").write_bytes((text * (size // len(text) + 1))[:size])
    sh("xtink encrypt -k key --recursive tree -o mirror")
    sh("xtink encrypt -k key --recursive -z tree -o compressed")
    sh("xtink encrypt -k key tree -o tree.tar.xtk")
    sh("env XDG_STATE_HOME=$PWD/state xtink backup --init -k key tree vault")


def start_servers(bench: Bench, servers: contextlib.ExitStack) -> dict[str, str]:
    """Each server's name, and the URL under which it has the tree."""

    def xtink(arguments: str, program: str = "xtink") -> str:
        command = f"exec env XDG_STATE_HOME=$PWD/state {program} serve -q -k key {arguments}"
        return next_line(servers.enter_context(running(command)))

    urls = {"xtink": xtink("mirror")}
    if bench.options.earlier:
        urls[EARLIER] = xtink("mirror", "xtink-earlier")
    urls["xtink, -z"] = xtink("compressed")
    urls["xtink, an archive"] = xtink("--browse tree.tar.xtk") + "tree/"
    urls["xtink, a vault"] = xtink("vault") + "tree/"
    rclone = servers.enter_context(running("exec rclone --config /dev/null serve http --addr 127.0.0.1:0 tree 2>&1"))
    while not (found := re.search(r"http://[\d.:]+/", next_line(rclone))):
        pass
    urls[RCLONE] = found[0]
    urls[NGINX] = start_nginx(servers)
    return urls


def start_nginx(servers: contextlib.ExitStack) -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    Path("nginx.conf").write_text(f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; sendfile on; keepalive_requests 100000;
            {" ".join(f"{kind}_temp_path temporary;" for kind in kinds)}
            server {{ listen 127.0.0.1:{port}; root tree; autoindex on; }}
        }}""")
    nginx = servers.enter_context(running("exec nginx -e stderr -p $PWD -c nginx.conf"))
    while nginx.poll() is None and not os.path.exists("nginx.pid"):
        time.sleep(0.01)
    return f"http://127.0.0.1:{port}/"


# A path in the tree, and the bytes of it that are asked for. Without any, that is all of it.
Request = tuple[str, range | None]


def jobs(bench: Bench) -> dict[str, list[Request]]:
    """The requests that one client sends in turn, on one connection."""
    source = random.Random(2)

    def seeks(path: str) -> list[Request]:
        starts = [source.randrange(os.path.getsize(f"tree/{path}") - RANGE) for _ in range(bench.size(300))]
        return [(path, range(start, start + RANGE)) for start in starts]

    return {
        "a video": [("video", None)],
        "a log": [("log", None)],
        "300 seeks in the video": seeks("video"),
        "2,000 small files": [(f"many/{number}", None) for number in range(bench.size(2000))],
        "a page of 10,000": [("many/", None)],
    }


def parts_of_the_video() -> list[Request]:
    share = os.path.getsize("tree/video") // CLIENTS
    return [("video", range(part * share, (part + 1) * share)) for part in range(CLIENTS)]


def race(bench: Bench, urls: dict[str, str], requests: list[Request], options: str = "") -> Times:
    commands = {}
    for number, (name, url) in enumerate(urls.items()):
        transfers = []
        for path, span in requests:
            transfer = f'url = "{url}{path}"\noutput = /dev/null\nfail\nnoproxy = 127.0.0.1\n'
            if span:
                transfer += f"range = {span.start}-{span.stop - 1}\n"
            transfers.append(transfer)
        Path(f"requests-{number}").write_text("next\n".join(transfers))
        commands[name] = f"curl -sS --fail-early {options} -K requests-{number}"
    return bench.race(commands, prepare="true")
