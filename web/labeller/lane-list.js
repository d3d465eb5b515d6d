// The lanes' names, beside the timeline. It decides which lanes are listed, and scrolls them.

import { keyOf } from "./mark-set.js";
import { LANES_TOP } from "./painting.js";
import { badge } from "./people-panel.js";
import { find, make } from "../common/api.js";

/** @import { Page } from "./main.js" */
/** @import { Lane } from "./mark-set.js" */

const ROW_PX = 24;
const FEW_LANES = 12;

export class LaneList {
  /** Whether to list empty lanes. Until the user says, they are listed if there are few. @type {boolean | null} */
  showEmpty = null;
  /** @type {Lane[]} */ #lanes = [];
  /** A lane that the cursor has been on stays, so that the rows do not move under the pointer. @type {Set<string>} */
  #visited = new Set();
  #list = find("#lanes");
  #checkbox = find("#empty-lanes", HTMLInputElement);
  #page;
  #built = "";
  #current = "";

  /** @param {Page} page @param {() => void} editTier */
  constructor(page, editTier) {
    this.#page = page;
    this.#list.style.setProperty("--row", `${ROW_PX}px`);
    find("#sheet").style.setProperty("--head", `${LANES_TOP}px`);
    this.#list.onscroll = page.repaint;
    this.#list.ondblclick = () => page.run(editTier);
    this.#checkbox.onchange = () => page.run(() => ((this.showEmpty = this.#checkbox.checked), this.#visited.clear()));
    this.#wireGrip(find("#grip"));
  }

  get overflows() {
    return this.#list.scrollHeight > this.#list.clientHeight;
  }

  /** The lanes in view, each with its place on the canvas. */
  rows() {
    const { scrollTop, clientHeight } = this.#list;
    const rows = this.#lanes.map((lane, index) => ({
      lane,
      row: { top: LANES_TOP + index * ROW_PX - scrollTop, height: ROW_PX },
    }));
    return rows.slice(Math.floor(scrollTop / ROW_PX), Math.ceil((scrollTop + clientHeight) / ROW_PX));
  }

  /** @param {number} pixels */
  scroll(pixels) {
    this.#list.scrollTop += pixels;
  }

  /** @param {1 | -1} way */
  step(way) {
    const { cursor } = this.#page;
    const lanes = this.#listed();
    cursor.moveTo(lanes[lanes.findIndex((lane) => keyOf(lane) === keyOf(cursor.lane)) + way] ?? cursor.lane);
  }

  paint() {
    const { sheet, lane: here } = this.#page.cursor;
    const lanes = (this.#lanes = this.#listed());
    const built = JSON.stringify([lanes, [...sheet.people.values()], sheet.marks.tiers]);
    if (built !== this.#built) this.#list.replaceChildren(...lanes.map((lane) => this.#row(lane)));
    lanes.forEach((lane, index) => {
      const row = this.#list.children[index];
      const [count, isCurrent] = [`${sheet.suggestions.pending(lane).all.length || ""}`, keyOf(lane) === keyOf(here)];
      if (row.lastChild && row.lastChild.textContent !== count) row.lastChild.textContent = count;
      if (row.ariaSelected !== `${isCurrent}`) row.ariaSelected = `${isCurrent}`;
      if (isCurrent && (keyOf(here) !== this.#current || built !== this.#built)) this.#reveal(index);
    });
    [this.#built, this.#current] = [built, keyOf(here)];
  }

  #listed() {
    const { sheet, lane: here } = this.#page.cursor;
    const { lanes } = sheet;
    this.#visited.add(keyOf(here));
    this.#checkbox.checked = this.showEmpty ?? lanes.length <= FEW_LANES;
    if (this.#checkbox.checked) return lanes;
    const used = new Set(sheet.usedLanes.map(keyOf));
    return lanes.filter((lane) => used.has(keyOf(lane)) || this.#visited.has(keyOf(lane)));
  }

  /** @param {Lane} lane */
  #row(lane) {
    const { cursor, run } = this.#page;
    const { sheet } = cursor;
    const isLocked = sheet.isLocked(lane.tier);
    const title = sheet.nameOf(lane) + (isLocked ? " (tied to other tiers, so changed only in ELAN)" : "");
    return make(
      "li",
      { role: "option", title, ariaLabel: title, onclick: () => run(() => cursor.moveTo(lane)) },
      sheet.people.size > 1 ? badge(sheet.person(lane.person)) : "",
      make("span", { className: "name" }, lane.tier),
      isLocked ? make("small", { className: "muted" }, "tied") : "",
      make("span", { className: "count", title: "Suggestions to review" }),
    );
  }

  /** @param {number} index */
  #reveal(index) {
    const { scrollTop, clientHeight } = this.#list;
    this.#list.scrollTop = Math.min(Math.max(scrollTop, (index + 1) * ROW_PX - clientHeight), index * ROW_PX);
  }

  /** The bar that shares the height between the picture and the lanes. @param {HTMLElement} grip */
  #wireGrip(grip) {
    const resize = (/** @type {number} */ height) => this.#list.style.setProperty("--wanted", `${height}px`);
    grip.onpointerdown = (press) => {
      const height = this.#list.clientHeight;
      grip.setPointerCapture(press.pointerId);
      grip.onpointermove = (event) => resize(height + press.clientY - event.clientY);
    };
    grip.onlostpointercapture = () => (grip.onpointermove = null);
    grip.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      resize(this.#list.clientHeight + (event.key === "ArrowUp" ? ROW_PX : -ROW_PX));
    };
  }
}
