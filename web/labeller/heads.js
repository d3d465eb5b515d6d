// Corrects the head box of the cursor's person, one keyframe at a time.

import { Hint } from "./marks.js";

/** @import { Page } from "./main.js" */
/** @import { Overlays } from "./overlays.js" */

const GRIP_PX = 10;
const LEAST_BOX_PX = 4;

export class Heads {
  correcting = false;
  /** The box that is being dragged. @type {number[] | null} */
  draft = null;
  #page;
  #overlays;

  /** @param {Page} page @param {Overlays} overlays */
  constructor(page, overlays) {
    this.#page = page;
    this.#overlays = overlays;
  }

  /** @param {number} frame */
  keyframe(frame) {
    const time = this.#page.cursor.frames.edge(frame);
    return this.#keyframes().find((head) => head.time === time);
  }

  /** Keep the box on screen as a keyframe, moved by some pixels. @param {number} right @param {number} down */
  pin(right = 0, down = 0) {
    const box = this.#box();
    if (!box) throw new Hint("The tracker has no head here: drag a box around it.");
    const [x, y, width, height] = box;
    this.#save(this.#moved([x, y, x + width, y + height], [true, true, true, true], [right, down]));
  }

  unpin() {
    const keyframe = this.keyframe(this.#page.cursor.player.frame);
    if (!keyframe) throw new Hint("This frame has no head keyframe.");
    this.#page.cursor.sheet.marks.edit([keyframe], []);
  }

  /** @param {1 | -1} way */
  nextKeyframe(way) {
    const { frames, player } = this.#page.cursor;
    const ahead = this.#keyframes()
      .map((head) => way * (frames.at(head.time) - player.frame))
      .filter((steps) => steps > 0);
    if (ahead.length) player.seek(player.frame + way * ahead.reduce((a, b) => Math.min(a, b)));
  }

  /** Drag an edge or a corner to resize the box, its inside to move it, or anywhere else to draw a new one.
   * @param {PointerEvent} press @param {HTMLCanvasElement} canvas */
  press(press, canvas) {
    const { cursor, run, repaint } = this.#page;
    cursor.player.seek(cursor.player.frame);
    const scale = cursor.sheet.details.width / canvas.clientWidth;
    const [x, y, grip] = [press.offsetX * scale, press.offsetY * scale, GRIP_PX * scale];
    const [left, top, width, height] = this.#box() ?? [-1e6, -1e6, 0, 0];
    let edges = [left, top, left + width, top + height];
    let moving = edges.map((edge, side) => Math.abs(edge - (side % 2 ? y : x)) < Math.min(grip, width / 3));
    if (x < edges[0] - grip || y < edges[1] - grip || x > edges[2] + grip || y > edges[3] + grip || press.shiftKey) {
      edges = [x, y, x, y];
      moving = [false, false, true, true];
    } else if (!moving.includes(true)) moving.fill(true);

    canvas.setPointerCapture(press.pointerId);
    canvas.onpointermove = (event) => {
      this.draft = this.#moved(edges, moving, [event.offsetX * scale - x, event.offsetY * scale - y]);
      repaint();
    };
    canvas.onpointerup = () => run(() => this.draft && this.#save(this.draft));
    canvas.onlostpointercapture = () => {
      this.draft = canvas.onpointermove = canvas.onpointerup = null;
      repaint();
    };
  }

  /** The box once some of its edges (left, top, right, bottom) have moved as far as the picture lets them.
   * @param {number[]} edges @param {boolean[]} moving @param {number[]} shift */
  #moved(edges, moving, shift) {
    const { width, height } = this.#page.cursor.sheet.details;
    const [[x1, x2], [y1, y2]] = [width, height].map((limit, axis) => {
      const [low, high] = [edges[axis], edges[axis + 2]].map((edge) => clamp(edge, 0, limit));
      const by = moving[axis] && moving[axis + 2] ? clamp(shift[axis], -low, limit - high) : shift[axis];
      return [low + (moving[axis] ? by : 0), high + (moving[axis + 2] ? by : 0)].map((edge) => clamp(edge, 0, limit));
    });
    return [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
  }

  #keyframes() {
    const { sheet, lane } = this.#page.cursor;
    return sheet.marks.heads.filter((head) => head.person === lane.person);
  }

  #box() {
    const { player, lane } = this.#page.cursor;
    return this.keyframe(player.frame)?.box ?? this.#overlays.on(player.frame)?.[lane.person]?.box;
  }

  /** @param {number[]} box */
  #save(box) {
    const { frames, sheet, player, lane } = this.#page.cursor;
    if (Math.min(...box.slice(2)) < LEAST_BOX_PX) return;
    this.#page.lookout.needPicture();
    const old = this.keyframe(player.frame);
    const rounded = box.map((value) => Math.floor(value * 10 + 1e-6) / 10);
    sheet.marks.edit(old ? [old] : [], [{ time: frames.edge(player.frame), box: rounded, person: lane.person }]);
  }
}

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
