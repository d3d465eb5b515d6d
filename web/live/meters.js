// Frame rates, latency and skipped frames, over the last two seconds.

import { say } from "./dom.js";

const WINDOW_MS = 2000;
/** @type {Record<string, string>} */
const ROUTES = { webrtc: "WebRTC", h264: "WebSocket", jpeg: "WebSocket, JPEG", none: "–" };

export class Meters {
  /** @type {{at: number, latency: number}[]} */ #frames = [];
  /** @type {{at: number, analysed: number}[]} */ #counts = [];

  /** @param {number} latency */
  addFrame(latency) {
    this.#frames.push({ at: performance.now(), latency });
  }

  /** @param {import("./types.js").Status} status @param {string} route */
  show({ frames, thin, time }, route) {
    this.#frames = this.#frames.filter(({ at }) => at > performance.now() - WINDOW_MS);
    this.#counts = this.#counts.filter(({ at }) => at > time * 1000 - WINDOW_MS && at < time * 1000);
    this.#counts.push({ at: time * 1000, analysed: frames.analysed });
    const [oldest] = this.#counts;
    const latencies = this.#frames.map(({ latency }) => latency).sort((a, b) => a - b);
    const shownFor = (this.#frames.at(-1)?.at ?? NaN) - this.#frames[0]?.at;
    say("shown-rate", withUnit((1000 * (this.#frames.length - 1)) / shownFor, "fps"));
    say("analysed-rate", withUnit((1000 * (frames.analysed - oldest.analysed)) / (time * 1000 - oldest.at), "fps"));
    say("latency", withUnit(latencies[latencies.length >> 1], "ms"));
    say("skipped", String(frames.skipped));
    say("route", ROUTES[route] + (thin ? ", reduced" : ""));
  }
}

/** @param {number} value @param {string} unit */
function withUnit(value, unit) {
  return Number.isFinite(value) ? `${Math.round(value)} ${unit}` : "–";
}
