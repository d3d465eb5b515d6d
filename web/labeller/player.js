// Frame-exact playback. `frame` is where the person is; `shown` is the picture on screen, which follows at once.

/** @import { Frames } from "./frames.js" */
/** @import { Stills } from "./stills.js" */

const CATCH_UP_MS = 300;

export class Player extends EventTarget {
  frame = 0;
  shown = 0;
  #video;
  #frames;
  #stills;
  #catchUp = 0;
  #sought = 0;
  #stopAt = Infinity;

  /** @param {HTMLVideoElement} video @param {Frames} frames @param {Stills} stills */
  constructor(video, frames, stills) {
    super();
    this.#video = video;
    this.#frames = frames;
    this.#stills = stills;
    video.addEventListener("seeked", () => this.#arrived());
    video.addEventListener("loadeddata", () => this.#request());
    video.addEventListener("ended", () => this.seek(Math.min(this.#stopAt, frames.count - 1)));
    // The browser pauses too, for a media key or a hidden tab.
    video.addEventListener("pause", () => video.paused && !video.ended && this.seek(this.frame));
    video.requestVideoFrameCallback(this.#presented);
  }

  get playing() {
    return !this.#video.paused;
  }

  /** The picture to paint over the video, which may not have caught up with it. */
  get still() {
    return this.playing && !this.#video.seeking ? undefined : this.#stills.get(this.shown);
  }

  /** Pause on a frame. @param {number} frame */
  seek(frame) {
    this.#video.pause();
    this.frame = Math.max(0, Math.min(frame, this.#frames.count - 1));
    this.#follow();
  }

  /** @param {number} first @param {number} last */
  play(first = this.frame < this.#frames.count - 1 ? this.frame : 0, last = Infinity) {
    [this.frame, this.#stopAt] = [Math.max(0, Math.min(first, this.#frames.count - 1)), last];
    this.#request();
    this.#video.play().catch(() => {}); // rejected only when a pause comes first
    this.#changed();
  }

  toggle() {
    if (this.playing) this.seek(this.frame);
    else this.play();
  }

  /** Bring the picture to the paused frame. */
  #follow() {
    if (this.#stills.get(this.frame)) {
      this.shown = this.frame;
      clearTimeout(this.#catchUp);
      this.#catchUp = setTimeout(() => this.playing || this.#request(), CATCH_UP_MS);
    } else if (!this.#video.seeking) {
      this.#request(); // a new seek would cancel the one under way, and a held key would then show nothing
    }
    if (this.shown === this.frame) this.#stills.gather(this.frame);
    this.#changed();
  }

  #request() {
    clearTimeout(this.#catchUp);
    // Well inside the frame: at its very edge, rounding would pick the one before.
    const [start, end] = this.#frames.edges.subarray(this.frame, this.frame + 2);
    const time = start + Math.min((end - start) / 2, 0.05);
    const there = this.#sought === this.frame && Math.abs(this.#video.currentTime - time) < 1e-5;
    this.#sought = this.frame;
    if (!there) this.#video.currentTime = time;
    else if (!this.#video.seeking) this.shown = this.frame;
  }

  #arrived() {
    this.shown = this.#sought;
    if (this.playing) this.#changed();
    else this.#follow();
  }

  /** @type {VideoFrameRequestCallback} */
  #presented = (_, { mediaTime }) => {
    this.#video.requestVideoFrameCallback(this.#presented);
    if (!this.playing || this.#video.seeking) return;
    this.frame = this.shown = this.#frames.at(mediaTime);
    if (this.frame >= this.#stopAt) this.seek(this.#stopAt);
    else this.#changed();
  };

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
