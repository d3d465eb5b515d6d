// Shows how a label file was read, and takes the user's word on its tiers and participants.

import { make } from "../common/api.js";
import { counted, line } from "./dom.js";

/** @typedef {{name: string, participant: string | null, status: string | null, way: string, sentence: string}} Tier */
/** @typedef {{tiers: Tier[], spelled: number, not_spelled: number, can_be_complete: boolean, question: string | null,
 *   notes: string[]}} Understood */
/** What the user has said. A tier or a participant is known by name, so that one word serves a whole corpus.
 * @typedef {{ways: Map<string, string>, people: Map<string, string>, conventions: string[], complete: boolean,
 *   changed: () => void}} Said */

const WAYS = { own: "Only keep the tier", glosses: "Glosses, some spelled", spelling: "All fingerspelling" };
const SUGGESTED = { own: "Leave out", spelling: "Confirm them" };
const PLACES = {
  "": "Find out",
  main: "Whoever signs most",
  left: "The person on the left",
  right: "The person on the right",
};

/** Those that bear on how this file is read. @param {Understood | null} understood @param {Said} said */
export function choicesFor(understood, { ways, conventions }) {
  const own = [...ways].filter(([name]) => understood?.tiers.some((tier) => tier.name === name));
  return { read_as: Object.fromEntries(own), spelled_as: conventions };
}

/** @param {Understood} understood @param {Said} said */
export function readings({ tiers, spelled, not_spelled: signs, notes }, said) {
  const confirmed = `Confirms ${counted(spelled, "span")} as fingerspelling and ${signs.toLocaleString("en")} as not`;
  const summary = make("summary", {}, spelled || signs ? confirmed : "Confirms nothing about fingerspelling");
  summary.append(...notes.map((note) => line(note, "warning")));
  const people = new Set(
    tiers.flatMap(({ participant, way }) => (participant || (participant === "" && way !== "own") ? participant : [])),
  );
  return make(
    "details",
    {},
    summary,
    ...tiers.map((tier) => {
      const options = !tier.status ? WAYS : tier.status === "suggested" ? SUGGESTED : null;
      const way = tier.status === "suggested" ? (said.ways.get(tier.name) ?? "own") : tier.way;
      const menu = options && select(options, way, said.ways, tier.name, said);
      return row(tier.name + (tier.participant ? ` (${tier.participant})` : ""), tier.sentence, menu);
    }),
    ...[...people].map((name) => {
      const menu = select(PLACES, said.people.get(name) ?? "", said.people, name, said);
      return row(name ? `Who is ${name}?` : "Whose labels are these?", "", menu);
    }),
  );
}

/** @param {string} doubt @param {string} name @param {boolean | null} answer @param {(yes: boolean) => void} onAnswer */
export function question(doubt, name, answer, onAnswer) {
  const choice = (/** @type {boolean} */ yes, /** @type {string} */ text) => {
    const radio = make("input", {
      type: "radio",
      name,
      required: true,
      checked: answer === yes,
      onchange: () => onAnswer(yes),
    });
    return make("label", { className: "check" }, radio, text);
  };
  const legend = make("legend", { className: "warning" }, `${doubt} Are they for this video?`);
  return make("fieldset", {}, legend, choice(true, "Yes, use them"), choice(false, "No, import without"));
}

/** @param {string} name @param {string} about @param {HTMLSelectElement | null} menu */
const row = (name, about, menu) =>
  make(
    "label",
    { className: "reading" },
    make("span", {}, name, make("small", { className: "muted" }, about)),
    menu ?? "",
  );

/** @param {Record<string, string>} options @param {string} value @param {Map<string, string>} answers
 * @param {string} name @param {Said} said */
function select(options, value, answers, name, said) {
  const menu = make("select", {}, ...Object.entries(options).map(([key, text]) => new Option(text, key)));
  menu.value = value;
  menu.onchange = () => {
    answers.set(name, menu.value);
    said.changed();
  };
  return menu;
}
