// Every page works without this. It stores nothing, and asks only about files that are on the page.
"use strict";

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Calls `handle` with each key that is pressed alone, outside a text field. */
function onKey(handle) {
  addEventListener("keydown", (event) => {
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (!isShortcut && !event.target.matches("input")) handle(event.key, event);
  });
}

/** The page at a URL, or null if the server can't be reached. */
async function fetchPage(url) {
  try {
    const reply = await fetch(url, { headers: { Accept: "text/html" } });
    return new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    return null;
  }
}

// A folder's page.

/** Lower case without accents, as in names.rs. */
const folded = (text) => text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "");

function filterAsTyped(entries, input) {
  const rows = findAll("li", entries);
  const listLength = Number(entries.style.getPropertyValue("--list-length"));
  let names;

  function filter() {
    names ??= rows.map((row) => folded(find("span", row).textContent));
    const words = folded(input.value).split(/\s+/);
    const matches = rows.filter((_, index) => words.every((word) => names[index].includes(word)));
    // Every list but the last must be full, since the style sheet counts on its height.
    entries.replaceChildren();
    for (let start = 0; start < matches.length; start += listLength) {
      const list = document.createElement("ul");
      list.append(...matches.slice(start, start + listLength));
      entries.append(list);
    }
    for (const row of matches) row.hidden &&= false;
    find("#matches").textContent = matches.length < rows.length ? `${matches.length} of ` : "";
    find("#no-match").hidden = matches.length > 0;
  }

  // With the filter in the URL, Back gives the same rows.
  function remember() {
    const url = new URL(location);
    if (input.value === (url.searchParams.get("filter") ?? "")) return;
    url.searchParams.set("filter", input.value);
    url.hash = "";
    history.replaceState(null, "", url);
  }

  input.addEventListener("input", () => {
    filter();
    scrollTo(0, 0);
  });
  // Each link takes the filter along, so that the way back can bring it here again.
  for (const type of ["click", "auxclick", "contextmenu"]) addEventListener(type, ({ target }) => {
    const link = target.closest("#entries a, .switch, .versions a");
    if (!link) return;
    remember();
    const url = new URL(link);
    const isSubfolder = entries.contains(link) && url.pathname.endsWith("/");
    const [field, value] = isSubfolder ? ["above", location.search.slice(1)] : ["filter", input.value];
    if (value) url.searchParams.set(field, value);
    else if (url.searchParams.has(field)) url.searchParams.delete(field);
    if (!entries.contains(link)) url.hash = location.hash;
    link.href = url;
  });
  input.form.addEventListener("submit", (event) => {
    if (!event.submitter.hidden) return;
    event.preventDefault();
    find("li:not([hidden]) a", entries)?.focus();
  });
  onKey((key, event) => {
    if (key === "/") event.preventDefault();
    if (/^\S$/u.test(key)) input.focus();
  });
  // A long page can be typed in before this script has arrived.
  if (input.value !== input.defaultValue) filter();
}

/** Pictures come at their full size, so those that are scrolled past are cancelled and let go. */
function loadPicturesNearScreen(entries) {
  const update = ({ target: picture, isIntersecting }) => {
    if (isIntersecting) picture.src = find("a[hidden]", picture.closest("li")).href;
    else picture.removeAttribute("src");
  };
  const observer = new IntersectionObserver((changes) => changes.forEach(update), { rootMargin: "50%" });
  for (const picture of findAll("img", entries)) observer.observe(picture);
  const mark = ({ type, target }) => target.classList.toggle("loaded", type === "load");
  for (const type of ["load", "error"]) entries.addEventListener(type, mark, true);
}

// A file's page.

/** Goes to the previous or the next file in place of this one, so that Back leads to the folder. */
function step(relation) {
  const link = find(`a[rel=${relation}]`);
  if (link) location.replace(link.href);
}

