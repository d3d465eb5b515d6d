// The search box and the two menus. The address holds them, so they are still set on coming back from the labeller.

import { find, make } from "../common/api.js";
import { markOf, percentOf } from "./card.js";
import { searchable, termsOf } from "./search.js";

/** @import { Summary } from "./card.js" */

const NO_SIGNER = " "; // no name begins with a space
/** @type {Record<string, (session: Summary, unsent: boolean) => boolean>} */
const WORK = {
  "": () => true,
  left: (session) => percentOf(session) < 100,
  none: (session) => !session.labelled,
  done: (session) => percentOf(session) >= 100,
  trouble: (session, unsent) => unsent || !!markOf(session),
};
const query = find("#tools [name=find]", HTMLInputElement);
const signer = find("#tools [name=signer]", HTMLSelectElement);
const work = find("#tools [name=work]", HTMLSelectElement);
const byName = new Intl.Collator([], { numeric: true }).compare;
/** By session: its text, and that made searchable. @type {Map<string, [string, string]>} */
const texts = new Map();
let signers = "";

export const terms = () => termsOf(query.value);

/** @param {Summary[]} sessions @param {Map<string, number>} unsent */
export function filtered(sessions, unsent) {
  const wanted = terms();
  return sessions.filter(
    (session) =>
      (!signer.value || [session.signer || NO_SIGNER, ...session.others].includes(signer.value)) &&
      WORK[work.value](session, unsent.has(session.id)) &&
      (!wanted.length || session.id === query.value.trim() || hasAll(session, wanted)),
  );
}

/** @param {Summary} session @param {string[]} wanted */
function hasAll({ id, title, signer: main, others, source, words }, wanted) {
  const text = [title, main, source, ...others, ...words].join("\n");
  const known = texts.get(id);
  const found = known?.[0] === text ? known[1] : searchable(text);
  texts.set(id, [text, found]);
  return wanted.every((term) => found.includes(term));
}

/** @param {Summary[]} sessions */
export function listSigners(sessions) {
  const wanted = new URLSearchParams(location.search).get("signer") ?? "";
  const all = [wanted.trim(), ...sessions.flatMap((session) => [session.signer, ...session.others])];
  const names = [...new Set(all)].filter(Boolean).sort(byName);
  if (signers === (signers = JSON.stringify(names))) return;
  const options = () => names.map((value) => make("option", { value }, value));
  signer.replaceChildren(new Option("Any signer", ""), ...options(), new Option("No signer given", NO_SIGNER));
  signer.value = wanted;
  find("#signers").replaceChildren(...options());
}

function changed() {
  const set = [query, signer, work].filter((field) => field.value).map((field) => [field.name, field.value]);
  history.replaceState(null, "", set.length ? `?${new URLSearchParams(set)}` : location.pathname);
  dispatchEvent(new Event("filtered"));
}

for (const field of [query, work]) field.value = new URLSearchParams(location.search).get(field.name) ?? "";
find("#tools").oninput = changed;
find("#tools").onsubmit = (event) => event.preventDefault();
find("#show-all").onclick = () => {
  query.value = signer.value = work.value = "";
  changed();
  query.focus();
};
