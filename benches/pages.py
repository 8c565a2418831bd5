#!/usr/bin/env python3
"""Times serve's pages in headless Chromium: benches/pages.py [XTINK]. It also needs ffmpeg."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

XTINK = os.path.abspath(sys.argv[1] if len(sys.argv) > 1 else "target/release/xtink")
CHROMIUM = """exec chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile --no-proxy-server \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \
    --remote-debugging-pipe 3<&0 4>&1 > /dev/null 2>&1"""
RUNS = 7
DRAWN = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
# A word is typed and rubbed out again. The result is the time of each key.
TYPING = f"""const input = document.querySelector('input'), times = [], word = 'scan 123';
    for (let step = 1; step <= 2 * word.length; step++) {{
        const start = performance.now();
        input.value = word.slice(0, word.length - Math.abs(word.length - step));
        input.dispatchEvent(new Event('input'));
        {DRAWN};
        times.push(performance.now() - start);
    }}
    return times"""


class Chromium:
    """Driven by its DevTools protocol, over a pipe."""

    def __init__(self):
        self.process = subprocess.Popen(CHROMIUM, shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.session = b"", {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Page.enable")

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read1() or sys.exit("Chromium has ended")
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self.process.stdin.write(json.dumps(dict(id=1, method=method, params=params, **self.session)).encode() + b"\0")
        self.process.stdin.flush()
        return next(message for message in iter(self.receive, None) if "id" in message)["result"]

    def open(self, url):
        self.call("Page.navigate", url=url)
        while self.receive().get("method") != "Page.loadEventFired":
            pass

    def run(self, body):
        function = f"(async () => {{ {body} }})()"
        return self.call("Runtime.evaluate", expression=function, awaitPromise=True, returnByValue=True)["result"]["value"]


def make_mirror():
    script = f"""ffmpeg -v error -f lavfi -i testsrc2=size=1600x1200 -frames:v 1 a.jpg; seq 1000 > a.txt
        {XTINK} keygen -o key; {XTINK} encrypt -k key a.jpg a.txt; mkdir -p mirror/files mirror/photos"""
    subprocess.run(script, shell=True, check=True, capture_output=True)
    for number in range(10_000):
        word = ["scan", "invoice", "letter", "minutes"][number % 4]
        shutil.copy("a.txt.xtk", f"mirror/files/{word} {number}.txt.xtk")
    for number in range(2_000):
        os.link("a.jpg.xtk", f"mirror/photos/{number}.jpg.xtk")


def measure(browser, url, width):
    browser.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=width < 400)
    loads, keys, searches = [], [], []
    for _ in range(RUNS):
        browser.open(url)
        browser.open(url + "files/")
        loads.append(browser.run(f"{DRAWN}; return performance.now()"))
        keys += browser.run(TYPING)
        searches.append(browser.run("const start = performance.now(); window.find('absent'); return performance.now() - start"))
    browser.open(url + "photos/")
    time.sleep(3)
    return {
        "10,000 files: ms until all is loaded and drawn": statistics.median(loads),
        "ms for a key in the filter": statistics.median(keys),
        "the same, for the slowest key": max(keys),
        "ms for the browser's own search of the page": statistics.median(searches),
        "2,000 photos: how many are fetched at first": browser.run("return performance.getEntriesByType('resource').length"),
    }


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    os.chdir(folder)
    make_mirror()
    server = subprocess.Popen([XTINK, "serve", "-q", "-k", "key", "mirror"], stdout=subprocess.PIPE, text=True)
    browser = Chromium()
    try:
        url = server.stdout.readline().strip()
        desktop, phone = measure(browser, url, 1280), measure(browser, url, 390)
    finally:
        server.terminate()
        browser.process.communicate()
    print("| | 1,280 pixels wide | 390 |\n|---|--:|--:|")
    for name in desktop:
        print(f"| {name} | {desktop[name]:,.0f} | {phone[name]:,.0f} |")
