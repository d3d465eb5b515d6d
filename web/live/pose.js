// A map of the pose manifold: the poses learned of this person, the neighbourhood in use, and the head's own pose.

import { colour, element, say, wipe } from "./dom.js";

const MARGIN = 7;
const [LINE, GOOD, ACCENT, TEXT] = ["line", "good", "accent", "text"].map(colour);

/**
 * @param {number[][]} manifold Yaw and pitch of each point.
 * @param {import("./types.js").Result | undefined} result
 * @param {boolean} mirrored
 */
export function showPose(manifold, result, mirrored) {
  const { context, width, height } = wipe(element("pose-map", HTMLCanvasElement));
  const [widest, highest] = [0, 1].map((axis) => Math.max(1, ...manifold.map((pose) => Math.abs(pose[axis]))));
  /** @param {number[]} pose */
  const place = ([yaw, pitch]) => [
    width / 2 + (mirrored ? 1 : -1) * within(yaw / widest) * (width / 2 - MARGIN),
    height / 2 - within(pitch / highest) * (height / 2 - MARGIN),
  ];
  /** @param {number[][]} poses @param {number} radius @param {string} fillStyle */
  const dots = (poses, radius, fillStyle) => {
    Object.assign(context, { fillStyle }).beginPath();
    for (const [x, y] of poses.map(place)) {
      context.moveTo(x + radius, y);
      context.arc(x, y, radius, 0, 2 * Math.PI);
    }
    context.fill();
  };
  const poses = (/** @type {number[]} */ indices = []) => indices.map((index) => manifold[index]);
  dots(manifold, 1.5, LINE);
  dots(poses(result?.near), 1.8, ACCENT);
  dots(poses(result?.learned), 3.6, GOOD);
  if (!result?.pose) return say("pose", result ? "No head" : "Waiting");

  const [yaw, pitch, roll] = result.pose;
  say("pose", `Yaw ${degrees(yaw)} · pitch ${degrees(pitch)} · roll ${degrees(roll)}`);
  dots([[yaw, pitch]], 4.5, TEXT);
  const [x, y] = place([yaw, pitch]);
  context.translate(x, y);
  context.rotate(((mirrored ? -roll : roll) * Math.PI) / 180);
  context.fillRect(-15, -1, 30, 2); // the line through the eyes
}

/** @param {number} share */
const within = (share) => Math.max(-1, Math.min(share, 1));

/** @param {number} angle */
const degrees = (angle) => `${angle}°`.replace("-", "−");
