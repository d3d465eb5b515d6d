// The page's single keys, and the switches that each browser keeps for itself.

import { element } from "./dom.js";

const LAYERS = ["head", "contour", "landmarks"];
const TAKES_LETTERS = "input:not([type=checkbox]), dialog, [role=menu], [aria-haspopup]";

/** A key presses the control that names it. */
export function listenToKeys() {
  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !/^\w$/.test(event.key)) return;
    if (/** @type {Element} */ (event.target).closest(TAKES_LETTERS) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`))?.click();
  };
}

/** @param {import("./screen.js").Screen} screen */
export function connectSwitches(screen) {
  for (const layer of LAYERS) remember(`show-${layer}`, (on) => screen.hidden[on ? "delete" : "add"](layer));
  remember("mirror", (on) => (screen.mirrored = element("frame", HTMLElement).classList.toggle("mirrored", on)));

  /** @param {string} id @param {(on: boolean) => void} apply */
  function remember(id, apply) {
    const box = element(id, HTMLInputElement);
    box.checked = (localStorage.getItem(id) ?? String(box.defaultChecked)) === "true";
    apply(box.checked);
    box.onchange = () => {
      localStorage.setItem(id, String(box.checked));
      apply(box.checked);
      screen.paintOverlay();
    };
  }
}
