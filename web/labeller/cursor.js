// Where the user is: a lane, a frame, and the span there that the page shows and every action applies to.

import { FINGERSPELLING, isLabel, keyOf, same } from "./mark-set.js";
import { Hint } from "./marks.js";
import { isSuggestion } from "./suggestions.js";

/** @import { Frames } from "./frames.js" */
/** @import { Change, Label, Lane } from "./mark-set.js" */
/** @import { Player } from "./player.js" */
/** @import { Sheet } from "./sheet.js" */
/** @import { Range } from "./spans.js" */
/** @import { Suggestion } from "./suggestions.js" */
/** Time to look at, in which nothing is suggested. @typedef {Range & Lane & {why: "unsure" | "unreviewed"}} Stretch */
/** @typedef {Label | Suggestion | Stretch} Item */

const LEAD_IN_S = 0.3;

/** Whether it says that its tier occurs. @param {Item | null | undefined} item @returns {item is Label | Suggestion} */
export const occurs = (item) => (isLabel(item) ? item.present : isSuggestion(item));

export class Cursor extends EventTarget {
  /** @type {Lane} */ lane;
  /** @type {Item | null} */ selection = null;
  /** The frame where a span that is being marked starts. @type {number | null} */
  markedFrom = null;
  /** The selection lapses when the playhead leaves these frames: its own, and any that lead up to it. */
  #held = { first: 0, last: 0 };

  /** @param {Frames} frames @param {Player} player @param {Sheet} sheet */
  constructor(frames, player, sheet) {
    super();
    this.frames = frames;
    this.player = player;
    this.sheet = sheet;
    this.lane = { tier: FINGERSPELLING, person: sheet.details.person };
    player.addEventListener("change", () => {
      const isHeld = this.#held.first <= player.frame && player.frame <= this.#held.last;
      this.select(isHeld ? this.selection : null);
    });
    sheet.addEventListener("change", () => this.#renew());
  }

  get labels() {
    return this.sheet.marks.lane(this.lane);
  }

  get pending() {
    return this.sheet.suggestions.pending(this.lane);
  }

  /** The selection, or else whatever is under the playhead. */
  get target() {
    return this.selection ?? this.at(this.player.frame);
  }

  needTarget() {
    if (!this.target) throw new Hint("Nothing is here. N goes to a suggestion, and M marks a new span.");
    return this.target;
  }

  /** @param {number} frame @returns {Item | undefined} */
  at(frame) {
    const moment = this.frames.moment(frame);
    const labels = this.labels.within(moment);
    return labels.find((label) => label.present) ?? labels[0] ?? this.pending.within(moment)[0];
  }

  /** What was read of the suggestion that an item is, or was made from. @param {Item} item */
  readingOf(item) {
    const shared = (/** @type {Range} */ span) => Math.min(span.end, item.end) - Math.max(span.start, item.start);
    const under = this.sheet.suggestions.lane(item).within(item);
    const isMatch = (/** @type {Range} */ span) =>
      2 * shared(span) > Math.max(span.end - span.start, item.end - item.start);
    return (isSuggestion(item) ? item : under.find(isMatch))?.reading ?? null;
  }

  /** @param {Item | null} item */
  select(item) {
    if (item) {
      const { first, last } = this.frames.of(item);
      this.#held = { first: Math.min(first, this.player.frame), last: Math.max(last, this.player.frame) };
    }
    this.selection = item;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Lane} lane */
  moveTo({ tier, person }) {
    if (keyOf({ tier, person }) === keyOf(this.lane)) return;
    this.lane = { tier, person };
    this.cancel();
  }

  cancel() {
    this.markedFrom = null;
    this.select(null);
  }

  /** Select an item, and go to its start or play it. @param {Item} item @param {boolean} play */
  visit(item, play) {
    const { first, last } = this.frames.of(item);
    this.moveTo(item);
    if (play) this.player.play(this.frames.after(item.start - LEAD_IN_S), last);
    else this.player.seek(first);
    this.select(item);
  }

  /** Show what an undo or a redo changed. @param {Change} change */
  reveal({ add, remove }) {
    const marks = [...add, ...remove];
    const [mark] = marks;
    if (marks.some((each) => "name" in each) || "locked" in mark) return;
    this.moveTo({ ...this.lane, ...mark });
    if (isLabel(mark)) this.player.seek(this.frames.after(mark.start));
    else if ("box" in mark) this.player.seek(this.frames.at(mark.time));
    this.#renew();
  }

  /** The lane or the selection may be gone. */
  #renew() {
    const { lanes } = this.sheet;
    const old = this.selection;
    const isKnown = this.sheet.suggestions.version || this.sheet.marks.undoable.length; // else it may be yet to come
    if (isKnown && !lanes.some((lane) => keyOf(lane) === keyOf(this.lane))) {
      const { tier, person } = this.lane;
      this.moveTo(lanes.find((lane) => lane.tier === tier) ?? lanes.find((lane) => lane.person === person) ?? lanes[0]);
    } else if (isLabel(old) || isSuggestion(old)) {
      const spans = /** @type {Item[]} */ ((isLabel(old) ? this.labels : this.pending).all);
      this.select(spans.find((span) => span.start === old.start && same(span, old)) ?? null);
    } else this.select(old && !this.labels.within(old).length ? old : null);
  }
}
