#!/usr/bin/env python3
"""Serves a folder on loopback, by byte ranges, as a server far away would.

It prints its URL as the first line of stdout and runs until it is stopped. A GET of /.counts
returns JSON with the requests answered, the bytes sent and the most replies that were under way at
once, and sets all three back to zero.
"""

import argparse
import json
import os
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

# A capped connection sends this much and then waits for its turn. One with no cap sends more at a
# time, so that the server is never what is measured.
CAPPED_STEP = 256 << 10
FREE_STEP = 8 << 20


class Counts:
    def __init__(self):
        self.lock = threading.Lock()
        self.requests = self.bytes = self.under_way = self.most_at_once = 0

    def add(self, requests=0, sent=0, under_way=0):
        with self.lock:
            self.requests += requests
            self.bytes += sent
            self.under_way += under_way
            self.most_at_once = max(self.most_at_once, self.under_way)

    def take(self):
        with self.lock:
            counts = dict(requests=self.requests, bytes=self.bytes, most_at_once=self.most_at_once)
            self.requests = self.bytes = self.most_at_once = 0
            return counts


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            pass  # A client that has what it needs just hangs up.

    def log_message(self, *_):
        pass

    def do_GET(self):
        name = unquote(urlsplit(self.path).path).lstrip("/")
        path = (options.folder / name).resolve()
        if name == ".counts":
            body = json.dumps(counts.take()).encode()
            self.send_head(200, len(body))
            self.wfile.write(body)
        elif path.is_relative_to(options.folder.resolve()) and path.is_file():
            counts.add(requests=1, under_way=1)
            try:
                time.sleep(options.delay_ms / 1000)
                with path.open("rb") as file:
                    self.send_file(file)
            finally:
                counts.add(under_way=-1)
        else:
            self.send_head(404, 0)

    def send_head(self, status, length, fields=()):
        self.send_response(status)
        for name, value in [("Content-Length", length), *fields]:
            self.send_header(name, value)
        self.end_headers()

    def send_file(self, file):
        stat = os.fstat(file.fileno())
        status, start, end = 200, 0, stat.st_size
        fields = [("ETag", f'"{stat.st_mtime_ns:x}"'), ("Accept-Ranges", "bytes")]
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            status, start, end = 206, int(wanted[1]), min(end, int(wanted[2] or end) + 1)
            if start >= end:
                return self.send_head(416, 0, [("Content-Range", f"bytes */{stat.st_size}")])
            fields.append(("Content-Range", f"bytes {start}-{end - 1}/{stat.st_size}"))
        self.send_head(status, end - start, fields)

        began = time.monotonic()
        step = CAPPED_STEP if options.mb_per_second else FREE_STEP
        for offset in range(start, end, step):
            length = min(step, end - offset)
            if options.mb_per_second:
                due = began + (offset + length - start) / (options.mb_per_second * 1e6)
                time.sleep(max(0, due - time.monotonic()))
            counts.add(sent=self.connection.sendfile(file, offset, length))


class Server(ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--delay-ms", type=float, default=0, help="added to each request")
    parser.add_argument("--mb-per-second", type=float, help="the cap for each connection")
    options, counts = parser.parse_args(), Counts()
    with Server(("127.0.0.1", 0), Handler) as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
