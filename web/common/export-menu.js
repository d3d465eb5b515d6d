// The Export menu, of one session or of many.

import { find, make, sessionPath, toast } from "./api.js";
import { exportSessions } from "./exporting.js";

/** @typedef {{id: string, own_tiers?: string[]}} Exportable */

const FORMATS = [
  ["table", "Corpus table", ".csv"],
  ["eaf", "ELAN", ".eaf"],
  ["csv", "CSV", ".csv"],
  ["vtt", "WebVTT captions", ".vtt"],
  ["txt", "Head boxes (MOT)", ".txt"],
  ["pose", "Landmarks (pose)", ".pose"],
  ["parquet", "Landmarks (Parquet)", ".parquet"],
  ["clips", "A clip of each span", ".zip"],
  ["mp4", "Video with overlays", ".mp4"],
];
const SUGGESTED = { "": "all but captions", true: "every format", false: "no format" };
const BUILT_IN_TIERS = ["fingerspelling", "nod", "shake"];
const MARGIN_PX = 6;

/**
 * @param {Exportable | (() => Exportable[])} source A session, or what gives the sessions when the menu opens.
 * @param {() => Promise<unknown>} [before] Runs first; it rejects to call the export off.
 */
export function exportMenu(source, before) {
  const progress = make("span", {});
  const summary = make("summary", { className: "button" }, make("span", {}, "Export"), progress);
  const menu = make("details", { className: "menu" }, summary);
  const running = new Set();

  menu.ontoggle = () => {
    menu.querySelector(".panel")?.remove();
    if (!menu.open) return;
    const panel = make("div", { className: "panel", popover: "manual" }, ...items());
    menu.append(panel);
    panel.showPopover();
    place(menu);
  };

  /** @returns {(Node | string)[]} */
  function items() {
    const sessions = typeof source === "function" ? source() : [source];
    const many = sessions.length > 1;
    const tiers = new Set([...BUILT_IN_TIERS, ...sessions.flatMap((session) => session.own_tiers ?? [])]);
    const tier = make("select", {}, ...[...tiers].map((value) => make("option", { value }, value)));
    const suggested = make("select", {}, ...Object.entries(SUGGESTED).map(([value, name]) => new Option(name, value)));
    const formats = FORMATS.filter(([format]) => format !== "table" || typeof source === "function");
    const buttons = formats.map(([format, name, suffix]) => {
      const onclick = () => start(sessions, format, suggested.value, tier.value);
      return make("button", { value: format, onclick }, name, muted(many && format !== "table" ? ".zip" : suffix));
    });
    const href = `${sessionPath(sessions[0].id)}/video.mp4`;
    const clean = make("a", { href, download: "" }, "Clean video", muted(".mp4"));
    clean.onclick = () => close(menu);
    return [
      ...buttons,
      many ? "" : clean,
      make("label", {}, "Suggestions in", suggested),
      make("label", {}, "Clips of", tier),
    ];
  }

  /** @param {Exportable[]} sessions @param {string} format @param {string} suggested @param {string} tier */
  async function start(sessions, format, suggested, tier) {
    close(menu);
    const order = { sessions: sessions.map(({ id }) => id), format, suggested: JSON.parse(suggested || "null"), tier };
    const key = JSON.stringify(order);
    if (running.has(key)) return toast("That export is under way.");
    running.add(key);
    progress.textContent = "…";
    try {
      await before?.();
      await exportSessions(order, (share) => (progress.textContent = `\u00a0${Math.round(100 * share)}%`));
    } catch (error) {
      toast(error);
    }
    running.delete(key);
    progress.textContent = "";
  }
  return menu;
}

/** @param {string} text */
const muted = (text) => make("span", { className: "muted" }, text);

const openMenus = () => /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll("details.menu[open]"));

/** @param {HTMLDetailsElement} menu */
function close(menu) {
  if (menu.contains(document.activeElement)) find("summary", HTMLElement, menu).focus();
  menu.open = false;
}

/** Below its button if it fits, or else above or beside it, and always on screen. @param {HTMLElement} menu */
function place(menu) {
  const panel = menu.querySelector(".panel");
  if (!(panel instanceof HTMLElement)) return;
  const button = menu.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = panel;
  const [across, down] = [document.documentElement.clientWidth - width - MARGIN_PX, innerHeight - height - MARGIN_PX];
  const top = [button.bottom + MARGIN_PX, button.top - MARGIN_PX - height].find((y) => 0 <= y && y <= down);
  const beside = button.right + MARGIN_PX <= across ? button.right + MARGIN_PX : button.left - MARGIN_PX - width;
  panel.style.left = `${Math.max(Math.min(top === undefined ? beside : button.left, across), MARGIN_PX)}px`;
  panel.style.top = `${top ?? Math.max(down, 0)}px`;
}

/** An open menu takes the keys, so that none acts on the page behind it. @param {KeyboardEvent} event */
function onKey(event) {
  const [menu] = openMenus();
  if (!menu) return;
  event.stopImmediatePropagation();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") close(menu);
  else if (step && !(event.target instanceof HTMLSelectElement)) {
    event.preventDefault();
    const items = /** @type {HTMLElement[]} */ ([...menu.querySelectorAll(".panel > :is(button, a)")]);
    const index = items.findIndex((item) => item === event.target);
    items.at(index < 0 ? Math.min(step, 0) : (index + step) % items.length)?.focus();
  }
}

/** @param {Event} event */
function closeOthers({ target }) {
  for (const menu of openMenus()) if (!(target instanceof Node && menu.contains(target))) menu.open = false;
}

addEventListener("keydown", onKey, true);
for (const event of ["pointerdown", "focusin"]) addEventListener(event, closeOthers, true);
for (const event of ["scroll", "resize"]) addEventListener(event, () => openMenus().forEach(place), true);