function stepByKeysAndSwipes() {
  onKey((key) => {
    if (key === "ArrowLeft") step("prev");
    if (key === "ArrowRight") step("next");
  });
  // In text, a finger is for scrolling and selecting.
  const stage = find("body:not(.text-page) main");
  let start;
  stage?.addEventListener("touchstart", ({ touches }) => {
    // Two fingers zoom, and one then moves the picture.
    start = touches.length === 1 && visualViewport.scale < 1.01 ? touches[0] : undefined;
  }, { passive: true });
  stage?.addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!start) return;
    const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
    if (Math.abs(across) > Math.max(48, 2 * Math.abs(down))) step(across < 0 ? "next" : "prev");
  });
}

function showTrouble(heading) {
  if (find("#trouble h2").textContent === heading) return;
  find("#trouble h2").textContent = heading;
  find("#trouble").hidden = false;
}

/**
 * Only the server can tell damage from a format that the browser lacks, so this asks for the page
 * again and shows what it says now. Returns "damaged", "intact" or "unknown".
 */
async function checkForDamage() {
  const url = location.href;
  const page = await fetchPage(url);
  if (!page) return "unknown";
  const notice = find(".error-page .card", page) ?? find("#notices .notice", page);
  if (!notice) return "intact";
  if (url === location.href && notice.textContent !== find("#notices").textContent) {
    notice.className = "notice";
    find("#notices").replaceChildren(notice);
    // Now that the damage is on the page, a download may go past it.
    for (const link of findAll(".download")) link.href = find(".download", page)?.getAttribute("href") ?? link.href;
  }
  return "damaged";
}

/** Adds a notice to those on the page, and returns it. */
function addNotice(heading, text) {
  const element = (name, properties) => Object.assign(document.createElement(name), properties);
  const notice = element("div", { className: "notice" });
  notice.append(element("h2", { textContent: heading }), element("p", { textContent: text }));
  find("#notices").prepend(notice);
  return notice;
}

/** Waits for a file's download to end, and returns why it failed, or "" if it didn't. */
async function outcomeOfDownload(path) {
  try {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      const reply = await fetch(`${path}?outcome`);
      if (!reply.ok) throw new Error();
      if (reply.status === 200) return await reply.text();
    }
  } catch {
    return "The server has stopped, or can't be reached.";
  }
}

function watchDownloads() {
  addEventListener("click", async ({ target }) => {
    const link = target.closest(".download");
    if (!link) return;
    find("#notices").replaceChildren(...findAll("#notices > :not(.failed-download)"));
    const cause = await outcomeOfDownload(link.pathname);
    if (!cause) return;
    await checkForDamage();
    const isTold = find("#notices").textContent.includes(cause);
    addNotice("The download has failed", isTold ? "" : cause).classList.add("failed-download");
    scrollTo(0, 0);
  });
}

async function explainFailure(otherwise) {
  const url = location.href;
  const state = await checkForDamage();
  if (url !== location.href) return;
  if (state === "intact") showTrouble(otherwise);
  if (state === "unknown") showTrouble("The server has stopped, or can't be reached");
}

function watchPicture(picture) {
  const check = () => {
    // A picture that breaks off may be drawn as far as it goes, with no error.
    if (picture.naturalWidth) checkForDamage();
    else explainFailure("This browser can't show this picture");
  };
  if (picture.complete) check();
  else picture.onload = picture.onerror = check;
}

/**
 * Moves to another file's page but keeps the player, so that it stays full screen and may autoplay.
 * An album that is playing on gives the names that it has `skipped`, and skips more if it must.
 */
