// Gives a site's files URLs, so that a player can seek in them and a download can be of any size.
//
// It holds no key and no state, so the browser may stop it whenever it is idle. It passes each
// request to the tab that the URL names, where relay.js answers.
"use strict";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `${worker.registration.scope}decrypted/`;

worker.addEventListener("install", () => worker.skipWaiting());

// A tab sends a port to learn its own ID, and an empty message to keep this running.
worker.addEventListener("message", (event) => {
  const [port] = event.ports;
  const tab = /** @type {Client} */ (event.source);
  if (port) event.waitUntil(worker.clients.claim().then(() => port.postMessage(tab.id)));
});

worker.addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(PREFIX)) event.respondWith(relay(event.request));
});

/** @param {Request} request */
async function relay(request) {
  const [id, purpose, index] = request.url.slice(PREFIX.length).split("/");
  const tab = await worker.clients.get(id);
  if (!tab) return new Response("The page that this came from has been closed.", { status: 404 });

  const { port1: port, port2 } = new MessageChannel();
  const answer = () => new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  tab.postMessage({ purpose, index: Number(index), range: request.headers.get("Range") }, [port2]);
  const head = await answer();

  const body = new ReadableStream({
    async pull(controller) {
      port.postMessage("more");
      const chunk = await answer();
      if (chunk instanceof Uint8Array) controller.enqueue(chunk);
      else if (chunk === "end") controller.close();
      else controller.error(new Error("The file couldn't be read."));
    },
    cancel: () => port.postMessage("cancel"),
  });
  return new Response(body, head);
}
