// Buttons that act once, and lists that change without taking the focus away.

import { find, make, toast } from "../common/api.js";

const DOUBLE_CLICK_MS = 500;
const NEAR_PX = 8;
const DATE = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
/** The click that last set off an action. @type {MouseEvent | null} */
let acted = null;

/** Whatever has moved under the pointer since the first half of a double click, the second half does nothing. */
function swallowRepeat(/** @type {MouseEvent} */ event) {
  if (!acted || !event.isTrusted) return;
  const near = Math.hypot(event.clientX - acted.clientX, event.clientY - acted.clientY) < NEAR_PX;
  const soon = event.timeStamp - acted.timeStamp < DOUBLE_CLICK_MS;
  if (event.detail ? near && (soon || event.detail > 1) : soon && event.target === acted.target) {
    event.preventDefault();
    event.stopPropagation();
  } else acted = null;
}

/** A click handler that runs the work once, says why if it fails, and has the page catch up.
 * @param {() => unknown} work */
export function action(work) {
  let busy = false;
  return async (/** @type {MouseEvent} */ event) => {
    if (busy) return;
    [busy, acted] = [true, event];
    try {
      await work();
    } catch (error) {
      complain(error);
    }
    busy = false;
    dispatchEvent(new Event("changed"));
  };
}

/** @param {string} name @param {() => unknown} work */
export const button = (name, work) => make("button", { type: "button", onclick: action(work) }, name);

/** In the open dialog if there is one, since that covers the page. @param {unknown} error */
export function complain(error) {
  const line = document.querySelector("dialog[open] [role=alert]");
  if (line) line.textContent = error instanceof Error ? error.message : `${error}`;
  else toast(error);
}

/** @param {HTMLDialogElement} dialog */
export function showDialog(dialog) {
  find("[role=alert]", HTMLElement, dialog).textContent = "";
  find(".cancel", HTMLElement, dialog).onclick = () => dialog.close();
  dialog.showModal();
}

/** Make these the children, moving none that is in its place. @param {Element} parent @param {Element[]} children */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of Array.from(parent.children)) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Replace the children. The focus goes to the control that has taken the focused one's place.
 * @param {Element} parent @param {(Node | string)[]} children */
export function refill(parent, children) {
  const controls = () =>
    /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button, input, select, summary")]);
  const place = controls().findIndex((control) => control === document.activeElement);
  parent.replaceChildren(...children);
  if (place >= 0) (controls()[place] ?? controls().at(-1))?.focus({ preventScroll: true });
}

/** @param {string} text @param {string} [className] */
export const line = (text, className = "") => make("p", { className }, text);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Nothing, unless it is a date. @param {string} [moment] */
export const dated = (moment = "") => (Number.isNaN(Date.parse(moment)) ? "" : DATE.format(Date.parse(moment)));

/** Lets a form's words to expect come from a file. @param {HTMLFormElement} form */
export function offerWordsFile(form) {
  const chooser = make("input", { type: "file" });
  find(".words button", HTMLElement, form).onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files ?? [];
    try {
      if (file.size > 8 * 2 ** 20) throw new RangeError();
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      find("textarea", HTMLTextAreaElement, form).value = text;
      complain("");
    } catch {
      complain(`${file.name} is not UTF-8 text of at most 8 MB.`);
    }
    chooser.value = "";
  };
}

addEventListener("click", swallowRepeat, true);
addEventListener(
  "keydown",
  (event) =>
    event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement) && event.preventDefault(),
);
