// What the keys and the mouse do: the selection, and every way to move through a session or change its labels.

import { isLabel, overlap, same } from "./marks.js";

/** @import { Frames } from "./frames.js" */
/** @import { Change, Label, Marks, Range } from "./marks.js" */
/** @import { Player } from "./player.js" */
/** @typedef {Range & {confidence: number}} Suggestion */
/** A label, a suggestion, or a stretch that the model is unsure of. @typedef {Label | Suggestion | Range} Item */

const NEAR_S = 3; // further than this from the playhead, a selection lapses, so that no key changes it unseen
const LEAD_IN_S = 0.3;
const DOUBT_S = 1;

/** @param {Item | null | undefined} item @returns {item is Label} */
export const confirmed = (item) => !!item && "spelling" in item;

/** A key that has nothing to act on. Its message says what to do first. */
export class Hint extends Error {}

export class Editor extends EventTarget {
  /** @type {Item | null} */ selection = null;
  /** The frame where a span that is being marked starts. @type {number | null} */
  markedFrom = null;
  /** The suggestions that still need a verdict. @type {Suggestion[]} */
  pending = [];
  playOnJump = true;
  /** @type {Range[]} */ #visited = [];

  /** @param {Frames} frames @param {Player} player @param {Marks} marks @param {Suggestion[]} suggestions */
  constructor(frames, player, marks, suggestions) {
    super();
    this.frames = frames;
    this.player = player;
    this.marks = marks;
    this.suggestions = suggestions;
    marks.addEventListener("change", () => this.#review());
    player.addEventListener("change", () => {
      const time = frames.edges[player.frame];
      const near = this.selection && overlap(this.selection, { start: time - NEAR_S, end: time + NEAR_S });
      this.select(near ? this.selection : null);
    });
    this.#review();
  }

  /** What the keys act on: the selection, or else whatever is under the playhead. */
  get target() {
    return this.selection ?? this.at(this.player.frame);
  }

  /** @param {number} frame @returns {Item | undefined} */
  at(frame) {
    const moment = this.frames.moment(frame);
    const labels = this.marks.within(moment);
    return labels.find((label) => label.spelling) ?? labels[0] ?? this.pending.find((item) => overlap(item, moment));
  }

  /** @param {Item | null} item */
  select(item) {
    this.selection = item;
    this.dispatchEvent(new Event("change"));
  }

  togglePlay() {
    if (!this.player.playing) this.select(null);
    this.player.toggle();
  }

  replay(item = this.#needed()) {
    this.player.play(this.frames.after(item.start - LEAD_IN_S), this.frames.after(item.end) - 1);
    this.select(item);
  }

  /** Wraps round, so that none is missed. @param {1 | -1} way */
  nextSuggestion(way) {
    const next = this.#next(this.pending, way) ?? this.pending.at(way > 0 ? 0 : -1);
    if (!next) throw new Hint("No suggestion is left to review. U goes to where the model is least sure.");
    this.#visit(next, this.playOnJump);
  }

  /** @param {1 | -1} way */
  nextSpan(way) {
    const spans = [...this.marks.spans.filter((span) => span.start < this.frames.duration), ...this.pending];
    const next = this.#next(
      spans.sort((a, b) => a.start - b.start),
      way,
    );
    if (next) this.#visit(next, false);
  }

  leastSure() {
    const { frames, marks } = this;
    const fresh = (/** @type {Range} */ moment) =>
      !marks.within(moment).length && !this.#visited.some((seen) => overlap(seen, moment));
    const frame = frames.doubts().find((peak) => fresh(frames.moment(peak)));
    if (frame === undefined) {
      this.#visited = [];
      throw new Hint("You have been to every unreviewed stretch that the model has doubts about.");
    }
    const time = frames.edges[frame];
    const around = {
      start: frames.edge(frames.at(time - DOUBT_S / 2)),
      end: frames.edge(frames.at(time + DOUBT_S / 2) + 1),
    };
    for (const other of [
      ...marks.within(around),
      ...this.pending.filter((suggestion) => overlap(suggestion, around)),
    ]) {
      if (other.start > time) around.end = Math.min(around.end, other.start);
      else around.start = Math.max(around.start, other.end);
    }
    const item = this.at(frame) ?? around;
    this.#visited.push(item, frames.moment(frame));
    this.#visit(item, this.playOnJump);
  }

  /** Confirm the target, or the span being marked, as fingerspelling or as not. @param {boolean} spelling */
  judge(spelling) {
    if (this.markedFrom !== null) return this.#endMark(this.markedFrom, spelling);
    const item = this.#needed();
    this.#put({ ...asLabel(item), spelling }, item);
  }

  mark() {
    if (this.markedFrom !== null) return this.#endMark(this.markedFrom, true);
    this.markedFrom = this.player.frame;
    this.select(null);
  }

  cancel() {
    this.markedFrom = null;
    this.select(null);
  }

  /** A new span. One that is not fingerspelling flows around existing labels. @param {Range} range @param {boolean} spelling */
  draw(range, spelling) {
    if (spelling) return this.#put({ ...range, spelling, text: "" });
    const parts = this.marks.unreviewed(range).map((part) => ({ ...part, spelling, text: "" }));
    if (!parts.length) throw new Hint("All of that stretch has a label already.");
    this.marks.edit([], parts);
    this.select(null);
  }

