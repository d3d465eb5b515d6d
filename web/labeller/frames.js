// Every frame's time and score. Labels are times; this turns them into frames and back.

import { firstWhere } from "./marks.js";

const ROUNDING_S = 0.002; // as in training: an edge this far after a frame's time still means that frame
const PEAKS_APART_S = 0.5;
export const NO_SCORE = -128;

export class Frames {
  /** @type {number[] | undefined} */ #doubts;

  /** @param {ArrayBuffer} packed */
  constructor(packed) {
    this.count = (packed.byteLength - 8) / 9;
    this.edges = new Float64Array(packed, 0, this.count + 1);
    /** From -127 to 127. */
    this.scores = new Int8Array(packed, 8 * (this.count + 1));
    this.duration = this.edge(this.count);
  }

  /** Where a frame starts, in whole milliseconds so that every exchange format holds it exactly.
   * @param {number} frame */
  edge(frame) {
    return Math.round(this.edges[Math.max(0, Math.min(frame, this.count))] * 1000) / 1000;
  }

  /** The frame on screen at a time. @param {number} time */
  at(time) {
    return Math.max(0, firstWhere(this.count, (frame) => this.edges[frame] > time + 0.00051) - 1);
  }

  /** The first frame on or after an edge. @param {number} time */
  after(time) {
    return firstWhere(this.count, (frame) => this.edges[frame] >= time - ROUNDING_S);
  }

  /** The frame edge nearest to a time. @param {number} time */
  snap(time) {
    const frame = this.at(time);
    return this.edge(time - this.edges[frame] < this.edges[frame + 1] - time ? frame : frame + 1);
  }

  /** A sliver of time that overlaps just the spans which hold this frame. @param {number} frame */
  moment(frame) {
    return { start: this.edges[frame] + ROUNDING_S, end: this.edges[frame] + ROUNDING_S + 1e-9 };
  }

  /** The frames where the score peaks, those nearest to zero first: near misses and weak suggestions. */
  doubts() {
    if (this.#doubts) return this.#doubts;
    const { scores } = this;
    /** The highest frame of each half second. @type {number[]} */
    const tops = [];
    for (let frame = 0, until = -1; frame < this.count; frame++) {
      if (this.edges[frame] >= until) {
        until = this.edges[frame] + PEAKS_APART_S;
        tops.push(frame);
      } else if (scores[frame] > scores[tops[tops.length - 1]]) tops[tops.length - 1] = frame;
    }
    const peaks = tops.filter(
      (top, index) => !(scores[tops[index - 1]] > scores[top] || scores[tops[index + 1]] > scores[top]),
    );
    return (this.#doubts = peaks.sort((a, b) => Math.abs(scores[a]) - Math.abs(scores[b])));
  }
}
