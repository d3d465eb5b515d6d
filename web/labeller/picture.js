// What lies over the video: the frame's shapes, a close-up of the hand, and the head box that a person can correct.

import { Hint } from "./editor.js";
import { wipe } from "../live/dom.js";
import { api } from "../common/api.js";
import { paintShapes } from "../common/shapes.js";

/** @import { Editor } from "./editor.js" */
/** @import { Layers } from "../common/shapes.js" */
/** @typedef {{layers: Layers, head: number[] | null, hand: number[] | null} | null} Overlay */

const BATCH = 20;
const KEPT_BATCHES = 60;
const GRIP_PX = 10;
const LEAST_BOX_PX = 4;
const KEYFRAME_COLOUR = "#5fd68b";

export class Picture {
  showShapes = true;
  showCloseUp = true;
  correcting = false;
  #video;
  #canvas;
  #editor;
  #path;
  #size;
  #repaint;
  /** Empty while a batch is on its way. @type {Map<number, Overlay[]>} */
  #batches = new Map();
  /** @type {number[] | null} */ #draft = null;
  /** @type {unknown[]} */ #painted = [];

  /** @param {HTMLCanvasElement} canvas @param {HTMLVideoElement} video @param {Editor} editor @param {string} path
   * @param {{width: number, height: number}} size @param {() => void} repaint */
  constructor(canvas, video, editor, path, { width, height }, repaint) {
    this.#video = video;
    this.#canvas = canvas;
    this.#editor = editor;
    this.#path = path;
    this.#repaint = repaint;
    this.#size = { width, height };
    video.addEventListener("loadeddata", repaint);
    canvas.onpointerdown = (event) =>
      event.button === 0 && (this.correcting ? this.#press(event) : editor.togglePlay());
  }

  paint() {
    const { shown, still } = this.#editor.player;
    const [overlay, box] = [this.#overlay(shown), this.#draft ?? this.#keyframe(shown)?.box];
    const view = [this.showShapes, this.showCloseUp, this.correcting, this.#canvas.clientWidth * devicePixelRatio];
    const inputs = [shown, still ?? this.#video.readyState, overlay, box, ...view];
    if (inputs.every((input, index) => input === this.#painted[index])) return; // converting a picture is slow
    this.#painted = inputs;

    const { context } = wipe(this.#canvas);
    context.resetTransform();
    if (still) context.drawImage(still, 0, 0, this.#canvas.width, this.#canvas.height);
    const layers = {
      ...(this.correcting ? { head: overlay?.layers.head ?? [] } : this.showShapes ? overlay?.layers : {}),
    };
    if (box && (this.showShapes || this.correcting)) {
      const [x, y, width, height] = box;
      const points = [x, y, x + width, y, x + width, y + height, x, y + height, x, y];
      layers.head = ["line", "dots"].map((kind) => ({
        kind,
        points,
        colours: [KEYFRAME_COLOUR],
        width: kind === "line" ? 2.5 : 9,
      }));
    }
    paintShapes(context, layers, { ...this.#size, hidden: new Set(["label"]) });
    if (overlay?.hand && this.showCloseUp && !this.correcting) this.#paintCloseUp(context, overlay.hand);
    for (const frame of [shown + BATCH, shown - BATCH / 2]) this.#overlay(frame);
  }

  /** Keep the box on screen as a keyframe, moved by some pixels. @param {number} right @param {number} down */
  pin(right = 0, down = 0) {
    const box = this.#box();
    if (!box) throw new Hint("The tracker has no head here: drag a box around it.");
    this.#save([box[0] + right, box[1] + down, box[2], box[3]]);
  }

  unpin() {
    const keyframe = this.#keyframe(this.#editor.player.frame);
    if (!keyframe) throw new Hint("This frame has no head keyframe.");
    this.#editor.marks.edit([keyframe], []);
  }

  /** @param {1 | -1} way */
  nextKeyframe(way) {
    const { frames, marks, player } = this.#editor;
    const all = marks.heads.map((head) => frames.at(head.time));
    player.seek(
      (way > 0 ? all.find((frame) => frame > player.frame) : all.findLast((frame) => frame < player.frame)) ??
        player.frame,
    );
  }

  /** The dominant hand, enlarged and with nothing drawn over its fingers.
   * @param {CanvasRenderingContext2D} context @param {number[]} square */
  #paintCloseUp(context, [x, y, side]) {
    const size = Math.round(Math.min(this.#canvas.width * 0.3, this.#canvas.height * 0.42));
    const [left, top] = [this.#canvas.width - size - size / 20, size / 20];
    context.save();
    context.beginPath();
    context.roundRect(left, top, size, size, size / 20);
    Object.assign(context, { fillStyle: "#000", strokeStyle: "#000", lineWidth: 4 }).stroke();
    context.fill();
    context.clip();
    context.drawImage(this.#editor.player.still ?? this.#video, x, y, side, side, left, top, size, size);
    context.restore();
  }

  /** @param {number} frame */
  #keyframe(frame) {
    const time = this.#editor.frames.edge(frame);
    return this.#editor.marks.heads.find((head) => head.time === time);
  }

  #box() {
    const { frame } = this.#editor.player;
    return this.#keyframe(frame)?.box ?? this.#overlay(frame)?.head;
  }

  /** @param {number[]} box */
  #save(box) {
    const { frames, marks, player } = this.#editor;
    const old = this.#keyframe(player.frame);
    marks.edit(old ? [old] : [], [
      { time: frames.edge(player.frame), box: box.map((value) => Math.round(value * 10) / 10) },
    ]);
  }

  /** Undefined until it has arrived. @param {number} frame */
  #overlay(frame) {
    if (frame < 0 || frame >= this.#editor.frames.count) return undefined;
    const first = frame - (frame % BATCH);
    if (!this.#batches.has(first)) {
      if (this.#batches.size >= KEPT_BATCHES) this.#batches.delete([...this.#batches.keys()][0]);
      this.#batches.set(first, []);
      api("GET", `${this.#path}/frames?first=${first}&count=${BATCH}`).then(
        (batch) => this.#batches.set(first, batch) && this.#repaint(),
        () => setTimeout(() => this.#batches.delete(first), 2000),
      );
    }
    return this.#batches.get(first)?.[frame - first];
  }

  /** Drag an edge or a corner to resize the box, its inside to move it, or anywhere else to draw a new one.
   * @param {PointerEvent} press */
  #press(press) {
    const { player } = this.#editor;
    player.seek(player.frame);
    const scale = this.#size.width / this.#canvas.clientWidth;
    const [x, y, grip] = [press.offsetX * scale, press.offsetY * scale, GRIP_PX * scale];
    const [left, top, width, height] = this.#box() ?? [-1e6, -1e6, 0, 0];
    let edges = [left, top, left + width, top + height];
    let moving = edges.map((edge, side) => Math.abs(edge - (side % 2 ? y : x)) < Math.min(grip, width / 3));
    if (x < edges[0] - grip || y < edges[1] - grip || x > edges[2] + grip || y > edges[3] + grip || press.shiftKey) {
      [edges, moving] = [
        [x, y, x, y],
        [false, false, true, true],
      ];
    } else if (!moving.includes(true)) moving.fill(true);

    this.#canvas.setPointerCapture(press.pointerId);
    this.#canvas.onpointermove = (event) => {
      const shift = [event.offsetX * scale - x, event.offsetY * scale - y];
      const [x1, y1, x2, y2] = edges.map((edge, side) => edge + (moving[side] ? shift[side % 2] : 0));
      this.#draft = [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
      this.#repaint();
    };
    this.#canvas.onpointerup = () =>
      this.#draft && Math.min(...this.#draft.slice(2)) >= LEAST_BOX_PX && this.#save(this.#draft);
    this.#canvas.onlostpointercapture = () => {
      this.#draft = this.#canvas.onpointermove = this.#canvas.onpointerup = null;
      this.#repaint();
    };
  }
}
