// Puts the test vectors to the module that is shipped, through the scripts that read with it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));
// A counter may be too large for a JavaScript number.
const rows = (name) => JSON.parse(String(read(`tests/vectors/${name}.json`)).replace(/("counter": )(\d+)/g, '$1"$2"'));
const pattern = (length) => Buffer.from(Array.from({ length }, (_, i) => i % 251));

const scripts = ["cipher", "sealed"].map((name) => read(`src/share/browser/${name}.js`)).join("");
const { Cipher, SealedFile, Trouble } = new Function(`${scripts}; return { Cipher, SealedFile, Trouble }`)();
const cipher = await Cipher.load(read("src/share/browser/xtink.wasm").toString("base64"));
assert(cipher.setKey(read("tests/vectors/test.key").toString().match(/XTINK-KEY-\w+/)[0]));

/** What comes out of a range of a file that arrives in chunks of `step` bytes, and how it ends. */
async function decrypt(bytes, step, start = 0, end = Infinity) {
  function* source(from, to) {
    for (; from < Math.min(to, bytes.length); from += step) yield bytes.subarray(from, Math.min(from + step, to));
  }
  const chunks = [];
  try {
    const file = await SealedFile.open(cipher, source);
    if (!file) return { outcome: "wrong-key", plaintext: Buffer.of() };
    for await (const chunk of file.read(start, end, (view) => view.slice())) chunks.push(chunk);
    return { outcome: "ok", plaintext: Buffer.concat(chunks) };
  } catch (error) {
    assert.equal(error.message, Trouble.damage().message);
    return { outcome: "bad-file", plaintext: Buffer.concat(chunks) };
  }
}

test("SIMD128 gives each row of xoofff-tink.json", () => {
  for (const row of rows("xoofff-tink")) {
    const header = Buffer.from(row.header, "hex");
    const input = [Buffer.from(row.key, "hex"), header, pattern(row.length), Buffer.alloc(32)];
    const address = cipher.fill(input);
    assert.equal(cipher.exports.wrap(header.length, BigInt(row.counter)), 0);
    const output = Buffer.from(cipher.view(address + 32 + header.length, row.length + 32));
    assert.equal(output.subarray(0, Math.min(32, row.length)).toString("hex"), row.ciphertext_start);
    assert.equal(output.subarray(row.length).toString("hex"), row.tag);
  }
});

test("each file of files.json that needs only the key has its outcome", async () => {
  const withKey = rows("files").filter((row) => !row.passphrase && !row.context);
  assert(withKey.length > 30);
  for (const row of withKey) {
    for (const step of [7, 1064, 1 << 20]) {
      const { outcome, plaintext } = await decrypt(read(`tests/vectors/files/${row.file}`), step);
      assert.equal(outcome, row.outcome, row.file);
      assert.deepEqual(plaintext, pattern(outcome === "ok" ? row.length : plaintext.length), row.file);
      assert(outcome === "ok" || plaintext.length <= (row.authentic ?? 0), row.file);
    }
  }
});

test("a range is given whole, or fails, wherever the file is cut", async () => {
  const file = read("tests/vectors/files/size-5000.xtk");
  const edges = [0, 1, 1023, 1024, 1025, 2048, 4096, 4999, 5000];
  for (const start of edges) {
    for (const end of edges.filter((end) => end > start)) {
      const expected = { outcome: "ok", plaintext: pattern(5000).subarray(start, end) };
      assert.deepEqual(await decrypt(file, 500, start, end), expected);
      for (let cut = file.length - 5200; cut < file.length; cut += 133) {
        const result = await decrypt(file.subarray(0, cut), 500, start, end);
        if (result.outcome === "ok") assert.deepEqual(result, expected);
      }
    }
  }
  assert.equal((await decrypt(file, 500, 4000, 5001)).outcome, "bad-file");
});
