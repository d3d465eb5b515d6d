// The scrolling strip of scores. Settled values replace provisional ones as they come.

import { colour, wipe } from "./dom.js";
import { PTS_PER_SECOND } from "./link.js";

const WINDOW_PTS = 12 * PTS_PER_SECOND;
const GAP_PTS = 0.5 * PTS_PER_SECOND;
const SPAN_ROW = 20;

/** @typedef {{pts: number, raw: number, value: number, label: boolean}} Point */
/** @typedef {[pts: number, raw: number, value: number, label: boolean]} Score */

export class Strip {
  /** @type {Map<number, Point>} */ #points = new Map();
  #settledUntil = -1;
  #colours = Object.fromEntries(["line", "muted", "text", "accent", "spelling"].map((name) => [name, colour(name)]));

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** @param {Score} provisional @param {Score[]} settled */
  add(provisional, settled) {
    for (const [pts, raw, value, label] of provisional[0] > this.#settledUntil ? [provisional, ...settled] : settled) {
      this.#points.set(pts, { pts, raw, value, label });
    }
    this.#settledUntil = Math.max(this.#settledUntil, ...settled.map(([pts]) => pts));
    for (const pts of this.#points.keys()) {
      if (pts >= provisional[0] - 2 * WINDOW_PTS) break;
      this.#points.delete(pts);
    }
  }

  clear() {
    this.#points.clear();
    this.#settledUntil = -1;
  }

  /** @param {number} now The pts at the right edge. */
  paint(now) {
    const { context, width, height } = wipe(this.canvas);
    const points = [...this.#points.values()].sort((a, b) => a.pts - b.pts);
    /** @param {number} pts */
    const x = (pts) => width * (1 - (now - pts) / WINDOW_PTS);
    /** @param {number} score */
    const y = (score) => SPAN_ROW + 3 + ((1 - score) / 2) * (height - SPAN_ROW - 6);

    /** @param {Point[]} run @param {"raw" | "value"} key @param {string} style @param {number} weight @param {number[]} dash */
    const line = (run, key, style, weight, dash = []) => {
      Object.assign(context, { strokeStyle: style, lineWidth: weight, lineJoin: "round" });
      context.setLineDash(dash);
      context.beginPath();
      run.forEach((point, index) => {
        const joined = index > 0 && point.pts - run[index - 1].pts < GAP_PTS;
        context[joined ? "lineTo" : "moveTo"](x(point.pts), y(point[key]));
      });
      context.stroke();
    };

    context.fillStyle = this.#colours.line;
    context.fillRect(0, y(0), width, 1);
    context.font = "600 11px system-ui, sans-serif";
    context.textAlign = "center";
    for (const { start, end } of spans(points.filter(({ pts }) => pts <= this.#settledUntil))) {
      const [left, length] = [x(start), Math.max(2, x(end) - x(start))];
      context.fillStyle = `${this.#colours.spelling}26`;
      context.fillRect(left, 0, length, height);
      context.fillStyle = this.#colours.spelling;
      context.fillRect(left, 0, length, SPAN_ROW - 3);
      context.fillStyle = "#000";
      if (length > 30) context.fillText(`${((end - start) / PTS_PER_SECOND).toFixed(1)} s`, left + length / 2, 13);
    }
    line(points, "raw", this.#colours.muted, 1);
    line(
      points.filter(({ pts }) => pts <= this.#settledUntil),
      "value",
      this.#colours.accent,
      2.5,
    );
    line(
      points.filter(({ pts }) => pts >= this.#settledUntil),
      "value",
      this.#colours.text,
      2.5,
      [3, 3],
    );
  }
}

/** @param {Point[]} points */
function spans(points) {
  const found = [];
  for (const [index, { pts, label }] of points.entries()) {
    const before = points[index - 1];
    if (label && before?.label && pts - before.pts < GAP_PTS) found[found.length - 1].end = pts;
    else if (label) found.push({ start: pts, end: pts });
  }
  return found;
}
