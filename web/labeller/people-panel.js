// Who is who: each person's face, number and name.

import { editPerson } from "./person-dialog.js";
import { clock, find, make } from "../common/api.js";

/** @import { Page } from "./main.js" */
/** @import { Person } from "./sheet.js" */

/** @param {Person} person */
export function badge({ person, colour }) {
  const element = make("b", { className: "badge" }, `${person}`);
  element.style.background = colour;
  return element;
}

export class PeoplePanel {
  #list = find("#people ul");
  #page;
  #built = "";

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  next() {
    const { cursor } = this.#page;
    const active = cursor.sheet.active.filter((each) => !each.waiting);
    const { person } = active.find((each) => each.person > cursor.lane.person) ?? active[0] ?? cursor.lane;
    cursor.moveTo({ ...cursor.lane, person });
  }

  paint() {
    const { sheet, lane } = this.#page.cursor;
    const people = [...sheet.people.values()].sort((a, b) => Number(a.ignored) - Number(b.ignored));
    const built = JSON.stringify(people);
    if (built !== this.#built) this.#list.replaceChildren(...people.map((person) => this.#row(person)));
    this.#built = built;
    people.forEach(({ person }, index) => (this.#list.children[index].ariaCurrent = `${person === lane.person}`));
  }

  /** @param {Person} each */
  #row(each) {
    const { cursor, path, run } = this.#page;
    const { person, presence, title } = each;
    const edit = () => run(() => editPerson(person, cursor.sheet));
    const pick = each.ignored || each.waiting ? edit : () => run(() => cursor.moveTo({ ...cursor.lane, person }));
    const portrait =
      presence?.portrait &&
      `${path}/closeup?frame=${cursor.frames.at(presence.portrait[0])}&person=${person}&part=head`;
    const face = portrait
      ? make("img", { className: "face", alt: "", loading: "lazy", src: portrait })
      : make("span", { className: "face" });
    const words = make("span", {}, make("strong", {}, badge(each), title), make("small", {}, stateOf(each)));
    return make(
      "li",
      { className: each.ignored ? "ignored" : each.waiting ? "waiting" : "" },
      make("button", { className: "pick", title, onclick: pick, ondblclick: edit }, face, words),
      make(
        "button",
        { className: "more", ariaLabel: `Edit ${title}`, title: "Name, hand, ignore", onclick: edit },
        "Edit",
      ),
    );
  }
}

/** @param {Person} person */
function stateOf({ ignored, waiting, presence, hand }) {
  if (ignored) return "Ignored";
  if (waiting) return "Who is this?";
  if (!presence) return "";
  const dominant = hand === "auto" ? presence.hand : hand;
  return `${presence.hands_s ? `${dominant || "either"} hand` : "no hands"} · ${clock(presence.in_view_s)}`;
}
