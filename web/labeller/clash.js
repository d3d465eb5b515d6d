// Edits that the server refused. Where another tab got there first, there are two versions to choose between.

import { isLabel, keyOf, MarkSet, remains, without } from "./mark-set.js";
import { Spans } from "./spans.js";

/** @import { Mark } from "./mark-set.js" */
/** @import { Edit, Marks } from "./marks.js" */

/** The first edit, and those after it that build on it. @param {Edit[]} edits */
export function withDependants([first, ...later]) {
  const touched = new MarkSet([...first.remove, ...first.add]);
  const dependants = later.filter(({ remove, add }) => {
    const depends = touched.under([...remove, ...add]).length > 0;
    if (depends) touched.apply({ remove: [], add: [...remove, ...add] });
    return depends;
  });
  return [first, ...dependants];
}

export class Clash {
  /** What the edits add, all told. @type {Mark[]} */
  mine;
  /** Where they act: under what they add, and where they only take away. @type {Mark[]} */
  #places;
  #edits;
  #marks;

  /** @param {Edit[]} edits @param {Marks} marks As they are saved, without the edits. */
  constructor(edits, marks) {
    const [added, removed] = [edits.flatMap((edit) => edit.add), edits.flatMap((edit) => edit.remove)];
    const add = without(added, removed);
    const rests = edits.flatMap((edit) => edit.rests ?? []);
    this.mine = without(add, rests);
    const continued = without(add, this.mine).filter(isLabel);
    const cleared = without(removed, added).flatMap((/** @type {Mark} */ mark) => {
      if (!isLabel(mark)) return /** @type {Mark[]} */ ([mark]);
      const own = continued.filter((rest) => keyOf(rest) === keyOf(mark) && rest.present === mark.present);
      return remains(mark, new Spans(own));
    });
    this.#places = [...this.mine, ...cleared];
    this.#edits = edits;
    this.#marks = marks;
  }

  /** What is saved at those places. */
  get theirs() {
    const known = this.#edits.flatMap((edit) => edit.seen);
    return without(this.#marks.under(this.#places), known);
  }

  /** Whether both tabs did the same. */
  get isSettled() {
    return this.theirs.length === this.mine.length && !without(this.theirs, this.mine).length;
  }

  /** Replaces only the overlap, as one step that can be undone. */
  keepMine() {
    const [theirs, holes] = [this.theirs, new MarkSet(this.#places)];
    const rests = theirs.filter(isLabel).flatMap((label) => remains(label, holes.lane(label)));
    this.#marks.edit(theirs, [...this.mine, ...rests], rests);
  }
}
