// Small helpers for the live page's elements.

import { find } from "../common/api.js";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  return find(`#${id}`, type);
}

/** Writes only changes, so that screen readers announce a text once. @param {string} id @param {string} text */
export function say(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/** A wiped canvas, sharp on this screen, to draw on in CSS pixels. @param {HTMLCanvasElement} canvas */
export function wipe(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return { context, width, height };
}

/** A colour from base.css. @param {string} name */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {HTMLElement} badge @param {{seconds: number, waiting?: boolean} | null | undefined} recording */
export function showRecording(badge, recording) {
  badge.hidden = !recording;
  const seconds = Math.floor(recording?.seconds ?? 0);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const text = recording?.waiting ? `Waiting for a picture to record${seconds ? `, at ${clock}` : ""}` : `● Recording ${clock}`;
  if (badge.textContent !== text) badge.textContent = text;
}

/** @param {string} path */
export function socketAt(path) {
  const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}`);
  socket.binaryType = "arraybuffer";
  return socket;
}

export const READS_TRACKS = "MediaStreamTrackProcessor" in globalThis;

/** A track's frames, in a hidden tab too. Only where READS_TRACKS. @param {MediaStreamTrack} track @returns {AsyncIterable<VideoFrame>} */
export function trackFrames(track) {
  return new /** @type {any} */ (globalThis).MediaStreamTrackProcessor({ track, maxBufferSize: 3 }).readable;
}
