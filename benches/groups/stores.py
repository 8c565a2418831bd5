"""Objects and vaults in a SeaweedFS on loopback, beside rclone and restic."""

import contextlib
import json
import os
import socket
import statistics
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

from .bench import GIB, KIB, MIB, Bench, Times, in_repository, next_line, random_file, random_tree, running, seconds, sh
from .limits import cost
from .vaults import BACKUP, use_own_state_folder

KEY_ID, SECRET = "bench", "not-a-real-secret"
NEAR, FAR = "no delay", "50 ms a request"
ROUNDS = 3
RCLONE = "rclone, the plaintext"
CURL = "curl, only moving a tar of it"


class Store:
    """A running server, and a proxy in front of it that adds 50 ms to each request."""

    def __init__(self, url: str, proxy: subprocess.Popen[str]) -> None:
        self.proxy = proxy
        self.urls = {NEAR: url, FAR: next_line(proxy)}

    def curl(self, arguments: str, target: str, distance: str = NEAR) -> str:
        signing = f"--aws-sigv4 aws:amz:us-east-1:s3 -u {KEY_ID}:{SECRET} -H x-amz-content-sha256:UNSIGNED-PAYLOAD"
        return f"curl -sSf {signing} {arguments} {self.urls[distance]}/{target}"

    def empty_bucket(self, name: str) -> str:
        """A command that makes a bucket afresh. Only removing one gives its space back at once."""
        make, fill = self.curl("-X PUT", name), self.curl("-X PUT -d x", f"{name}/ready")
        return f"{self.curl('-X DELETE', name)} || true; {make}; {fill}"

    def traffic(self, job: Callable[[], object]) -> tuple[int, int]:
        """The requests that a job sends through the proxy, and the bytes that it gets back."""

        def take() -> tuple[int, int]:
            print(file=self.proxy.stdin)
            requests, size = next_line(self.proxy).split()
            return int(requests), int(size)

        take()
        job()
        return take()


