// Strokes on the timeline's canvas, placed by time and by row.

import { colour, wipe } from "../live/dom.js";

/** @import { Range } from "./spans.js" */
/** In CSS pixels. @typedef {{top: number, height: number}} Row */

const NAMES = /** @type {const} */ ([
  "page",
  "panel",
  "raised",
  "line",
  "text",
  "muted",
  "accent",
  "spelling",
  "other",
  "danger",
]);
export const INK = /** @type {Record<(typeof NAMES)[number], string>} */ (
  Object.fromEntries(NAMES.map((name) => [name, colour(name)]))
);
export const FONT = "600 12px Inter, system-ui, sans-serif";

export class Brush {
  /** Wipes the canvas. @param {HTMLCanvasElement} canvas @param {Range} view The stretch of time across it. */
  constructor(canvas, view) {
    const { context, width, height } = wipe(canvas);
    this.context = Object.assign(context, { font: FONT, textBaseline: "middle" });
    this.width = width;
    this.height = height;
    this.view = view;
    this.scale = width / (view.end - view.start);
  }

  /** @param {number} time */
  x(time) {
    return (time - this.view.start) * this.scale;
  }

  /** Begins a path around spans. Those that share pixels are traced as one. @param {Range[]} spans @param {Row} row */
  trace(spans, { top, height }, range = this.view) {
    const { context, width } = this;
    const scale = width / (range.end - range.start);
    /** @type {{left: number, right: number}[]} */
    const boxes = [];
    for (const span of spans) {
      const left = Math.max(-8, (span.start - range.start) * scale);
      const right = Math.min(width + 8, Math.max((span.end - range.start) * scale, left + 1));
      const last = boxes.at(-1);
      if (last && left <= last.right && right - left < 2) last.right = Math.max(last.right, right);
      else if (right > 0 && left < width) boxes.push({ left, right });
    }
    context.beginPath();
    for (const { left, right } of boxes) {
      if (right - left > 6) context.roundRect(left + 0.5, top + 0.5, right - left - 1, height - 1, 3);
      else context.rect(left, top, right - left, height);
    }
    return this;
  }

  /** @param {string} ink */
  fill(ink, alpha = 1) {
    Object.assign(this.context, { fillStyle: ink, globalAlpha: alpha }).fill();
    this.context.globalAlpha = 1;
    return this;
  }

  /** @param {string} ink @param {number[]} dash */
  stroke(ink, lineWidth = 1, dash = []) {
    this.context.setLineDash(dash);
    Object.assign(this.context, { strokeStyle: ink, lineWidth }).stroke();
  }

  /** @param {string} ink @param {Row} row */
  band(ink, { top, height }, left = 0, width = this.width) {
    Object.assign(this.context, { fillStyle: ink }).fillRect(left, top, width, height);
  }

  /** As much of a text as fits in a span.
   * @param {Range} span @param {Row} row @param {string} text @param {string} ink */
  write(span, { top, height }, text, ink, font = FONT) {
    const [left, right] = [Math.max(this.x(span.start), 0), this.x(span.end)];
    if (right - left < 16 || !text) return;
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(left, top, right - left - 2, height);
    context.clip();
    Object.assign(context, { fillStyle: ink, font }).fillText(text.slice(0, 200), left + 4, top + height / 2 + 1);
    context.restore();
  }
}
