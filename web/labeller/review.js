// Leads through a tier: its suggestions, where the model is unsure, the time that is left, and then the export.

import { FINGERSPELLING, isLabel, keyOf } from "./mark-set.js";
import { Hint } from "./marks.js";
import { lengthOf, overlap, Spans } from "./spans.js";

/** @import { Cursor, Item } from "./cursor.js" */
/** @import { Lane } from "./mark-set.js" */
/** @import { Range } from "./spans.js" */

const DOUBT_S = 1;
const STRETCH_S = 10; // no more is offered at once than can be watched and then judged

export class Review {
  playOnJump = true;
  onfinished = () => {};
  #cursor;
  /** @type {(Range & Lane)[]} */ #visited = [];

  /** @param {Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
  }

  /** How far the cursor's tier has come, for everyone. */
  tally() {
    const { marks, suggestions } = this.#cursor.sheet;
    const lanes = this.#lanes();
    const sum = (/** @type {(lane: Lane) => number} */ count) => lanes.reduce((all, lane) => all + count(lane), 0);
    const [leftS, pending] = [
      sum((lane) => lengthOf(this.#gaps(lane))),
      sum((lane) => suggestions.pending(lane).all.length),
    ];
    return {
      leftS,
      pending,
      share: 1 - leftS / (sum((lane) => lengthOf([this.#scope(lane)])) || 1),
      spans: sum((lane) => marks.lane(lane).all.filter((label) => label.present).length),
      isFinished: !leftS && !pending && !!suggestions.version,
    };
  }

  /** To a suggestion; when none is left, to unreviewed time; and at last to the export. */
  next() {
    if (this.toSuggestion(1) || this.#toStretch()) return;
    if (!this.tally().isFinished) throw new Hint("The suggestions are not ready yet.");
    this.onfinished();
  }

  /** After a verdict on an item, to the next of its kind. A held key must not run on into time that nobody suggested.
   * @param {Item} item */
  goOn(item) {
    if ("why" in item) return item.why === "unsure" ? this.leastSure() : this.next();
    if (this.toSuggestion(1)) return;
    throw new Hint(`That was the last suggestion. N ${this.tally().leftS ? "plays what is unreviewed" : "exports"}.`);
  }

  /** Then through the tier's other lanes, and round again, so that none is missed. @param {1 | -1} way */
  toSuggestion(way) {
    const { lane, pending, sheet } = this.#cursor;
    const others = this.#lanes().filter((other) => keyOf(other) !== keyOf(lane));
    const firsts = [...(way > 0 ? others : others.reverse()), lane].map((each) =>
      sheet.suggestions.pending(each).all.at(way > 0 ? 0 : -1),
    );
    const next = pending.next(this.#from(way), way) ?? firsts.find(Boolean);
    if (next) this.#cursor.visit(next, this.playOnJump);
    return !!next;
  }

  /** @param {1 | -1} way */
  toSpan(way) {
    const { labels, pending, frames } = this.#cursor;
    const both = [labels, pending].flatMap((spans) => spans.next(this.#from(way), way) ?? []);
    const next = new Spans(both).all.at(way > 0 ? 0 : -1);
    if (next && next.start < frames.duration) this.#cursor.visit(next, false);
  }

  /** The next span on any lane whose text holds this, whatever its case and accents. @param {string} text */
  find(text) {
    const { sheet, selection, lane: here } = this.#cursor;
    const [wanted, from] = [plain(text), this.#from(1)];
    const found = sheet.lanes.flatMap((lane) => [
      ...sheet.marks.lane(lane).all,
      ...sheet.suggestions.pending(lane).all,
    ]);
    const { all } = new Spans(
      found.filter((span) => plain(isLabel(span) ? span.text : (span.reading?.word ?? "")).includes(wanted)),
    );
    const index = all.findIndex((span) => span.start === selection?.start && keyOf(span) === keyOf(here));
    const next = (index < 0 ? all.find((span) => span.start > from) : all[index + 1]) ?? all[0];
    if (!next) throw new Hint(`No span has “${text}”.`);
    this.#cursor.visit(next, false);
    return `${all.indexOf(next) + 1} of ${all.length}`;
  }

  leastSure() {
    const { frames, lane, labels, pending, sheet } = this.#cursor;
    const scores = sheet.suggestions.scores(lane, frames.count);
    if (!scores) throw new Hint("There are no scores on this lane yet.");
    const visited = this.#visited.filter((seen) => keyOf(seen) === keyOf(lane));
    const isFresh = (/** @type {Range} */ moment) =>
      !labels.within(moment).length && !visited.some((seen) => overlap(seen, moment));
    const frame = scores.doubts.find((peak) => isFresh(frames.moment(peak)));
    if (frame === undefined) {
      this.#visited = [];
      throw new Hint("You have been to every unreviewed stretch that the model has doubts about.");
    }
    const [time, moment] = [frames.edges[frame], frames.moment(frame)];
    const near = {
      start: frames.edge(frames.at(time - DOUBT_S / 2)),
      end: frames.edge(frames.at(time + DOUBT_S / 2) + 1),
    };
    const free = new Spans([...labels.within(near), ...pending.within(near)])
      .gaps(near)
      .find((gap) => overlap(gap, moment));
    /** @type {Item} */
    const item = this.#cursor.at(frame) ?? { ...(free ?? near), ...lane, why: "unsure" };
    this.#visited.push(item, { ...moment, ...lane });
    this.#cursor.visit(item, this.playOnJump);
  }

  #toStretch() {
    const { frames, lane: here, player, selection } = this.#cursor;
    const from = selection?.end ?? (player.frame && frames.edge(player.frame));
    const others = this.#lanes().filter((lane) => keyOf(lane) !== keyOf(here));
    const onward = this.#gaps(here)
      .filter((gap) => gap.end > from)
      .map((gap) => ({ ...gap, start: Math.max(gap.start, from) }));
    const gap = onward[0] ?? [here, ...others].flatMap((lane) => this.#gaps(lane))[0];
    if (!gap) return false;
    const start = Math.max(gap.start, frames.edges[0]);
    const end = gap.end - start < 1.5 * STRETCH_S ? gap.end : frames.edge(frames.after(start + STRETCH_S));
    this.#cursor.visit({ ...gap, end, why: "unreviewed" }, this.playOnJump);
    return true;
  }

  /** The time that needs a label. People besides the main one need it only while they are there. @param {Lane} lane */
  #scope({ tier, person }) {
    const { frames, sheet } = this.#cursor;
    const { presence } = sheet.person(person);
    if (person === sheet.details.person) return { start: 0, end: frames.duration };
    if (!presence || (tier === FINGERSPELLING && !presence.hands_s)) return { start: 0, end: 0 };
    return { start: frames.edge(frames.at(presence.first_s)), end: frames.edge(frames.at(presence.last_s) + 1) };
  }

  /** What is unreviewed, and holds a frame. @param {Lane} lane */
  #gaps(lane) {
    const { frames, sheet } = this.#cursor;
    const gaps = sheet.marks.lane(lane).gaps(this.#scope(lane));
    return gaps.filter((gap) => frames.after(gap.start) < frames.after(gap.end)).map((gap) => ({ ...gap, ...lane }));
  }

  #lanes() {
    return this.#cursor.sheet.lanes.filter((lane) => lane.tier === this.#cursor.lane.tier);
  }

  /** @param {1 | -1} way */
  #from(way) {
    const { selection, frames, player } = this.#cursor;
    return selection?.start ?? (player.frame ? frames.edge(player.frame) : 0) - (way > 0 ? 1e-4 : 0);
  }
}

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
