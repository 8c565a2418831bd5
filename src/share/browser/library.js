// A site's files: opens them with the link's key, and loads, plays or saves any one.

/** The most that is held in memory, where a file can't be streamed. */
const WHOLE_FILE_LIMIT = 500_000_000;

/** A file up to this size is checked to its end before the browser starts to save it. */
const SMALL_FILE = 8 << 20;

class Library {
  /** @type {SealedFile | null} It is opened when a video first needs it. */
  subtitles = null;

  /**
   * @param {Cipher} cipher
   * @param {Host} host
   * @param {Entry[]} entries
   * @param {SealedFile} archive
   * @param {Relay | null} relay
   */
  constructor(cipher, host, entries, archive, relay) {
    this.cipher = cipher;
    this.host = host;
    this.entries = entries;
    this.archive = archive;
    this.relay = relay;
  }

  /** @param {string} key */
  static async open(key) {
    if (location.protocol === "file:") {
      throw new Trouble(
        "These files must be on a website",
        "A browser can't open them from a disk. Put this folder on any web host, and use the link there.",
      );
    }
    const cipher = await Cipher.load(embedded("#module"));
    if (!cipher.setKey(key)) {
      throw new Trouble(
        "This link is incomplete",
        "The long code at its end is missing or mistyped. Copy the whole link, or ask the sender for it again.",
      );
    }
    const host = new Host();
    const [list, archive, relay] = await Promise.all([
      SealedFile.open(cipher, host.source("list.xtk")),
      SealedFile.open(cipher, host.source("files.tar.xtk")),
      Relay.start(),
    ]);
    if (!list || !archive) {
      throw new Trouble(
        "This link doesn't open these files",
        "They may have been replaced since it was sent. Ask the sender for the newest link.",
      );
    }
    return new Library(cipher, host, await list.readList(), archive, relay);
  }

  /** Why a player can't seek before a file has been loaded, or null if it can. */
  obstacle() {
    if (this.host.ignoresRanges) return "This website can't send part of a file";
    if (!isSecureContext) return "This website doesn't use https";
    if (!this.relay) return "This browser can't stream files, perhaps because this is a private window";
    return null;
  }

  /**
   * @param {Entry} entry
   * @param {AbortSignal} signal
   * @returns {Access}
   */
  access(entry, signal) {
    /** @type {Access} */
    const access = {
      load: (length, onChunk) => this.load(entry, length, onChunk, signal),
      save: () => this.save(entry),
      signal,
      subtitles: entry.subtitles?.map(({ label, offset, size }) => ({
        label,
        load: () => this.loadSubtitles(offset, size, signal),
      })),
    };
    if (isPlayable(entry) && !this.obstacle()) {
      access.url = this.relay?.offer("play", entry, this.reader(entry, () => {}), signal);
    }
    return access;
  }

  /**
   * @param {Entry} entry
   * @param {number} length
   * @param {(length: number) => void} onChunk
   * @param {AbortSignal} signal
   */
  async load(entry, length, onChunk, signal) {
    if (length > WHOLE_FILE_LIMIT) throw this.tooLarge();
    return this.archive.readBlob(entry.offset, entry.offset + length, signal, onChunk);
  }

  tooLarge() {
    let advice = "Save it, and open it with another app.";
    if (!isSecureContext) advice = "Try the link with https at its start, or tell the sender that it needs https.";
    else if (!this.relay) advice = "Open the link in an ordinary window, or in another browser.";
    return new Trouble("This file is too large to open here", advice);
  }

  /**
   * @param {number} offset
   * @param {number} size
   * @param {AbortSignal} signal
   */
  async loadSubtitles(offset, size, signal) {
    this.subtitles ??= await SealedFile.open(this.cipher, this.host.source("subtitles.xtk"));
    if (!this.subtitles) throw Trouble.damage();
    return this.subtitles.readBlob(offset, offset + size, signal);
  }

  /**
   * A reader for the relay. The browser can't say why a reply broke off, so this does.
   * @param {Entry} entry
   * @param {(length: number) => void} onChunk
   * @returns {RangeReader}
   */
  reader({ offset }, onChunk) {
    const { archive } = this;
    return async function* (start, end, signal) {
      try {
        for await (const chunk of archive.read(offset + start, offset + end, (view) => view.slice(), signal)) {
          onChunk(chunk.length);
          yield chunk;
        }
      } catch (error) {
        if (!signal.aborted) showNotice(error);
        throw error;
      }
    };
  }

  /**
   * Saves a file, with a line that shows its progress on whichever screen follows.
   * @param {Entry} entry
   */
  async save(entry) {
    const saving = new AbortController();
    const { signal } = saving;
    const progress = element("progress", { max: entry.size, value: 0 });
    const label = element("span", {}, "Saving ", element("bdi", {}, entry.name), ". Keep this page open.");
    const cancel = element("button", { onclick: () => saving.abort() }, "Cancel");
    const line = element("div", { className: "saving late" }, label, progress, cancel);
    part("#notices").before(line);
    signal.addEventListener("abort", () => line.remove());
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal });

    /** @param {number} length */
    const onChunk = (length) => (progress.value += length);
    if (this.relay && entry.size > SMALL_FILE) {
      const read = this.reader(entry, onChunk);
      /** @type {RangeReader} */
      const readOnce = async function* (start, end, cancelled) {
        try {
          yield* read(start, end, cancelled);
        } finally {
          saving.abort();
        }
      };
      // A link with `download` would go round the worker. Removing the frame could stop the download.
      const src = this.relay.offer("save", entry, readOnce, signal);
      document.body.append(element("iframe", { src, hidden: true }));
      return;
    }
    try {
      saveBlob(await this.load(entry, entry.size, onChunk, signal), entry.name);
    } catch (error) {
      if (!signal.aborted) showNotice(error);
    }
    saving.abort();
  }
}

/** @param {Entry} entry */
function isPlayable(entry) {
  return entry.view === "video" || entry.view === "sound";
}
