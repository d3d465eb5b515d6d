// The timeline's view and its mouse: zoom, pan, scrub, select, draw and drag.

import { Brush } from "./brush.js";
import { occurs } from "./cursor.js";
import { isLabel } from "./mark-set.js";
import { LANES_TOP, paintTimeline, RULER } from "./painting.js";
import { describe } from "./wording.js";
import { find } from "../common/api.js";

/** @import { Item } from "./cursor.js" */
/** @import { LaneList } from "./lane-list.js" */
/** @import { Page } from "./main.js" */
/** @import { Draft } from "./painting.js" */
/** @import { Range } from "./spans.js" */

const FIRST_VIEW_S = 15;
const CLOSEST_VIEW_S = 0.5;
const GRIP_PX = 6;
const CLICK_PX = 4;

export class Timeline {
  /** @type {Range} */ view;
  #canvas = find("#timeline", HTMLCanvasElement);
  #page;
  #list;
  #followed = 0;
  /** @type {Draft | null} */ #draft = null;
  /** @type {{move: (event: PointerEvent) => void, drop?: () => void} | null} */ #drag = null;

  /** @param {Page} page @param {LaneList} list @param {() => void} typeWord */
  constructor(page, list, typeWord) {
    const canvas = this.#canvas;
    this.#page = page;
    this.#list = list;
    this.view = { start: 0, end: Math.min(FIRST_VIEW_S, page.cursor.frames.duration) };
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.onpointerdown = (event) => event.button === 0 && page.run(() => this.#press(event));
    canvas.onpointermove = (event) => (this.#drag ? this.#drag.move(event) : this.#hover(event));
    canvas.onpointerup = () => this.#drag?.drop && page.run(this.#drag.drop);
    canvas.ondblclick = (event) => this.#hit(event).item && page.run(typeWord);
    canvas.onlostpointercapture = () => {
      this.#drag = this.#draft = null;
      this.#followed = page.cursor.player.frame; // the view stays put under the pointer
      page.repaint();
    };
    new ResizeObserver(page.repaint).observe(canvas);
  }

  paint() {
    const { cursor, saver } = this.#page;
    const { player, frames } = cursor;
    const [time, length] = [frames.edges[player.frame], this.view.end - this.view.start];
    const until = Math.min(cursor.selection?.end ?? time, time + length / 2);
    const hidden = time < this.view.start || until > this.view.end - length / 20;
    if (player.frame !== this.#followed && hidden && !this.#drag) this.#show(time - length / 4, length);
    this.#followed = player.frame;
    Object.assign(this.#canvas.dataset, this.view);
    paintTimeline(new Brush(this.#canvas, this.view), cursor, this.#list.rows(), this.#draft, saver.clash?.mine ?? []);
  }

  /** A factor above 1 shows more time. `around` stays where it is; without it, the playhead is centred.
   * @param {number} factor @param {number} [around] */
  zoom(factor, around) {
    const { frames, player } = this.#page.cursor;
    const old = this.view.end - this.view.start;
    const length = Math.min(Math.max(old * factor, CLOSEST_VIEW_S), frames.duration);
    const share = around === undefined ? 0.5 : (around - this.view.start) / old;
    this.#show((around ?? frames.edges[player.frame]) - share * length, length);
  }

  /** @param {number} start @param {number} length */
  #show(start, length = this.view.end - this.view.start) {
    start = Math.max(0, Math.min(start, this.#page.cursor.frames.duration - length));
    this.view = { start, end: start + length };
    this.#page.repaint();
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
    else if (event.offsetY >= LANES_TOP && !event.ctrlKey && this.#list.overflows) this.#list.scroll(event.deltaY);
    else
      this.zoom(Math.exp(event.deltaY / (event.ctrlKey && Math.abs(event.deltaY) < 50 ? 100 : 400)), this.#time(event));
  }

  /** The lane and the span under the pointer, and the edge if it is on one. With Ctrl or Alt, spans are drawn over.
   * @param {MouseEvent} event */
  #hit(event) {
    const { marks, suggestions } = this.#page.cursor.sheet;
    const lane =
      event.offsetY < LANES_TOP ? undefined : this.#list.rows().findLast(({ row }) => row.top <= event.offsetY)?.lane;
    const [time, grip] = [this.#time(event), GRIP_PX * this.#secondsPerPixel];
    const near = { start: time - grip, end: time + grip };
    const reaches = lane && !(event.ctrlKey || event.metaKey || event.altKey);
    /** @type {Item[]} */
    const items = reaches ? [...marks.lane(lane).within(near), ...suggestions.pending(lane).within(near)] : [];
    const holds = (/** @type {Item} */ item) => item.start <= time && time < item.end;
    // Where two spans touch, the edge is the selected one's.
    const selected = items.find((each) => occurs(each) && each === this.#page.cursor.selection);
    const item = selected ?? items.filter(occurs).find(holds) ?? items.find(occurs) ?? items.find(holds) ?? items.at(0);
    const reach = item ? Math.min(grip, (item.end - item.start) / 3) : 0;
    /** @type {"start" | "end" | null} */
    const edge = !item ? null : time < item.start + reach ? "start" : time > item.end - reach ? "end" : null;
    return { lane, item, edge };
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const { lane, item, edge } = this.#hit(event);
    this.#canvas.style.cursor = edge ? "ew-resize" : item ? "pointer" : lane ? "crosshair" : "";
    const { name, word } = describe(item, this.#page.cursor.sheet);
    this.#canvas.title = item ? word.slice(0, 500) || name : "";
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const { cursor } = this.#page;
    const { frames, player } = cursor;
    const { lane, item, edge } = this.#hit(press);
    this.#canvas.setPointerCapture(press.pointerId);
    if (lane) {
      cursor.moveTo(lane);
      const { first, last } = item ? frames.of(item) : { first: 0, last: Infinity };
      player.seek(Math.max(first, Math.min(frames.at(this.#time(press)), last)));
      cursor.select(item ?? null);
      this.#drag = this.#spanDrag(press, press.shiftKey ? undefined : item, edge);
      return;
    }
    const isOnWhole = press.offsetY < RULER.top;
    this.#drag = {
      move: (event) => {
        const time = isOnWhole ? (event.offsetX / this.#canvas.clientWidth) * frames.duration : this.#time(event);
        if (isOnWhole) this.#show(time - (this.view.end - this.view.start) / 2);
        player.seek(frames.at(time));
      },
    };
    this.#drag.move(press);
  }

  /** Dragging moves an edge or a span; elsewhere it draws. The video shows the frame at the moving edge.
   * @param {PointerEvent} press @param {Item | undefined} held @param {"start" | "end" | null} edge */
  #spanDrag(press, held, edge) {
    const { cursor, editor } = this.#page;
    const { frames, player } = cursor;
    const [from, pressX] = [this.#time(press), press.offsetX];
    const fixed = held && edge ? held[edge === "start" ? "end" : "start"] : frames.snap(from);
    const present = held ? !isLabel(held) || held.present : !press.shiftKey;
    return {
      move: (/** @type {PointerEvent} */ event) => {
        if (!this.#draft && Math.abs(event.offsetX - pressX) < CLICK_PX) return;
        const time = frames.snap(this.#time(event));
        let range = { start: Math.min(fixed, time), end: Math.max(fixed, time) };
        if (held && !edge) {
          const shift = Math.max(-held.start, Math.min(this.#time(event) - from, frames.duration - held.end));
          range = { start: frames.snap(held.start + shift), end: frames.snap(held.end + shift) };
        }
        this.#draft = { ...range, present };
        const { first, last } = frames.of(range);
        player.seek(time > fixed && (edge || !held) ? last : first);
        cursor.select(held ?? null);
      },
      drop: () => {
        if (!this.#draft || this.#draft.start >= this.#draft.end) return;
        if (held && cursor.selection) editor.resize(cursor.selection, this.#draft);
        else if (!held) editor.draw(this.#draft, present);
      },
    };
  }
}
