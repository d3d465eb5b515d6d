// Every key of the labeller. The list on the page is built from this table, and its keys are buttons too.

import { addTier, editTier } from "./dialogs.js";
import { editPerson } from "./person-dialog.js";
import { CHOICES } from "./word-box.js";
import { find, toast } from "../common/api.js";

/** @import { Groups, Row } from "./keyboard.js" */
/** @import { Page, Parts } from "./main.js" */

/** The keys for labelling spans, and those for correcting heads.
 * @param {Page} page @param {Parts} parts @returns {{spans: Groups, heads: Groups}} */
export function keyTables(page, { timeline, lanes, picture, heads, word, people, transport }) {
  const { cursor, editor, review } = page;
  const { player, frames, sheet } = cursor;
  const step = (/** @type {number} */ by) => () => player.seek(player.frame + by);
  const toggleHeads = () => (heads.correcting = !heads.correcting);
  const judgeAndGoOn = (/** @type {boolean} */ present) => () => {
    const item = cursor.markedFrom === null ? cursor.target : null;
    editor.judge(present);
    if (item) review.goOn(item);
  };
  const choices = Object.fromEntries(
    Array.from({ length: CHOICES }, (_, index) => [index + 1, () => word.choose(index)]),
  );
  /** @type {Row} */
  const history = [
    "Undo, redo",
    { "Ctrl Z": () => cursor.reveal(sheet.marks.undo()), "Ctrl Y": () => cursor.reveal(sheet.marks.redo()) },
  ];
  /** @type {Row} */
  const person = [
    "Next person; name, hand, ignore",
    { P: () => people.next(), "⇧ P": () => editPerson(cursor.lane.person, sheet) },
  ];
  /** @type {Row[]} */
  const moving = [
    ["Play, pause", { Space: () => player.toggle() }],
    ["One frame", { "←": step(-1), "→": step(1) }],
    ["Ten frames", { "⇧ ←": step(-10), "⇧ →": step(10) }],
    ["First, last frame", { Home: () => player.seek(0), End: () => player.seek(frames.count) }],
    ["Slower, faster", { "<": () => transport.changeSpeed(-1), ">": () => transport.changeSpeed(1) }],
    ["Mute", { 0: () => transport.toggleSound() }],
    [
      "Zoom out, in, to all",
      { "-": () => timeline.zoom(2), "+": () => timeline.zoom(0.5), F: () => timeline.zoom(Infinity) },
    ],
    ["This list", { "?": () => find("#keys").togglePopover() }],
  ];
  return {
    spans: {
      Review: [
        ["Next, previous suggestion", { N: () => review.next(), "⇧ N": () => review.toSuggestion(-1) }],
        ["Accept with its word, and go on", { Y: judgeAndGoOn(true) }],
        ["Take another reading, and go on", choices],
        ["Type the word, and go on", { T: () => word.type(true) }],
        ["Reject, and go on", { D: judgeAndGoOn(false) }],
        [
          "Accept, reject, type; and stay",
          { A: () => editor.judge(true), X: () => editor.judge(false), Enter: () => word.type() },
        ],
        ["Play the span again", { L: () => cursor.visit(cursor.needTarget(), true) }],
        ["Where the model is least sure", { U: () => review.leastSure() }],
        [
          "None since the last span",
          { G: () => toast(`${editor.clearGap().toFixed(1)} s confirmed as not ${cursor.lane.tier}.`) },
        ],
      ],
      Edit: [
        ["Mark a start, then an end", { M: () => editor.mark() }],
        ["Start, end at the playhead", { I: () => editor.moveEdge("start"), O: () => editor.moveEdge("end") }],
        ["Nudge the start", { Q: () => editor.moveEdge("start", -1), W: () => editor.moveEdge("start", 1) }],
        ["Nudge the end", { E: () => editor.moveEdge("end", -1), R: () => editor.moveEdge("end", 1) }],
        ["Split, join", { S: () => editor.split(), J: () => editor.join() }],
        ["Remove, deselect", { Del: () => editor.remove(), Esc: () => cursor.cancel() }],
        history,
        ["Correct head boxes", { H: toggleHeads }],
      ],
      Move: moving,
      Lanes: [
        ["Previous, next span", { "↑": () => review.toSpan(-1), "↓": () => review.toSpan(1) }],
        ["Lane above, below", { "⇧ ↑": () => lanes.step(-1), "⇧ ↓": () => lanes.step(1) }],
        person,
        ["Add a tier; rename or remove", { "⇧ T": () => addTier(page), F2: () => editTier(page) }],
        ["Find a text", { "/": () => find("#find", HTMLInputElement).select() }],
        [
          "Overlays, close-up",
          { V: () => (picture.showShapes = !picture.showShapes), Z: () => picture.toggleCloseUp() },
        ],
      ],
    },
    heads: {
      "Head boxes": [
        ["The tracker's box is right", { A: () => heads.pin() }],
        ["Move it left, right", { J: () => heads.pin(-2, 0), L: () => heads.pin(2, 0) }],
        ["Move it up, down", { I: () => heads.pin(0, -2), K: () => heads.pin(0, 2) }],
        ["Remove the keyframe", { Del: () => heads.unpin() }],
        ["Previous, next keyframe", { "↑": () => heads.nextKeyframe(-1), "↓": () => heads.nextKeyframe(1) }],
        person,
        history,
        ["Back to spans", { H: toggleHeads, Esc: toggleHeads }],
      ],
      Move: moving,
    },
  };
}
