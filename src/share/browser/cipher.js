// Calls the WebAssembly module, whose exports are in src/wasm.rs. Keys, headers and tags are handled
// there and nowhere else.

/** Something that has gone wrong, in words for whoever has opened the share. */
class Trouble extends Error {
  /**
   * @param {string} heading What has happened.
   * @param {string} advice What to do about it.
   */
  constructor(heading, advice) {
    super(heading);
    this.advice = advice;
  }

  /** @param {unknown} error */
  static from(error) {
    if (error instanceof Trouble) return error;
    return new Trouble("Something went wrong", `Try again, or use another browser. (${error})`);
  }

  static damage() {
    return new Trouble("This file is damaged or incomplete", "Ask the sender to share it again.");
  }
}

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} buffer
 * @property {() => number} set_key
 * @property {() => number} set_words
 * @property {() => number} is_word
 * @property {() => number} unlock
 * @property {(file: number) => number} segment_size
 * @property {(file: number, index: bigint) => bigint} record_start
 * @property {(file: number, first: bigint, endsHere: boolean) => number} open
 */

const FAILED = -1;
const WRONG_KEY = -2;
const DAMAGED = -3;

class Cipher {
  /** @param {Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  /** @param {string} module In Base64. */
  static async load(module) {
    try {
      const { instance } = await WebAssembly.instantiate(fromBase64(module));
      return new Cipher(/** @type {Exports} */ (instance.exports));
    } catch {
      throw new Trouble(
        "This browser can't decrypt files",
        "It is too old, or a security setting has turned off WebAssembly. Try another browser.",
      );
    }
  }

  /**
   * Returns whether the text is a key at all.
   * @param {string} text
   */
  setKey(text) {
    this.fill([new TextEncoder().encode(text)]);
    return this.exports.set_key() === 0;
  }

  /**
   * Returns whether the text spells a passphrase at all.
   * @param {string} text
   */
  setWords(text) {
    this.fill([new TextEncoder().encode(text)]);
    return this.exports.set_words() === 0;
  }

  /** @param {string} text */
  isWord(text) {
    this.fill([new TextEncoder().encode(text)]);
    return this.exports.is_word() === 1;
  }

  /**
   * Returns a number for the file that starts with these bytes, or null if the secret is wrong.
   * @param {Uint8Array[]} chunks
   */
  unlock(chunks) {
    this.fill(chunks);
    const file = this.exports.unlock();
    if (file === WRONG_KEY) return null;
    if (file === DAMAGED) throw Trouble.damage();
    if (file === FAILED) {
      throw new Trouble("This device has too little memory", "Close some tabs, or try on a computer.");
    }
    return file;
  }

  /** @param {number} file */
  segmentSize(file) {
    return this.exports.segment_size(file);
  }

  /**
   * @param {number} file
   * @param {number} index
   */
  recordStart(file, index) {
    return Number(this.exports.record_start(file, BigInt(index)));
  }

  /**
   * Checks and decrypts whole records, and returns a view of their plaintext.
   * @param {number} file
   * @param {number} first The index that the first record must have.
   * @param {Uint8Array[]} chunks
   * @param {boolean} endsHere Whether the chunks must end with the file's last record.
   */
  open(file, first, chunks, endsHere) {
    const address = this.fill(chunks);
    const opened = this.exports.open(file, BigInt(first), endsHere);
    if (opened < 0) throw Trouble.damage();
    return this.view(address, opened);
  }

  /**
   * Puts the input of the next call in the module's buffer, and returns its address.
   * @param {Uint8Array[]} chunks
   */
  fill(chunks) {
    const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    const address = this.exports.buffer(length);
    const buffer = this.view(address, length);
    let offset = 0;
    for (const chunk of chunks) {
      buffer.set(chunk, offset);
      offset += chunk.length;
    }
    return address;
  }

  /**
   * A view lasts only until the next call, which may make the memory grow.
   * @param {number} address
   * @param {number} length
   */
  view(address, length) {
    return new Uint8Array(this.exports.memory.buffer, address, length);
  }
}

/** @param {string} text */
function fromBase64(text) {
  let characters;
  try {
    characters = atob(text);
  } catch {
    throw Trouble.damage();
  }
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
