// The list of sessions, and what can be done with several at once.

import { api, clock, find, sessionPath, toast } from "../common/api.js";
import { exportMenu } from "../common/export-menu.js";
import { Card } from "./card.js";
import { action, arrange, button, counted } from "./dom.js";
import { filtered, listSigners, terms } from "./filters.js";
import { restore } from "./trash.js";

/** @import { Summary } from "./card.js" */

const AT_ONCE = 64; // cards are drawn so many at a time, so that the first are there at once
const PAUSE_MS = 40;
/** @type {Summary[]} */
let sessions = [];
/** @type {Summary[]} */
let shown = [];
/** @type {Map<string, Card>} */
const cards = new Map();
/** @type {Map<string, number>} */
let unsent = new Map();
/** The session that was last opened from here, to come back to. @type {string | undefined} */
let opened = history.state?.opened;
let [drawn, timer] = [0, 0];

const selected = () => shown.filter(({ id }) => cards.get(id)?.box.checked);
const exported = () => (selected().length ? selected() : shown).filter((session) => !session.recording);
const menu = exportMenu(exported);

/** Gives whether the list is about to change by itself. */
export async function refreshLibrary() {
  sessions = await api("GET", "/api/sessions?quick");
  unsent = unsentEdits();
  listSigners(sessions);
  show();
  const total = (/** @type {"labelled" | "spans" | "duration"} */ key) =>
    sessions.reduce((sum, each) => sum + each[key], 0);
  find("#lessons").textContent = sessions.some((session) => session.counting)
    ? "Counting your labels…"
    : `${clock(total("labelled"))} of ${clock(total("duration"))} labelled · ${counted(total("spans"), "spelled span")}`;
  return sessions.some((session) => session.recording || session.counting);
}

/** The labeller keeps each edit in this browser until the server has it. By session. */
function unsentEdits() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const [kind, id] of Object.keys(localStorage).map((key) => key.split("/")))
    if (kind === "signcam-edit") counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

function show() {
  shown = filtered(sessions, unsent);
  const place = shown.findIndex(({ id }) => id === opened);
  draw(0, Math.max(drawn, place + 1) + AT_ONCE);
  if (place >= 0) cards.get(shown[place].id)?.focus();
  opened = undefined;
  find("#tools").hidden = !sessions.length;
  find("#empty").hidden = !!sessions.length;
  find("#no-match").hidden = !sessions.length || !!shown.length;
  showSelection();
}

/** @param {number} from @param {number} to */
function draw(from, to) {
  const wanted = terms();
  const elements = shown.slice(from, to).map((session) => {
    const card = cards.get(session.id) ?? new Card(session, (one) => remove([one]));
    cards.set(session.id, card);
    card.show(session, unsent.get(session.id) ?? 0, wanted);
    return card.element;
  });
  if (from) find("#cards").append(...elements);
  else arrange(find("#cards"), elements);
  drawn = from + elements.length;
  clearTimeout(timer);
  if (drawn < shown.length) timer = setTimeout(draw, PAUSE_MS, drawn, drawn + 2 * AT_ONCE);
}

function showSelection() {
  const [count, some] = [selected().length, shown.length < sessions.length];
  const listed = `${some ? `${shown.length.toLocaleString("en")} of ` : ""}${counted(sessions.length, "session")}`;
  const text = count ? `${count} selected` : sessions.length ? listed : "";
  if (find("#count").textContent !== text) find("#count").textContent = text;
  find("#unselect").hidden = find("#delete-selected").hidden = !count;
  find("summary span", HTMLElement, menu).textContent = count ? "Export" : some ? "Export these" : "Export all";
  menu.hidden = !exported().length;
}

/** @param {Summary[]} doomed */
async function remove(doomed) {
  const place = shown.findIndex(({ id }) => id === doomed[0].id);
  /** @type {Set<string>} */
  const gone = new Set();
  let failure = "";
  for (const { id } of doomed) {
    try {
      await api("DELETE", sessionPath(id));
      gone.add(id);
      cards.delete(id);
    } catch (error) {
      failure = /** @type {Error} */ (error).message;
    }
  }
  if (!gone.size) throw new Error(failure);
  sessions = sessions.filter(({ id }) => !gone.has(id));
  show();
  cards.get((shown[place] ?? shown.at(-1))?.id)?.box.focus({ preventScroll: true });
  const undo = button("Undo", async () => {
    for (const id of gone) await restore(id);
    toast("Restored.");
  });
  const subject = doomed.length > 1 ? `${gone.size} of ${doomed.length} went` : `“${doomed[0].title}” went`;
  toast(`${subject} to the trash. ${failure}`, undo);
}

find("#open-trash").before(menu);
menu.hidden = true;
find("#cards").onchange = showSelection;
find("#cards").onclick = ({ target }) => {
  const link = target instanceof Element && target.closest("a:not([download])");
  if (link instanceof HTMLAnchorElement)
    history.replaceState({ opened: new URL(link.href).searchParams.get("id") }, "");
};
find("#delete-selected").onclick = action(() => remove(selected()));
find("#unselect").onclick = () => {
  for (const card of cards.values()) card.box.checked = false;
  showSelection();
  find("summary", HTMLElement, menu).focus();
};
addEventListener("filtered", () => {
  drawn = 0;
  show();
});
