// Paints the timeline: the whole session, a ruler and the score of the cursor's lane; then the lanes, which scroll.

import { FONT, INK } from "./brush.js";
import { isLabel, keyOf } from "./mark-set.js";
import { NO_SCORE } from "./suggestions.js";
import { captionOf, isUnsure } from "./wording.js";
import { clock } from "../common/api.js";

/** @import { Brush, Row } from "./brush.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Lane, Mark } from "./mark-set.js" */
/** @import { Range } from "./spans.js" */
/** A span that is being dragged or marked. @typedef {Range & {present: boolean}} Draft */

export const WHOLE = { top: 0, height: 10 };
export const RULER = { top: 12, height: 18 };
export const SCORE = { top: 30, height: 30 };
export const LANES_TOP = 62;
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 36000];
const LETTER_PX = 55; // a second must be this wide for its letters to stand apart

/** @param {Brush} brush @param {Cursor} cursor @param {{lane: Lane, row: Row}[]} rows Those in view.
 * @param {Draft | null} draft @param {Mark[]} unsaved The user's side of a clash. */
export function paintTimeline(brush, cursor, rows, draft, unsaved) {
  for (const { lane, row } of rows) {
    const isCurrent = keyOf(lane) === keyOf(cursor.lane);
    brush.band(isCurrent ? INK.raised : INK.page, { top: row.top, height: row.height - 1 });
    const inner = { top: row.top + 2, height: row.height - 5 };
    paintLane(brush, cursor, lane, inner);
    const mine = unsaved.filter(isLabel).filter((label) => keyOf(label) === keyOf(lane));
    brush.trace(mine, inner).stroke(INK.danger, 2);
    if (isCurrent) paintTarget(brush, cursor, inner, draft);
  }
  brush.band(INK.panel, { top: 0, height: LANES_TOP });
  for (const paint of [paintWhole, paintRuler, paintScore, paintPlayhead]) paint(brush, cursor);
}

/** @param {Brush} brush @param {Cursor} cursor @param {Lane} lane @param {Row} row */
function paintLane(brush, { sheet }, lane, row) {
  const pending = sheet.suggestions.pending(lane).within(brush.view);
  for (const unsure of [false, true]) {
    const spans = pending.filter((span) => isUnsure(span, sheet) === unsure);
    const ink = unsure ? INK.muted : INK.spelling;
    brush.trace(spans, row).fill(ink, spans.length < 100 ? 0.16 : 0.45);
    if (spans.length < 100) brush.stroke(ink, 1, unsure ? [1.5, 2.5] : [4, 3]);
    if (spans.length < 100)
      spans.forEach((span) => brush.write(span, row, captionOf(span, sheet), ink, unsure ? `italic ${FONT}` : FONT));
  }
  const labels = sheet.marks.lane(lane).within(brush.view);
  for (const present of [false, true]) {
    const spans = labels.filter((span) => span.present === present);
    brush.trace(spans, row).fill(present ? INK.spelling : INK.other);
    for (const span of spans) brush.write(span, row, span.text, present ? INK.page : INK.text);
  }
}

/** @param {Brush} brush @param {Cursor} cursor @param {Row} row @param {Draft | null} draft */
function paintTarget(brush, { frames, player, markedFrom, target }, row, draft) {
  if (markedFrom !== null) {
    const [first, last] = [markedFrom, player.frame].sort((a, b) => a - b);
    draft ??= { start: frames.edges[first], end: frames.edges[last + 1], present: true };
  }
  const shown = draft ?? target;
  brush.trace(shown ? [shown] : [], { top: row.top - 1, height: row.height + 2 });
  if (draft) brush.fill(draft.present ? INK.spelling : INK.other, 0.55);
  brush.stroke(INK.text, 2);
}

