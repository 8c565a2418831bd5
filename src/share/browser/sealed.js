// Reads any range of an encrypted file, by asking a source for the records that hold it.

/**
 * Gives the stored bytes from `start` up to `end`, or up to the end of the file if that is sooner.
 * @callback Source
 * @param {number} start
 * @param {number} end
 * @param {AbortSignal} [signal]
 * @returns {AsyncIterable<Uint8Array> | Iterable<Uint8Array>}
 */

/** @typedef {AsyncGenerator<Uint8Array<ArrayBuffer>, void>} Chunks */

/**
 * A file or folder in a share's list, as src/share/list.rs writes it.
 * @typedef {object} Entry
 * @property {string} name
 * @property {number | null} parent The index of its folder.
 * @property {"folder" | "video" | "sound" | "picture" | "other"} kind
 * @property {"video" | "sound" | "picture" | "pdf" | "text"} [view] How a browser can show it.
 * @property {string} [type] Its media type, or for text its encoding.
 * @property {number} offset
 * @property {number} size
 * @property {{label: string, offset: number, size: number}[]} [subtitles]
 */

/** A share's headers have one key each, and are well under this size. */
const HEADER_LIMIT = 1024;

class SealedFile {
  /**
   * @param {Cipher} cipher
   * @param {number} file The cipher's number for it.
   * @param {Source} source
   */
  constructor(cipher, file, source) {
    this.cipher = cipher;
    this.file = file;
    this.source = source;
  }

  /**
   * Returns null if the cipher's secret is wrong.
   * @param {Cipher} cipher
   * @param {Source} source
   */
  static async open(cipher, source) {
    const start = [];
    for await (const chunk of source(0, HEADER_LIMIT)) start.push(chunk);
    const file = cipher.unlock(start);
    return file === null ? null : new SealedFile(cipher, file, source);
  }

  /**
   * Gives all of a range of the plaintext, or throws. An `end` of Infinity is the file's own, which
   * only its last record can prove.
   * @param {number} start
   * @param {number} end
   * @param {AbortSignal} [signal]
   * @returns {Chunks}
   */
  async *read(start, end, signal) {
    if (start === end) return;
    const segmentSize = this.cipher.segmentSize(this.file);
    const first = Math.floor(start / segmentSize);
    let offset = first * segmentSize;
    for await (const plaintext of this.segments(first, Math.ceil(end / segmentSize), signal)) {
      const wanted = plaintext.subarray(Math.max(0, start - offset), end - offset);
      // The caller may hand the bytes to another thread, which leaves them empty here.
      offset += plaintext.length;
      yield wanted;
    }
    if (offset < end && end !== Infinity) throw Trouble.damage();
  }

  /**
   * Gives the segments from `index` up to `limit`, or up to the file's last, in runs.
   * @param {number} index
   * @param {number} limit
   * @param {AbortSignal} [signal]
   * @returns {Chunks}
   */
  async *segments(index, limit, signal) {
    const { cipher, file } = this;
    let received = cipher.recordStart(file, index);
    const end = limit === Infinity ? Infinity : cipher.recordStart(file, limit);
    /** @type {Uint8Array[]} */
    let unopened = [];
    for await (const chunk of this.source(received, end, signal)) {
      unopened.push(chunk);
      received += chunk.length;
      if (received < cipher.recordStart(file, index + 1)) continue;
      const { plaintext, rest } = cipher.open(file, index, unopened, false);
      unopened = [rest];
      index += plaintext.length / cipher.segmentSize(file);
      yield plaintext;
    }
    if (index < limit) yield cipher.open(file, index, unopened, true).plaintext;
  }

  /**
   * Reads the whole file as a share's list.
   * @returns {Promise<Entry[]>}
   */
  async readList() {
    const list = await gather(this.read(0, Infinity));
    return JSON.parse(await list.text());
  }
}

/**
 * @param {Chunks} chunks
 * @param {(length: number) => void} [onChunk]
 */
async function gather(chunks, onChunk) {
  const parts = [];
  for await (const chunk of chunks) {
    parts.push(chunk);
    onChunk?.(chunk.length);
  }
  return new Blob(parts);
}
