// Answers the requests that service-worker.js passes on, so that the key never leaves this tab.

/**
 * A player asks for all that follows, and nothing may tell us when it has lost interest. So it gets
 * this much, and asks again.
 */
const PLAYER_STEP = 2 << 20;

/** Browsers stop a worker after 30 seconds without an event, even in the middle of a download. */
const WAKE_EVERY_MS = 10_000;

/**
 * Reads a range of a file for one request.
 * @typedef {(start: number, end: number, signal: AbortSignal) => AsyncGenerator<Uint8Array, void>} RangeReader
 */

class Relay {
  /** @type {Map<string, {entry: Entry, read: RangeReader}>} By purpose and number, as in the URL. */
  offers = new Map();
  count = 0;

  /** @param {string} tab The worker's ID for this tab. */
  constructor(tab) {
    this.tab = tab;
    navigator.serviceWorker.onmessage = ({ data, ports }) => this.answer(data, ports[0]);
  }

  /** Returns null if there can be no service worker, as without https or in some private windows. */
  static async start() {
    try {
      const registration = await navigator.serviceWorker.register("worker.js");
      // An outer folder may have a worker too, so `navigator.serviceWorker.ready` won't do.
      const worker = registration.installing ?? registration.waiting ?? registration.active;
      if (!worker) return null;
      while (worker.state !== "activated") {
        if (worker.state === "redundant") return null;
        await new Promise((resolve) => (worker.onstatechange = resolve));
      }
      const { port1, port2 } = new MessageChannel();
      worker.postMessage(null, [port2]);
      return new Relay(await new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data))));
    } catch {
      return null;
    }
  }

  /**
   * Gives a file a URL, until the signal is aborted.
   * @param {"play" | "save"} purpose
   * @param {Entry} entry
   * @param {RangeReader} read
   * @param {AbortSignal} signal
   */
  offer(purpose, entry, read, signal) {
    this.count += 1;
    const path = `${purpose}/${this.count}`;
    const waking = setInterval(() => navigator.serviceWorker.controller?.postMessage(null), WAKE_EVERY_MS);
    this.offers.set(path, { entry, read });
    signal.addEventListener("abort", () => {
      clearInterval(waking);
      this.offers.delete(path);
    });
    return `decrypted/${this.tab}/${path}`;
  }

  /**
   * Sends the head of the reply, and then a chunk for each message that asks for more.
   * @param {{purpose: string, index: number, range: string | null}} request
   * @param {MessagePort} port
   */
  answer({ purpose, index, range }, port) {
    const path = `${purpose}/${index}`;
    const offer = this.offers.get(path);
    if (!offer) {
      port.postMessage({ status: 404 });
      port.onmessage = () => port.postMessage("end");
      return;
    }
    const { start, end, head } = purpose === "save" ? saveReply(offer.entry) : playReply(offer.entry, range);
    const cancelled = new AbortController();
    const chunks = offer.read(start, end, cancelled.signal);

    port.postMessage(head);
    port.onmessage = async ({ data }) => {
      if (data === "cancel" || !this.offers.has(path)) {
        cancelled.abort();
        port.postMessage("failed");
        await chunks.return();
        return;
      }
      try {
        const { done, value } = await chunks.next();
        if (done) port.postMessage("end");
        else port.postMessage(value, [value.buffer]);
      } catch {
        port.postMessage("failed");
      }
    };
  }
}

/**
 * Whatever a browser makes of a reply, it can't run as a page of this origin.
 * @param {number} length
 * @param {string} type
 */
function inertHeaders(length, type) {
  return {
    "Content-Length": String(length),
    "Content-Type": type,
    "Content-Security-Policy": "sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
  };
}

/** @param {Entry} entry */
function saveReply({ name, size }) {
  // `encodeURIComponent` leaves these four, which the header's grammar doesn't allow.
  const escaped = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const headers = {
    ...inertHeaders(size, "application/octet-stream"),
    "Content-Disposition": `attachment; filename*=UTF-8''${escaped}`,
  };
  return { start: 0, end: size, head: { status: 200, headers } };
}

/**
 * @param {Entry} entry
 * @param {string | null} range
 */
function playReply({ size, type = "" }, range) {
  const asked = range?.match(/^bytes=(\d+)-(\d*)$/);
  if (!asked) return { start: 0, end: size, head: { status: 200, headers: inertHeaders(size, type) } };

  const start = Number(asked[1]);
  const end = Math.min(size, asked[2] ? Number(asked[2]) + 1 : start + PLAYER_STEP);
  if (start >= end) {
    return { start: 0, end: 0, head: { status: 416, headers: { "Content-Range": `bytes */${size}` } } };
  }
  const headers = {
    ...inertHeaders(end - start, type),
    "Accept-Ranges": "bytes",
    "Content-Range": `bytes ${start}-${end - 1}/${size}`,
  };
  return { start, end, head: { status: 206, headers } };
}