/** @param {Brush} brush @param {Cursor} cursor */
function paintWhole(brush, { frames, labels, pending, player }) {
  const [whole, inner] = [
    { start: 0, end: frames.duration },
    { top: 2, height: 6 },
  ];
  brush.band(INK.page, WHOLE);
  brush
    .trace(
      labels.all.filter((span) => !span.present),
      inner,
      whole,
    )
    .fill(INK.other);
  brush.trace(pending.all, inner, whole).fill(INK.spelling, 0.35);
  brush
    .trace(
      labels.all.filter((span) => span.present),
      inner,
      whole,
    )
    .fill(INK.spelling);
  brush.trace([brush.view], WHOLE, whole).stroke(INK.muted);
  brush.band(INK.accent, WHOLE, (frames.edges[player.frame] / frames.duration) * brush.width - 1, 2);
}

/** With the person's head keyframes. @param {Brush} brush @param {Cursor} cursor */
function paintRuler(brush, { sheet, lane }) {
  const { context, view } = brush;
  const step = TICKS_S.find((seconds) => seconds * brush.scale > 80) ?? view.end;
  for (let tick = Math.ceil(view.start / step); tick * step < view.end; tick++) {
    brush.band(INK.line, RULER, Math.round(brush.x(tick * step)), 1);
    context.fillStyle = INK.muted;
    context.fillText(clock(tick * step, step < 1 ? 1 : 0), brush.x(tick * step) + 5, RULER.top + 9);
  }
  context.beginPath();
  for (const { time, person } of sheet.marks.heads) {
    if (person !== lane.person || time < view.start || time > view.end) continue;
    context.moveTo(brush.x(time) - 5, SCORE.top - 8);
    context.lineTo(brush.x(time) + 5, SCORE.top - 8);
    context.lineTo(brush.x(time), SCORE.top);
  }
  brush.fill(INK.accent);
}

/** Each column of pixels shows the highest score in it, so that a short span is visible at any zoom. Letters stand
 * where they were read. @param {Brush} brush @param {Cursor} cursor */
function paintScore(brush, { frames, sheet, lane }) {
  const { context, view, scale } = brush;
  const values = sheet.suggestions.scores(lane, frames.count)?.values;
  const middle = SCORE.top + SCORE.height / 2;
  const [above, below] = [new Path2D(), new Path2D()];
  const firstColumn = Math.max(0, Math.ceil(brush.x(frames.edges[0])));
  for (let column = firstColumn, frame = frames.at(view.start); values && column < brush.width; column++) {
    const until = view.start + (column + 1) / scale;
    let highest = values[frame];
    while (frame + 1 < frames.count && frames.edges[frame + 1] < until) highest = Math.max(highest, values[++frame]);
    if (highest !== NO_SCORE)
      (highest > 0 ? above : below).rect(column, middle, 1, (-highest / 127) * (SCORE.height / 2 - 1));
  }
  brush.band(INK.page, SCORE);
  Object.assign(context, { fillStyle: INK.spelling, globalAlpha: 0.75 }).fill(above);
  Object.assign(context, { fillStyle: INK.line, globalAlpha: 1 }).fill(below);
  brush.band(INK.line, { top: middle, height: 1 });
  const read = scale < LETTER_PX ? [] : sheet.suggestions.lane(lane).within(view);
  Object.assign(context, { fillStyle: INK.text, textAlign: "center" });
  for (const { letter, time } of read.flatMap((span) => span.reading?.letters ?? [])) {
    context.fillText(letter, brush.x(time), middle + 9);
  }
  context.textAlign = "start";
}

/** @param {Brush} brush @param {Cursor} cursor */
function paintPlayhead(brush, { frames, player }) {
  const [start, end] = frames.edges.subarray(player.frame, player.frame + 2);
  const row = { top: RULER.top, height: brush.height - RULER.top };
  brush.trace([{ start, end }], row).fill(INK.accent, 0.25);
  brush.band(INK.accent, row, brush.x(start) - 1, 2);
}
