// The row over the timeline: play, the time, the speed and the sound.

import { Hint } from "./marks.js";
import { say } from "../live/dom.js";
import { clock, find } from "../common/api.js";

/** @import { Page } from "./main.js" */

export class Transport {
  #video = find("video", HTMLVideoElement);
  #speed = find("#speed", HTMLSelectElement);
  #mute = find("#mute", HTMLButtonElement);
  #page;

  /** @param {Page} page */
  constructor(page) {
    const { cursor, review, run } = (this.#page = page);
    this.#speed.onchange = () => this.changeSpeed(0);
    this.#mute.onclick = () => run(() => this.toggleSound());
    const playOnJump = find("#play-on-jump", HTMLInputElement);
    (playOnJump.onchange = () => (review.playOnJump = playOnJump.checked))();
    say("length", `/ ${clock(cursor.frames.duration)}`);
  }

  /** @param {number} steps */
  changeSpeed(steps) {
    const speed = this.#speed;
    speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + steps, speed.length - 1));
    this.#video.playbackRate = this.#video.defaultPlaybackRate = Number(speed.value);
  }

  toggleSound() {
    if (this.#mute.hidden) throw new Hint("This video has no sound.");
    this.#video.muted = !this.#video.muted;
  }

  paint() {
    const { frames, player } = this.#page.cursor;
    say("time", clock(frames.edges[player.frame], 3));
    say("frame", `frame ${player.frame}`);
    say("play", player.playing ? "Pause" : "Play");
    say("mute", this.#video.muted ? "Unmute" : "Mute");
  }
}
