// Names a person, sets their hand or ignores them, and gives their labels to someone else.

import { oneLine, show } from "./form.js";
import { isLabel, MarkSet, remains } from "./mark-set.js";
import { counted } from "./wording.js";
import { find, toast } from "../common/api.js";

/** @import { Mark, PersonEntry } from "./mark-set.js" */
/** @import { Person, Sheet } from "./sheet.js" */

const UNASSIGNED = "Unassigned"; // what an import calls labels that name nobody

/** @param {number} number @param {Sheet} sheet */
export function editPerson(number, sheet) {
  const dialog = find("#person-dialog", HTMLDialogElement);
  const [name, ignored] = ["name", "ignored"].map((field) => find(`[name=${field}]`, HTMLInputElement, dialog));
  const [hand, heir] = ["hand", "heir"].map((field) => find(`[name=${field}]`, HTMLSelectElement, dialog));
  const [person, count] = [sheet.person(number), labelsOf(number, sheet).length];
  const heirs = count ? sheet.active.filter((each) => each.person !== number && !each.waiting) : [];
  find("h2", HTMLElement, dialog).textContent = `Person ${number}`;
  find("#give span").textContent = `Give their ${counted(count, "label")} to`;
  [find("#give").hidden, find("#own-hand").hidden] = [!heirs.length, person.waiting];
  const options = heirs.map(
    (each) => new Option(`${each.person}: ${each.title}${sideOf(each, sheet)}`, `${each.person}`),
  );
  heir.replaceChildren(new Option("Nobody else", ""), ...options);
  [name.value, hand.value, ignored.checked] = [person.name, person.hand, person.ignored];
  show(dialog, async () => {
    const entry = { person: number, name: oneLine(name.value), hand: hand.value, ignored: ignored.checked };
    if (!heir.value) return sheet.marks.edit(entriesOf(number, sheet), [entry]);
    give(entry, sheet.person(Number(heir.value)), sheet);
    toast(`${sheet.person(Number(heir.value)).title} now has ${counted(count, "more label")}. Ctrl+Z undoes it.`);
  });
  if (person.waiting) heir.focus();
  else name.select();
}

/** A participant who was waiting becomes the heir, and passes on their name.
 * @param {PersonEntry} entry @param {Person} heir @param {Sheet} sheet */
function give(entry, heir, sheet) {
  const { remove, add } = giving(entry.person, heir.person, sheet);
  const own = entriesOf(entry.person, sheet);
  if (!sheet.person(entry.person).waiting) return sheet.marks.edit([...own, ...remove], [entry, ...add]);
  const name = heir.name || (entry.name === UNASSIGNED ? "" : entry.name);
  const named = { person: heir.person, name, hand: heir.hand, ignored: false };
  sheet.marks.edit([...own, ...entriesOf(heir.person, sheet), ...remove], [named, ...add]);
}

/** @param {number} person @param {Sheet} sheet */
const entriesOf = (person, { marks }) => marks.people.filter((entry) => entry.person === person);

/** @param {Person} person @param {Sheet} sheet */
function sideOf({ presence }, { details }) {
  if (!presence?.portrait) return "";
  const [x, , width] = presence.portrait[1];
  const across = (x + width / 2) / details.width;
  return across < 0.45 ? ", on the left" : across > 0.55 ? ", on the right" : ", in the middle";
}

/** @param {number} person @param {Sheet} sheet */
const labelsOf = (person, { marks }) => marks.lanes.filter(([first]) => first.person === person).flat();

/** Every span survives. Where the two people's labels meet, a "not" gives way.
 * @param {number} from @param {number} person @param {Sheet} sheet @returns {{remove: Mark[], add: Mark[]}} */
function giving(from, person, sheet) {
  const { marks } = sheet;
  const given = labelsOf(from, sheet);
  const add = given
    .map((label) => ({ ...label, person }))
    .flatMap((label) => (label.present ? label : remains(label, marks.lane(label))));
  const yielding = marks
    .under(add)
    .filter(isLabel)
    .filter((label) => !label.present);
  const holes = new MarkSet(add);
  const rests = yielding.flatMap((label) => remains(label, holes.lane(label)));
  return { remove: [...given, ...yielding], add: [...add, ...rests] };
}
