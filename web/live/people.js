// The people who were found: each one's face and number, whom to follow, and their name, hand and being ignored.

import { element } from "./dom.js";
import { Menu } from "./menu.js";
import { notify } from "./notices.js";
import { SharedField, order } from "./orders.js";
import { nameOf } from "./types.js";
import { make } from "../common/api.js";

const PORTRAIT_PIXELS = 96;
const PORTRAIT_EVERY_MS = 2000;
const HANDS = { auto: "Hand: auto", right: "Hand: right", left: "Hand: left" };

/** @typedef {import("./types.js").Person} Person */

const list = element("people", HTMLElement);
const automatic = element("follow-signer", HTMLButtonElement);

/** @param {number | null} person */
const follow = (person) => order("/api/follow", { person });

export class People {
  /** @type {Map<number, Row>} */ #rows = new Map();
  /** @type {number | null} */ #followed = null;
  /** @type {number | null} */ chosen = null;
  areIgnored = false;

  /** @param {import("./screen.js").Screen} screen */
  constructor(screen) {
    this.screen = screen;
    automatic.onclick = () => follow(null);
    element("follow-next", HTMLButtonElement).onclick = () => this.#followNext();
    screen.overlay.onclick = async ({ offsetX, offsetY }) => {
      const [x, y] = [offsetX / screen.overlay.clientWidth, offsetY / screen.overlay.clientHeight].map(share);
      const answer = await order("/api/follow", { x: screen.mirrored ? 1 - x : x, y });
      if (answer && !answer.found) notify("No head was found there, so nothing has changed.");
    };
  }

  /** @param {number} person */
  nameOf(person) {
    return nameOf(this.#rows.get(person)?.entry ?? { person });
  }

  /** @param {import("./types.js").Status} status */
  show({ people, chosen }) {
    [this.chosen, this.areIgnored] = [chosen, people.some(({ ignored }) => ignored)];
    automatic.ariaPressed = String(chosen === null);
    for (const [number, row] of this.#rows) {
      if (people.some(({ person }) => person === number) || row.isBeingEdited) continue;
      row.remove();
      this.#rows.delete(number);
    }
    for (const entry of people) {
      const row = this.#rows.get(entry.person) ?? this.#add(entry);
      row.show(entry, entry.person === this.#followed, entry.person === chosen);
    }
  }

  /** Call while the result's picture is on screen. @param {import("./types.js").Result} result */
  showFaces({ person, boxes, size }) {
    this.#followed = person;
    const { picture } = this.screen;
    for (const [number, row] of this.#rows) {
      if (boxes[number]) row.portray(picture, boxes[number].map((side) => (side * picture.width) / size[0]));
    }
  }

  /** Numbers start again with each server. */
  clear() {
    for (const row of this.#rows.values()) row.remove();
    this.#rows.clear();
  }

  /** At the end, so that no row moves from under the pointer. @param {Person} entry */
  #add(entry) {
    const row = new Row(entry);
    this.#rows.set(entry.person, row);
    list.append(row.item);
    return row;
  }

  #followNext() {
    const numbers = [...this.#rows].filter(([, { entry }]) => entry.in_view && !entry.ignored).map(([number]) => number);
    if (!numbers.length) return notify("Nobody is in view.");
    follow(numbers[(numbers.indexOf(this.chosen ?? this.#followed ?? 0) + 1) % numbers.length]);
  }
}

class Row {
  item = make("li", {});
  face = make("button", { className: "face" });
  ignore = make("button", {}, "Ignore");
  #portrait = make("canvas", { width: PORTRAIT_PIXELS, height: PORTRAIT_PIXELS });
  #state = make("small", {});
  #portrayedAt = -Infinity;
  #shown = "";

  /** @param {Person} entry */
  constructor(entry) {
    const { person } = (this.entry = entry);
    const describe = (/** @type {Partial<Person>} */ change) => order("/api/person", { person, ...change });
    const label = nameOf({ person });
    this.face.onclick = () => follow(person);
    this.face.append(this.#portrait, make("b", {}, String(person)), this.#state);
    if (person < 10) this.face.ariaKeyShortcuts = String(person);
    const name = document.createElement("input");
    Object.assign(name, { placeholder: label, ariaLabel: `${label}'s name`, maxLength: 200 });
    const hand = make("button", { title: "The dominant hand" });
    this.ignore.onclick = () => describe({ ignored: !this.entry.ignored });
    this.item.append(this.face, name, hand, this.ignore);
    this.item.style.setProperty("--colour", entry.colour);
    this.name = new SharedField(name, (text) => describe({ name: text }));
    this.hand = new Menu(hand, (choice) => describe({ hand: choice }));
    this.hand.offer(Object.entries(HANDS));
  }

  get isBeingEdited() {
    return document.activeElement === this.name.input;
  }

  /** @param {Person} entry @param {boolean} followed @param {boolean} chosen */
  show(entry, followed, chosen) {
    const shown = JSON.stringify([entry, followed, chosen]);
    if (shown === this.#shown) return;
    [this.entry, this.#shown] = [entry, shown];
    const state = entry.ignored ? "ignored" : !entry.in_view ? "away" : chosen ? "chosen" : followed ? "followed" : "";
    this.item.className = `${state} ${followed && !entry.ignored ? "followed" : ""}`;
    this.#state.textContent = state;
    this.face.title = this.face.ariaLabel = `Follow ${nameOf(entry)}`;
    this.face.ariaPressed = String(chosen);
    Object.assign(this.ignore, { ariaPressed: String(entry.ignored), ariaLabel: `Ignore ${nameOf(entry)}` });
    this.name.show(entry.name);
    this.hand.show(entry.hand);
  }

  /** @param {HTMLCanvasElement} picture @param {number[]} box */
  portray(picture, [x, y, width, height]) {
    if (performance.now() - this.#portrayedAt < PORTRAIT_EVERY_MS) return;
    this.#portrayedAt = performance.now();
    const side = Math.min(1.4 * Math.max(width, height), picture.width, picture.height);
    const left = Math.max(0, Math.min(x + (width - side) / 2, picture.width - side));
    const top = Math.max(0, Math.min(y + (height - side) / 2, picture.height - side));
    this.#portrait.getContext("2d")?.drawImage(picture, left, top, side, side, 0, 0, PORTRAIT_PIXELS, PORTRAIT_PIXELS);
  }

  remove() {
    this.item.remove();
    this.hand.remove();
  }
}

/** @param {number} value */
function share(value) {
  return Math.max(0, Math.min(value, 1));
}
