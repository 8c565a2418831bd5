// Decrypts a page's file. It has a thread of its own, so that the page can show progress meanwhile,
// and can free the passphrase's memory by ending it.

/** Decoding this many characters of Base64 at a time keeps them in the cache. */
const BASE64_STEP = 1 << 18;

/**
 * @param {string} text Base64, with any white space in it.
 * @returns {Source}
 */
function base64Source(text) {
  return function* (start, end) {
    let offset = 0;
    let carried = "";
    for (let at = 0; at < text.length && offset < end; at += BASE64_STEP) {
      const symbols = carried + text.slice(at, at + BASE64_STEP).replace(/\s/g, "");
      const whole = symbols.length - (symbols.length % 4);
      carried = symbols.slice(whole);
      const bytes = fromBase64(symbols.slice(0, whole));
      yield bytes.subarray(Math.max(0, start - offset), end - offset);
      offset += bytes.length;
    }
  };
}

/**
 * Says what is wrong with text that spells no passphrase.
 * @param {Cipher} cipher
 * @param {string} typed
 */
function misspelling(cipher, typed) {
  const words = typed.match(/\p{L}+/gu) ?? [];
  const unknown = words.find((word) => !cipher.isWord(word));
  if (unknown) return `“${unknown}” is not one of its words. Check the spelling with the sender.`;
  return `It has seven words, and you typed ${words.length}.`;
}

/** @param {{module: string, list: string, armor: string, typed: string}} request */
async function decryptPage({ module, list, armor, typed }) {
  const wrong = "That is not the passphrase";
  const cipher = await Cipher.load(module);
  if (!cipher.setWords(typed)) throw new Trouble(wrong, misspelling(cipher, typed));
  const listFile = await SealedFile.open(cipher, base64Source(list));
  if (!listFile) throw new Trouble(wrong, "Check the words, and their order, with the sender.");
  const [entry] = await listFile.readList();

  // The Base64 lies between the hyphens of the BEGIN line and those of the END line.
  const file = await SealedFile.open(cipher, base64Source(armor.split("-----")[2] ?? ""));
  if (!file) throw Trouble.damage();
  return { entry, contents: await file.readBlob(0, Infinity) };
}

onmessage = async (event) => {
  try {
    postMessage(await decryptPage(event.data));
  } catch (error) {
    const { message, advice } = Trouble.from(error);
    postMessage({ heading: message, advice });
  }
};
