// The scrolling strip of scores. Settled values replace provisional ones as they come.

import { colour, wipe } from "./dom.js";
import { TICKS_PER_SECOND } from "./link.js";

const WINDOW_TICKS = 12 * TICKS_PER_SECOND;
const GAP_TICKS = 0.5 * TICKS_PER_SECOND;
const SPAN_ROW = 20;

/** @typedef {{tick: number, raw: number, value: number, label: boolean}} Point */
/** @typedef {[tick: number, raw: number, value: number, label: boolean]} Score */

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
    for (const [tick, raw, value, label] of provisional[0] > this.#settledUntil ? [provisional, ...settled] : settled) {
      this.#points.set(tick, { tick, raw, value, label });
    }
    this.#settledUntil = Math.max(this.#settledUntil, ...settled.map(([tick]) => tick));
    for (const tick of this.#points.keys()) {
      if (tick >= provisional[0] - 2 * WINDOW_TICKS) break;
      this.#points.delete(tick);
    }
  }

  clear() {
    this.#points.clear();
    this.#settledUntil = -1;
  }

  /** @param {number} now The tick at the right edge. */
  paint(now) {
    const { context, width, height } = wipe(this.canvas);
    const points = [...this.#points.values()].sort((a, b) => a.tick - b.tick);
    /** @param {number} tick */
    const x = (tick) => width * (1 - (now - tick) / WINDOW_TICKS);
    /** @param {number} score */
    const y = (score) => SPAN_ROW + 3 + ((1 - score) / 2) * (height - SPAN_ROW - 6);

    /** @param {Point[]} run @param {"raw" | "value"} key @param {string} style @param {number} weight @param {number[]} dash */
    const line = (run, key, style, weight, dash = []) => {
      Object.assign(context, { strokeStyle: style, lineWidth: weight, lineJoin: "round" });
      context.setLineDash(dash);
      context.beginPath();
      run.forEach((point, index) => {
        const joined = index > 0 && point.tick - run[index - 1].tick < GAP_TICKS;
        context[joined ? "lineTo" : "moveTo"](x(point.tick), y(point[key]));
      });
      context.stroke();
    };

    context.fillStyle = this.#colours.line;
    context.fillRect(0, y(0), width, 1);
    context.font = "600 11px system-ui, sans-serif";
    context.textAlign = "center";
    for (const { start, end } of spans(points.filter(({ tick }) => tick <= this.#settledUntil))) {
      const [left, length] = [x(start), Math.max(2, x(end) - x(start))];
      context.fillStyle = `${this.#colours.spelling}26`;
      context.fillRect(left, 0, length, height);
      context.fillStyle = this.#colours.spelling;
      context.fillRect(left, 0, length, SPAN_ROW - 3);
      context.fillStyle = "#000";
      if (length > 30) context.fillText(`${((end - start) / TICKS_PER_SECOND).toFixed(1)} s`, left + length / 2, 13);
    }
    line(points, "raw", this.#colours.muted, 1);
    line(
      points.filter(({ tick }) => tick <= this.#settledUntil),
      "value",
      this.#colours.accent,
      2.5,
    );
    line(
      points.filter(({ tick }) => tick >= this.#settledUntil),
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
  for (const [index, { tick, label }] of points.entries()) {
    const before = points[index - 1];
    if (label && before?.label && tick - before.tick < GAP_TICKS) found[found.length - 1].end = tick;
    else if (label) found.push({ start: tick, end: tick });
  }
  return found;
}
