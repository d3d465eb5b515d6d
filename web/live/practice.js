// Shows a word to spell, and under it the letters that were read. The server is never told the word.

import { Attempt, align, plain } from "./attempt.js";
import { element, say } from "./dom.js";
import { Menu } from "./menu.js";
import { make } from "../common/api.js";

const NEXT_AFTER_MS = 2500; // a learner's hands are busy, so a word that was read whole makes way by itself
const MOST_LETTERS = 20;
/** @type {Record<string, string>} */
const BUILT_IN = {
  "Short words": `BUS CAR JOB ZOO FOX VAN GYM KEY OIL WAX TEA APP ICE FAN MAP SKY BOX JAM HAT DOG
    QUIZ BANK PARK RICE GOLF CLUB TAXI JAZZ MILK WIFI SOUP YOGA MALL LAKE VEST DESK`,
  "Longer words": `PIZZA JUICE QUEEN VIDEO EMAIL HOTEL BAGEL YOGURT GARAGE MUSEUM COFFEE JACKET OXYGEN WALNUT PUZZLE
    SUBWAY AVOCADO VITAMIN LIBRARY PHARMACY BROCCOLI MOSQUITO`,
  Names: "ANNA BEN CARLOS DAVID EMMA FELIX GRACE HUGO IVY JAMES KIM LUCY MAYA NOAH OMAR PAUL QUINN ROSA SAM TOM WENDY ZOE",
};
const OWN = "Your list";

const [panel, table] = ["practice", "letters"].map((id) => element(id, HTMLElement));
const toggle = element("practise", HTMLButtonElement);

export class Practice {
  isOn = false;
  #lists = new Map(Object.entries(BUILT_IN).map(([name, words]) => [name, words.split(/\s+/)]));
  #menu = new Menu(element("practice-list", HTMLButtonElement), (name) => this.#use(name));
  /** @type {string[]} */ #deck = [];
  #word = "";
  #attempt = new Attempt(0, Infinity);
  #pts = 0;
  #painted = "";
  #timer = 0;

  constructor() {
    toggle.onclick = () => {
      this.isOn = !this.isOn;
      toggle.ariaPressed = String(this.isOn);
      element("scores", HTMLElement).hidden = !(panel.hidden = !this.isOn);
      dispatchEvent(new Event("ordered"));
      this.#next();
      if (this.isOn) scrollTo(0, 0); // on a phone, the video and the word are above this button
    };
    element("next-word", HTMLButtonElement).onclick = () => this.#next();
    this.offer([]);
  }

  /** The teacher's list, which is preferred if it has anything to spell. @param {string[]} words */
  offer(words) {
    const own = [...new Set(words.map(plain))].filter(({ length }) => length && length <= MOST_LETTERS);
    if (own.length) this.#lists.set(OWN, own);
    else this.#lists.delete(OWN);
    this.#menu.offer([...this.#lists.keys()].map((name) => [name, name]));
    if (own.length || !this.#lists.has(this.#menu.value)) this.#use(own.length ? OWN : Object.keys(BUILT_IN)[0]);
  }

  /** @param {import("./types.js").Result} result */
  add(result) {
    this.#pts = result.pts;
    if (!this.isOn) return;
    this.#attempt.add(result);
    this.#paint();
  }

  /** Timestamps start again with each server. */
  restart() {
    this.#attempt = new Attempt(this.#word.length, (this.#pts = 0));
  }

  /** @param {string} name */
  #use(name) {
    this.#menu.show(name);
    this.#deck = [];
    this.#next();
  }

  /** Every word of the list comes once before any comes again. */
  #next() {
    if (!this.isOn) return;
    if (!this.#deck.length) this.#deck = [...(this.#lists.get(this.#menu.value) ?? [])];
    const at = Math.floor(Math.random() * this.#deck.length);
    [this.#word] = this.#deck.splice(this.#deck[at] === this.#word ? at - 1 : at, 1);
    this.#attempt = new Attempt(this.#word.length, this.#pts);
    this.#painted = "";
    this.#paint();
  }

  #paint() {
    const { letters, isUnderWay, isSure } = this.#attempt;
    const state = JSON.stringify([this.#word, letters, isUnderWay, isSure]);
    if (state === this.#painted) return;
    this.#painted = state;
    const columns = align(this.#word, letters.slice(0, 2 * MOST_LETTERS));
    table.style.setProperty("--columns", String(columns.length));
    fill("shown", columns.map(([letter]) => make("td", {}, letter)));
    fill("read", columns.map(([shown, read]) => make("td", { className: shown === read ? "same" : "" }, read)));
    const isWhole = letters === this.#word && !isUnderWay;
    const outcome = `signcam read ${letters}${isSure ? "" : ", and is unsure"}.`;
    say("practice-text", isUnderWay ? "Reading…" : letters ? outcome : "Spell it at the camera.");
    if (!isWhole && letters && this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = isWhole ? setTimeout(() => this.#next(), NEXT_AFTER_MS) : 0;
  }
}

/** @param {string} id @param {HTMLElement[]} cells */
function fill(id, cells) {
  const row = element(id, HTMLTableRowElement);
  row.replaceChildren(row.cells[0], ...cells);
}
