// Video and results over WebRTC, with each shown frame named by its pts.

import { READS_TRACKS, trackFrames } from "./dom.js";

const GATHERING_WAIT_MS = 3000;
const MAX_RESULTS_WITHOUT_PICTURE = 150;

/**
 * @typedef {object} RtcListener
 * @property {(sdp: string) => void} onOffer
 * @property {() => void} onState
 * @property {(data: ArrayBuffer) => void} onResult
 * @property {import("./link.js").Listener["onPicture"]} onPicture
 */

export class RtcPlayer {
  /** @type {{pts: number, timestamp: number} | null} */ #origin = null;
  #callback = 0;
  #resultsWithoutPicture = 0;

  static supported() {
    const codecs = globalThis.RTCRtpReceiver?.getCapabilities?.("video")?.codecs ?? [];
    const named = "VideoFrame" in globalThis && "requestVideoFrameCallback" in HTMLVideoElement.prototype;
    return named && "RTCPeerConnection" in globalThis && codecs.some(({ mimeType }) => mimeType === "video/H264");
  }

  /** @param {HTMLVideoElement} video @param {RTCIceServer[]} iceServers @param {RtcListener} listener */
  constructor(video, iceServers, listener) {
    this.video = video;
    this.listener = listener;
    this.connection = new RTCPeerConnection({ iceServers, bundlePolicy: "max-bundle" });
    const { receiver } = this.connection.addTransceiver("video", { direction: "recvonly" });
    video.srcObject = new MediaStream([receiver.track]);
    this.results = this.connection.createDataChannel("results", { negotiated: true, id: 0, ordered: false });
    this.results.binaryType = "arraybuffer";
    this.results.onmessage = ({ data }) => {
      // A browser may connect and yet not decode, play or name the frames. Then the WebSocket serves it better.
      if (++this.#resultsWithoutPicture > MAX_RESULTS_WITHOUT_PICTURE) this.close();
      listener.onResult(data);
    };
    this.results.onopen = this.connection.onconnectionstatechange = listener.onState;
    if (READS_TRACKS && "metadata" in VideoFrame.prototype) this.#readFrames(receiver.track);
    else this.#watchFrames();
    this.#offer(iceServers.length > 0).catch(() => this.close());
  }

  get connected() {
    return this.connection.connectionState === "connected" && this.results.readyState === "open";
  }

  /** @param {string} sdp */
  accept(sdp) {
    this.connection.setRemoteDescription({ type: "answer", sdp }).catch(() => this.close());
  }

  /** One frame's pts and RTP timestamp. @param {number} pts @param {number} timestamp */
  anchor(pts, timestamp) {
    this.#origin = { pts, timestamp };
  }

  close() {
    this.video.cancelVideoFrameCallback(this.#callback);
    this.connection.close();
  }

  /** @param {boolean} gather Only a STUN or TURN server makes our own addresses worth waiting for. */
  async #offer(gather) {
    const gathered = new Promise((resolve) => {
      this.connection.onicecandidate = ({ candidate }) => candidate || resolve(null);
      setTimeout(resolve, GATHERING_WAIT_MS);
    });
    await this.connection.setLocalDescription();
    if (gather) await gathered;
    this.listener.onOffer(this.connection.localDescription?.sdp ?? "");
  }

  /** Straight from the decoder, a screen refresh or two sooner than the video shows them. @param {MediaStreamTrack} track */
  async #readFrames(track) {
    for await (const image of trackFrames(track)) this.#take(image);
  }

  #watchFrames() {
    this.#callback = this.video.requestVideoFrameCallback((_, { rtpTimestamp }) => {
      this.#watchFrames();
      const image = currentFrame(this.video);
      if (image) this.#take(image, rtpTimestamp);
    });
  }

  /** @param {VideoFrame} image @param {number} [announced] Its timestamp, unless the video has moved on since. */
  #take(image, announced) {
    const timestamp = /** @type {any} */ (image).metadata?.().rtpTimestamp ?? announced;
    if (this.#origin && timestamp !== undefined) {
      this.#resultsWithoutPicture = 0;
      // RTP timestamps wrap every 13 hours: `| 0` takes the short way round, and the origin moves along.
      const pts = this.#origin.pts + ((timestamp - this.#origin.timestamp) | 0);
      this.anchor(pts, timestamp);
      this.listener.onPicture({ image, pts, width: image.displayWidth, height: image.displayHeight });
    }
    image.close();
  }
}

/** A browser can announce the first frame before it will hand it over. @param {HTMLVideoElement} video */
function currentFrame(video) {
  try {
    return new VideoFrame(video);
  } catch {
    return null;
  }
}
