// The list of sessions, and the trash.

import { exportMenu } from "../common/export-menu.js";
import { api, ask, clock, find, labellerPath, make, sessionPath, toast } from "../common/api.js";
import "./import.js";
import "./jobs.js";

/** @typedef {{id: string, title: string, signer: string, created: string, duration: number, labelled: number,
 *   spans: number, complete: boolean, recording: boolean, problem: string | null}} Summary */

const RECHECK_MS = 2000;
const filter = find("#filter", HTMLInputElement);
/** Cards are kept while their session is unchanged, so that an open menu stays open. @type {Map<string, HTMLElement>} */
let cards = new Map();
let timer = 0;

async function refresh() {
  /** @type {Summary[][]} */
  const [sessions, trash] = await Promise.all([api("GET", "/api/sessions"), api("GET", "/api/trash")]);
  const keys = sessions.map((session) => JSON.stringify(session));
  if (keys.join() !== [...cards.keys()].join()) {
    cards = new Map(keys.map((key, index) => [key, cards.get(key) ?? card(sessions[index])]));
    find("#cards").replaceChildren(...cards.values());
  }
  find("#empty").hidden = sessions.length > 0;
  filter.hidden = sessions.length < 7 && !filter.value;
  applyFilter();
  const signers = new Set(sessions.map((session) => session.signer).filter(Boolean));
  find("#signers").replaceChildren(...[...signers].map((value) => make("option", { value })));
  const total = (/** @type {"labelled" | "spans" | "duration"} */ key) =>
    sessions.reduce((sum, session) => sum + session[key], 0);
  find("#lessons").textContent =
    `${clock(total("labelled"))} of ${clock(total("duration"))} is labelled, with ${spelled(total("spans"))}.`;
  find("#trash").hidden = !trash.length;
  find("#trash summary").textContent = `Trash (${trash.length})`;
  find("#trash ul").replaceChildren(...trash.map(trashRow));
  clearTimeout(timer);
  if (sessions.some((session) => !session.complete && !session.problem))
    timer = setTimeout(() => refresh().catch(toast), RECHECK_MS);
}

/** @param {number} count */
const spelled = (count) => `${count} spelled ${count === 1 ? "span" : "spans"}`;

/** @param {string} name @param {() => Promise<unknown>} action */
const button = (name, action) => make("button", { onclick: () => action().then(refresh).catch(toast) }, name);

/** @param {Summary} session */
function card(session) {
  const { id, title, signer, created, duration, labelled, spans, complete, problem } = session;
  const href = labellerPath(id);
  const image = complete ? make("img", { loading: "lazy", alt: "", src: `${sessionPath(id)}/thumbnail.jpg` }) : "";
  const date = created && new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const percent = `${Math.floor((100.001 * labelled) / (duration || 1))}%`;
  const share = make("div", { className: "share" });
  share.style.setProperty("--share", percent);
  return make(
    "article",
    { className: "card panel" },
    make(
      "a",
      { className: "thumbnail", href, tabIndex: -1 },
      image,
      make("span", {}, complete ? clock(duration) : session.recording ? "Recording" : "Unfinished"),
    ),
    make("a", { className: "title", href, title }, title),
    make("span", { className: "byline muted" }, [signer, date].filter(Boolean).join(" · ")),
    share,
    make(
      "span",
      { className: problem ? "muted problem" : "muted" },
      problem ?? `${percent} labelled · ${spelled(spans)}`,
    ),
    make(
      "div",
      { className: "actions" },
      exportMenu(session),
      button("Rename", () => rename(session)),
      button("Delete", () => remove(session)),
    ),
  );
}

/** @param {Summary} session */
function trashRow({ id, title, duration }) {
  const erase = async () => confirm(`Erase “${title}” and its labels for good?`) && api("DELETE", trashPath(id));
  return make(
    "li",
    {},
    make("span", {}, `${title} (${clock(duration)})`),
    button("Restore", () => restore(id)),
    button("Erase", erase),
  );
}

/** @param {string} id */
const trashPath = (id) => `/api/trash/${encodeURIComponent(id)}`;

/** @param {string} id */
const restore = (id) => api("POST", `${trashPath(id)}/restore`);

/** @param {Summary} session */
async function remove({ id, title }) {
  await api("DELETE", sessionPath(id));
  toast(
    `“${title}” is in the trash.`,
    button("Undo", () => restore(id).then(() => toast("Restored."))),
  );
}

/** @param {Summary} session */
async function rename({ id, title, signer }) {
  const form = await ask(find("#rename", HTMLDialogElement), { title, signer });
  if (form) await api("PATCH", sessionPath(id), Object.fromEntries(form));
}

function applyFilter() {
  for (const [key, element] of cards) {
    const { title, signer } = JSON.parse(key);
    element.hidden = !`${title} ${signer}`.toLowerCase().includes(filter.value.trim().toLowerCase());
  }
}

filter.oninput = applyFilter;
for (const event of ["pageshow", "focus", "jobended"]) addEventListener(event, () => refresh().catch(toast));
