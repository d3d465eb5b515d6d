// The words to expect, and the dialog that changes them.

import { element, say } from "./dom.js";
import { api } from "../common/api.js";

const MAX_FILE_BYTES = 10_000_000;

const dialog = element("expected", HTMLDialogElement);
const [text, file] = [element("expected-text", HTMLTextAreaElement), element("expected-file", HTMLInputElement)];

export class Words {
  /** @type {string[]} */ #words = [];
  #edition = -1;

  /** @param {(words: string[]) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    element("expect", HTMLButtonElement).onclick = () => {
      text.value = this.#words.join("\n");
      say("expected-problem", "");
      dialog.showModal();
    };
    element("expected-open", HTMLButtonElement).onclick = () => file.click();
    element("expected-cancel", HTMLButtonElement).onclick = () => dialog.close();
    file.onchange = () => attempt(openFile);
    dialog.onsubmit = (event) => {
      event.preventDefault();
      attempt(() => api("POST", "/api/words", { text: text.value }).then(() => dialog.close()));
    };
  }

  /** @param {import("./types.js").Status} status */
  async show({ words: { count, edition, set_aside } }) {
    const counted = `${count.toLocaleString()} ${count === 1 ? "word" : "words"} ${set_aside ? "set aside" : "expected"}`;
    say("expect-label", count ? counted : "Expect words");
    if (edition === this.#edition) return;
    this.#edition = edition;
    const answer = await api("GET", "/api/words").catch(() => this.forget());
    if (answer && edition === this.#edition) this.onChange((this.#words = answer.words));
  }

  forget() {
    this.#edition = -1;
  }
}

/** @param {() => Promise<void>} step */
function attempt(step) {
  say("expected-problem", "");
  step().catch((error) => say("expected-problem", error.message));
}

async function openFile() {
  const [chosen] = file.files ?? [];
  file.value = "";
  if (!chosen) return;
  if (chosen.size > MAX_FILE_BYTES) throw new Error(`${chosen.name} is past the limit of 10 MB for a list of words.`);
  const bytes = await chosen.arrayBuffer();
  try {
    text.value = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${chosen.name} is not UTF-8 text; save it again with the encoding UTF-8.`);
  }
}
