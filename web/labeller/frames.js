// Every frame's time. Labels are times; this turns them into frames and back.

import { firstWhere } from "./spans.js";

/** @import { Range } from "./spans.js" */

const ROUNDING_S = 0.002; // as in training: an edge this far after a frame's time still means that frame

export class Frames {
  /** The first edge is above 0 if the picture starts after the sound. @param {ArrayBuffer} packed */
  constructor(packed) {
    this.edges = new Float64Array(packed);
    this.count = this.edges.length - 1;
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

  /** The first and the last frame of a span. The last comes first if it holds none. @param {Range} range */
  of({ start, end }) {
    return { first: this.after(start), last: this.after(end) - 1 };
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
}
