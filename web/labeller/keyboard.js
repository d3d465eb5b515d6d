// Turns key presses, and clicks on buttons that stand for keys, into the actions of a table.

import { make } from "../common/api.js";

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
const ONCE = /^([ mydthp\d?]|Enter)$/i; // repeated by a held key or a double click, these would toggle, or judge unseen

/** A button with `data-key` does what that key does.
 * @param {() => Groups} keys @param {(action: () => unknown) => void} run */
export function wireKeyboard(keys, run) {
  addEventListener("keydown", (event) => {
    const action = !belongsToControl(event) && actionFor(actionsIn(keys()), event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.ctrlKey || event.metaKey || !ONCE.test(event.key)) run(action);
  });
  for (const button of document.querySelectorAll("button[data-key]")) {
    const key = button.getAttribute("data-key") ?? "";
    button.addEventListener("click", (event) => {
      const action = actionsIn(keys())[key];
      const isRepeat = /** @type {MouseEvent} */ (event).detail > 1 && ONCE.test(key);
      if (action && !isRepeat) run(action);
    });
  }
  // After a click, the keys go back to the labeller.
  for (const type of ["click", "change"]) {
    addEventListener(
      type,
      (event) => {
        const focused = document.activeElement;
        const isByPointer = event instanceof MouseEvent ? event.detail > 0 : focused?.matches("select:hover");
        const takesKeys =
          type === "click" ? "dialog *, .menu .panel *, textarea, select, [type=search]" : "dialog *, .menu *";
        if (isByPointer && focused instanceof HTMLElement && !focused.matches(takesKeys)) focused.blur();
      },
      { capture: true },
    );
  }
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

/** @param {KeyboardEvent} event */
function belongsToControl({ target, key, defaultPrevented }) {
  if (defaultPrevented || document.querySelector("dialog[open]")) return true;
  if (key === "Escape" && document.querySelector(":popover-open")) return true;
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("textarea:read-write, [type=search]")) return true;
  const isPress = key === " " || key === "Enter";
  return (
    target.matches("a, button, summary, input, select") &&
    (isPress || (target.matches("select") && key.startsWith("Arrow")))
  );
}

/** @param {Groups} groups @returns {Row[1]} */
const actionsIn = (groups) =>
  Object.assign(
    {},
    ...Object.values(groups)
      .flat()
      .map(([, keys]) => keys),
  );

/** @param {Row[1]} actions @param {KeyboardEvent} event */
function actionFor(actions, event) {
  if (event.altKey) return undefined;
  const key = NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  // On a layout with another alphabet, or with its digits shifted, a key goes by its place.
  const isOwn = /^[a-z]$/i.test(event.key) || key in actions || (event.shiftKey && event.code.startsWith("Digit"));
  const name = isOwn ? key : event.code.replace(/^Key|^Digit/, "");
  if (event.ctrlKey || event.metaKey) return actions[`Ctrl ${event.shiftKey && name === "Z" ? "Y" : name}`];
  return (event.shiftKey && actions[`⇧ ${name}`]) || actions[name];
}
