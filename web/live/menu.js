// A menu that changes nothing until an item is chosen. A <select> acts on every arrow key and letter.

import { make } from "../common/api.js";

const GAP = 4;

export class Menu {
  /** @type {Map<string, HTMLButtonElement>} */ #items = new Map();
  #list = make("div", { className: "choices", role: "menu", popover: "auto" });
  #text = make("span", {});
  value = "";

  /** @param {HTMLButtonElement} button @param {(value: string) => void} choose */
  constructor(button, choose) {
    this.button = Object.assign(button, { ariaHasPopup: "menu", popoverTargetElement: this.#list });
    this.choose = choose;
    button.replaceChildren(this.#text);
    document.body.append(this.#list);
    // Placed and focused before the next paint or key, which the later "toggle" event would not be.
    button.addEventListener("click", (event) => {
      if (this.#list.matches(":popover-open")) return;
      event.preventDefault();
      this.#open();
    });
    button.onkeydown = (event) => {
      if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
      event.preventDefault();
      button.click();
    };
    this.#list.onkeydown = (event) => this.#steer(event);
  }

  /** @param {Iterable<[value: string, text: string]>} choices */
  offer(choices) {
    const texts = new Map(choices);
    for (const [value, item] of this.#items) if (!texts.has(value) && this.#items.delete(value)) item.remove();
    for (const [value, text] of texts) {
      if (!this.#items.has(value)) this.#items.set(value, this.#list.appendChild(this.#item(value)));
      /** @type {HTMLElement} */ (this.#items.get(value)).textContent = text;
    }
    this.#mark();
  }

  /** @param {string} value */
  show(value) {
    if (value === this.value) return;
    this.value = value;
    this.#mark();
  }

  remove() {
    this.#list.remove();
  }

  #mark() {
    this.#text.textContent = this.#items.get(this.value)?.textContent ?? this.value;
    for (const [value, item] of this.#items) item.ariaChecked = String(value === this.value);
  }

  /** @param {string} value */
  #item(value) {
    const item = make("button", { role: "menuitemradio", tabIndex: -1 });
    item.onclick = ({ detail: clicks }) => {
      this.#close();
      if (clicks) this.button.blur(); // the page's keys rest while a menu has the focus
      this.choose(value);
    };
    return item;
  }

  #open() {
    this.#list.showPopover();
    const { left, top, bottom, width } = this.button.getBoundingClientRect();
    const { style } = this.#list;
    style.minWidth = `${width}px`;
    const { offsetWidth, offsetHeight } = this.#list;
    style.left = `${Math.max(GAP, Math.min(left, innerWidth - offsetWidth - GAP))}px`;
    style.top = `${bottom + offsetHeight < innerHeight ? bottom + GAP : Math.max(GAP, top - offsetHeight - GAP)}px`;
    (this.#items.get(this.value) ?? [...this.#items.values()][0])?.focus();
  }

  #close() {
    this.#list.hidePopover();
    this.button.focus();
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    if (event.key === "Tab" || event.key === "Escape") return this.#close();
    const items = [...this.#items.values()];
    const at = items.findIndex((item) => item === document.activeElement);
    const lettered = [...items.slice(at + 1), ...items].find(({ textContent }) => textContent?.[0].toLowerCase() === event.key);
    const steps = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 };
    const next = event.key in steps ? items.at(steps[/** @type {keyof steps} */ (event.key)]) : lettered;
    if (next) event.preventDefault();
    next?.focus();
  }
}
