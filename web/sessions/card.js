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
  #exportable;
  #key = "";

  /** @param {Summary} session @param {(session: Summary) => unknown} remove */
  constructor(session, remove) {
    this.session = session;
    this.#exportable = { id: session.id, own_tiers: session.own_tiers };
    this.#actions.append(
      exportMenu(this.#exportable),
      button("Edit", () => edit(this.session)),
      button("Delete", () => remove(this.session)),
    );
    const text = [this.#title, this.#byline, this.#share, this.#progress, this.#words, this.#about];
    this.element = make("article", { className: "card panel" }, this.box, this.#thumbnail, ...text, this.#actions);
  }

  focus() {
    this.#title.focus();
  }

  /** @param {Summary} session @param {number} unsent How many edits this browser still holds.
   * @param {string[]} terms Words that have one are shown first. */
  show(session, unsent, terms) {
    const key = JSON.stringify([session, unsent, terms]);
    if (key === this.#key) return;
    [this.#key, this.session] = [key, session];
    const [mark, percent] = [markOf(session), percentOf(session)];
    const { id, title, signer, others, hand, created, duration, spans, recording, counting, problem } = session;
    this.#exportable.own_tiers = session.own_tiers;
    this.box.ariaLabel = `Select ${title}`;
    this.#title.textContent = this.#title.title = title;
    if (!recording && !problem) this.#title.href = this.#thumbnail.href = labellerPath(id);
    if (!recording && !this.#image.src) this.#image.src = `${sessionPath(id)}/thumbnail.jpg`;
    this.#thumbnail.replaceChildren(
      recording ? "" : this.#image,
      recording || duration ? make("span", {}, recording ? "Recording" : clock(duration)) : "",
      mark && make("span", { className: "mark" }, mark),
    );
    const byline = [[signer, ...others].filter(Boolean).join(", "), hand !== "auto" && `${hand} hand`, dated(created)];
    this.#byline.textContent = this.#byline.title = byline.filter(Boolean).join(" · ");
    this.#share.style.setProperty("--share", `${percent}%`);
    this.#progress.textContent = counting ? "Reading…" : `${percent}% labelled · ${spans} spelled`;
    this.#share.hidden = this.#progress.hidden = recording || !!problem;
    this.#words.replaceChildren(...someOf(session.words, terms));
    this.#about.replaceChildren(...notesOn(session, unsent));
    this.box.hidden = recording;
    for (const control of this.#actions.children)
      control.toggleAttribute("hidden", recording && control.textContent !== "Edit");
  }
}

/** Of the main person's fingerspelling, in whole percent. @param {Summary} session */
export const percentOf = ({ labelled, duration }) => Math.floor((100.001 * labelled) / (duration || 1));

/** What is wrong with it, if anything. @param {Summary} session */
export const markOf = ({ problem, damage, complete, recording, counting }) =>
  problem ? "Unreadable" : damage ? "Damaged" : complete || recording || counting ? "" : "Cut short";

/** @param {string[]} words @param {string[]} terms */
function someOf(words, terms) {
  const hits = words.filter((word) => terms.some((term) => searchable(word).includes(term))).slice(0, WORDS_SHOWN);
  const rest = words.slice(0, WORDS_SHOWN).filter((word) => !hits.includes(word));
  return [...hits.map((word) => make("mark", {}, `${word} `)), rest.join(" ")];
}

/** @param {Summary} session @param {number} unsent */
function notesOn(session, unsent) {
  const { id, problem, damage } = session;
  const waiting = `${counted(unsent, "edit")} from a labeller tab ${unsent === 1 ? "is" : "are"} not saved. `;
  return [
    problem ? line(problem, "problem") : "",
    damage && line(damage, "warning"),
    markOf(session) === "Cut short" ? line(KEPT, "warning") : "",
    unsent
      ? make("p", { className: "warning" }, waiting, make("a", { href: labellerPath(id) }, "Open it to save"))
      : "",
  ];
}
