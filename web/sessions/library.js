// The list of sessions: its filters, and what can be done with several at once.

import { api, clock, find, make, sessionPath, toast } from "../common/api.js";
import { exportMenu } from "../common/export-menu.js";
import { Card } from "./card.js";
import { action, arrange, button, counted } from "./dom.js";
import { termsOf } from "./search.js";
import { restore } from "./trash.js";

/** @import { Summary } from "./card.js" */

const NO_SIGNER = " "; // no name begins with a space
/** @type {Record<string, (card: Card) => boolean>} */
const WORK = {
  left: (card) => card.percent < 100,
  none: (card) => !card.session.labelled,
  done: (card) => card.percent >= 100,
  trouble: (card) => card.needsAttention,
};
const query = find("#tools [name=find]", HTMLInputElement);
const signer = find("#tools [name=signer]", HTMLSelectElement);
const work = find("#tools [name=work]", HTMLSelectElement);
const byName = new Intl.Collator([], { numeric: true }).compare;
/** @type {Map<string, Card>} */
let cards = new Map();
/** @type {Card[]} */
let shown = [];
let signers = "";

const selected = () => shown.filter((card) => card.box.checked);
const exported = () => (selected().length ? selected() : shown).filter((card) => !card.session.recording);
const menu = exportMenu(() => exported().map((card) => card.session));

/** Gives whether the list is about to change by itself. */
export async function refreshLibrary() {
  /** @type {Summary[]} */
  const sessions = await api("GET", "/api/sessions?quick");
  const unsent = unsentEdits();
  cards = new Map(
    sessions.map((session) => {
      const card = cards.get(session.id) ?? new Card(session, (one) => remove([one]));
      card.show(session, unsent.get(session.id) ?? 0);
      return [session.id, card];
    }),
  );
  listSigners(sessions);
  filter();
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

/** @param {Summary[]} sessions */
function listSigners(sessions) {
  const wanted = new URLSearchParams(location.search).get("signer") ?? "";
  const all = [wanted.trim(), ...sessions.flatMap((session) => [session.signer, ...session.others])];
  const names = [...new Set(all)].filter(Boolean).sort(byName);
  if (signers === (signers = JSON.stringify(names))) return;
  const options = () => names.map((value) => make("option", { value }, value));
  signer.replaceChildren(new Option("Any signer", ""), ...options(), new Option("No signer given", NO_SIGNER));
  signer.value = wanted;
  find("#signers").replaceChildren(...options());
}

function filter() {
  const terms = termsOf(query.value);
  const signs = (/** @type {Summary} */ { signer: main, others }) =>
    !signer.value || [main || NO_SIGNER, ...others].includes(signer.value);
  shown = [...cards.values()].filter(
    (card) => signs(card.session) && (WORK[work.value]?.(card) ?? true) && card.matches(terms),
  );
  arrange(
    find("#cards"),
    shown.map((card) => card.element),
  );
  find("#tools").hidden = !cards.size;
  find("#empty").hidden = !!cards.size;
  find("#no-match").hidden = !cards.size || !!shown.length;
  showSelection();
}

function showSelection() {
  const [count, some] = [selected().length, shown.length < cards.size];
  const listed = `${some ? `${shown.length.toLocaleString("en")} of ` : ""}${counted(cards.size, "session")}`;
  const text = count ? `${count} selected` : cards.size ? listed : "";
  if (find("#count").textContent !== text) find("#count").textContent = text;
  find("#unselect").hidden = find("#delete-selected").hidden = !count;
  find("summary span", HTMLElement, menu).textContent = `Export ${count ? "selected" : some ? "these" : "all"}`;
  menu.hidden = !exported().length;
}

/** The address holds the filters, so that they are still there on coming back from the labeller. */
function onFilter() {
  const set = [query, signer, work].filter((field) => field.value).map((field) => [field.name, field.value]);
  history.replaceState(null, "", set.length ? `?${new URLSearchParams(set)}` : location.pathname);
  filter();
}

/** @param {Card[]} doomed */
async function remove(doomed) {
  const next = [...shown.slice(shown.indexOf(doomed[0])), ...shown.toReversed()].find((card) => !doomed.includes(card));
  /** @type {Summary[]} */
  const gone = [];
  let failure = "";
  for (const card of doomed) {
    card.element.inert = true;
    try {
      await api("DELETE", sessionPath(card.session.id));
      gone.push(card.session);
      cards.delete(card.session.id);
    } catch (error) {
      [card.element.inert, failure] = [false, ` ${/** @type {Error} */ (error).message}`];
    }
  }
  if (!gone.length) throw new Error(failure.trim());
  filter();
  next?.box.focus({ preventScroll: true });
  const undo = button("Undo", async () => {
    for (const { id } of gone) await restore(id);
    toast("Restored.");
  });
  toast(`${gone.length > 1 ? `${gone.length} sessions are` : `“${gone[0].title}” is`} in the trash.${failure}`, undo);
}

for (const field of [query, work]) field.value = new URLSearchParams(location.search).get(field.name) ?? "";
find("#open-trash").before(menu);
menu.hidden = true;
find("#tools").oninput = onFilter;
find("#tools").onsubmit = (event) => event.preventDefault();
find("#cards").onchange = showSelection;
find("#delete-selected").onclick = action(() => remove(selected()));
find("#unselect").onclick = () => {
  for (const card of cards.values()) card.box.checked = false;
  showSelection();
  query.focus();
};
find("#show-all").onclick = () => {
  query.value = signer.value = work.value = "";
  onFilter();
  query.focus();
};