async function playNext(player, link, skipped) {
  if (!link) return;
  const page = await fetchPage(link.href);
  const next = page && find(player.localName, page);
  const after = page && find("a[rel=next]", page);
  if (!next && skipped && after) return playNext(player, after, [...skipped, page.title]);
  if (!next) return location.replace(link.href);
  history.replaceState(null, "", link.href);
  document.title = page.title;
  for (const part of ["header", "#notices", "#trouble", ".steps", ".tracks"]) {
    find(part)?.replaceWith(find(part, page) ?? "");
  }
  if (skipped?.length) addNotice("Skipped, since it can't be played", skipped.join(", "));
  // The link that was clicked has gone, and Space and the arrows are for the player.
  player.focus({ preventScroll: true });
  // The choice of subtitles, or of none, carries over if the next video has it too.
  const chosen = [...player.textTracks].find((track) => track.mode === "showing")?.label;
  const isOffered = !chosen || [...next.children].some((track) => track.label === chosen);
  const keepsChoice = player.textTracks.length > 0 && isOffered;
  for (const track of next.children) {
    if (keepsChoice) track.default = track.label === chosen;
  }
  player.replaceChildren(...next.children);
  for (const { name, value } of next.attributes) player.setAttribute(name, value);
  for (const track of player.children) track.track.mode = track.default ? "showing" : "disabled";
}

function watchPlayer(player) {
  const go = (relation) => playNext(player, find(`a[rel=${relation}]`));
  // Music goes on past a bad track. Nobody wants to miss an episode, or the track that they chose.
  const isMusic = player.localName === "audio";
  let skipped;
  const goOn = () => playNext(player, find("a[rel=next]"), skipped);
  const failed = () => {
    explainFailure("This browser can't play this file");
    if (!skipped) return;
    skipped.push(document.title);
    goOn();
  };
  player.addEventListener("playing", () => (skipped = isMusic ? [] : undefined));
  player.addEventListener("ended", async () => {
    // A reply that breaks off can look like the end.
    if ((await checkForDamage()) !== "damaged") goOn();
    else if (isMusic) failed();
  });
  // Errors of the subtitles don't bubble, but can be caught on their way down.
  player.addEventListener("error", ({ target }) => {
    if (target === player) failed();
    else showTrouble(`The subtitles ${target.label} can't be read`);
  }, true);
  if (player.error) failed();
  player.addEventListener("stalled", checkForDamage);

  // A browser plays what it can of a video, and doesn't mention the rest.
  const checkTracks = () => {
    if (player.localName !== "video" || player.readyState < player.HAVE_CURRENT_DATA) return;
    const hasSound = player.dataset.hasSound === "true";
    // Until it has played, which a browser may not allow unasked, no sound has been decoded.
    const hasPlayed = player.played.length > 0 && player.played.end(0) - player.played.start(0) > 0.5;
    const isSilent = player.mozHasAudio === false || (hasPlayed && player.webkitAudioDecodedByteCount === 0);
    if (!player.videoWidth) showTrouble("This browser can't show this video's picture");
    else if (isSilent && hasSound) showTrouble("This browser can't play this video's sound");
  };
  player.addEventListener("canplaythrough", checkTracks);
  player.addEventListener("timeupdate", checkTracks);
  if (player.readyState === player.HAVE_ENOUGH_DATA) checkTracks();

  addEventListener("click", async (event) => {
    const link = event.target.closest(".steps a, .tracks a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    skipped = undefined;
    await playNext(player, link);
    // The track before may have started to play while that page was on its way.
    skipped = undefined;
  });
  // The arrow keys are the player's own, for seeking.
  onKey((key, event) => {
    if (key === " " && !event.target.matches("video, audio, summary")) {
      event.preventDefault();
      if (player.paused) player.play();
      else player.pause();
    }
    if (key === "p") go("prev");
    if (key === "n") go("next");
  });
  navigator.mediaSession?.setActionHandler("previoustrack", () => go("prev"));
  navigator.mediaSession?.setActionHandler("nexttrack", () => go("next"));
}

const [entries, player, picture] = ["#entries", "video, audio", ".stage img"].map((part) => find(part));
if (entries) {
  loadPicturesNearScreen(entries);
  filterAsTyped(entries, find("input"));
} else if (player) {
  watchPlayer(player);
} else {
  if (picture) watchPicture(picture);
  stepByKeysAndSwipes();
}
watchDownloads();
onKey((key) => {
  if (key !== "Escape" || document.fullscreenElement) return;
  if (find(".versions[open]")) find(".versions").open = false;
  else find(".back")?.click();
});
