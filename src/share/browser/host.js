// Fetches ranges of a site's files from the host that it is on.

class Host {
  /** Whether it has answered a request for a range with the whole file. */
  ignoresRanges = false;

  /**
   * @param {string} name
   * @returns {Source}
   */
  source(name) {
    return (start, end, signal) => this.read(name, start, end, signal);
  }

  /**
   * A reply that stops early is followed by a request for the rest, as long as each gains something.
   * @param {string} name
   * @param {number} start
   * @param {number} end
   * @param {AbortSignal} [signal]
   */
  async *read(name, start, end, signal) {
    while (start < end) {
      const reply = await request(name, start, end, signal);
      // The range starts past the file's end. Whether that end is right is for the records to say.
      if (reply.status === 416 || !reply.body) return;
      const isWholeFile = reply.status !== 206;
      this.ignoresRanges ||= isWholeFile;
      const size = reply.headers.get("Content-Range")?.match(/\/(\d+)$/);
      if (size) end = Math.min(end, Number(size[1]));

      const asked = start;
      const reader = reply.body.getReader();
      let offset = isWholeFile ? 0 : start;
      try {
        // Leaving a reply before its end would close the connection.
        while (offset < end || !isWholeFile) {
          const result = await reader.read().catch(() => null);
          if (result?.done && isWholeFile) return;
          if (!result?.value) break;
          const wanted = result.value.subarray(start - offset, Math.max(0, end - offset));
          offset += result.value.length;
          start += wanted.length;
          if (wanted.length > 0) yield wanted;
        }
      } finally {
        reader.cancel().catch(() => {});
      }
      if (start === asked) throw unreachable();
    }
  }
}

/**
 * @param {string} name
 * @param {number} start
 * @param {number} end
 * @param {AbortSignal} [signal]
 */
async function request(name, start, end, signal) {
  const headers = { Range: `bytes=${start}-${end === Infinity ? "" : end - 1}` };
  const reply = await fetch(name, { headers, cache: "no-store", signal }).catch(() => null);
  if (!reply) throw unreachable();
  if (reply.ok || reply.status === 416) return reply;
  throw new Trouble(
    "The website doesn't have these files",
    `They may have been taken down, or not all uploaded. Tell the sender that ${name} gave error ${reply.status}.`,
  );
}

function unreachable() {
  return new Trouble("The website can't be reached", "Check your connection, and reload this page.");
}
