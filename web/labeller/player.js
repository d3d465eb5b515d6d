// Frame-exact playback. `frame` is where the user is; `shown` is the picture on screen, which follows at once.

/** @import { Frames } from "./frames.js" */
/** @import { Stills } from "./stills.js" */

const CATCH_UP_MS = 300;
const AHEAD_S = 0.25; // a picture further ahead of the video's clock is from before a seek

export class Player extends EventTarget {
  frame = 0;
  /** Only ever a frame that was seen to arrive: a video that has lost its source still reports its seeks as done. */
  shown = -1;
  #video;
  #frames;
  #stills;
  #inVideo = -1;
  #catchUp = 0;
  /** Where playing stops; -1 while it is paused. */
  #stopAt = -1;
  /** A picture that was announced during a seek. Firefox does that before it has the picture. @type {number | null} */
  #promised = null;
  /** How far the video's clock is behind the frames' times; unknown until it has loaded. Firefox calls the start of a
   * file 0, and Chromium does not. @type {number | null} */
  #lag = null;

  /** @param {HTMLVideoElement} video @param {Frames} frames @param {Stills} stills
   * @param {number} start The earliest time in the file, of picture or sound. */
  constructor(video, frames, stills, start) {
    super();
    this.#video = video;
    this.#frames = frames;
    this.#stills = stills;
    stills.onarrive = () => this.playing || this.shown === this.frame || this.#follow();
    video.addEventListener("seeked", () => this.#sought());
    const loaded = () => {
      this.#lag = start > 0 ? start - video.currentTime : 0;
      this.#request();
    };
    if (video.readyState >= video.HAVE_CURRENT_DATA) loaded();
    video.addEventListener("loadeddata", loaded);
    video.addEventListener("emptied", () => ([this.#inVideo, this.#lag, this.#promised] = [-1, null, null]));
    video.addEventListener("ended", () => this.#stopAt >= 0 && this.seek(this.#stopAt)); // a seek can end it too
    // The browser pauses too, for a media key or a hidden tab.
    video.addEventListener("pause", () => video.paused && !video.ended && !video.error && this.seek(this.frame));
    for (const event of ["waiting", "playing"]) video.addEventListener(event, () => this.#changed());
    video.requestVideoFrameCallback(this.#announced);
  }

  get playing() {
    return !this.#video.paused;
  }

  /** Whether the picture has yet to reach the playhead, or to move on. */
  get behind() {
    return this.shown !== this.frame || (this.playing && this.#video.readyState < this.#video.HAVE_FUTURE_DATA);
  }

  /** The picture to paint over the video, which may not have caught up with it. */
  get still() {
    return this.playing && this.shown === this.#inVideo ? undefined : this.#stills.get(this.shown);
  }

  /** Pause on a frame. @param {number} frame */
  seek(frame) {
    this.#video.pause();
    [this.frame, this.#stopAt] = [this.#inside(frame), -1];
    this.#follow();
  }

  /** @param {number} first @param {number} last */
  play(first = this.frame < this.#frames.count - 1 ? this.frame : 0, last = Infinity) {
    [this.frame, this.#stopAt] = [this.#inside(first), this.#inside(last)];
    this.#request();
    this.#video.play().catch(() => {}); // rejected only when a pause comes first
    this.#changed();
  }

  /** Load the video afresh. If it was meant to be playing, it then goes on. */
  reload() {
    const [frame, stopAt] = [this.frame, this.#stopAt];
    const resume = () => stopAt >= 0 && this.frame === frame && !this.playing && this.play(frame, stopAt);
    this.seek(frame);
    this.#video.addEventListener("loadeddata", resume, { once: true });
    this.#video.load();
  }

  toggle() {
    if (this.playing) this.seek(this.frame);
    else this.play();
  }

  /** If it is playing, it pauses there at the latest. @param {number} frame */
  stopBy(frame) {
    this.#stopAt = Math.min(this.#stopAt, frame);
  }

  /** @param {number} frame */
  #inside(frame) {
    return Math.max(0, Math.min(frame, this.#frames.count - 1));
  }

  /** Bring the picture to the paused frame. */
  #follow() {
    const isDecoded = !!this.#stills.get(this.frame);
    if (isDecoded || this.#inVideo === this.frame) this.shown = this.frame;
    if (isDecoded) {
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
    if (this.#lag === null) return;
    // Well inside the frame: at its very edge, rounding would pick the one before.
    const [start, end] = this.#frames.edges.subarray(this.frame, this.frame + 2);
    const time = start + Math.min((end - start) / 2, 0.05) - this.#lag;
    if (Math.abs(this.#video.currentTime - time) > 1e-5) this.#video.currentTime = time;
  }

  /** @type {VideoFrameRequestCallback} */
  #announced = (_, { mediaTime }) => {
    this.#video.requestVideoFrameCallback(this.#announced);
    if (this.#video.seeking) this.#promised = mediaTime;
    else this.#presented(mediaTime);
  };

  #sought() {
    if (this.#video.seeking) return;
    if (this.#promised !== null) this.#presented(this.#promised);
    if (this.playing) return;
    this.#follow();
    this.#stills.gather(this.frame);
  }

  /** @param {number} time */
  #presented(time) {
    [this.#inVideo, this.#promised] = [this.#frames.at(time + (this.#lag ?? 0)), null];
    if (!this.playing) {
      if (!this.#stills.get(this.frame)) this.shown = this.#inVideo;
      return this.#follow();
    }
    this.shown = this.#inVideo;
    if (this.#stopAt < 0) this.#stopAt = this.#frames.count - 1; // the browser began it, for a media key
    if (time < this.#video.currentTime + AHEAD_S) this.frame = Math.max(this.frame, this.shown);
    if (this.frame >= this.#stopAt) this.seek(this.#stopAt);
    else this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
