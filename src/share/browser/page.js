// A page: asks for the passphrase, has page-worker.js decrypt the file, and shows it.

/**
 * @param {string} typed
 * @returns {Promise<{entry: Entry, contents: Blob}>}
 */
function decryptInWorker(typed) {
  const done = new AbortController();
  const worker = new Worker(blobUrl(new Blob([embedded("#worker")]), "text/javascript", done.signal));
  const result = new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(event.message);
    worker.onmessage = ({ data }) => {
      if (data.heading) reject(new Trouble(data.heading, data.advice));
      else resolve(data);
    };
  });
  worker.postMessage({ module: embedded("#module"), list: embedded("#list"), armor: embedded("#armor"), typed });
  return result.finally(() => {
    worker.terminate();
    done.abort();
  });
}

function askForPassphrase() {
  const form = part("#unlock");
  const fields = /** @type {HTMLFieldSetElement} */ (part("#unlock fieldset"));
  const input = /** @type {HTMLInputElement} */ (part("#unlock input"));

  /** @param {boolean} isBusy */
  function setBusy(isBusy) {
    fields.disabled = isBusy;
    part("#busy").hidden = !isBusy;
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    part("#notices").replaceChildren();
    setBusy(true);
    try {
      const { entry, contents } = await decryptInWorker(input.value);
      input.value = "";
      part("main").before(part("#notices"));
      await showFile(entry, {
        load: async (length) => contents.slice(0, length),
        save: () => saveBlob(contents, entry.name),
        signal: new AbortController().signal,
      });
    } catch (error) {
      showNotice(error);
      setBusy(false);
      input.focus();
    }
  };
  // Until the file is open, what goes wrong is said under the field.
  form.append(part("#notices"));
  form.hidden = false;
  input.focus();
}

part("#unstarted").remove();
askForPassphrase();
