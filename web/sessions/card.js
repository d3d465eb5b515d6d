// One session in the list.

import { clock, labellerPath, make, sessionPath } from "../common/api.js";
import { exportMenu } from "../common/export-menu.js";
import { button, counted, dated, line } from "./dom.js";
import { edit } from "./edit.js";
import { searchable } from "./search.js";

/** @typedef {{id: string, title: string, signer: string, source: string, created: string, duration: number,
 *   labelled: number, spans: number, words: string[], others: string[], own_tiers: string[], hand: string,
 *   complete: boolean, recording: boolean, counting?: boolean, damage: string, problem: string | null}} Summary */

const WORDS_SHOWN = 12;
const KEPT = "It was cut short, and its disk has no room to finish it. It is kept, and can be downloaded and exported.";

export class Card {
  box = make("input", { type: "checkbox" });
  #image = make("img", { loading: "lazy", alt: "", onerror: () => this.#image.remove() });
  #thumbnail = make("a", { className: "thumbnail", tabIndex: -1, ariaHidden: "true" });
  #title = make("a", { className: "title" });
  #about = make("div", { className: "notes" });
  #byline = make("span", { className: "byline muted" });
  #share = make("div", { className: "share" });
  #progress = make("span", { className: "muted" });
  #words = make("span", { className: "words muted" });
  #actions = make("div", { className: "actions" });
  #unsent = 0;
  #exportable;
  #key = "";
  #text = "";
  #marked = "";

  /** @param {Summary} session @param {(card: Card) => unknown} remove */
  constructor(session, remove) {
    this.session = session;
    this.#exportable = { id: session.id, own_tiers: session.own_tiers };
    this.#actions.append(
      exportMenu(this.#exportable),
      button("Edit", () => edit(this.session)),
      button("Delete", () => remove(this)),
    );
    const text = [this.#title, this.#byline, this.#share, this.#progress, this.#words, this.#about];
    this.element = make("article", { className: "card panel" }, this.box, this.#thumbnail, ...text, this.#actions);
  }

  /** Of the main person's fingerspelling, in whole percent. */
  get percent() {
    return Math.floor((100.001 * this.session.labelled) / (this.session.duration || 1));
  }

  get needsAttention() {
    return !!(this.#mark || this.#unsent);
  }

  get #mark() {
    const { problem, damage, complete, recording, counting } = this.session;
    return problem ? "Unreadable" : damage ? "Damaged" : complete || recording || counting ? "" : "Cut short";
  }

  /** @param {Summary} session @param {number} unsent How many edits this browser still holds. */
  show(session, unsent) {
    const key = JSON.stringify([session, unsent]);
    if (key === this.#key) return;
    [this.#key, this.#text, this.session, this.#unsent] = [key, "", session, unsent];
    const { id, title, signer, others, hand, created, duration, spans, recording, counting, problem } = session;
    this.#exportable.own_tiers = session.own_tiers;
    this.box.ariaLabel = `Select ${title}`;
    this.#title.textContent = this.#title.title = title;
    if (!recording && !problem) this.#title.href = this.#thumbnail.href = labellerPath(id);
    if (!recording && !this.#image.src) this.#image.src = `${sessionPath(id)}/thumbnail.jpg`;
    this.#thumbnail.replaceChildren(
      recording ? "" : this.#image,
      recording || duration ? make("span", {}, recording ? "Recording" : clock(duration)) : "",
      this.#mark && make("span", { className: "mark" }, this.#mark),
    );
    const byline = [[signer, ...others].filter(Boolean).join(", "), hand !== "auto" && `${hand} hand`, dated(created)];
    this.#byline.textContent = this.#byline.title = byline.filter(Boolean).join(" · ");
    this.#share.style.setProperty("--share", `${this.percent}%`);
    this.#progress.textContent = counting ? "Reading…" : `${this.percent}% labelled · ${spans} spelled`;
    this.#share.hidden = this.#progress.hidden = recording || !!problem;
    this.#showWords([]);
    this.#about.replaceChildren(...this.#notes());
    this.box.hidden = recording;
    for (const control of this.#actions.children)
      control.toggleAttribute("hidden", recording && control.textContent !== "Edit");
  }

  /** Whether it has every term. Its words that do are shown first. @param {string[]} terms */
  matches(terms) {
    const { title, signer, others, source, words, id } = this.session;
    if (terms.length) this.#text ||= [title, signer, source, ...others, ...words].map(searchable).join("\n");
    const found = terms.every((term) => this.#text.includes(term)) || terms.join("").trim() === searchable(id).trim();
    if (found && terms.join() !== this.#marked) this.#showWords(terms);
    return found;
  }

  /** @param {string[]} terms */
  #showWords(terms) {
    const { words } = this.session;
    const hits = words.filter((word) => terms.some((term) => searchable(word).includes(term))).slice(0, WORDS_SHOWN);
    const rest = words.slice(0, WORDS_SHOWN).filter((word) => !hits.includes(word));
    this.#words.replaceChildren(...hits.map((word) => make("mark", {}, `${word} `)), rest.join(" "));
    this.#marked = terms.join();
  }

  #notes() {
    const { id, problem, damage } = this.session;
    const send = make("a", { href: labellerPath(id) }, "Open it to save");
    const unsent = `${counted(this.#unsent, "edit")} from a labeller tab ${this.#unsent === 1 ? "is" : "are"} not saved. `;
    return [
      problem ? line(problem, "problem") : "",
      damage && line(damage, "warning"),
      this.#mark === "Cut short" ? line(KEPT, "warning") : "",
      this.#unsent ? make("p", { className: "warning" }, unsent, send) : "",
    ];
  }
}
