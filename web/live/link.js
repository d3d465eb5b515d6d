// The page's connection to the server. It prefers WebRTC, plays over its own WebSocket whenever that is not
// connected, and comes back by itself after a restart or a sleep.

import { socketAt } from "./dom.js";
import { RtcPlayer } from "./rtc.js";
import { SocketPlayer } from "./socket.js";
import { PTS_PER_SECOND } from "./types.js";

const REPORT_EVERY_MS = 250;
const WEBRTC_HEAD_START_MS = 800;
const SILENCE_MS = 6000;
const RETRY_MS = 500;
const RESULT = 0;
const GOING_AWAY = 1001;

/**
 * @typedef {object} Listener
 * @property {(manifold: number[][]) => void} onHello
 * @property {(status: import("./types.js").Status) => void} onStatus
 * @property {(result: import("./types.js").Result) => void} onResult
 * @property {(news: {whole: boolean, words: import("./types.js").Word[]}) => void} onTranscript
 * @property {(picture: import("./screen.js").Picture) => void} onPicture
 * @property {(reason: string) => void} onLost
 * @property {() => boolean} isPractising
 */

export class Link {
  route = "none";
  /** @type {RtcPlayer | null} */ #rtc = null;
  /** @type {{roundTrip: number, offset: number}[]} */ #clockSamples = [];
  #rtcDeadline = Infinity;
  #heardAt = performance.now();
  #seenPts = 0;
  #inflating = Promise.resolve();
  #lost = false;

  /** @param {HTMLVideoElement} video @param {Listener} listener */
  constructor(video, listener) {
    this.video = video;
    this.listener = listener;
    this.player = new SocketPlayer(listener.onPicture, () => this.#send({ type: "keyframe" }));
    this.socket = socketAt("/api/live");
    this.socket.onmessage = ({ data }) => this.#receive(data);
    this.socket.onclose = ({ code, reason }) => this.#lose(code === GOING_AWAY ? "signcam has stopped." : reason);
    this.timer = setInterval(() => this.beat(), REPORT_EVERY_MS);
    document.onvisibilitychange = () => {
      this.#heardAt = performance.now();
      this.#chooseRoute();
    };
  }

  /** Keeps a link up for good. @param {HTMLVideoElement} video @param {Listener} listener */
  static keep(video, listener) {
    let lastWords = ""; // a try that fails says nothing of why the server went
    /** @type {Listener} */
    const keeper = {
      ...listener,
      onHello(manifold) {
        lastWords = "";
        listener.onHello(manifold);
      },
      onLost(reason) {
        listener.onLost((lastWords = reason || lastWords));
        setTimeout(() => (held.link = new Link(video, keeper)), RETRY_MS);
      },
    };
    const held = { link: new Link(video, keeper) };
    return held;
  }

  /** When a frame was captured, on this page's clock. @param {number} pts */
  capturedAt(pts) {
    if (!this.#clockSamples.length) return NaN;
    const quickest = this.#clockSamples.reduce((best, sample) => (sample.roundTrip < best.roundTrip ? sample : best));
    return (pts / PTS_PER_SECOND) * 1000 + quickest.offset;
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#heardAt = performance.now();
    if (typeof data === "string") return this.#obey(JSON.parse(data));
    const header = new DataView(data);
    const [kind, pts, body] = [header.getUint8(0), header.getFloat64(1, true), data.slice(9)];
    if (kind === RESULT) return this.#inflate(body);
    this.#seenPts = pts;
    if (this.route !== "webrtc") this.player.play(kind, pts, body);
  }

  /** @param {any} message */
  #obey(message) {
    if (message.type === "hello") {
      this.listener.onHello(message.manifold);
      this.#startRtc(message.ice);
      this.beat();
    } else if (message.type === "status") {
      const now = performance.now();
      const sample = { roundTrip: now - message.echo, offset: (now + message.echo) / 2 - message.time * 1000 };
      if (message.echo !== null) this.#clockSamples = [...this.#clockSamples.slice(-60), sample];
      this.listener.onStatus(message);
    } else if (message.type === "transcript") this.listener.onTranscript(message);
    else if (message.type === "answer") this.#rtc?.accept(message.sdp);
    else if (message.type === "origin") this.#rtc?.anchor(message.pts, message.timestamp);
    else if (message.type === "error") this.#rtc?.close();
  }

  /** @param {RTCIceServer[]} iceServers */
  #startRtc(iceServers) {
    this.#rtcDeadline = 0;
    if (!RtcPlayer.supported()) return;
    this.#rtcDeadline = performance.now() + WEBRTC_HEAD_START_MS;
    this.#rtc = new RtcPlayer(this.video, iceServers, {
      onOffer: (sdp) => this.#send({ type: "offer", sdp }),
      onState: () => this.#chooseRoute(),
      onResult: (data) => this.#inflate(data),
      onPicture: (picture) => {
        this.#seenPts = Math.max(this.#seenPts, picture.pts);
        this.listener.onPicture(picture);
      },
    });
  }

  /** Says what has been seen, which the server answers with its status. */
  beat() {
    if (!document.hidden && performance.now() - this.#heardAt > SILENCE_MS) return this.#lose("");
    this.#chooseRoute();
    this.#send({ type: "report", pts: this.#seenPts, echo: performance.now(), practising: this.listener.isPractising() });
  }

  #chooseRoute() {
    const waiting = performance.now() < this.#rtcDeadline;
    const route = document.hidden ? "none" : this.#rtc?.connected ? "webrtc" : waiting ? "none" : this.player.route;
    if (route === this.route) return;
    this.route = route;
    this.#send({ type: "watch", route });
  }

  /** @param {ArrayBuffer} data */
  #inflate(data) {
    const stream = /** @type {ReadableStream} */ (new Response(data).body);
    const parsed = new Response(stream.pipeThrough(new DecompressionStream("deflate"))).json();
    this.#inflating = this.#inflating
      .then(() => parsed)
      .then(this.listener.onResult)
      .catch(reportError);
  }

  /** @param {object} message */
  #send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** @param {string} reason */
  #lose(reason) {
    if (this.#lost) return;
    this.#lost = true;
    clearInterval(this.timer);
    this.socket.onmessage = null;
    this.socket.close();
    this.#rtc?.close();
    this.player.close();
    this.listener.onLost(reason);
  }
}
