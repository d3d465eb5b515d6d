// The session's people and tiers, and a lane for each pair: from the labels and from what the model found.

import { FINGERSPELLING } from "./mark-set.js";
import { Hint } from "./marks.js";

/** @import { Lane, Mark, PersonEntry } from "./mark-set.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Presence, Suggestions } from "./suggestions.js" */
/** `tiers` are built in. A reading is unsure below `sure`.
 * @typedef {{id: string, title: string, width: number, height: number, person: number, damage: string,
 *   tiers: string[], sure: number}} Details */
/** One who is `waiting` has labels from a file, and has not been matched with anyone in the picture.
 * @typedef {PersonEntry & {title: string, colour: string, presence?: Presence, waiting: boolean}} Person */

const NOBODY_COLOUR = "#a3afc2";

export class Sheet extends EventTarget {
  /** @type {Map<number, Person>} */ people = new Map();
  /** @type {string[]} */ tiers = [];

  /** @param {Details} details @param {Marks} marks @param {Suggestions} suggestions */
  constructor(details, marks, suggestions) {
    super();
    this.details = details;
    this.marks = marks;
    this.suggestions = suggestions;
    for (const source of [marks, suggestions]) source.addEventListener("change", () => this.#gather());
    this.#gather();
  }

  /** The people to label. If all are ignored, the main one is. */
  get active() {
    const active = [...this.people.values()].filter((each) => !each.ignored);
    return active.length ? active : [this.person(this.details.person)];
  }

  /** By tier, so that the two sides of a conversation lie together. @returns {Lane[]} */
  get lanes() {
    const { active } = this;
    const isWanted = (/** @type {Lane} */ lane) =>
      !this.person(lane.person).waiting || this.marks.lane(lane).all.length;
    return this.tiers.flatMap((tier) => active.map(({ person }) => ({ tier, person }))).filter(isWanted);
  }

  /** Those with something to show, and everyone's fingerspelling. A tier of the user's that has nothing keeps one. */
  get usedLanes() {
    const { marks, suggestions, details } = this;
    const canSpell = (/** @type {number} */ person) =>
      person === details.person || this.person(person).presence?.hands_s;
    const isUsed = (/** @type {Lane} */ lane) =>
      marks.lane(lane).all.length ||
      suggestions.lane(lane).all.length ||
      (lane.tier === FINGERSPELLING && canSpell(lane.person));
    return [...Map.groupBy(this.lanes, (lane) => lane.tier)].flatMap(([tier, lanes]) => {
      const used = lanes.filter(isUsed);
      return used.length || details.tiers.includes(tier)
        ? used
        : [lanes.find((lane) => lane.person === details.person) ?? lanes[0]];
    });
  }

  /** @param {number} number @returns {Person} */
  person(number) {
    return this.people.get(number) ?? this.#describe(number);
  }

  /** @param {Lane} lane */
  nameOf({ tier, person }) {
    return this.people.size > 1 ? `${tier}, ${this.person(person).title}` : tier;
  }

  /** @param {string} tier */
  isLocked(tier) {
    return this.marks.tiers.some((entry) => entry.tier === tier && entry.locked);
  }

  /** @param {string} tier */
  needUnlocked(tier) {
    if (this.isLocked(tier)) throw new Hint(`“${tier}” is tied to other tiers of its ELAN file, so change it in ELAN.`);
  }

  /** A tier that the model learned in other sessions joins this one with its first label.
   * @param {string} tier @returns {Mark[]} */
  entryFor(tier) {
    const isKnown = this.details.tiers.includes(tier) || this.marks.tiers.some((entry) => entry.tier === tier);
    return isKnown ? [] : [{ tier, locked: false }];
  }

  #gather() {
    const { details, marks, suggestions } = this;
    const named = [...marks.people, ...marks.lanes.map(([first]) => first), ...marks.heads].map((mark) => mark.person);
    const numbers = [...new Set([details.person, ...suggestions.people.keys(), ...named])].sort((a, b) => a - b);
    this.people = new Map(numbers.map((number) => [number, this.#describe(number)]));
    this.tiers = [...new Set([...details.tiers, ...marks.tiers.map((entry) => entry.tier), ...suggestions.tiers])];
    this.dispatchEvent(new Event("change"));
  }

  /** @param {number} person @returns {Person} */
  #describe(person) {
    const entry = this.marks.people.find((each) => each.person === person) ?? {
      person,
      name: "",
      hand: "auto",
      ignored: false,
    };
    const presence = this.suggestions.people.get(person);
    const waiting = !presence && !!this.suggestions.version && person !== this.details.person;
    const [title, colour] = [entry.name || `Person ${person}`, presence?.colour ?? NOBODY_COLOUR];
    return { ...entry, title, colour, presence, waiting };
  }
}