@contextlib.contextmanager
def seaweedfs() -> Iterator[Store]:
    """Starts a server, and gives every command in the block its address and keys, and no others."""
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(8)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    names = [f"-{service}.port{kind}" for service in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    credentials = [{"accessKey": KEY_ID, "secretKey": SECRET}]
    identity = {"name": "bench", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    Path("s3.json").write_text(json.dumps({"identities": [identity]}))
    os.mkdir("weed")
    server = (
        "weed server -dir=weed -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none"
        " -master.volumeSizeLimitMB=1024 -volume.max=100 -s3 -s3.config=s3.json -s3.port.iceberg=0 "
        + " ".join(f"{name}={port}" for name, port in zip(names, ports))
    )
    url = f"http://127.0.0.1:{ports[0]}"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")} | {
        "AWS_ENDPOINT_URL": url,
        "AWS_ACCESS_KEY_ID": KEY_ID,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
        "RCLONE_CONFIG": os.devnull,
        "no_proxy": "127.0.0.1",
    }
    try:
        with (
            mock.patch.dict(os.environ, environment, clear=True),
            running(f"exec {server} &> weed.log"),
            running(f"python3 {in_repository('benches/slow_proxy.py')} {ports[0]} --delay-ms 50") as proxy,
        ):
            store = Store(url, proxy)
            sh(store.curl("--retry 60 --retry-delay 1 --retry-all-errors -X PUT", "kept"))
            sh(store.curl("--retry 60 --retry-delay 1 --retry-all-errors -X PUT -d x", "kept/ready"))
            yield store
    finally:
        # It always makes these there.
        for port in ports:
            for litter in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                litter.unlink()


def store_files(bench: Bench) -> None:
    random_file("plain", bench.size(GIB))
    races, peaks = {}, []
    with seaweedfs() as store:

        def race(distance: str, xtink: str, rclone: str, **options: str) -> Times:
            url = os.environ["AWS_ENDPOINT_URL"] = store.urls[distance]
            remote = f"':s3,provider=SeaweedFS,env_auth,no_check_bucket,endpoint=\"{url}\":new/plain'"

            def with_peak() -> float:
                elapsed, peak = cost(f"xtink {xtink} -k key")
                peaks.append(peak)
                return elapsed

            entrants = {"xtink": with_peak, RCLONE: f"rclone copyto {rclone.format(remote)}"}
            return bench.race(entrants, most_rounds=ROUNDS, **options)

        for distance in store.urls:
            prepare = store.empty_bucket("new")
            races[f"up, {distance}"] = race(distance, "encrypt plain -o s3://new/", "plain {}", prepare=prepare)
        sh("xtink encrypt -k key plain -o s3://new/ && rclone copy plain :s3,env_auth,no_check_bucket:new")
        for distance in store.urls:
            decrypt = "decrypt s3://new/plain.xtk -o out"
            races[f"down, {distance}"] = race(distance, decrypt, "{} out", check="cmp plain out")

        with running("xtink serve -q -k key s3://new/plain.xtk") as server:
            video = next_line(server)

            def seek(offset: int) -> None:
                request = urllib.request.Request(video, headers={"Range": f"bytes={offset}-{offset + 999}"})
                urllib.request.urlopen(request).read()

            seek(0)
            requests, size = store.traffic(lambda: seek(bench.size(GIB) // 2))

    bench.times("1 GiB and a store", races)
    for job, times in races.items():
        bench.target(f"{job}: rclone / xtink", times.ratio(RCLONE, "xtink"), at_least=1)
    bench.target("up or down: peak MiB", max(peaks), at_most=128)
    bench.target(f"a seek in a served video, which fetches {size // KIB} KiB: requests", requests, at_most=1)


def store_vaults(bench: Bench) -> None:
    use_own_state_folder()
    random_tree("tree", bench.size(5000), 28_000)
    random_file("tree/video.mp4", bench.size(256 * MIB))
    Path("password").write_text("passphrase")
    restic = "restic -q --password-file password --cache-dir cache -r"
    sh(f"{restic} empty init")
    key_time = statistics.median(seconds(f"{restic} empty --no-lock cat config") for _ in range(3))
    [key] = Path("empty/keys").iterdir()

    races = {}
    with seaweedfs() as store:

        def new_repository(bucket: str) -> str:
            files = ["config", f"keys/{key.name}"]
            return "; ".join(store.curl(f"-T empty/{file}", f"{bucket}/repo/{file}") for file in files)

        sh(f"{new_repository('kept')}; {restic} s3:{store.urls[NEAR]}/kept/repo backup tree")
        sh(f"{BACKUP} --init tree s3://kept/vault")
        # This shows the server's share of the time.
        sh("tar cf tree.tar tree; split -d -a 1 -n 8 tree.tar part; rm tree.tar")
        all_parts = "--parallel --parallel-immediate"
        sh(store.curl(f"{all_parts} -T part[0-7]", "kept/"))
        for distance, url in store.urls.items():
            os.environ["AWS_ENDPOINT_URL"] = url

            def without_key_time(command: str, url: str = url) -> Callable[[], float]:
                return lambda: seconds(f"{restic} s3:{url}/{command}") - key_time

            races[f"first backup, {distance}"] = bench.race({
                "xtink": f"{BACKUP} --init tree s3://new/vault",
                "restic": without_key_time("new/repo backup tree"),
                CURL: store.curl(f"{all_parts} -T part[0-7]", "new/", distance),
            }, prepare=f"{store.empty_bucket('new')}; {new_repository('new')}", most_rounds=ROUNDS)
            races[f"nothing to do, {distance}"] = bench.race({
                "xtink": f"{BACKUP} tree s3://kept/vault",
                "restic": without_key_time("kept/repo backup tree"),
            }, most_rounds=ROUNDS)
            races[f"full restore, {distance}"] = bench.race({
                "xtink": "xtink extract -k key s3://kept/vault -o out",
                "restic": without_key_time("kept/repo restore latest --target out"),
                CURL: store.curl(f"{all_parts} --create-dirs -o out/#1", "kept/part[0-7]", distance),
            }, check="test -e out/0 || diff -r tree out/tree", most_rounds=ROUNDS)

        one_file = {
            "xtink": "xtink extract -k key s3://kept/vault tree/0/7 -o -",
            "restic, with its cache": f"{restic} s3:{store.urls[FAR]}/kept/repo dump latest tree/0/7",
        }
        rows = []
        for name, command in one_file.items():
            requests, size = store.traffic(partial(sh, f"{command} | cmp - tree/0/7"))
            rows.append([name, requests, size // KIB])

    for distance in store.urls:
        jobs = {job.removesuffix(f", {distance}"): race for job, race in races.items() if job.endswith(distance)}
        bench.times(f"a vault in a store, {distance}", jobs)
    bench.table(["one small file from that vault", "requests", "KiB fetched"], rows)
    for job, race in races.items():
        bench.target(f"{job}: restic / xtink", race.ratio("restic", "xtink"), at_least=2)
