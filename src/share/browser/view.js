// Shows one file, in a page or a site, with the markup that `xtink serve` has for it.
//
// A shared file is never loaded as a document of this origin, where its scripts could read the key.
// HTML is shown as text, and SVG as a picture at a URL that has no origin.

/**
 * How to get at a file.
 * @typedef {object} Access
 * @property {(length: number, onChunk: (length: number) => void) => Promise<Blob>} load Its start.
 * @property {() => void} save
 * @property {AbortSignal} signal Aborted when the file is no longer shown.
 * @property {string} [url] Where a player can seek in it. Without this, it is loaded whole.
 * @property {{label: string, load: () => Promise<Blob>}[]} [subtitles]
 */

/** How much of a text is shown. src/share/list.rs chooses the encoding by the same bytes. */
const TEXT_LIMIT = 1 << 20;

/**
 * Makes an element. Strings among its children are text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Finds an element of the template.
 * @param {string} selector
 */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * The text of an element that holds data.
 * @param {string} selector
 */
function embedded(selector) {
  return document.querySelector(selector)?.textContent ?? "";
}

/** @param {number} bytes */
function sizeText(bytes) {
  if (bytes < 1000) return `${bytes} bytes`;
  const units = ["kB", "MB", "GB", "TB", "PB"];
  let number = bytes / 1000;
  let unit = 0;
  // Anything more would be rounded to 1000.0.
  while (number >= 999.95) {
    number /= 1000;
    unit += 1;
  }
  return `${number.toFixed(1)} ${units[unit]}`;
}

/**
 * Empties the screen, and heads it.
 * @param {string} look The word by which the style sheet knows this kind of screen.
 * @param {string} title
 * @param {string} subtitle
 */
function startScreen(look, title, subtitle) {
  document.body.className = `${look}-page`;
  part("header").hidden = title === "";
  part("h1").replaceChildren(element("bdi", {}, title));
  part(".title p").textContent = subtitle;
  for (const selector of [".actions", "#notices", "main"]) part(selector).replaceChildren();
}

/**
 * A box that fills the screen.
 * @param {string} heading
 * @param {...Node} rest
 */
function card(heading, ...rest) {
  return element("section", { className: "card" }, element("h2", {}, heading), ...rest);
}

/**
 * Puts a warning above what is shown, in place of any other.
 * @param {unknown} error
 */
function showNotice(error) {
  const { message, advice } = Trouble.from(error);
  const notice = element("div", { className: "notice" }, element("h2", {}, message), element("p", {}, advice));
  part("#notices").replaceChildren(notice);
}

/**
 * A URL that lasts until the signal is aborted.
 * @param {Blob} blob
 * @param {string | undefined} type
 * @param {AbortSignal} signal
 */
