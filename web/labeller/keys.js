// Every key of the labeller. The list on the page is built from this table, and its keys are buttons too.

import { make, toast } from "../common/api.js";

/** @import { Editor } from "./editor.js" */
/** @import { Picture } from "./picture.js" */
/** @import { Timeline } from "./timeline.js" */
/** What a row does, and the action of each of its keys. @typedef {[string, Record<string, () => unknown>]} Row */
/** @typedef {Record<string, Row[]>} Groups */

const NAMES = /** @type {Record<string, string>} */ ({
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  Delete: "Del",
  Backspace: "Del",
  "=": "+",
  _: "-",
  ",": "<",
  ".": ">",
});

/** The keys for labelling spans, and those for correcting heads.
 * @param {Editor} editor @param {Timeline} timeline @param {Picture} picture
 * @param {{typeWord: () => void, changeSpeed: (steps: number) => void}} page
 * @returns {{spans: Groups, heads: Groups}} */
export function keyTables(editor, timeline, picture, page) {
  const { player, marks, frames } = editor;
  const step = (/** @type {number} */ by) => () => player.seek(player.frame + by);
  const redo = () => editor.reveal(marks.redo());
  const toggleHeads = () => (picture.correcting = !picture.correcting);
  /** @type {Row} */
  const history = ["Undo, redo", { "Ctrl Z": () => editor.reveal(marks.undo()), "Ctrl Y": redo }];
  /** @type {Row[]} */
  const moving = [
    ["Play, pause", { Space: () => editor.togglePlay() }],
    ["One frame", { "←": step(-1), "→": step(1) }],
    ["Ten frames", { "⇧ ←": step(-10), "⇧ →": step(10) }],
    ["Slower, faster", { "<": () => page.changeSpeed(-1), ">": () => page.changeSpeed(1) }],
    ["First, last frame", { Home: () => player.seek(0), End: () => player.seek(frames.count) }],
    [
      "Zoom out, in, to all",
      { "-": () => timeline.zoom(2), "+": () => timeline.zoom(0.5), F: () => timeline.zoom(Infinity) },
    ],
  ];
  return {
    spans: {
      Review: [
        ["Next, previous suggestion", { N: () => editor.nextSuggestion(1), "⇧ N": () => editor.nextSuggestion(-1) }],
        ["Where the model is least sure", { U: () => editor.leastSure() }],
        ["Accept: fingerspelling", { A: () => editor.judge(true) }],
        ["Reject: not fingerspelling", { X: () => editor.judge(false) }],
        ["Type the word", { Enter: page.typeWord }],
        ["Play the span again", { L: () => editor.replay() }],
        [
          "Nothing spelled since last span",
          { G: () => toast(`${editor.clearGap().toFixed(1)} s confirmed as not fingerspelling.`) },
        ],
      ],
      Edit: [
        ["Mark a start, then an end", { M: () => editor.mark() }],
        ["Start, end at the playhead", { I: () => editor.moveEdge("start"), O: () => editor.moveEdge("end") }],
        ["Nudge the start", { Q: () => editor.moveEdge("start", -1), W: () => editor.moveEdge("start", 1) }],
        ["Nudge the end", { E: () => editor.moveEdge("end", -1), R: () => editor.moveEdge("end", 1) }],
        ["Split, join with the next", { S: () => editor.split(), J: () => editor.join() }],
        ["Remove, deselect", { Del: () => editor.remove(), Esc: () => editor.cancel() }],
        history,
        ["Correct head boxes", { H: toggleHeads }],
      ],
      Move: [
        ...moving,
        ["Previous, next span", { "↑": () => editor.nextSpan(-1), "↓": () => editor.nextSpan(1) }],
        [
          "Overlays, close-up",
          {
            V: () => (picture.showShapes = !picture.showShapes),
            Z: () => (picture.showCloseUp = !picture.showCloseUp),
          },
        ],
      ],
    },
    heads: {
      "Head boxes": [
        ["The tracker's box is right", { A: () => picture.pin() }],
        ["Move it left, right", { J: () => picture.pin(-2, 0), L: () => picture.pin(2, 0) }],
        ["Move it up, down", { I: () => picture.pin(0, -2), K: () => picture.pin(0, 2) }],
        ["Remove the keyframe", { Del: () => picture.unpin() }],
        ["Previous, next keyframe", { "↑": () => picture.nextKeyframe(-1), "↓": () => picture.nextKeyframe(1) }],
        history,
        ["Back to spans", { H: toggleHeads, Esc: toggleHeads }],
      ],
      Move: moving,
    },
  };
}

/** @param {Groups} groups @param {KeyboardEvent} event */
export function actionFor(groups, event) {
  if (event.altKey) return undefined;
  // On a layout with another alphabet, a letter key goes by its place.
  const typed = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key) ? event.code.replace("Key", "") : event.key;
  const key = NAMES[typed] ?? (typed.length === 1 ? typed.toUpperCase() : typed);
  const actions = Object.assign(
    {},
    ...Object.values(groups)
      .flat()
      .map(([, keys]) => keys),
  );
  if (event.ctrlKey || event.metaKey) return actions[`Ctrl ${event.shiftKey && key === "Z" ? "Y" : key}`];
  return (event.shiftKey && actions[`⇧ ${key}`]) || actions[key];
}

/** @param {Groups} groups @param {(action: () => unknown) => void} run */
export function keyList(groups, run) {
  const line = (/** @type {Row} */ [meaning, keys]) => {
    const buttons = Object.entries(keys).map(([key, action]) =>
      make(
        "button",
        { tabIndex: -1, ariaLabel: `${meaning}: ${key}`, onclick: () => run(action) },
        make("kbd", {}, key),
      ),
    );
    return make("li", {}, make("span", {}, meaning), ...buttons);
  };
  return Object.entries(groups).map(([title, rows]) =>
    make("section", {}, make("h2", {}, title), make("ul", {}, ...rows.map(line))),
  );
}
