"""What `xtink share` makes, in headless Chromium, from nginx on loopback."""

import contextlib
import json
import os
import random
import shutil
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .bench import GIB, MIB, ROOT, Bench, random_file, running, sh

AGE = "age-encryption"
OURS = ["xtink, in place", "xtink, into new memory"]
CHROMIUM = f"""exec chromium --headless {"--no-sandbox" if os.geteuid() == 0 else ""} --disable-gpu --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync --no-proxy-server \
    --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir=profile --mute-audio \
    --remote-debugging-pipe 3<&0 4>&1 > /dev/null 2>&1"""

# Both get the file from memory, as a stream of the same chunks, and their output is counted and dropped.
# age puts each chunk in new memory, as a site must too for a player or a download.
DECRYPTORS = """
const age = await import("age-encryption");
const fetched = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
function* chunks(bytes, start, end) {
    for (end = Math.min(end, bytes.length); start < end; start += 65536) yield bytes.subarray(start, Math.min(end, start + 65536));
}
const identity = await age.generateX25519Identity();
const encrypter = new age.Encrypter();
encrypter.addRecipient(await age.identityToRecipient(identity));
const forAge = await encrypter.encrypt(await fetched("plain"));
const forXtink = await fetched("plain.xtk");
const cipher = await Cipher.load((await fetched("xtink.wasm")).toBase64());
cipher.setKey(key);

async function xtink(keep) {
    const file = await SealedFile.open(cipher, (start, end) => chunks(forXtink, start, end));
    return file.read(0, Infinity, keep);
}
window.plaintexts = {
    "xtink, in place": () => xtink((view) => view),
    "xtink, into new memory": () => xtink((view) => view.slice()),
    async "age-encryption"() {
        const decrypter = new age.Decrypter();
        decrypter.addIdentity(identity);
        const source = chunks(forAge, 0, Infinity);
        const pull = (stream) => { const { done, value } = source.next(); done ? stream.close() : stream.enqueue(value); };
        return decrypter.decrypt(new ReadableStream({ pull }));
    },
};"""

DECRYPT = """
const start = performance.now();
let length = 0;
for await (const chunk of await plaintexts[name]()) length += chunk.length;
if (length !== size) throw new Error(`${name} gave ${length} bytes`);
return (performance.now() - start) / 1000;"""

# The film is paused, as when someone drags the slider.
SEEK = """
const video = document.querySelector("video");
const start = performance.now();
video.currentTime = Math.floor(place * video.duration);
await new Promise((done, fail) => { video.onseeked = done; video.onerror = fail; });
return (performance.now() - start) / 1000;"""

UNLOCK = """
document.querySelector("input").value = passphrase;
const start = performance.now();
document.querySelector("form").requestSubmit();
while (!document.querySelector("pre")) await new Promise((done) => setTimeout(done, 5));
return (performance.now() - start) / 1000;"""


