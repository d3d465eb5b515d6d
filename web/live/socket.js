// Video from the WebSocket: the same H.264 packets through WebCodecs, or JPEG pictures where that is missing.

const [KEYFRAME, JPEG] = [1, 3];
const MAX_DECODE_QUEUE = 8;
const USUAL_CODEC = "avc1.42c01f"; // 720p

let decodesH264 = await globalThis.VideoDecoder?.isConfigSupported({ codec: USUAL_CODEC }).then(
  ({ supported }) => supported,
  () => false,
);

/**
 * A keyframe opens with a start code and its SPS, whose first bytes are the profile and the level.
 * @param {ArrayBuffer} data
 */
function codecOf(data) {
  return `avc1.${Array.from(new Uint8Array(data, 5, 3), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export class SocketPlayer {
  /** @type {VideoDecoder | null} */ #decoder = null;
  #codec = "";
  #needsKeyframe = true;
  #decodingJpegs = 0;
  #failures = 0;

  /**
   * @param {import("./link.js").Listener["onPicture"]} onPicture
   * @param {() => void} requestKeyframe
   */
  constructor(onPicture, requestKeyframe) {
    this.onPicture = onPicture;
    this.requestKeyframe = requestKeyframe;
  }

  get route() {
    return decodesH264 ? "h264" : "jpeg";
  }

  /** @param {number} kind @param {number} pts @param {ArrayBuffer} data */
  play(kind, pts, data) {
    if (kind === JPEG) return void this.#playJpeg(pts, data);
    if (kind === KEYFRAME && (this.#decoder?.state !== "configured" || codecOf(data) !== this.#codec)) {
      this.close();
      this.#codec = codecOf(data);
      this.#decoder = this.#newDecoder();
    }
    if (this.#decoder?.state !== "configured") return;
    if (this.#decoder.decodeQueueSize > MAX_DECODE_QUEUE) this.#needsKeyframe = true;
    else if (kind === KEYFRAME) this.#needsKeyframe = false;
    if (this.#needsKeyframe) return;
    this.#decoder.decode(new EncodedVideoChunk({ type: kind === KEYFRAME ? "key" : "delta", timestamp: pts, data }));
  }

  close() {
    if (this.#decoder?.state === "configured") this.#decoder.close();
  }

  /** @param {number} pts @param {ArrayBuffer} data */
  async #playJpeg(pts, data) {
    if (this.#decodingJpegs > 2) return;
    this.#decodingJpegs++;
    const image = await createImageBitmap(new Blob([data], { type: "image/jpeg" })).catch(() => null);
    this.#decodingJpegs--;
    if (image) this.onPicture({ image, pts, width: image.width, height: image.height });
    image?.close();
  }

  #newDecoder() {
    const decoder = new VideoDecoder({
      output: (image) => {
        this.#failures = 0;
        this.onPicture({ image, pts: image.timestamp, width: image.displayWidth, height: image.displayHeight });
        image.close();
      },
      error: () => {
        if (++this.#failures >= 3) decodesH264 = false;
        this.requestKeyframe();
      },
    });
    decoder.configure({ codec: this.#codec, optimizeForLatency: true });
    return decoder;
  }
}
