// Notices when the picture stops following the playhead, so that nothing is labelled unseen, and brings it back.

import { Hint } from "./marks.js";
import { request } from "../common/api.js";

/** @import { Player } from "./player.js" */

const LOOK_MS = 250;
const PATIENCE_MS = 2000;
const ASK_MS = 1000;

export class Lookout extends EventTarget {
  /** Why the picture is not the playhead's, once that is more than a seek's usual delay. */
  problem = "";
  #video;
  #player;
  #shown = -1;
  #since = performance.now();
  #askedAt = -Infinity;
  #refusal = "";
  #mustReload = false;

  /** @param {HTMLVideoElement} video @param {Player} player */
  constructor(video, player) {
    super();
    this.#video = video;
    this.#player = player;
    player.addEventListener("change", () => this.#look());
    setInterval(() => this.#look(), LOOK_MS);
  }

  needPicture() {
    if (this.problem) throw new Hint("Nothing is labelled until the picture is back.");
  }

  #look() {
    const { behind, shown } = this.#player;
    const now = performance.now();
    if (!behind || shown !== this.#shown || document.hidden) [this.#since, this.#shown] = [now, shown];
    const waited = now - this.#since;
    if ((waited > LOOK_MS || this.#mustReload || this.#video.error) && now - this.#askedAt > ASK_MS) this.#ask();
    const broken = this.#video.error ? "The video could not be played." : "";
    const problem = behind ? this.#refusal || broken || (waited > PATIENCE_MS ? "The video is slow to load." : "") : "";
    if (problem === this.problem) return;
    this.problem = problem;
    this.dispatchEvent(new Event("change"));
  }

  /** A video does not take up a source that was once away. */
  async #ask() {
    this.#askedAt = Infinity;
    try {
      await request(this.#video.src, { headers: { Range: "bytes=0-0" }, signal: AbortSignal.timeout(10_000) });
      if (this.#mustReload || this.#video.error) this.#player.reload();
      [this.#refusal, this.#mustReload] = ["", false];
    } catch (error) {
      [this.#refusal, this.#mustReload] = [/** @type {Error} */ (error).message, true];
    }
    this.#askedAt = performance.now();
    this.#look();
  }
}
