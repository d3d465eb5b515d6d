// Says what the keys would act on: over the picture, and beside it with the span's first and last frame.

import { partFor } from "./picture.js";
import { counted, describe, timesOf } from "./wording.js";
import { say } from "../live/dom.js";
import { find } from "../common/api.js";

/** @import { Page } from "./main.js" */

const RETRY_MS = 2000;

export class SelectionPanel {
  #page;
  #ends;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.#ends = { first: new End(find("#first"), page), last: new End(find("#last"), page) };
  }

  paint() {
    const { cursor, lookout } = this.#page;
    const { target, sheet, frames, player, lane } = cursor;
    const { kind, name, word } = describe(target, sheet);
    const isMarking = cursor.markedFrom !== null;
    const caption = word ? word + (kind === "unsure" ? "?" : "") : kind === "present" ? lane.tier : name;
    say("verdict", isMarking ? "Marking: M ends it, X ends it as not" : caption);
    Object.assign(find("#stage").dataset, { kind: isMarking ? "suggested" : kind, frame: player.shown });
    find("#veil").hidden = !lookout.problem;
    say("veil", lookout.problem && `${lookout.problem} This frame cannot be shown, so labelling waits for it.`);

    const ends = target && frames.of(target);
    find("#selection").dataset.kind = kind;
    say("kind", target ? name : "Nothing here");
    say("lane", sheet.nameOf(lane));
    say(
      "range",
      ends
        ? `${timesOf(target)} · ${counted(Math.max(ends.last - ends.first + 1, 0), "frame")}`
        : "N goes on; M marks a new span",
    );
    // Spans that merely pass under the playhead are not worth decoding for.
    const isShown = ends && ends.first <= ends.last && (cursor.selection || !player.playing);
    const query = `person=${lane.person}&part=${partFor(lane.tier, sheet)}&hand=${sheet.person(lane.person).hand}`;
    for (const end of /** @type {const} */ (["first", "last"])) this.#ends[end].show(isShown ? ends[end] : null, query);
  }
}

/** The close-up of one end of a span. A click goes to its frame. */
class End {
  #figure;
  #image;
  #page;
  /** @type {number | null} */ #frame = null;
  #wanted = "";
  #loading = "";

  /** @param {HTMLElement} figure @param {Page} page */
  constructor(figure, page) {
    this.#figure = figure;
    this.#page = page;
    this.#image = find("img", HTMLImageElement, figure);
    this.#image.onload = () => this.#load();
    this.#image.onerror = () => setTimeout(() => ((this.#loading = ""), this.#load()), RETRY_MS);
    this.#image.onclick = () => page.run(() => this.#frame !== null && page.cursor.player.seek(this.#frame));
  }

  /** @param {number | null} frame @param {string} query */
  show(frame, query) {
    this.#frame = frame;
    this.#wanted = frame === null ? "" : `${this.#page.path}/closeup?frame=${frame}&${query}`;
    find("span", HTMLElement, this.#figure).textContent = `${frame ?? ""}`;
    this.#load();
  }

  /** One at a time, so that a held key does not queue them up. Another frame's picture is never left in view. */
  #load() {
    const image = this.#image;
    if (this.#wanted && this.#wanted !== this.#loading && image.complete) image.src = this.#loading = this.#wanted;
    image.classList.toggle("ready", this.#wanted === this.#loading && image.complete && image.naturalWidth > 0);
  }
}