class Chromium:
    """One tab, driven by the DevTools protocol over a pipe."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.unread = b""
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(dict(id=1, method=method, params=params, **self.session)).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self.unread:
                if not (more := os.read(self.process.stdout.fileno(), MIB)):
                    raise OSError("Chromium has ended")
                self.unread += more
            message, self.unread = self.unread.split(b"\0", 1)
            if "id" in (reply := json.loads(message)):
                return reply.get("result", {})

    def run(self, body: str, **values: Any) -> Any:
        """The result of the body of an async function, which has `values` as its arguments."""
        expression = f"(async ({{{', '.join(values)}}}) => {{ {body} }})({json.dumps(values)})"
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise OSError(reply["result"].get("description"))
        return reply.get("result", {}).get("value")

    def open(self, url: str, condition: str) -> None:
        """Loads a page afresh, and waits until a condition holds on it."""
        self.call("Page.navigate", url="about:blank")
        self.call("Page.navigate", url=url)
        for _ in range(3000):
            if self.run(f"return document.readyState == 'complete' && Boolean({condition})"):
                return
            time.sleep(0.01)
        raise OSError(f"{url} never had {condition}")


@contextlib.contextmanager
def nginx() -> Iterator[str]:
    """Serves the current folder, and logs the length of each reply. Gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    temporary = "".join(f"{kind}_temp_path tmp;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    Path("nginx.conf").write_text(f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ {temporary} log_format sizes $body_bytes_sent; access_log sizes.log sizes;
            types {{ text/html html; text/javascript js; video/mp4 mp4; }}
            server {{ listen 127.0.0.1:{port}; root .; }} }}""")
    with running(f"nginx -e nginx.log -p {Path.cwd()} -c nginx.conf"):
        time.sleep(0.3)
        yield f"http://127.0.0.1:{port}"


def share(bench: Bench) -> None:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with nginx() as url, subprocess.Popen(CHROMIUM, shell=True, **pipes) as process:
        browser = Chromium(process)
        try:
            decrypting(bench, browser, url)
            seeking(bench, browser, url)
            unlocking(bench, browser)
        finally:
            browser.session = {}
            browser.call("Browser.close")


def decrypting(bench: Bench, browser: Chromium, url: str) -> None:
    size = bench.size(256 * MIB)
    random_file("plain", size)
    sh("xtink encrypt -k key plain")
    sh(f"npm install --silent --ignore-scripts --prefix . {AGE}@0.3.1")
    for name in ["cipher.js", "sealed.js", "xtink.wasm"]:
        shutil.copy(ROOT / "src/share/browser" / name, name)
    imports = {f"{scope}/": f"/node_modules/{scope}/" for scope in ["@noble", "@scure"]}
    imports |= {AGE: f"/node_modules/{AGE}/dist/index.js", "@scure/base": "/node_modules/@scure/base/index.js"}
    Path("race.html").write_text(f"""<script type="importmap">{json.dumps({"imports": imports})}</script>
        <script src="cipher.js"></script><script src="sealed.js"></script>""")

    browser.open(f"{url}/race.html", "typeof SealedFile != 'undefined'")
    browser.run(DECRYPTORS, key=Path("key").read_text().split()[-1])

    def decrypt(name: str) -> Callable[[], float]:
        return lambda: browser.run(DECRYPT, name=name, size=size)

    race = bench.race({name: decrypt(name) for name in [*OURS, AGE]})
    bench.times("in Chromium", {"decrypt 256 MiB": race})
    for name in OURS:
        bench.target(f"decrypting: {AGE} / {name}", race.ratio(AGE, name), at_least=4)
    sh("rm plain plain.xtk")


def seeking(bench: Bench, browser: Chromium, url: str) -> None:
    """The film is 720p at 8 Mbit/s, with a key frame every two seconds. It repeats one short clip."""
    sh("ffmpeg -v error -f lavfi -i testsrc2=size=1280x720:rate=24,noise=alls=12:allf=t -f lavfi -i sine -t 4 "
       "-c:v libx264 -preset ultrafast -b:v 8M -g 48 -pix_fmt yuv420p clip.mp4")
    repeats = bench.size(2 * GIB) // os.path.getsize("clip.mp4")
    sh(f"ffmpeg -v error -stream_loop {repeats} -i clip.mp4 -c copy film.mp4")
    link = sh("xtink share film.mp4 --site site")
    Path("plain.html").write_text('<video src="film.mp4" controls autoplay></video>')
    pages = {"a site": f"{url}/site/{link}", "the plain film": f"{url}/plain.html"}
    sent: dict[str, list[float]] = {name: [] for name in pages}

    def bytes_for(name: str, places: list[float]) -> tuple[list[float], int]:
        """Opens the film and seeks to each place. Gives the times, and all that nginx has sent."""
        os.truncate("sizes.log", 0)
        browser.open(pages[name], "document.querySelector('video')?.readyState >= 2")
        browser.run("document.querySelector('video').pause()")
        times = []
        # The player is left to fill its buffer each time, and that counts as the seek's bytes.
        time.sleep(0.4)
        for place in places:
            times.append(browser.run(SEEK, place=place))
            time.sleep(0.4)
        # A reply is logged only once it has ended.
        browser.run("const video = document.querySelector('video'); video.removeAttribute('src'); video.load()")
        time.sleep(0.2)
        return times, sum(map(int, Path("sizes.log").read_text().split()))

    def seek(name: str) -> Callable[[], float]:
        # Both films are sought at the same places.
        source = random.Random(1)
        _, to_open = bytes_for(name, [])

        def run() -> float:
            times, total = bytes_for(name, [source.random() for _ in range(5)])
            sent[name].append((total - to_open) / len(times))
            return statistics.mean(times)

        return run

    race = bench.race({name: seek(name) for name in pages})
    medians = {name: statistics.median(sizes) for name, sizes in sent.items()}
    bench.times("a film of 2 GiB", {"a seek, to the first frame": race})
    bench.table(["a film of 2 GiB", "MiB sent for a seek"], [[name, f"{size / MIB:.1f}"] for name, size in medians.items()])
    bench.target("a seek's time: a site / the plain film", race.ratio(*pages), at_most=1.5)
    bench.target("a seek's bytes: a site / the plain film", medians["a site"] / medians["the plain film"], at_most=1.5)


def unlocking(bench: Bench, browser: Chromium) -> None:
    Path("note.txt").write_text("a note")
    passphrase = sh("xtink share note.txt")

    def unlock() -> float:
        browser.open(Path("note.txt.html").resolve().as_uri(), "document.querySelector('form:not([hidden])')")
        return browser.run(UNLOCK, passphrase=passphrase)

    seconds = bench.race({"xtink": unlock}).medians["xtink"]
    bench.target("a page: seconds from its passphrase to its file", seconds, at_most=2)
