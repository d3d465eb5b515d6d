// Marks, as sessions/labels.py has them: labels, head keyframes, and the entries of tiers and people.

import { NO_SPANS, Spans } from "./spans.js";

/** @import { Range } from "./spans.js" */
/** @typedef {{tier: string, person: number}} Lane */
/** @typedef {Range & Lane & {present: boolean, text: string}} Label */
/** @typedef {{time: number, box: number[], person: number}} Head */
/** @typedef {{tier: string, locked: boolean}} TierEntry */
/** @typedef {{person: number, name: string, hand: string, ignored: boolean}} PersonEntry */
/** @typedef {Label | Head | TierEntry | PersonEntry} Mark */
/** @typedef {{remove: Mark[], add: Mark[]}} Change */

export const FINGERSPELLING = "fingerspelling";

/** @param {object | null | undefined} item @returns {item is Label} */
export const isLabel = (item) => !!item && "present" in item;

/** @param {Lane} lane */
export const keyOf = ({ tier, person }) => `${person}/${tier}`;

/** @param {any} a @param {any} b */
export const same = (a, b) => a === b || Object.keys(a).every((key) => `${a[key]}` === `${b[key]}`);

/** @param {Mark} mark */
const shelfOf = (mark) => (isLabel(mark) ? keyOf(mark) : "box" in mark ? "heads" : "tier" in mark ? "tiers" : "people");

/** Two marks on a shelf clash if this is the same, unless they are labels. @param {Mark} mark */
const placeOf = (mark) =>
  isLabel(mark) ? mark.start : "box" in mark ? `${mark.person}/${mark.time}` : "tier" in mark ? mark.tier : mark.person;

/** Each of `removed` takes away one mark that equals it.
 * @template {Mark} T @param {T[]} marks @param {Mark[]} removed */
export function without(marks, removed) {
  const places = Map.groupBy(removed, placeOf);
  return marks.filter((mark) => {
    const there = places.get(placeOf(mark));
    const index = there?.findIndex((other) => same(mark, other)) ?? -1;
    return index < 0 || !there?.splice(index, 1);
  });
}

/** What holes leave of a label. Its text stays with the first part. @param {Label} label @param {Spans<Range>} holes */
export const remains = (label, holes) =>
  holes.gaps(label).map((part, index) => ({ ...label, ...part, text: index ? "" : label.text }));

export class MarkSet extends EventTarget {
  /** @type {Map<string, any[]>} */ #shelves = new Map();
  /** @type {Map<string, Spans<Label>>} */ #lanes = new Map();

  /** @param {Mark[]} marks */
  constructor(marks = []) {
    super();
    this.replace(marks);
  }

  /** @returns {Head[]} */
  get heads() {
    return this.#shelves.get("heads") ?? [];
  }

  /** @returns {TierEntry[]} */
  get tiers() {
    return this.#shelves.get("tiers") ?? [];
  }

  /** @returns {PersonEntry[]} */
  get people() {
    return this.#shelves.get("people") ?? [];
  }

  /** The labels of each lane that has any. */
  get lanes() {
    return [...this.#lanes.values()].map((spans) => spans.all).filter((labels) => labels.length);
  }

  /** @param {Lane} lane @returns {Spans<Label>} */
  lane(lane) {
    return this.#lanes.get(keyOf(lane)) ?? NO_SPANS;
  }

  /** The marks that are at the place of any of these. @param {Mark[]} marks @returns {Mark[]} */
  under(marks) {
    const found = [...Map.groupBy(marks, shelfOf)].flatMap(([name, group]) => {
      const places = new Set(group.map(placeOf));
      if (isLabel(group[0])) return group.filter(isLabel).flatMap((label) => this.lane(label).within(label));
      return (this.#shelves.get(name) ?? []).filter((mark) => places.has(placeOf(mark)));
    });
    return [...new Set(found)];
  }

  /** @param {Mark[]} marks */
  hasAll(marks) {
    return [...Map.groupBy(marks, shelfOf)].every(([name, group]) => {
      const shelf = this.#shelves.get(name) ?? [];
      return without(shelf, group).length === shelf.length - group.length;
    });
  }

  /** @param {Mark[]} marks */
  replace(marks) {
    this.#shelves.clear();
    this.#lanes.clear();
    this.apply({ remove: [], add: marks });
  }

  /** @param {Change} change */
  apply(change) {
    const [remove, add] = [Map.groupBy(change.remove, shelfOf), Map.groupBy(change.add, shelfOf)];
    for (const name of new Set([...remove.keys(), ...add.keys()])) {
      const shelf = without(this.#shelves.get(name) ?? [], remove.get(name) ?? []).concat(add.get(name) ?? []);
      this.#shelves.set(name, shelf);
      if (name.includes("/")) this.#lanes.set(name, new Spans(shelf));
    }
  }
}
