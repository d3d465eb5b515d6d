// The words that were spelled. The server keeps them, so they are there after a reload and for whoever joins.

import { element } from "./dom.js";
import { notify } from "./notices.js";
import { order } from "./orders.js";
import { nameOf } from "./types.js";
import { make } from "../common/api.js";

const MOST_WORDS = 2000;

/** @typedef {import("./types.js").Word} Word */

const list = element("transcript", HTMLElement);
const [copy, clear] = ["copy", "clear"].map((id) => element(id, HTMLButtonElement));
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

export class Transcript {
  /** @type {Word[]} */ #words = [];

  constructor() {
    copy.onclick = () => this.#copy();
    clear.onclick = () => confirm("Clear the transcript, for every viewer?") && order("/api/transcript", {}, "DELETE");
  }

  /** @param {{whole: boolean, words: Word[]}} news */
  add({ whole, words }) {
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    this.#words = [...(whole ? [] : this.#words), ...words].slice(-MOST_WORDS);
    list[whole ? "replaceChildren" : "append"](...words.map(line));
    while (list.childElementCount > MOST_WORDS) list.firstElementChild?.remove();
    if (atEnd) list.scrollTop = list.scrollHeight;
    copy.disabled = clear.disabled = !this.#words.length;
  }

  async #copy() {
    // A name could begin a formula in a spreadsheet, so the lines have no tabs to put it in a cell of its own.
    const text = this.#words.map((word) => `${CLOCK.format(1000 * word.moment)} ${nameOf(word)}: ${marked(word)}\n`);
    try {
      await navigator.clipboard.writeText(text.join(""));
      notify("The transcript is copied.", { good: true });
    } catch {
      getSelection()?.selectAllChildren(list);
      notify("This browser does not let the page copy, so the transcript is selected for you to copy.");
    }
  }
}

/** @param {Word} word */
function marked({ word, sure }) {
  return sure ? word : `${word}?`;
}

/** @param {Word} word */
function line(word) {
  const doubt = `signcam is unsure${word.alternatives.length ? `; it may be ${word.alternatives.join(", ")}` : ""}.`;
  return make(
    "li",
    word.sure ? {} : { className: "unsure", title: doubt },
    make("time", {}, CLOCK.format(1000 * word.moment)),
    make("b", {}, marked(word)),
    make("span", { className: "who" }, nameOf(word)),
  );
}
