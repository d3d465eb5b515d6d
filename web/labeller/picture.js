// What lies over the video, and the close-up beside it. A click picks a person, or else plays.

import { FINGERSPELLING } from "./mark-set.js";
import { wipe } from "../live/dom.js";
import { find } from "../common/api.js";
import { paintShapes } from "../common/shapes.js";

/** @import { Heads } from "./heads.js" */
/** @import { Page } from "./main.js" */
/** @import { Overlays } from "./overlays.js" */
/** @import { Sheet } from "./sheet.js" */

const KEYFRAME_COLOUR = "#5fd68b";
const OTHERS_ALPHA = 0.6;

/** What to look at closely on a tier. @param {string} tier @param {Sheet} sheet */
export const partFor = (tier, sheet) =>
  tier === FINGERSPELLING ? "hand" : sheet.details.tiers.includes(tier) ? "head" : "body";

export class Picture {
  showShapes = true;
  #video = find("video", HTMLVideoElement);
  #canvas = find("#overlay", HTMLCanvasElement);
  #closeUp = find("#close-up", HTMLCanvasElement);
  #page;
  #overlays;
  #heads;
  /** @type {unknown[]} */ #painted = [];

  /** @param {Page} page @param {Overlays} overlays @param {Heads} heads */
  constructor(page, overlays, heads) {
    this.#page = page;
    this.#overlays = overlays;
    this.#heads = heads;
    this.#video.addEventListener("loadeddata", page.repaint);
    this.#canvas.onpointerdown = (event) =>
      event.button === 0 && page.run(() => (heads.correcting ? heads.press(event, this.#canvas) : this.#click(event)));
    new ResizeObserver(page.repaint).observe(this.#canvas);
  }

  toggleCloseUp() {
    this.#closeUp.hidden = !this.#closeUp.hidden;
  }

  paint() {
    const { player, lane, sheet } = this.#page.cursor;
    const { shown, still } = player;
    const { correcting } = this.#heads;
    const [people, box] = [this.#overlays.on(shown), this.#heads.draft ?? this.#heads.keyframe(shown)?.box];
    const view = [this.showShapes, correcting, this.#canvas.clientWidth * devicePixelRatio, this.#closeUp.clientWidth];
    const inputs = [shown, still ?? this.#video.readyState, people, box, lane, ...view];
    if (inputs.every((input, index) => input === this.#painted[index])) return; // converting a picture is slow
    this.#painted = inputs;

    const { context } = wipe(this.#canvas);
    context.resetTransform();
    if (still) context.drawImage(still, 0, 0, this.#canvas.width, this.#canvas.height);
    for (const { person } of this.showShapes || correcting ? sheet.active : []) {
      const isCurrent = person === lane.person;
      const { head = [], ...rest } = people?.[person]?.layers ?? {};
      context.globalAlpha = isCurrent ? 1 : OTHERS_ALPHA;
      paintShapes(
        context,
        { ...(correcting ? {} : rest), head: isCurrent && box ? keyframeShapes(box) : head },
        sheet.details,
      );
    }
    context.globalAlpha = 1;
    const own = people?.[lane.person];
    this.#paintCloseUp(own?.[correcting ? "head" : partFor(lane.tier, sheet)] ?? own?.body);
    this.#overlays.prepare(shown);
  }

  /** Enlarged, and with nothing drawn over it. @param {number[] | undefined} square */
  #paintCloseUp(square) {
    const { context, width, height } = wipe(this.#closeUp);
    if (!square || !width) return;
    const [x, y, side] = square;
    const wide = (side * width) / height;
    context.drawImage(
      this.#page.cursor.player.still ?? this.#video,
      x + (side - wide) / 2,
      y,
      wide,
      side,
      0,
      0,
      width,
      height,
    );
  }

  /** @param {PointerEvent} event */
  #click({ offsetX, offsetY }) {
    const { cursor } = this.#page;
    const scale = cursor.sheet.details.width / this.#canvas.clientWidth;
    const people = this.#overlays.on(cursor.player.shown);
    const picked = cursor.sheet.active.find(({ person }) => {
      const [x, y, side] = people?.[person]?.head ?? [0, 0, 0];
      return Math.max(Math.abs(offsetX * scale - x - side / 2), Math.abs(offsetY * scale - y - side / 2)) < side / 2;
    });
    if (picked && picked.person !== cursor.lane.person) cursor.moveTo({ ...cursor.lane, person: picked.person });
    else cursor.player.toggle();
  }
}

/** @param {number[]} box */
function keyframeShapes([x, y, width, height]) {
  const points = [x, y, x + width, y, x + width, y + height, x, y + height, x, y];
  return ["line", "dots"].map((kind) => ({
    kind,
    points,
    colours: [KEYFRAME_COLOUR],
    width: kind === "line" ? 2.5 : 9,
  }));
}
