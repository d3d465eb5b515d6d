// Every way to change the labels of the cursor's lane.

import { occurs } from "./cursor.js";
import { FINGERSPELLING, isLabel, remains, without } from "./mark-set.js";
import { Hint } from "./marks.js";
import { overlap, Spans } from "./spans.js";

/** @import { Cursor, Item } from "./cursor.js" */
/** @import { Lookout } from "./lookout.js" */
/** @import { Label } from "./mark-set.js" */
/** @import { Range } from "./spans.js" */

const NEAR_S = 3;
const TOUCHING_S = 1e-4;

export class Editor {
  #cursor;
  #lookout;

  /** @param {Cursor} cursor @param {Lookout} lookout */
  constructor(cursor, lookout) {
    this.#cursor = cursor;
    this.#lookout = lookout;
  }

  /** Confirm that the tier occurs in the target, or in the span being marked, or that it does not.
   * @param {boolean} present */
  judge(present) {
    if (this.#cursor.markedFrom !== null) return this.#endMark(this.#cursor.markedFrom, present);
    const item = present ? this.needSpan() : this.#cursor.needTarget();
    const label = this.#asLabel(item);
    if (!present && !isLabel(item)) return this.draw(item, false);
    if (label.present === present) return this.#put(label, [item]);
    this.#put({ ...label, present, text: present ? label.text || this.#wordIn(item) : "" }, [item]);
  }

  /** The target, if it can be given a word. */
  needSpan() {
    const item = this.#cursor.needTarget();
    if ("why" in item && item.why === "unreviewed")
      throw new Hint("M marks a span in this stretch; D says it has none.");
    this.#lookout.needPicture();
    this.#cursor.sheet.needUnlocked(item.tier);
    return item;
  }

  /** Giving a word accepts the span. One that was typed is kept even if the picture has gone since.
   * @param {Item} item @param {string} text */
  name(item, text) {
    const label = { ...this.#asLabel(item), present: true, text };
    const { remove, rests } = this.#cursor.sheet.marks.putting(label, [item].filter(isLabel));
    this.#save(remove, [label], rests);
  }

  mark() {
    const cursor = this.#cursor;
    if (cursor.markedFrom !== null) return this.#endMark(cursor.markedFrom, true);
    this.#lookout.needPicture();
    cursor.markedFrom = cursor.player.frame;
    cursor.select(null);
  }

  /** A new span. One that says "not" flows around the labels that are there.
   * @param {Range} range @param {boolean} present */
  draw({ start, end }, present) {
    const label = { start, end, present, text: "", ...this.#cursor.lane };
    if (present) return this.#put({ ...label, text: this.#wordIn(label) }, []);
    const parts = remains(label, this.#cursor.labels);
    if (!parts.length) throw new Hint("All of that stretch has a label already.");
    this.#change([], parts);
  }

  /** Confirm that the tier does not occur from the last span to the playhead, or to the span that it is in.
   * @returns The length in seconds. */
  clearGap() {
    const { target, frames, player, labels, pending } = this.#cursor;
    const end = occurs(target) ? target.start : frames.edge(player.frame + 1);
    const start = Math.max(labels.reach(end), pending.reach(end));
    this.draw({ start, end }, false);
    this.#cursor.select(occurs(target) ? target : null);
    return end - start;
  }

  /** Moving a suggestion accepts it. A "not" label that touches it follows; one that is moved flows around the spans.
   * @param {Item} item @param {Range} range */
  resize(item, { start, end }) {
    if (start >= end) throw new Hint("A span needs at least one frame.");
    const { labels } = this.#cursor;
    const label = { ...this.#asLabel(item), start, end };
    if (!label.present) {
      const under = without(labels.within(label), [item].filter(isLabel));
      const parts = remains(label, new Spans(under));
      if (!parts.length) throw new Hint("All of that stretch has a label already.");
      return this.#change([item].filter(isLabel), parts);
    }
    const around = labels.within({ start: item.start - TOUCHING_S, end: item.end + TOUCHING_S });
    const touching = overlap(item, label) ? around.filter((other) => !other.present) : [];
    const left = touching.filter((other) => other.end === item.start && start > item.start);
    const right = touching.filter((other) => other.start === item.end && end < item.end);
    const stretched = [
      ...left.map((other) => ({ ...other, end: start })),
      ...right.map((other) => ({ ...other, start: end })),
    ];
    this.#put(label, [item, ...left, ...right], stretched);
  }

  /** Put an edge at the playhead, or move it by some frames. @param {"start" | "end"} edge @param {number} [by] */
  moveEdge(edge, by) {
    const { frames, player, selection, target } = this.#cursor;
    const outside = !by && !selection && !occurs(target);
    const item =
      (outside && this.#beside(frames.moment(player.frame), edge === "start" ? 1 : -1, true)) ||
      this.#cursor.needTarget();
    const beyond = edge === "end" ? 1 : 0; // a span ends where the frame after its last starts
    const frame = by ? frames.after(item[edge]) + by : player.frame + beyond;
    this.resize(item, { ...item, [edge]: frames.edge(frame) });
    const moved = this.#cursor.selection;
    player.seek(frame - beyond);
    this.#cursor.select(moved);
  }

  /** A spelled word is split too: at its space, or by the times of its letters. */
  split() {
    const { frames, player, target: item } = this.#cursor;
    const time = frames.edge(player.frame);
    if (!item || "why" in item || time <= item.start || time >= item.end) {
      throw new Hint("Put the playhead inside a span to split it.");
    }
    const [label, reading] = [this.#asLabel(item), this.#cursor.readingOf(item)];
    const words = label.text.split(" ");
    const read =
      reading?.word === label.text ? reading.letters.filter((letter) => letter.time < time).length : Infinity;
    const [head, tail] =
      label.tier === FINGERSPELLING && words.length === 2 ? words : [label.text.slice(0, read), label.text.slice(read)];
    this.#change([item].filter(isLabel), [
      { ...label, start: time, text: tail },
      { ...label, end: time, text: head },
    ]);
  }

  /** Merge the target with a span of its kind: one that touches it, at the nearer edge; or else the next. */
  join() {
    const { frames, player } = this.#cursor;
    const item = this.#cursor.needTarget();
    const { present } = this.#asLabel(item);
    const [before, after] = [this.#beside(item, -1, present), this.#beside(item, 1, present)];
    const isEarly = 2 * frames.edge(player.frame) < item.start + item.end;
    const backwards = before?.end === item.start && (isEarly || after?.start !== item.end);
    const pair = backwards ? [before, item] : after && [item, after];
    if (!pair || "why" in item) throw new Hint(`No span of the same kind follows within ${NEAR_S} seconds.`);
    const [first, second] = pair.map((each) => this.#asLabel(each));
    const label = { ...first, end: Math.max(first.end, second.end) };
    const isOneWord = first.text + second.text === this.#wordIn(label);
    this.#put({ ...label, text: [first.text, second.text].filter(Boolean).join(isOneWord ? "" : " ") }, pair);
  }

  remove() {
    const item = this.#cursor.needTarget();
    if (!isLabel(item)) throw new Hint(`That is not one of your labels. X confirms that it is not ${item.tier}.`);
    this.#change([item], []);
  }

  /** The nearest span of a kind before or after a range, unless a span that occurs lies between.
   * @param {Range} range @param {1 | -1} way @param {boolean} present @returns {Item | undefined} */
  #beside(range, way, present) {
    const near = { start: range.start - NEAR_S, end: range.end + NEAR_S };
    const spans = [...this.#cursor.labels.within(near), ...this.#cursor.pending.within(near)];
    const next = new Spans(spans.filter((span) => !present || occurs(span))).next(range.start, way);
    return next && occurs(next) === present ? next : undefined;
  }

  /** @param {number} from @param {boolean} present */
  #endMark(from, present) {
    const { frames, player } = this.#cursor;
    const [first, last] = [from, player.frame].sort((a, b) => a - b);
    this.draw({ start: frames.edge(first), end: frames.edge(last + 1) }, present);
    this.#cursor.markedFrom = null;
  }

  /** @param {Item} item */
  #wordIn(item) {
    return this.#cursor.readingOf(item)?.word ?? "";
  }

  /** @param {Item} item @returns {Label} */
  #asLabel(item) {
    const { start, end, tier, person } = item;
    return isLabel(item) ? item : { start, end, present: true, text: this.#wordIn(item), tier, person };
  }

  /** @param {Label} label @param {Item[]} replaced @param {Label[]} stretched */
  #put(label, replaced, stretched = []) {
    const { remove, rests } = this.#cursor.sheet.marks.putting(label, replaced.filter(isLabel));
    this.#change(remove, [label], [...rests, ...stretched]);
  }

  /** @param {Label[]} remove @param {Label[]} add @param {Label[]} rests */
  #change(remove, add, rests = []) {
    this.#lookout.needPicture();
    if ([...remove, ...add].some((label) => label.present)) this.#cursor.sheet.needUnlocked(this.#cursor.lane.tier);
    this.#save(remove, add, rests);
  }

  /** The first addition is selected. @param {Label[]} remove @param {Label[]} add @param {Label[]} rests */
  #save(remove, add, rests) {
    const { sheet } = this.#cursor;
    sheet.marks.edit(remove, [...add, ...rests, ...add.slice(0, 1).flatMap(({ tier }) => sheet.entryFor(tier))], rests);
    this.#cursor.select(add[0] ?? null);
  }
}
