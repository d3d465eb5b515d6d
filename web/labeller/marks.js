// A person's labels and head keyframes, with undo. Marks are never changed, only removed and added.

/** @typedef {{start: number, end: number}} Range */
/** @typedef {Range & {spelling: boolean, text: string}} Label */
/** @typedef {{time: number, box: number[]}} Head */
/** @typedef {Label | Head} Mark */
/** @typedef {{remove: Mark[], add: Mark[]}} Change */
/** @typedef {Change & {beside: Mark[]}} Step `beside` holds the marks that overlapped what the step removed. */

/** @param {Mark} mark @returns {mark is Label} */
export const isLabel = (mark) => "start" in mark;

/** @param {Range} a @param {Range} b */
export const overlap = (a, b) => a.start < b.end && b.start < a.end;

/** @param {Mark} a @param {Mark} b */
export function same(a, b) {
  if (isLabel(a))
    return isLabel(b) && a.start === b.start && a.end === b.end && a.spelling === b.spelling && a.text === b.text;
  return !isLabel(b) && a.time === b.time && a.box.every((value, index) => value === b.box[index]);
}

/** The first index below `length` for which `test` holds, given that it holds from there on.
 * @param {number} length @param {(index: number) => boolean} test */
export function firstWhere(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Marks extends EventTarget {
  /** @type {Label[]} */ spans = [];
  /** @type {Head[]} */ heads = [];
  /** @type {Step[]} */ undoable = [];
  /** @type {Step[]} */ redoable = [];
  /** Receives each change that must be saved, and the marks that were known to overlap it.
   * @type {(change: Change, seen: Mark[]) => void} */
  onedit = () => {};
  /** The latest end among the spans up to each one: imported spans may overlap. @type {number[]} */
  #reach = [];

  /** @param {{spans: Label[], heads: Head[]}} saved @param {Change[]} unsaved */
  load({ spans, heads }, unsaved) {
    [this.spans, this.heads] = [spans, heads];
    unsaved.forEach((change) => this.#apply(change));
    this.#settle();
  }

  /** @param {Mark[]} remove @param {Mark[]} add */
  edit(remove, add) {
    if (remove.length === add.length && remove.every((mark, index) => same(mark, add[index]))) return;
    this.redoable = [];
    this.#commit({ remove, add }, this.undoable);
  }

  undo = () => this.#reverse(this.undoable, this.redoable);
  redo = () => this.#reverse(this.redoable, this.undoable);

  /** The labels that overlap a range, in order. @param {Range} range */
  within(range) {
    const first = firstWhere(this.spans.length, (index) => this.#reach[index] > range.start);
    const last = firstWhere(this.spans.length, (index) => this.spans[index].start >= range.end);
    return this.spans.slice(first, last).filter((span) => span.end > range.start);
  }

  /** The parts of a range that have no label. @param {Range} range */
  unreviewed(range) {
    const parts = [];
    let start = range.start;
    for (const span of [...this.within(range), { start: range.end, end: range.end }]) {
      if (span.start > start) parts.push({ start, end: span.start });
      start = Math.max(start, span.end);
    }
    return parts;
  }

  /** Add a label in place of `replaced`, cutting it out of any others that it newly covers.
   * @param {Label} label @param {Label[]} replaced @param {Label[]} also */
  put(label, replaced = [], also = []) {
    const covered = this.within(label).filter((span) => !replaced.some((old) => old === span || overlap(old, span)));
    const rests = covered.flatMap((span) => [
      { ...span, end: label.start },
      { ...span, start: label.end, text: span.start < label.start ? "" : span.text },
    ]);
    this.edit([...replaced, ...covered], [label, ...[...rests, ...also].filter((span) => span.start < span.end)]);
  }

  /** @param {Step[]} from @param {Step[]} to */
  #reverse(from, to) {
    const step = from.pop();
    if (!step) return null;
    const change = { remove: step.add, add: step.remove };
    const among = (/** @type {Mark[]} */ marks) => (/** @type {Mark} */ mark) =>
      marks.some((other) => same(mark, other));
    if (
      !change.remove.every(among([...this.spans, ...this.heads])) ||
      !this.#around(change).every(among(step.beside))
    ) {
      throw new Error("Another tab has changed that stretch since, so the step was skipped.");
    }
    this.#commit(change, to);
    return change;
  }

  /** @param {Change} change @param {Step[]} history */
  #commit(change, history) {
    const seen = this.#around(change);
    this.#apply(change);
    this.#settle();
    history.push({ ...change, beside: this.#around({ remove: change.add, add: change.remove }) });
    this.onedit(change, seen);
  }

  /** The marks that a change leaves in place under its additions. @param {Change} change */
  #around({ remove, add }) {
    const found = new Set(add.flatMap((mark) => this.#under(mark)));
    for (const mark of remove) found.delete([...found].find((other) => same(mark, other)) ?? mark);
    return [...found];
  }

  /** @param {Mark} mark @returns {Mark[]} */
  #under(mark) {
    return isLabel(mark) ? this.within(mark) : this.heads.filter((head) => head.time === mark.time);
  }

  /** @param {Change} change */
  #apply({ remove, add }) {
    for (const mark of remove) {
      const list = isLabel(mark) ? this.spans : this.heads;
      const index = list.findIndex((other) => same(mark, other));
      if (index >= 0) list.splice(index, 1);
    }
    for (const mark of add) {
      if (isLabel(mark)) this.spans.push(mark);
      else this.heads.push(mark);
    }
  }

  #settle() {
    this.spans.sort((a, b) => a.start - b.start || a.end - b.end);
    this.heads.sort((a, b) => a.time - b.time);
    let reach = 0;
    this.#reach = this.spans.map((span) => (reach = Math.max(reach, span.end)));
    this.dispatchEvent(new Event("change"));
  }
}
