// The last seconds of everyone's scores, and the spans that the server found in them.

import { PTS_PER_SECOND } from "./types.js";

export const WINDOW_PTS = 12 * PTS_PER_SECOND;

/** @typedef {import("./types.js").Scores} Scores */
/** @typedef {import("./types.js").Span} Span */

export class History {
  /** @type {Scores[]} */ #settled = [];
  /** @type {Scores[]} */ #provisional = [];
  /** @type {Map<string, Span>} */ #ended = new Map();
  /** @type {import("./types.js").Result | undefined} */ latest;

  /** One that has been overtaken is left out. @param {import("./types.js").Result} result */
  add(result) {
    const { pts, provisional, settled, ended } = result;
    if (this.latest && pts < this.latest.pts) return;
    this.latest = result;
    this.#settled.push(...settled);
    this.#provisional.push(...provisional);
    for (const span of ended) this.#ended.set(`${span.person} ${span.start} ${span.tier}`, span);
    for (const scores of [this.#settled, this.#provisional]) while (scores[0]?.pts < pts - WINDOW_PTS) scores.shift();
    for (const [key, { end }] of this.#ended) if (end < pts - WINDOW_PTS) this.#ended.delete(key);
  }

  /** `provisional` goes on from the last of `settled`. @param {number | null} person */
  of(person) {
    /** @param {{person: number}} item */
    const isTheirs = (item) => item.person === person;
    const settled = this.#settled.filter(isTheirs);
    const until = settled.at(-1)?.pts ?? -1;
    return {
      settled,
      provisional: [...settled.slice(-1), ...this.#provisional.filter((each) => each.pts > until && isTheirs(each))],
      spans: [...this.#ended.values(), ...(this.latest?.under_way ?? [])].filter(isTheirs),
    };
  }
}
