// What the model in use makes of the session: its people, spans and scores. They change while the page is open.

import { keyOf } from "./mark-set.js";
import { lengthOf, NO_SPANS, Spans } from "./spans.js";
import { api, request } from "../common/api.js";

/** @import { Label, Lane } from "./mark-set.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Range } from "./spans.js" */
/** @typedef {{letter: string, time: number}} Letter */
/** @typedef {{word: string, confidence: number, letters: Letter[], alternatives: string[]}} Reading */
/** @typedef {Range & Lane & {confidence: number, reading: Reading | null}} Suggestion */
/** @typedef {{person: number, colour: string, hand: string, first_s: number, last_s: number, in_view_s: number,
 *   hands_s: number, portrait: [number, number[]] | null}} Presence */
/** `values` run from -127 to 127. `doubts` are frames, the most doubtful first.
 * @typedef {{values: Int8Array, doubts: Int32Array}} Scores */

export const NO_SCORE = -128;
const POLL_MS = 3000;

/** @param {object | null | undefined} item @returns {item is Suggestion} */
export const isSuggestion = (item) => !!item && "confidence" in item;

export class Suggestions extends EventTarget {
  /** Empty until the first have come. */
  version = "";
  /** The share that is done, while new ones are being worked out. @type {number | null} */
  progress = null;
  problem = "";
  /** @type {string[]} */ tiers = [];
  /** @type {Map<number, Presence>} */ people = new Map();
  /** @type {Map<string, Spans<Suggestion>>} */ #lanes = new Map();
  /** @type {Map<string, {labels: Spans<Label>, pending: Spans<Suggestion>}>} */ #pending = new Map();
  /** @type {{key: string, scores?: Scores}} */ #scored = { key: "" };
  #path;
  #marks;
  #asked = 0;

  /** @param {string} path @param {Marks} marks */
  constructor(path, marks) {
    super();
    this.#path = path;
    this.#marks = marks;
  }

  /** All that the model suggests, judged or not. @param {Lane} lane @returns {Spans<Suggestion>} */
  lane(lane) {
    return this.#lanes.get(keyOf(lane)) ?? NO_SPANS;
  }

  /** Those that still need a verdict. @param {Lane} lane */
  pending(lane) {
    const labels = this.#marks.lane(lane);
    let kept = this.#pending.get(keyOf(lane));
    if (kept?.labels !== labels) {
      kept = { labels, pending: new Spans(this.lane(lane).all.filter((span) => !isJudged(span, labels))) };
      this.#pending.set(keyOf(lane), kept);
    }
    return kept.pending;
  }

  /** Undefined until they have come. @param {Lane} lane @param {number} count Of the frames. */
  scores(lane, count) {
    const key = `${this.version}/${keyOf(lane)}`;
    if (key !== this.#scored.key && this.tiers.includes(lane.tier)) this.#fetchScores(key, lane, count);
    return key === this.#scored.key ? this.#scored.scores : undefined;
  }

  /** Ask now, and from then on every few seconds: a model may be trained anywhere. */
  async refresh() {
    for (const turn = ++this.#asked; turn === this.#asked;) {
      const reply = await api("GET", `${this.#path}/suggestions?has=${this.version}`).catch((error) => ({ error }));
      if (turn !== this.#asked) return;
      const [progress, problem] = [reply.progress ?? null, reply.error?.status ? reply.error.message : ""];
      if (reply.version) this.#take(reply);
      if (reply.version || progress !== this.progress || problem !== this.problem) {
        [this.progress, this.problem] = [progress, problem];
        this.dispatchEvent(new Event("change"));
      }
      if (progress === null) await new Promise((resolve) => setTimeout(resolve, problem ? 10 * POLL_MS : POLL_MS));
    }
  }

  /** @param {{version: string, tiers: string[], people: Presence[], spans: Suggestion[]}} found */
  #take({ version, tiers, people, spans }) {
    [this.version, this.tiers] = [version, tiers];
    this.people = new Map(people.map((presence) => [presence.person, presence]));
    this.#lanes = new Map([...Map.groupBy(spans, keyOf)].map(([key, own]) => [key, new Spans(own)]));
    this.#pending.clear();
  }

  /** @param {string} key @param {Lane} lane @param {number} count */
  async #fetchScores(key, { tier, person }, count) {
    const scored = /** @type {{key: string, scores?: Scores}} */ (this.#scored = { key });
    try {
      const query = new URLSearchParams({ tier, person: `${person}` });
      const packed = await (await request(`${this.#path}/scores?${query}`)).arrayBuffer();
      const split = packed.byteLength - count;
      scored.scores = { doubts: new Int32Array(packed, 0, split / 4), values: new Int8Array(packed, split) };
      this.dispatchEvent(new Event("scores"));
    } catch {
      setTimeout(() => (scored.key = ""), POLL_MS);
    }
  }
}

/** The rule of `unjudged` in sessions/annotations.py, for edits that the server has yet to hear of.
 * @param {Suggestion} span @param {Spans<Label>} labels */
function isJudged(span, labels) {
  const holdsHalf = (/** @type {Label} */ { start, end }) =>
    2 * (Math.min(end, span.end) - Math.max(start, span.start)) >= end - start;
  return (
    2 * lengthOf(labels.gaps(span)) <= span.end - span.start ||
    labels.within(span).some((label) => label.present && holdsHalf(label))
  );
}
