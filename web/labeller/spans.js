// Stretches of time, in seconds, and quick ways to ask which of many lie where.

/** @typedef {{start: number, end: number}} Range */

/** @param {Range} a @param {Range} b */
export const overlap = (a, b) => a.start < b.end && b.start < a.end;

/** @param {Range[]} ranges */
export const lengthOf = (ranges) => ranges.reduce((sum, { start, end }) => sum + end - start, 0);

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

/** Spans in order. It never changes, so what is worked out from one can be kept with it. @template {Range} T */
export class Spans {
  /** The latest end among the spans up to each one: imported spans may overlap. */
  #reach;

  /** @param {T[]} spans */
  constructor(spans) {
    this.all = spans.toSorted((a, b) => a.start - b.start || a.end - b.end);
    let reach = 0;
    this.#reach = this.all.map((span) => (reach = Math.max(reach, span.end)));
  }

  /** Those that overlap a range. @param {Range} range */
  within(range) {
    const first = firstWhere(this.all.length, (index) => this.#reach[index] > range.start);
    return this.all.slice(first, this.#countBefore(range.end)).filter((span) => span.end > range.start);
  }

  /** The parts of a range that none covers. @param {Range} range */
  gaps(range) {
    const parts = [];
    let start = range.start;
    for (const span of [...this.within(range), { start: range.end, end: range.end }]) {
      if (span.start > start) parts.push({ start, end: span.start });
      start = Math.max(start, span.end);
    }
    return parts;
  }

  /** The latest end among those that start before a time. @param {number} time */
  reach(time) {
    return this.#reach[this.#countBefore(time) - 1] ?? 0;
  }

  /** The nearest that starts after a time, or before it.
   * @param {number} time @param {1 | -1} way @returns {T | undefined} */
  next(time, way) {
    return this.all[way > 0 ? this.#countBefore(time + 1e-9) : this.#countBefore(time) - 1];
  }

  /** @param {number} time */
  #countBefore(time) {
    return firstWhere(this.all.length, (index) => this.all[index].start >= time);
  }
}

/** @type {Spans<any>} */
export const NO_SPANS = new Spans([]);
