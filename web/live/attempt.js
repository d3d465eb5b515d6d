// What was read of a learner's try at a word, and how its letters line up with that word's.

import { FINGERSPELLING, PTS_PER_SECOND } from "./types.js";

const LONGEST_PAUSE_PTS = 3 * PTS_PER_SECOND;

/** @typedef {import("./types.js").Span} Span */

/** A slow word comes in pieces, which are joined. It knows the word's length and not its letters, so cannot favour it. */
export class Attempt {
  /** @type {Span[]} */ #ended = [];
  /** @type {Span[]} */ #underWay = [];

  /** @param {number} length @param {number} since Spelling that began earlier is not part of it. */
  constructor(length, since) {
    this.length = length;
    this.since = since;
  }

  get letters() {
    return lettersOf([...this.#ended, ...this.#underWay]);
  }

  get isUnderWay() {
    return this.#underWay.length > 0;
  }

  get isSure() {
    return this.#ended.every(({ sure }) => sure);
  }

  /** @param {Pick<import("./types.js").Result, "person" | "ended" | "under_way">} result */
  add({ person, ended, under_way }) {
    /** @param {Span} span */
    const isNew = (span) => span.person === person && span.tier === FINGERSPELLING && span.start > this.since && span.value;
    for (const span of ended.filter(isNew)) {
      this.#startAgainFor(span);
      this.#ended.push(span);
      this.since = span.start;
    }
    this.#underWay = under_way.filter(isNew);
    for (const span of this.#underWay) this.#startAgainFor(span);
  }

  /** @param {Span} span */
  #startAgainFor({ start }) {
    const pause = start - (this.#ended.at(-1)?.end ?? start);
    if (pause > LONGEST_PAUSE_PTS || lettersOf(this.#ended).length >= this.length) this.#ended = [];
  }
}

/** @param {Span[]} spans */
function lettersOf(spans) {
  return spans.map(({ value }) => plain(value)).join("");
}

/** The letters that can be spelled, in capitals. @param {string} word */
export function plain(word) {
  return word.normalize("NFD").toUpperCase().replace(/[^A-Z]/g, "");
}

/**
 * The two in columns, with the fewest differences; "" where one has no letter. Letters line up as early as they can.
 * @param {string} shown @param {string} read @returns {[string, string][]}
 */
export function align(shown, read) {
  const cost = Array.from({ length: shown.length + 1 }, () => Array(read.length + 1).fill(0));
  /** A changed letter costs a little more than one that is missing, so that equal letters meet.
   * @param {number} i @param {number} j */
  const paired = (i, j) => (shown[i] && read[j] ? cost[i + 1][j + 1] + (shown[i] === read[j] ? 0 : 1.5) : Infinity);
  for (let i = shown.length; i >= 0; i--) {
    for (let j = read.length; j >= 0; j--) {
      const best = Math.min(paired(i, j), shown[i] ? cost[i + 1][j] + 1 : Infinity, read[j] ? cost[i][j + 1] + 1 : Infinity);
      cost[i][j] = shown[i] || read[j] ? best : 0;
    }
  }
  /** @type {[string, string][]} */
  const columns = [];
  for (let [i, j] = [0, 0]; shown[i] || read[j]; ) {
    if (cost[i][j] === paired(i, j)) columns.push([shown[i++], read[j++]]);
    else if (shown[i] && cost[i][j] === cost[i + 1][j] + 1) columns.push([shown[i++], ""]);
    else columns.push(["", read[j++]]);
  }
  return columns;
}
