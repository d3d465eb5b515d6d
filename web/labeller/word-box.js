// The box in which a span's word is typed, and the choices under it: other readings, or words that begin that way.

import { FINGERSPELLING, isLabel } from "./mark-set.js";
import { Hint } from "./marks.js";
import { describe } from "./wording.js";
import { find, make } from "../common/api.js";

/** @import { Item } from "./cursor.js" */
/** @import { Page } from "./main.js" */

export const CHOICES = 4;

export class WordBox {
  /** The words to expect. @type {string[]} */
  expected = [];
  #box = find("#word", HTMLTextAreaElement);
  #choices = find("#choices");
  #page;
  /** The word belongs to the span that was the target when typing began. `typed` is the text without a completion.
   * @type {{item: Item, before: string, typed: string, known: string[], goOn: boolean} | null} */
  #typing = null;
  #listed = "";
  #isTabbedOut = false;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.#box.onfocus = () => this.#begin();
    this.#box.onblur = () => this.#end(false);
    this.#box.oninput = () => (this.#typing && (this.#typing.typed = this.#box.value), page.repaint());
    this.#box.onkeydown = (event) => event.isComposing || !this.#typing || this.#key(event);
    this.#choices.onmousedown = (event) => event.preventDefault(); // leaving the box would change the choices
    addEventListener("keydown", (event) => this.#catchLetters(event), { capture: true });
    addEventListener("pointerdown", () => (this.#isTabbedOut = false));
  }

  /** Start typing over the word. @param {boolean} goOn Whether Enter also goes to the next suggestion. */
  type(goOn = false) {
    this.#page.editor.needSpan();
    this.paint();
    this.#box.focus();
    this.#box.select();
    if (this.#typing) this.#typing.goOn = goOn;
  }

  /** Keep what has been typed. Every other action does this first, so that it finds the span with its word. */
  finish() {
    this.#end(false);
    this.#box.blur();
  }

  /** Accept the target with one of the choices, and go on. @param {number} index */
  choose(index) {
    const { editor, review } = this.#page;
    const [item, word] = [editor.needSpan(), this.#offered()[index]];
    if (!word) throw new Hint("There is no such reading here. T types the word.");
    editor.name(item, word);
    review.goOn(item);
  }

  paint() {
    const { target, sheet, lane } = this.#page.cursor;
    const isFixed =
      !target ||
      !!this.#page.lookout.problem ||
      sheet.isLocked(lane.tier) ||
      ("why" in target && target.why === "unreviewed");
    const readOnly = isFixed || (document.activeElement === this.#box && this.#box.readOnly);
    if (!this.#typing) Object.assign(this.#box, { value: describe(target, sheet).word, readOnly });
    this.#box.placeholder = isFixed
      ? ""
      : lane.tier === FINGERSPELLING
        ? "Enter types the word"
        : "Enter types the text";
    const offered = this.#offered();
    const listed = JSON.stringify([offered, !this.#typing]);
    if (listed !== this.#listed)
      this.#choices.replaceChildren(...offered.map((word, index) => this.#choice(word, index)));
    offered.forEach((word, index) => (this.#choices.children[index].ariaPressed = `${word === this.#box.value}`));
    this.#listed = listed;
  }

  /** @param {string} word @param {number} index */
  #choice(word, index) {
    const onclick = (/** @type {MouseEvent} */ { detail }) => {
      if (detail > 1) return; // the second click of two would judge the next suggestion
      if (!this.#typing) return this.#page.run(() => this.choose(index));
      this.#box.value = word;
      this.#enter();
    };
    return make(
      "button",
      { onclick, title: word, tabIndex: -1 },
      this.#typing ? "" : make("kbd", {}, `${index + 1}`),
      word,
    );
  }

  #offered() {
    const { cursor } = this.#page;
    const item = this.#typing?.item ?? cursor.target;
    const reading = item && cursor.readingOf(item);
    const read = reading?.word ? [reading.word, ...reading.alternatives] : [];
    const { typed = "", before = describe(item, cursor.sheet).word, known = [] } = this.#typing ?? {};
    if (!typed || typed === before) return read.filter((word) => word !== before).slice(0, CHOICES);
    const begins = (/** @type {string} */ word) => word !== typed && word.toUpperCase().startsWith(typed.toUpperCase());
    return [...new Set([...read, ...known].filter(begins))].slice(0, CHOICES);
  }

  #begin() {
    const { cursor } = this.#page;
    const item = cursor.target;
    this.paint();
    if (!item || this.#box.readOnly) return;
    cursor.select(item);
    cursor.player.stopBy(cursor.frames.of(item).last);
    const used = cursor.sheet.marks.lanes.filter(([first]) => first.tier === item.tier).flat();
    const known = [
      ...used.filter((label) => label.present).map((label) => label.text),
      ...(item.tier === FINGERSPELLING ? this.expected : []),
    ];
    this.#typing = { item, before: this.#box.value, typed: this.#box.value, known, goOn: false };
  }

  /** @param {boolean} accept Even if the word is as it was. */
  #end(accept) {
    const typing = this.#typing;
    this.#typing = null;
    this.#page.repaint();
    if (!typing) return;
    const { item, before } = typing;
    const typed = this.#box.value.replace(/[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff]/gu, " ").trim();
    if (this.#box.value !== before) this.#page.editor.name(item, typed);
    else if (accept) this.#page.editor.name(item, isLabel(item) && item.text ? item.text : typed);
  }

  #enter() {
    const typing = this.#typing;
    this.#end(true);
    this.#page.run(() => typing?.goOn && this.#page.review.goOn(typing.item));
  }

  /** After a Tab out of the box, letters go on into the word, and are not taken for commands.
   * @param {KeyboardEvent} event */
  #catchLetters(event) {
    const { key, target } = event;
    if (key === "Tab" || key === "Shift" || key === "CapsLock") {
      this.#isTabbedOut ||= key === "Tab" && !!this.#typing;
      return;
    }
    const isLetter = /^(\S|Backspace|Process|Dead)$/u.test(key) && !event.ctrlKey && !event.metaKey;
    if (this.#isTabbedOut && isLetter && !(target instanceof HTMLInputElement)) {
      event.stopPropagation();
      this.#box.focus();
      this.#box.setSelectionRange(this.#box.value.length, this.#box.value.length);
    }
    this.#isTabbedOut = false;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const offered = this.#offered();
    if (event.key === "Enter") {
      if (!event.repeat) this.#enter();
    } else if (event.key === "Escape") {
      this.#typing = null;
      this.#box.blur();
    } else if ((event.key === "ArrowDown" || event.key === "ArrowUp") && this.#typing && offered.length) {
      const round = [this.#typing.typed, ...offered];
      this.#box.value =
        round.at((Math.max(round.indexOf(this.#box.value), 0) + (event.key === "ArrowUp" ? -1 : 1)) % round.length) ??
        "";
      this.#page.repaint();
    } else return;
    event.preventDefault();
  }
}
