// Shows each frame together with its own result, whichever of the two arrives first. Shapes never land on another
// frame: one whose result does not come is left out, or shown bare if the picture would otherwise stand still.

import { wipe } from "./dom.js";
import { PTS_PER_SECOND } from "./types.js";
import { paintShapes } from "../common/shapes.js";

const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [120, 600];
const LONGEST_STILL_MS = 250;
const KEPT_RESULTS = 150;

/** @typedef {{image: CanvasImageSource, pts: number, width: number, height: number}} Picture */
/** @typedef {import("./types.js").Result} Result */

export class Screen {
  mirrored = false;
  /** @type {Set<string>} */ hidden = new Set();
  /** @type {Map<number, Result>} */ #results = new Map();
  /** @type {Map<number, Picture>} */ #waiting = new Map();
  /** @type {HTMLCanvasElement[]} */ #spares = [];
  /** @type {Result | undefined} */ #shownResult;
  #shownPts = -1;
  #newestPts = -1;
  #lagMs = 0; // of results behind their pictures, at its worst of late
  #matchedAt = -Infinity;

  /**
   * @param {HTMLCanvasElement} picture
   * @param {HTMLCanvasElement} overlay
   * @param {(picture: Picture, result: Result | undefined) => void} onShown
   */
  constructor(picture, overlay, onShown) {
    this.picture = picture;
    this.overlay = overlay;
    this.onShown = onShown;
  }

  /** The image need last only for this call. @param {Picture} picture */
  addPicture(picture) {
    this.#newestPts = picture.pts;
    if (this.#results.has(picture.pts)) return this.#show(picture);
    const canvas = this.#spares.pop() ?? document.createElement("canvas");
    const copy = { ...picture, image: draw(canvas, picture) };
    this.#waiting.set(copy.pts, copy);
    // Where analysis is slow, pictures wait longer, or the shapes would seldom be seen.
    const wait = Math.min(SHORTEST_WAIT_MS + this.#lagMs, LONGEST_WAIT_MS);
    setTimeout(() => {
      if (performance.now() - this.#matchedAt > Math.max(LONGEST_STILL_MS, wait)) this.#show(copy);
      this.#waiting.delete(copy.pts);
      this.#spares.push(canvas);
    }, wait);
  }

  /** @param {Result} result */
  addResult(result) {
    this.#results.set(result.pts, result);
    this.#lagMs = Math.max(0.95 * this.#lagMs, (1000 * (this.#newestPts - result.pts)) / PTS_PER_SECOND);
    const [oldest] = this.#results.keys();
    if (this.#results.size > KEPT_RESULTS) this.#results.delete(oldest);
    const picture = this.#waiting.get(result.pts);
    if (picture) this.#show(picture);
  }

  /** Timestamps start again with each server. */
  reset() {
    this.#results.clear();
    this.#shownPts = this.#newestPts = -1;
  }

  paintOverlay() {
    const { context } = wipe(this.overlay);
    if (!this.#shownResult) return;
    const [width, height] = this.#shownResult.size;
    context.resetTransform();
    paintShapes(context, this.#shownResult.layers, { width, height, mirrored: this.mirrored, hidden: this.hidden });
  }

  /** @param {Picture} picture */
  #show(picture) {
    if (picture.pts <= this.#shownPts) return;
    this.#shownPts = picture.pts;
    this.#shownResult = this.#results.get(picture.pts);
    if (this.#shownResult) this.#matchedAt = performance.now();
    draw(this.picture, picture);
    this.paintOverlay();
    this.onShown(picture, this.#shownResult);
  }
}

/** @param {HTMLCanvasElement} canvas @param {Picture} picture */
function draw(canvas, { image, width, height }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false })?.drawImage(image, 0, 0, width, height);
  return canvas;
}
