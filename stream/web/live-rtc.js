// Video and results over WebRTC, with each shown frame named by its tick.

const GATHERING_WAIT_MS = 3000;

/**
 * @typedef {object} RtcListener
 * @property {(sdp: string) => void} onOffer
 * @property {() => void} onState
 * @property {(data: ArrayBuffer) => void} onResult
 * @property {import("./live-link.js").Listener["onPicture"]} onPicture
 */

export class RtcPlayer {
  /** @type {{tick: number, timestamp: number} | null} */ #origin = null;
  #callback = 0;
  #usable = true;

  static supported() {
    const codecs = globalThis.RTCRtpReceiver?.getCapabilities?.("video")?.codecs ?? [];
    const named = "requestVideoFrameCallback" in HTMLVideoElement.prototype;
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
    this.results.onmessage = ({ data }) => listener.onResult(data);
    this.results.onopen = this.connection.onconnectionstatechange = listener.onState;
    this.#watchFrames();
    this.#offer(iceServers.length > 0).catch(() => this.close());
  }

  get connected() {
    return this.#usable && this.connection.connectionState === "connected" && this.results.readyState === "open";
  }

  /** @param {string} sdp */
  accept(sdp) {
    this.connection.setRemoteDescription({ type: "answer", sdp }).catch(() => this.close());
  }

  /** One frame's tick and RTP timestamp. @param {number} tick @param {number} timestamp */
  anchor(tick, timestamp) {
    this.#origin = { tick, timestamp };
  }

  close() {
    this.#usable = false;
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

  #watchFrames() {
    this.#callback = this.video.requestVideoFrameCallback((_, { rtpTimestamp, width, height }) => {
      // A browser that does not name its frames would get overlays on the wrong ones; the WebSocket serves it better.
      if (rtpTimestamp === undefined) return this.close();
      this.#watchFrames();
      if (!this.#origin) return;
      // RTP timestamps wrap every 13 hours: `| 0` takes the short way round, and the origin moves along.
      const tick = this.#origin.tick + ((rtpTimestamp - this.#origin.timestamp) | 0);
      this.anchor(tick, rtpTimestamp);
      this.listener.onPicture({ image: this.video, tick, width, height });
    });
  }
}
