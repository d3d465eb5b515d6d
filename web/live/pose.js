// A map of the pose manifold: its points, the neighbourhood that anchors the tracker, and the head's own pose.

import { colour, wipe } from "./dom.js";

const MARGIN = 8;
const [MUTED, ACCENT, TEXT] = ["muted", "accent", "text"].map(colour);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[][]} manifold Yaw and pitch of each point.
 * @param {{head: {yaw: number, pitch: number} | null, near: number[]} | null} result
 * @param {boolean} mirrored
 */
export function paintPose(canvas, manifold, result, mirrored) {
  const { context, width, height } = wipe(canvas);
  /** @param {number[]} pose @param {number} radius @param {string} style */
  const dot = ([yaw, pitch], radius, style) => {
    const x = width / 2 + (mirrored ? 1 : -1) * (yaw / 90) * (width / 2 - MARGIN);
    context.fillStyle = style;
    context.beginPath();
    context.arc(x, height / 2 - (pitch / 90) * (height / 2 - MARGIN), radius, 0, 2 * Math.PI);
    context.fill();
  };
  const near = new Set(result?.head ? result.near : []);
  manifold.forEach((pose, index) => (near.has(index) ? dot(pose, 2.6, ACCENT) : dot(pose, 1, MUTED)));
  if (result?.head) dot([result.head.yaw, result.head.pitch], 6, TEXT);
}
