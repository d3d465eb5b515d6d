// What the server has to draw over each frame, fetched a little ahead of the playhead.

import { api } from "../common/api.js";

/** @import { Layers } from "../common/shapes.js" */
/** `box` is the tracked head, and `hand`, `head` and `body` are squares for close-ups.
 * @typedef {{layers: Layers, box: number[] | null, hand?: number[], head?: number[], body?: number[]}} Overlay */

const BATCH = 20;
const KEPT_BATCHES = 60;
const RETRY_MS = 2000;

export class Overlays {
  /** Empty while a batch is on its way. @type {Map<number, Record<number, Overlay>[]>} */
  #batches = new Map();
  #path;
  #count;
  #repaint;

  /** @param {string} path @param {number} count @param {() => void} repaint */
  constructor(path, count, repaint) {
    this.#path = path;
    this.#count = count;
    this.#repaint = repaint;
  }

  /** By person; undefined until they have come. @param {number} frame @returns {Record<number, Overlay> | undefined} */
  on(frame) {
    if (frame < 0 || frame >= this.#count) return undefined;
    const [batches, first] = [this.#batches, frame - (frame % BATCH)];
    if (!batches.has(first)) {
      if (batches.size >= KEPT_BATCHES) batches.delete([...batches.keys()][0]);
      batches.set(first, []);
      api("GET", `${this.#path}/frames?first=${first}&count=${BATCH}`).then(
        (batch) => batches.set(first, batch) && this.#repaint(),
        () => setTimeout(() => batches.delete(first) && this.#repaint(), RETRY_MS),
      );
    }
    return batches.get(first)?.[frame - first];
  }

  /** @param {number} frame */
  prepare(frame) {
    for (const near of [frame + BATCH, frame - BATCH / 2]) this.on(near);
  }

  /** A name or a hand has changed. */
  forget() {
    this.#batches = new Map();
    this.#repaint();
  }
}
