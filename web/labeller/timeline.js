// The timeline's view and its mouse: zoom, pan, scrub, select, draw and drag.

import { LANES, paintLanes } from "./lanes.js";
import { wipe } from "../live/dom.js";

/** @import { Editor, Item } from "./editor.js" */
/** @import { Label, Range } from "./marks.js" */

const FIRST_VIEW_S = 20;
const CLOSEST_VIEW_S = 0.5;
const GRIP_PX = 6;
const CLICK_PX = 4;

export class Timeline {
  /** @type {Range} */ view;
  #canvas;
  #editor;
  #repaint;
  #followed = 0;
  /** @type {Label | null} */ #draft = null;
  /** @type {{move: (event: PointerEvent) => void, drop?: () => void} | null} */ #drag = null;

  /** @param {HTMLCanvasElement} canvas @param {Editor} editor @param {() => void} repaint */
  constructor(canvas, editor, repaint) {
    this.#canvas = canvas;
    this.#editor = editor;
    this.#repaint = repaint;
    this.view = { start: 0, end: Math.min(FIRST_VIEW_S, editor.frames.duration) };
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.onpointerdown = (event) => event.button === 0 && this.#press(event);
    canvas.onpointermove = (event) => (this.#drag ? this.#drag.move(event) : this.#hover(event));
    canvas.onpointerup = () => this.#drag?.drop?.();
    canvas.onlostpointercapture = () => {
      this.#drag = this.#draft = null;
      repaint();
    };
  }

  paint() {
    const { player, frames } = this.#editor;
    const [time, length] = [frames.edges[player.frame], this.view.end - this.view.start];
    const hidden = time < this.view.start || time > this.view.end - length / 20;
    if (player.frame !== this.#followed && hidden && !this.#drag) this.#show(time - length / 4, length);
    this.#followed = player.frame;
    const { context, width } = wipe(this.#canvas);
    paintLanes(context, this.#editor, this.view, width, this.#draft);
  }

  /** A factor above 1 shows more time. `around` stays where it is; without it, the playhead is centred.
   * @param {number} factor @param {number} [around] */
  zoom(factor, around) {
    const { frames, player } = this.#editor;
    const old = this.view.end - this.view.start;
    const length = Math.min(Math.max(old * factor, CLOSEST_VIEW_S), frames.duration);
    const share = around === undefined ? 0.5 : (around - this.view.start) / old;
    this.#show((around ?? frames.edges[player.frame]) - share * length, length);
  }

  /** @param {number} start @param {number} length */
  #show(start, length = this.view.end - this.view.start) {
    start = Math.max(0, Math.min(start, this.#editor.frames.duration - length));
    this.view = { start, end: start + length };
    this.#repaint();
  }

  get #secondsPerPixel() {
    return (this.view.end - this.view.start) / this.#canvas.clientWidth;
  }

  /** @param {MouseEvent} event */
  #time(event) {
    return this.view.start + event.offsetX * this.#secondsPerPixel;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (sideways) this.#show(this.view.start + (event.deltaX || event.deltaY) * this.#secondsPerPixel);
    else this.zoom(Math.exp(event.deltaY / (event.ctrlKey ? 100 : 400)), this.#time(event));
  }

  /** The span under the pointer, and the edge if it is on one. @param {PointerEvent} event */
  #hit(event) {
    const [time, grip] = [this.#time(event), GRIP_PX * this.#secondsPerPixel];
    const near = { start: time - grip, end: time + grip };
    /** @type {Item[]} */
    let items = this.#editor.pending.filter((item) => item.start < near.end && item.end > near.start);
    if (event.offsetY >= LANES.yours.top) items = this.#editor.marks.within(near);
    if (event.offsetY < LANES.suggested.top) items = [];
    const holds = (/** @type {Item} */ item) => item.start <= time && time < item.end;
    const item =
      items.find((each) => "spelling" in each && each.spelling && holds(each)) ?? items.find(holds) ?? items[0];
    const reach = item ? Math.min(grip, (item.end - item.start) / 3) : 0;
    /** @type {"start" | "end" | null} */
    const edge = !item ? null : time < item.start + reach ? "start" : time > item.end - reach ? "end" : null;
    return { item, edge };
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const { item, edge } = this.#hit(event);
    this.#canvas.style.cursor = edge
      ? "ew-resize"
      : item
        ? "pointer"
        : event.offsetY >= LANES.yours.top
          ? "crosshair"
          : "";
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const { frames, player } = this.#editor;
    const { item, edge } = this.#hit(press);
    this.#canvas.setPointerCapture(press.pointerId);
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (press.offsetY < LANES.ruler.top) {
      this.#drag = {
        move: (event) => {
          const time = (event.offsetX / this.#canvas.clientWidth) * frames.duration;
          this.#show(time - (this.view.end - this.view.start) / 2);
          player.seek(frames.at(time));
        },
      };
      return this.#drag.move(press);
    }
    player.seek(frames.at(this.#time(press)));
    if (press.offsetY >= LANES.suggested.top) this.#editor.select(item ?? null);
    if (item || press.offsetY >= LANES.yours.top) this.#drag = this.#spanDrag(press, item, edge);
    else this.#drag = { move: (event) => player.seek(frames.at(this.#time(event))) };
  }

  /** Dragging moves an edge or a spelled span; elsewhere it draws. The video shows the frame at the moving edge.
   * @param {PointerEvent} press @param {Item | undefined} item @param {"start" | "end" | null} edge */
  #spanDrag(press, item, edge) {
    const { frames, player } = this.#editor;
    const spelled = item && !("spelling" in item && !item.spelling);
    const held = edge || spelled ? item : undefined;
    const [from, pressX] = [this.#time(press), press.offsetX];
    const fixed = held && edge ? held[edge === "start" ? "end" : "start"] : frames.snap(from);
    return {
      move: (/** @type {PointerEvent} */ event) => {
        if (!this.#draft && Math.abs(event.offsetX - pressX) < CLICK_PX) return;
        const time = frames.snap(this.#time(event));
        let range = { start: Math.min(fixed, time), end: Math.max(fixed, time) };
        if (held && !edge) {
          const shift = Math.max(-held.start, Math.min(this.#time(event) - from, frames.duration - held.end));
          range = { start: frames.snap(held.start + shift), end: frames.snap(held.end + shift) };
        }
        this.#draft = { ...range, spelling: held ? !!spelled : !press.shiftKey, text: "" };
        player.seek(time > fixed && (edge || !held) ? frames.after(range.end) - 1 : frames.after(range.start));
      },
      drop: () => {
        if (!this.#draft || this.#draft.start >= this.#draft.end) return;
        const { start, end, spelling } = this.#draft;
        if (held) this.#editor.resize(held, { start, end });
        else if (spelling || this.#editor.marks.unreviewed({ start, end }).length)
          this.#editor.draw({ start, end }, spelling);
      },
    };
  }
}
