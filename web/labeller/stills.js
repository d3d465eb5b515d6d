// Decoded pictures around the playhead. A video element decodes from the last keyframe again on every step; with
// these, a step only paints. Where the browser has no decoder for pages, there are none and the video seeks.

import { request } from "../common/api.js";

const NEAR_FRAMES = 12; // a step of ten stays within them
const RETRY_MS = 5000;

export class Stills {
  onarrive = () => {};
  /** @type {Map<number, VideoFrame>} */ #pictures = new Map();
  #path;
  #count;
  #centre = 0;
  #busy = typeof VideoDecoder === "undefined";

  /** @param {string} path @param {number} count */
  constructor(path, count) {
    this.#path = path;
    this.#count = count;
  }

  /** @param {number} frame */
  get(frame) {
    return this.#pictures.get(frame);
  }

  /** Decode around this frame, and let go of pictures far from it. @param {number} frame */
  async gather(frame) {
    this.#centre = frame;
    if (this.#busy) return;
    this.#busy = true;
    try {
      for (let missing = this.#missing(); missing !== undefined; missing = this.#missing()) await this.#decode(missing);
      this.#busy = false;
    } catch {
      setTimeout(() => (this.#busy = false), RETRY_MS);
    }
  }

  #missing() {
    const near = [0, 1, -1, NEAR_FRAMES, -NEAR_FRAMES, NEAR_FRAMES / 2, -NEAR_FRAMES / 2].map(
      (by) => this.#centre + by,
    );
    return near.find((frame) => frame >= 0 && frame < this.#count && !this.#pictures.has(frame));
  }

  /** Decode from the keyframe before a frame up to the next one. @param {number} frame */
  async #decode(frame) {
    const reply = await request(`${this.#path}/packets?frame=${frame}`);
    /** @type {{first: number, sizes: number[]}} */
    const { first, sizes } = JSON.parse(reply.headers.get("Packets") ?? "");
    const body = await reply.arrayBuffer();
    let offset = 0;
    const [description, ...packets] = sizes.map((size) => new Uint8Array(body, (offset += size) - size, size));
    for (const [number, picture] of this.#pictures) {
      if (Math.abs(number - this.#centre) <= 2 * NEAR_FRAMES) continue;
      picture.close();
      this.#pictures.delete(number);
    }
    const decoder = new VideoDecoder({
      output: (picture) => {
        this.#pictures.get(picture.timestamp)?.close();
        this.#pictures.set(picture.timestamp, picture);
      },
      error: () => {}, // flush rejects with it
    });
    const profile = [...description.subarray(1, 4)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    // A hardware decoder stalls once a few of its pictures are held.
    decoder.configure({ codec: `avc1.${profile}`, description, hardwareAcceleration: "prefer-software" });
    packets.forEach((data, index) => {
      decoder.decode(new EncodedVideoChunk({ type: index ? "delta" : "key", timestamp: first + index, data }));
    });
    await decoder.flush();
    decoder.close();
    if (!this.#pictures.has(frame)) throw new Error("Not decoded");
    this.onarrive();
  }
}