function blobUrl(blob, type, signal) {
  const url = URL.createObjectURL(new Blob([blob], { type }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function dataUrl(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
function saveBlob(blob, name) {
  // A browser may read the URL only after the user has chosen a folder.
  const href = blobUrl(blob, "application/octet-stream", AbortSignal.timeout(600_000));
  element("a", { href, download: name }).click();
}

/** @param {Access} access */
function saveButton(access) {
  return element("button", { className: "download button primary", onclick: access.save }, "Save");
}

/**
 * Fills the screen with a file.
 * @param {Entry} entry
 * @param {Access} access
 */
async function showFile(entry, access) {
  startScreen(entry.view ?? "unshown", entry.name, sizeText(entry.size));
  part(".actions").append(saveButton(access));

  const progress = element("progress", { max: entry.size, value: 0 });
  const waiting = card("Opening…", progress);
  waiting.classList.add("late");
  part("main").append(waiting);
  /** @param {number} length */
  const load = (length) => access.load(length, (loaded) => (progress.value += loaded));

  try {
    waiting.replaceWith(...(await viewOf(entry, access, load)));
  } catch (error) {
    const { message, advice } = Trouble.from(error);
    waiting.replaceWith(card(message, element("p", {}, advice)));
  }
}

/**
 * @param {Entry} entry
 * @param {Access} access
 * @param {(length: number) => Promise<Blob>} load
 * @returns {Promise<Node[]>}
 */
async function viewOf(entry, access, load) {
  const wholeUrl = async () => blobUrl(await load(entry.size), entry.type, access.signal);
  /** @param {Node} content */
  const stage = (content) => element("div", { className: "stage" }, content);

  if (entry.view === "video") {
    return [stage(videoPlayer(access.url ?? (await wholeUrl()), access))];
  }
  if (entry.view === "sound") {
    return [startPlayer(element("audio", {}), access.url ?? (await wholeUrl()), access)];
  }
  if (entry.view === "picture") {
    const src = entry.type === "image/svg+xml"
      ? await dataUrl(new Blob([await load(entry.size)], { type: entry.type }))
      : await wholeUrl();
    const onerror = () => showUnsuited("This browser can't show this picture", access);
    return [stage(element("img", { src, alt: entry.name, onerror }))];
  }
  if (entry.view === "pdf" && navigator.pdfViewerEnabled) {
    // The viewer's own toolbar would save the file under a random name.
    return [stage(element("iframe", { src: `${await wholeUrl()}#toolbar=0`, title: entry.name }))];
  }
  if (entry.view === "text") {
    return [await textView(entry, await load(Math.min(entry.size, TEXT_LIMIT)))];
  }
  const advice = element("p", {}, "This browser can't show it, so save it and open it with another app.");
  return [card("Your file is ready", advice, saveButton(access))];
}

/**
 * Says that the browser lacks a format, unless the real cause is on the screen already.
 * @param {string} heading
 * @param {Access} access
 */
function showUnsuited(heading, access) {
  if (access.signal.aborted || part("#notices").hasChildNodes()) return;
  showNotice(new Trouble(heading, "Save it, and open it with another app."));
}

/**
 * @param {Entry} entry
 * @param {Blob} start
 */
async function textView(entry, start) {
  const text = new TextDecoder(entry.type).decode(await start.arrayBuffer());
  const remarks = element("div", { className: "remarks" });
  if (start.size < entry.size) remarks.append("Only the start is shown. Save the file to read it all.");
  if (entry.size === 0) remarks.append("This file is empty.");
  return element("article", {}, remarks, element("pre", {}, text.replace(/\r\n?/g, "\n")));
}

/**
 * @template {HTMLMediaElement} Player
 * @param {Player} player
 * @param {string} src
 * @param {Access} access
 */
function startPlayer(player, src, access) {
  access.signal.throwIfAborted();
  player.onerror = () => showUnsuited("This browser can't play this file", access);
  // A player goes on fetching after it has left the screen, unless it is emptied.
  access.signal.addEventListener("abort", () => {
    player.removeAttribute("src");
    player.load();
  });
  return Object.assign(player, { src, controls: true, autoplay: true });
}

/**
 * @param {string} src
 * @param {Access} access
 */
function videoPlayer(src, access) {
  const video = startPlayer(element("video", { playsInline: true }), src, access);
  // A browser plays what it can of a video, and doesn't mention the rest.
  video.ontimeupdate = () => {
    if (video.played.length === 0 || video.played.end(0) - video.played.start(0) < 0.5) return;
    const isSilent = Reflect.get(video, "mozHasAudio") === false
      || Reflect.get(video, "webkitAudioDecodedByteCount") === 0;
    if (video.videoWidth === 0) showUnsuited("This browser can't show this video's picture", access);
    if (isSilent) part(".title p").append(" · no sound that this browser can play");
    video.ontimeupdate = null;
  };
  addSubtitles(video, access).catch((error) => {
    if (!access.signal.aborted) showNotice(error);
  });
  return video;
}

/**
 * @param {HTMLVideoElement} video
 * @param {Access} access
 */
async function addSubtitles(video, access) {
  for (const { label, load } of access.subtitles ?? []) {
    const src = blobUrl(await load(), "text/vtt", access.signal);
    const track = element("track", { src, label });
    video.append(track);
    if (video.textTracks.length === 1) track.track.mode = "showing";
  }
}
