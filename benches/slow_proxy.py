#!/usr/bin/env python3
"""Passes HTTP/1.1 requests to a port on loopback, each after a delay, as if it were far away.

It prints its URL as the first line of stdout. For each line on its stdin it prints the requests
that it has passed and the bytes of their replies, and sets both back to zero. It needs Linux.
"""

import argparse
import contextlib
import os
import re
import socket
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from fcntl import F_SETPIPE_SZ, fcntl

STEP = 1 << 20
counts: Counter[str] = Counter()


def splice(source: socket.socket, sink: socket.socket, limit: int) -> Iterator[int]:
    """Moves up to `limit` bytes without copying them, so that the proxy is not what is measured."""
    out_of, into = os.pipe()
    try:
        fcntl(into, F_SETPIPE_SZ, STEP)
        while limit and (length := os.splice(source.fileno(), into, min(limit, STEP))):
            limit -= length
            yield length
            while length:
                length -= os.splice(out_of, sink.fileno(), length)
    finally:
        os.close(out_of)
        os.close(into)


def read_head(client: socket.socket) -> bytes:
    """A request's first line and its fields, or nothing if the client has hung up."""
    head = b""
    while waiting := client.recv(8192, socket.MSG_PEEK):
        end = (head + waiting).find(b"\r\n\r\n")
        if end >= 0:
            return head + client.recv(end + 4 - len(head))
        head += client.recv(len(waiting))
    return b""


def pass_replies(server: socket.socket, client: socket.socket) -> None:
    with contextlib.suppress(OSError):
        for length in splice(server, client, sys.maxsize):
            counts["bytes"] += length
        client.shutdown(socket.SHUT_RDWR)


def pass_requests(client: socket.socket, port: int, delay: float) -> None:
    with client, socket.create_connection(("127.0.0.1", port)) as server:
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        replies = threading.Thread(target=pass_replies, args=(server, client), daemon=True)
        replies.start()
        with contextlib.suppress(OSError):
            while head := read_head(client):
                counts["requests"] += 1
                time.sleep(delay)
                server.sendall(head)
                if length := re.search(rb"(?im)^content-length: *(\d+)", head):
                    sum(splice(client, server, int(length[1])))
        with contextlib.suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)
        replies.join()


def accept(listener: socket.socket, port: int, delay: float) -> None:
    while True:
        client, _ = listener.accept()
        threading.Thread(target=pass_requests, args=(client, port, delay), daemon=True).start()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int)
    parser.add_argument("--delay-ms", type=float, default=0)
    options = parser.parse_args()
    listener = socket.create_server(("127.0.0.1", 0), backlog=128)
    arguments = (listener, options.port, options.delay_ms / 1000)
    threading.Thread(target=accept, args=arguments, daemon=True).start()
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    for _ in sys.stdin:
        print(counts["requests"], counts["bytes"], flush=True)
        counts.clear()


if __name__ == "__main__":
    main()