  /** Confirm as not fingerspelling what lies between the last span and the target, or else the playhead.
   * @returns Its length in seconds. */
  clearGap() {
    const end = this.target?.start ?? this.frames.edge(this.player.frame + 1);
    const before = [...this.marks.spans, ...this.pending].filter((item) => item.start < end);
    const start = before.reduce((latest, item) => Math.max(latest, item.end), 0);
    this.draw({ start, end }, false);
    return end - start;
  }

  /** Moving a suggestion accepts it. A touching label of the other kind keeps touching.
   * @param {Item} item @param {Range} range */
  resize(item, range) {
    if (range.start >= range.end) throw new Hint("A span needs at least one frame.");
    const label = { ...asLabel(item), start: range.start, end: range.end };
    const others = this.marks.within({ start: item.start - 1e-4, end: item.end + 1e-4 });
    const touching =
      confirmed(item) && overlap(item, label) ? others.filter((other) => other.spelling !== label.spelling) : [];
    const left = touching.filter((other) => other.end === item.start && label.start > item.start);
    const right = touching.filter((other) => other.start === item.end && label.end < item.end);
    const stretched = [
      ...left.map((other) => ({ ...other, end: label.start })),
      ...right.map((other) => ({ ...other, start: label.end })),
    ];
    this.marks.put(label, [...(confirmed(item) ? [item] : []), ...left, ...right], stretched);
    this.select(label);
  }

  /** Put an edge of the target at the playhead, or move it by some frames. @param {"start" | "end"} edge @param {number} [by] */
  moveEdge(edge, by) {
    const item = this.#needed();
    const beyond = edge === "end" ? 1 : 0; // a span ends where the frame after its last starts
    const frame = by ? this.frames.after(item[edge]) + by : this.player.frame + beyond;
    this.resize(item, { ...item, [edge]: this.frames.edge(frame) });
    this.player.seek(frame - beyond);
  }

  /** @param {Item} item @param {string} text */
  name(item, text) {
    this.#put({ ...asLabel(item), text }, item);
  }

  split() {
    const [item, time] = [this.at(this.player.frame), this.frames.edge(this.player.frame)];
    if (!item || time <= item.start) throw new Hint("Put the playhead inside a span to split it.");
    const second = { ...asLabel(item), start: time, text: "" };
    this.marks.edit(confirmed(item) ? [item] : [], [{ ...asLabel(item), end: time }, second]);
    this.select(second);
  }

  /** Merge the target with the next span of its kind, which may be a suggestion. */
  join() {
    const item = this.#needed();
    const label = asLabel(item);
    const later = [...this.marks.spans, ...this.pending].filter((other) => other.start > item.start);
    const next = later.sort((a, b) => a.start - b.start).find((other) => label.spelling === asLabel(other).spelling);
    const between = next ? this.marks.within({ start: item.end, end: next.start }) : [];
    if (!next || next.start - item.end > NEAR_S || between.some((other) => other.spelling && !label.spelling)) {
      throw new Hint(`No span of the same kind follows within ${NEAR_S} seconds.`);
    }
    const text = [label.text, asLabel(next).text].filter(Boolean).join(" ");
    this.#put({ ...label, end: Math.max(item.end, next.end), text }, item, next);
  }

  remove() {
    const item = this.#needed();
    if (!confirmed(item)) throw new Hint("That is not one of your labels. X confirms that it is not fingerspelling.");
    this.marks.edit([item], []);
  }

  /** Show what an undo or a redo changed. @param {Change | null} change */
  reveal(change) {
    const mark = change?.add[0] ?? change?.remove[0];
    if (!mark) return;
    this.player.seek(isLabel(mark) ? this.frames.after(mark.start) : this.frames.at(mark.time));
    this.select(null);
  }

  /** @param {number} from @param {boolean} spelling */
  #endMark(from, spelling) {
    const [first, last] = [from, this.player.frame].sort((a, b) => a - b);
    this.markedFrom = null;
    this.draw({ start: this.frames.edge(first), end: this.frames.edge(last + 1) }, spelling);
  }

  /** @param {Label} label @param {Item[]} replaced */
  #put(label, ...replaced) {
    this.marks.put(label, replaced.filter(confirmed));
    this.select(this.marks.spans.find((span) => same(span, label)) ?? null);
  }

  /** @template {Range} T @param {T[]} items @param {1 | -1} way */
  #next(items, way) {
    const from = this.selection?.start ?? this.frames.edge(this.player.frame) - (way > 0 ? 1e-4 : 0);
    return way > 0 ? items.find((item) => item.start > from) : items.findLast((item) => item.start < from);
  }

  /** @param {Item} item @param {boolean} play */
  #visit(item, play) {
    if (play) return this.replay(item);
    this.player.seek(this.frames.after(item.start));
    this.select(item);
  }

  #needed() {
    if (!this.target) throw new Hint("Nothing is selected. N goes to a suggestion, and M marks a new span.");
    return this.target;
  }

  /** A suggestion is pending while much of it is unreviewed: the sliver beside a trimmed span is not. */
  #review() {
    this.pending = this.suggestions.flatMap((suggestion) => {
      const least = Math.min((suggestion.end - suggestion.start) / 2, 0.5);
      const parts = this.marks.unreviewed(suggestion).filter((part) => part.end - part.start > least);
      return parts.map(({ start, end }) => ({ start, end, confidence: suggestion.confidence }));
    });
    const old = this.selection;
    if (confirmed(old)) this.select(this.marks.spans.find((span) => same(span, old)) ?? null);
    else this.select(old && !this.marks.within(old).length ? old : null);
  }
}

/** @param {Item} item @returns {Label} */
const asLabel = (item) => (confirmed(item) ? item : { start: item.start, end: item.end, spelling: true, text: "" });
