// A site's screens. The fragment is `KEY` for the top, or `KEY/NUMBER` for an entry of the list, so
// Back and reloading work. No name goes into the URL or the title, which the history would keep.

/** The style sheet lays out only the lists that are on the screen, so a folder is cut into many. */
const LIST_LENGTH = 60;

function fragment() {
  const [key, number] = location.hash.slice(1).split("/");
  return { key, index: Number(number ?? 0) };
}

/** @param {number} index */
function linkTo(index) {
  return `#${fragment().key}/${index}`;
}

/**
 * The indices of the entries in a folder, in order.
 * @param {Entry[]} entries
 * @param {number | null} folder
 */
function childrenOf(entries, folder) {
  return [...entries.keys()].filter((index) => entries[index].parent === folder);
}

/** @param {Entry} folder */
function folderName(folder) {
  return folder.name || "Shared files";
}

/**
 * @param {Entry[]} entries
 * @param {number} folder
 */
function showFolder(entries, folder) {
  const children = childrenOf(entries, folder);
  const count = children.length === 1 ? "1 item" : `${children.length} items`;
  startScreen("folder", folderName(entries[folder]), `${count} · ${sizeText(entries[folder].size)}`);

  /** @param {number} index */
  function row(index) {
    const { name, kind, size } = entries[index];
    const label = element("span", {}, element("bdi", {}, name));
    const link = element("a", { href: linkTo(index) }, label, element("small", {}, sizeText(size)));
    return element("li", { id: `entry-${index}`, className: kind }, link);
  }

  const lists = element("div", { id: "entries", className: "list" });
  lists.style.setProperty("--list-length", String(LIST_LENGTH));
  for (let start = 0; start < children.length; start += LIST_LENGTH) {
    lists.append(element("ul", {}, ...children.slice(start, start + LIST_LENGTH).map(row)));
  }
  part("main").append(children.length > 0 ? lists : element("p", { className: "empty" }, "This folder is empty."));
}

/**
 * Links to the files before and after one, among those of its kind. A player goes on to the next.
 * @param {Entry[]} entries
 * @param {number} index
 * @param {AbortSignal} signal
 */
function showSteps(entries, index, signal) {
  const { parent, kind } = entries[index];
  const alike = childrenOf(entries, parent).filter((other) => entries[other].kind === kind);
  if (alike.length < 2) return;
  const position = alike.indexOf(index);

  /**
   * Going there takes this file's place in the history, so that Back leads to the folder.
   * @param {number | undefined} to
   */
  function go(to) {
    if (to !== undefined) location.replace(linkTo(to));
  }

  /**
   * @param {number | undefined} to
   * @param {string} rel
   * @param {string} word
   */
  function step(to, rel, word) {
    if (to === undefined) return "";
    const name = element("span", {}, element("bdi", {}, entries[to].name));
    const link = element("a", { href: linkTo(to), rel }, element("small", {}, word), name);
    link.onclick = (event) => {
      event.preventDefault();
      go(to);
    };
    return link;
  }

  const previous = alike[position - 1];
  const next = alike[position + 1];
  const place = element("p", {}, `${position + 1} of ${alike.length}`);
  const links = [step(previous, "prev", "Previous"), place, step(next, "next", "Next")];
  part("main").append(element("nav", { className: "steps" }, ...links));

  // A reply that broke off can look like the end, so a notice holds the player back.
  const goOn = () => part("#notices").hasChildNodes() || go(next);
  part("main").addEventListener("ended", goOn, { capture: true, signal });
  // A player has its own use for the arrow keys.
  if (isPlayable(entries[index])) return;
  addEventListener("keydown", ({ key, altKey, metaKey }) => {
    if (altKey || metaKey) return;
    if (key === "ArrowLeft") go(previous);
    if (key === "ArrowRight") go(next);
  }, { signal });
}

/**
 * @param {Library} library
 * @param {number} index
 * @param {AbortSignal} signal
 */
function showEntry(library, index, signal) {
  const { entries } = library;
  const entry = entries[index];
  const back = /** @type {HTMLAnchorElement} */ (part(".back"));
  back.hidden = entry.parent === null;
  back.href = linkTo(entry.parent ?? 0);
  if (entry.kind === "folder") {
    showFolder(entries, index);
    return;
  }
  showFile(entry, library.access(entry, signal));
  showSteps(entries, index, signal);
  const obstacle = library.obstacle();
  if (obstacle && isPlayable(entry)) {
    part("main").prepend(element("p", { className: "help" }, `${obstacle}, so it must load in full before it plays.`));
  }
}

async function startSite() {
  const { key } = fragment();
  let leaving = new AbortController();
  let shown = 0;
  /** @type {Library | undefined} */
  let library;

  function show() {
    if (!library) return;
    leaving.abort();
    leaving = new AbortController();
    const before = shown;
    shown = library.entries[fragment().index] ? fragment().index : 0;
    showEntry(library, shown, leaving.signal);
    // Back in a folder, the row that was opened is in view again.
    scrollTo(0, 0);
    document.querySelector(`#entry-${before}`)?.scrollIntoView({ block: "center" });
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => (fragment().key === key ? show() : location.reload()));
  try {
    library = await Library.open(key);
    show();
  } catch (error) {
    const { message, advice } = Trouble.from(error);
    startScreen("error", "", "");
    part("main").append(card(message, element("p", {}, advice)));
  }
}

part("#unstarted").remove();
part("#busy").hidden = false;
startSite();
