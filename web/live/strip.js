// The scrolling strip of one person: a lane for each tier, and one for the contour's change of curvature.

import { colour, wipe } from "./dom.js";
import { WINDOW_PTS } from "./history.js";
import { FINGERSPELLING, PTS_PER_SECOND } from "./types.js";

const LINE_BREAK_PTS = PTS_PER_SECOND;
const LOWEST_LANE = 19;
const SPELLING_LANES = 2.4;
const LABEL_HEIGHT = 15;
const FULL_CHANGE = 150; // signing passes this in one frame of a hundred
const CHANGE = "curvature change";
const [LINE, MUTED, TEXT, ACCENT, SPELLING] = ["line", "muted", "text", "accent", "spelling"].map(colour);

/** @typedef {import("./types.js").Scores} Scores */

export class Strip {
  /** @type {string[]} */ #lanes = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** @param {string[]} tiers */
  use(tiers) {
    if (tiers.join("\n") === this.#lanes.join("\n")) return;
    this.#lanes = tiers;
    this.canvas.style.minHeight = `${Math.floor((tiers.length + SPELLING_LANES) * LOWEST_LANE)}px`;
    this.canvas.ariaLabel = `The last 12 seconds of ${[...tiers, CHANGE].join(", ")}`;
  }

  /** @param {ReturnType<import("./history.js").History["of"]>} history @param {number} now The pts at the right edge. */
  paint({ settled, provisional, spans }, now) {
    const { context, width, height } = wipe(this.canvas);
    const [gutter, unit] = [width < 500 ? 0 : 116, height / (this.#lanes.length + SPELLING_LANES)];
    /** @param {number} pts */
    const x = (pts) => Math.max(gutter, width - ((width - gutter) * (now - pts)) / WINDOW_PTS);
    let [top, bottom] = [0, 0];

    /** @param {Scores[]} run @param {(scores: Scores) => number} share Of the lane's height; NaN breaks the line.
     * @param {string} strokeStyle @param {number} lineWidth @param {number[]} dash */
    const line = (run, share, strokeStyle, lineWidth, dash = []) => {
      Object.assign(context, { strokeStyle, lineWidth, lineJoin: "bevel" }).setLineDash(dash);
      context.beginPath();
      let before = -Infinity;
      for (const scores of run) {
        const y = bottom - 3 - share(scores) * (bottom - top - 5);
        context[scores.pts - before < LINE_BREAK_PTS ? "lineTo" : "moveTo"](x(scores.pts), y);
        before = Number.isNaN(y) ? -Infinity : scores.pts;
      }
      context.stroke();
    };

    /** @param {string} name @param {number} lanes @param {() => void} draw */
    const lane = (name, lanes, draw) => {
      [top, bottom] = [bottom, bottom + lanes * unit];
      context.fillStyle = LINE;
      context.fillRect(0, Math.round(bottom) - 1, width, 1);
      Object.assign(context, { font: "12px Inter, system-ui, sans-serif", textAlign: "left", fillStyle: MUTED });
      context.fillText(name.length > 18 ? `${name.slice(0, 17)}…` : name, 0, (top + bottom) / 2, 102);
      draw();
    };

    context.textBaseline = "middle";
    for (const tier of this.#lanes) {
      const isSpelling = tier === FINGERSPELLING;
      lane(tier, isSpelling ? SPELLING_LANES : 1, () => {
        for (const span of spans.filter((each) => each.tier === tier)) {
          paintSpan(context, span, [x(span.start), top, Math.max(2, x(span.end) - x(span.start)), bottom - top - 1]);
        }
        if (isSpelling) top += LABEL_HEIGHT;
        const score = (/** @type {number} */ which) => (/** @type {Scores} */ { tiers }) => (tiers[tier]?.[which] + 1) / 2;
        if (isSpelling) line([...settled, ...provisional], score(0), MUTED, 1);
        line(settled, score(1), ACCENT, 2);
        line(provisional, score(1), TEXT, 2, [2, 3]);
      });
    }
    const change = (/** @type {Scores} */ scores) => Math.min((scores.change ?? NaN) / FULL_CHANGE, 1);
    lane(CHANGE, 1, () => line([...settled, ...provisional], change, "#ff9f1c", 1));
  }
}

/** @param {CanvasRenderingContext2D} context @param {import("./types.js").Span} span @param {number[]} box */
function paintSpan(context, { tier, value, sure }, [left, top, width, height]) {
  const fillStyle = sure ? SPELLING : MUTED;
  Object.assign(context, { fillStyle, globalAlpha: tier === FINGERSPELLING ? 0.15 : 0.55 }).fillRect(left, top, width, height);
  context.globalAlpha = 1;
  if (tier !== FINGERSPELLING) return;
  context.fillRect(left, top, width, LABEL_HEIGHT);
  Object.assign(context, { font: "600 11px Inter, system-ui, sans-serif", textAlign: "center", fillStyle: "#000" });
  const text = sure ? value : `${value}?`;
  if (context.measureText(text).width < 1.6 * width) context.fillText(text, left + width / 2, top + 8, width - 2);
}
