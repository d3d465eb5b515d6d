// The session's marks, with undo. A mark is never changed, only removed and added.

import { isLabel, MarkSet, remains, without } from "./mark-set.js";
import { overlap, Spans } from "./spans.js";

/** @import { Change, Label, Mark } from "./mark-set.js" */
/** `seen` is what the edit leaves in place where it acts. `rests` are additions that continue a label that was cut.
 * @typedef {Change & {id: string, seen: Mark[], rests?: Label[]}} Edit */

/** An action that cannot be done as things stand. Its message says what to do first. */
export class Hint extends Error {}

export class Marks extends MarkSet {
  /** @type {Edit[]} */ undoable = [];
  /** @type {Edit[]} */ redoable = [];
  /** Receives each edit that must be saved. @type {(edit: Edit) => void} */
  onedit = () => {};
  #made = 0;

  /** @param {Mark[]} saved @param {Change[]} unsaved */
  load(saved, unsaved) {
    this.replace(saved);
    unsaved.forEach((change) => this.apply(change));
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Mark[]} remove @param {Mark[]} add @param {Label[]} rests */
  edit(remove, add, rests = []) {
    if (remove.length === add.length && !without(remove, add).length) return;
    this.redoable = [];
    this.#commit({ remove, add }, this.undoable, rests);
  }

  /** The change that adds a label in place of `replaced`, and cuts it out of any others that it newly covers.
   * @param {Label} label @param {Label[]} replaced */
  putting(label, replaced) {
    const under = this.lane(label).within(label);
    const covered = without(under, replaced).filter((span) => !replaced.some((old) => overlap(old, span)));
    return { remove: [...replaced, ...covered], rests: covered.flatMap((span) => remains(span, new Spans([label]))) };
  }

  undo = () => this.#reverse(this.undoable, this.redoable);
  redo = () => this.#reverse(this.redoable, this.undoable);

  /** Edits that were never saved cannot be undone. @param {Edit[]} edits */
  forget(edits) {
    const isKept = (/** @type {Edit} */ step) => !edits.some(({ id }) => id === step.id);
    [this.undoable, this.redoable] = [this.undoable.filter(isKept), this.redoable.filter(isKept)];
  }

  /** @param {Edit[]} from @param {Edit[]} to */
  #reverse(from, to) {
    const step = from.pop();
    if (!step) throw new Hint(`There is nothing to ${from === this.undoable ? "undo" : "redo"}.`);
    const change = { remove: step.add, add: step.remove };
    if (!this.hasAll(change.remove) || without(this.#around(change), step.seen).length) {
      throw new Error("Another tab has changed that stretch since, so the step was skipped.");
    }
    this.#commit(change, to);
    return change;
  }

  /** @param {Change} change @param {Edit[]} history @param {Label[]} rests */
  #commit(change, history, rests = []) {
    // Sorts by time, then by the order in this tab.
    const id = `${Date.now()}-${`${this.#made++}`.padStart(6, "0")}-${Math.random().toString(36).slice(2)}`;
    const edit = { ...change, id, rests, seen: this.hasAll(change.remove) ? this.#around(change) : [] };
    this.apply(change);
    history.push(edit);
    this.onedit(edit);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Change} change */
  #around({ remove, add }) {
    return without(this.under([...add, ...remove.filter(isLabel)]), remove);
  }
}
