// Reads any range of an encrypted file, by asking a source for the records that hold it.

/**
 * Gives the stored bytes from `start` up to `end`, or up to the end of the file if that is sooner.
 * @callback Source
 * @param {number} start
 * @param {number} end
 * @param {AbortSignal} [signal]
 * @returns {AsyncIterable<Uint8Array> | Iterable<Uint8Array>}
 */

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
   * Gives all of a range of the plaintext in chunks, or throws. An `end` of Infinity is the file's
   * own, which only its last record can prove.
   *
   * Fresh memory costs as much as the cipher does, so `keep` copies each chunk out of the module
   * straight into the form that the caller needs.
   * @template Chunk
   * @param {number} start
   * @param {number} end
   * @param {(view: Uint8Array<ArrayBuffer>) => Chunk} keep
   * @param {AbortSignal} [signal]
   * @returns {AsyncGenerator<Chunk, void>}
   */
  async *read(start, end, keep, signal) {
    if (start === end) return;
    const { cipher, file } = this;
    const segmentSize = cipher.segmentSize(file);
    const recordSize = cipher.recordStart(file, 1) - cipher.recordStart(file, 0);
    const first = Math.floor(start / segmentSize);
    const recordsEnd = end === Infinity ? Infinity : cipher.recordStart(file, Math.ceil(end / segmentSize));
    let offset = first * segmentSize;

    /**
     * @param {Uint8Array[]} records
     * @param {boolean} endsHere
     */
    function open(records, endsHere) {
      const plaintext = cipher.open(file, offset / segmentSize, records, endsHere);
      const wanted = plaintext.subarray(Math.max(0, start - offset), end - offset);
      offset += plaintext.length;
      return keep(wanted);
    }

    /** @type {Uint8Array[]} What follows the last whole record waits here for the next chunk. */
    let waiting = [];
    let waitingLength = 0;
    for await (const chunk of this.source(cipher.recordStart(file, first), recordsEnd, signal)) {
      waitingLength += chunk.length;
      if (waitingLength < recordSize) {
        waiting.push(chunk);
        continue;
      }
      waitingLength %= recordSize;
      const used = chunk.length - waitingLength;
      yield open([...waiting, chunk.subarray(0, used)], false);
      waiting = [chunk.subarray(used)];
    }
    if (offset < end) yield open(waiting, true);
    if (offset < end && end !== Infinity) throw Trouble.damage();
  }

  /**
   * The same range in one piece.
   * @param {number} start
   * @param {number} end
   * @param {AbortSignal} [signal]
   * @param {(length: number) => void} [onChunk]
   */
  async readBlob(start, end, signal, onChunk) {
    const parts = [];
    for await (const chunk of this.read(start, end, (view) => new Blob([view]), signal)) {
      parts.push(chunk);
      onChunk?.(chunk.size);
    }
    return new Blob(parts);
  }

  /**
   * Reads the whole file as a share's list.
   * @returns {Promise<Entry[]>}
   */
  async readList() {
    const list = await this.readBlob(0, Infinity);
    return JSON.parse(await list.text());
  }
}
