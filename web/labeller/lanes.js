// Paints the timeline: the whole session, a ruler, the score, the model's suggestions and the person's labels.

import { NO_SCORE } from "./frames.js";
import { overlap } from "./marks.js";
import { colour } from "../live/dom.js";
import { clock } from "../common/api.js";

/** @import { Editor } from "./editor.js" */
/** @import { Label, Range } from "./marks.js" */
/** @typedef {{top: number, height: number}} Lane */

export const LANES = {
  whole: { top: 0, height: 14 },
  ruler: { top: 18, height: 20 },
  score: { top: 38, height: 52 },
  suggested: { top: 94, height: 26 },
  yours: { top: 124, height: 40 },
};
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 36000];
const [PAGE, RAISED, LINE, TEXT, MUTED, ACCENT, SPELLING, OTHER] = [
  "page",
  "raised",
  "line",
  "text",
  "muted",
  "accent",
  "spelling",
  "other",
].map(colour);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Editor} editor
 * @param {Range} view The stretch of time across the canvas.
 * @param {number} width In CSS pixels.
 * @param {Label | null} draft A span that is being dragged.
 */
export function paintLanes(context, editor, view, width, draft) {
  const { frames, marks, player, target } = editor;
  const scale = width / (view.end - view.start);
  const x = (/** @type {number} */ time) => (time - view.start) * scale;

  /** Many spans may share a pixel, which is painted once. @param {Range[]} spans @param {Lane} lane @param {Range} range */
  function trace(spans, lane, range = view) {
    const zoom = width / (range.end - range.start);
    let painted = -Infinity;
    context.beginPath();
    for (const span of spans) {
      const left = Math.max(-8, (span.start - range.start) * zoom);
      const right = Math.min(width + 8, Math.max((span.end - range.start) * zoom, left + 1));
      if (right < painted + 0.5 || right < 0 || left > width) continue;
      if (right - left > 6) context.roundRect(left + 0.5, lane.top + 0.5, right - left - 1, lane.height - 1, 3);
      else context.rect(left, lane.top, right - left, lane.height);
      painted = right;
    }
  }
  /** @param {string} ink */
  function fill(ink, alpha = 1) {
    Object.assign(context, { fillStyle: ink, globalAlpha: alpha }).fill();
    context.globalAlpha = 1;
  }
  /** @param {string} ink @param {number[]} dash */
  function stroke(ink, lineWidth = 1, dash = []) {
    context.setLineDash(dash);
    Object.assign(context, { strokeStyle: ink, lineWidth }).stroke();
  }
  /** @param {Range} span @param {Lane} lane @param {string} text @param {string} ink */
  function write(span, lane, text, ink) {
    const [left, right] = [Math.max(x(span.start), 0), x(span.end)];
    if (right - left < 22 || !text) return;
    context.save();
    context.beginPath();
    context.rect(left, lane.top, right - left - 3, lane.height);
    context.clip();
    context.fillStyle = ink;
    context.fillText(text.slice(0, 200), left + 5, lane.top + lane.height / 2 + 1);
    context.restore();
  }

  function paintWhole() {
    const whole = { start: 0, end: frames.duration };
    const inner = { top: 3, height: 8 };
    trace(
      marks.spans.filter((span) => !span.spelling),
      inner,
      whole,
    );
    fill(OTHER);
    trace(editor.pending, inner, whole);
    fill(SPELLING, 0.35);
    trace(
      marks.spans.filter((span) => span.spelling),
      inner,
      whole,
    );
    fill(SPELLING);
    trace([view], LANES.whole, whole);
    stroke(TEXT);
  }

  function paintRuler() {
    const { top, height } = LANES.ruler;
    const step = TICKS_S.find((seconds) => seconds * scale > 80) ?? view.end;
    for (let tick = Math.ceil(view.start / step); tick * step < view.end; tick++) {
      context.fillStyle = LINE;
      context.fillRect(Math.round(x(tick * step)), top + 2, 1, height - 2);
      context.fillStyle = MUTED;
      context.fillText(clock(tick * step, step < 1 ? 1 : 0), x(tick * step) + 5, top + 9);
    }
    context.beginPath();
    for (const { time } of marks.heads.filter((head) => head.time >= view.start && head.time <= view.end)) {
      context.moveTo(x(time) - 5, top + height - 8);
      context.lineTo(x(time) + 5, top + height - 8);
      context.lineTo(x(time), top + height);
    }
    fill(ACCENT);
  }

  /** Each column of pixels shows the highest score in it, so that a short span is visible at any zoom. */
  function paintScore() {
    const middle = LANES.score.top + LANES.score.height / 2;
    const [above, below] = [new Path2D(), new Path2D()];
    for (let column = 0, frame = frames.at(view.start); column < width; column++) {
      const until = view.start + (column + 1) / scale;
      let highest = frames.scores[frame];
      while (frame + 1 < frames.count && frames.edges[frame + 1] < until)
        highest = Math.max(highest, frames.scores[++frame]);
      if (highest !== NO_SCORE)
        (highest > 0 ? above : below).rect(column, middle, 1, (-highest / 127) * (LANES.score.height / 2 - 2));
    }
    Object.assign(context, { fillStyle: SPELLING, globalAlpha: 0.75 }).fill(above);
    Object.assign(context, { fillStyle: LINE, globalAlpha: 1 }).fill(below);
    context.fillRect(0, middle, width, 1);
  }

  function paintSpans() {
    const pending = editor.pending.filter((span) => overlap(span, view));
    trace(editor.suggestions, LANES.suggested);
    fill(RAISED);
    trace(pending, LANES.suggested);
    fill(SPELLING, 0.2);
    stroke(SPELLING, 1, pending.length < 100 ? [4, 3] : []);
    for (const span of pending) write(span, LANES.suggested, `${Math.round(100 * span.confidence)}%`, SPELLING);
    const labels = marks.within(view);
    for (const spelling of [false, true]) {
      const spans = labels.filter((span) => span.spelling === spelling);
      trace(spans, LANES.yours);
      fill(spelling ? SPELLING : OTHER);
      for (const span of spans) write(span, LANES.yours, span.text, spelling ? PAGE : TEXT);
    }
  }

  function paintCursors() {
    const [now, next] = [frames.edges[player.frame], frames.edges[player.frame + 1]];
    const from = editor.markedFrom === null ? null : frames.edges[editor.markedFrom];
    const making =
      draft ?? (from === null ? null : { start: Math.min(from, now), end: Math.max(from, next), spelling: true });
    if (making) {
      trace([making], LANES.yours);
      fill(making.spelling ? SPELLING : OTHER, 0.55);
      stroke(TEXT, 2);
    } else if (target) {
      trace([target], "spelling" in target ? LANES.yours : "confidence" in target ? LANES.suggested : LANES.score);
      stroke(TEXT, 2);
    }
    const [top, bottom] = [LANES.ruler.top, LANES.yours.top + LANES.yours.height];
    trace([{ start: now, end: next }], { top, height: bottom - top });
    fill(ACCENT, 0.25);
    context.fillStyle = ACCENT;
    context.fillRect(x(now) - 1, top, 2, bottom - top);
    context.fillRect((now / frames.duration) * width - 1, 0, 2, LANES.whole.height);
  }

  Object.assign(context, { font: "600 12px Inter, system-ui, sans-serif", textBaseline: "middle", fillStyle: PAGE });
  for (const { top, height } of [LANES.whole, LANES.score, LANES.suggested, LANES.yours])
    context.fillRect(0, top, width, height);
  for (const paint of [paintWhole, paintRuler, paintScore, paintSpans, paintCursors]) paint();
}
