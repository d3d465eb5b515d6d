// One video in the import dialog: its title, its label file, and what was understood of that.

import { make, request } from "../common/api.js";
import { line, refill } from "./dom.js";
import { choicesFor, question, readings } from "./understood.js";

/** @import { Said, Understood } from "./understood.js" */

export class Video {
  /** Whether its tiers are shown. @type {boolean | undefined} */ unfolded;
  #title = make("input", { maxLength: 200, autocomplete: "off" });
  #chooser = make("select", {});
  #report = make("div", { className: "understood" });
  #chosen = false;
  /** @type {Understood | null} */ #understood = null;
  /** Whether the labels are for this video, once the user has said. @type {boolean | null} */ #answer = null;
  /** What was last read, and with which choices. @type {[File | undefined, string]} */ #read = [undefined, ""];
  #error = "";
  #shown = "";
  #files;
  #said;
  #mostBytes;

  /** @param {string} path @param {Map<string, File>} files @param {Said} said @param {number} mostBytes
   * @param {() => void} leaveOut */
  constructor(path, files, said, mostBytes, leaveOut) {
    this.path = path;
    this.#files = files;
    this.#said = said;
    this.#mostBytes = mostBytes;
    this.#title.value = this.#file.name.replace(/\.[^.]*$/, "").slice(0, 200);
    this.#chooser.onchange = () => {
      this.#chosen = true;
      said.changed();
    };
    const header = make(
      "header",
      {},
      make("label", {}, make("span", { title: path }, `Title for ${path}`), this.#title),
      make("label", {}, make("span", {}, "Labels"), this.#chooser),
      make("button", { type: "button", onclick: leaveOut, title: "Leave out", ariaLabel: `Leave out ${path}` }, "×"),
    );
    this.element = make("section", { className: "video" }, header, this.#report);
  }

  get #file() {
    return /** @type {File} */ (this.#files.get(this.path));
  }

  get labelsPath() {
    return this.#chooser.value;
  }

  get labels() {
    return this.#files.get(this.labelsPath);
  }

  get unread() {
    return !!this.labels && (this.labels !== this.#read[0] || this.#choices !== this.#read[1]);
  }

  /** Why it cannot be imported as things stand. */
  get problem() {
    if (this.#file.size > this.#mostBytes)
      return `It is over ${this.#mostBytes / 2 ** 30} GB, the most that a page can send.`;
    if (!this.labels || this.unread || this.#answer === false) return "";
    const incomplete = this.#said.complete && !this.#understood?.can_be_complete;
    return this.#error || (incomplete ? "No tier marks fingerspelling, so the labels cannot be complete." : "");
  }

  get #choices() {
    return JSON.stringify(choicesFor(this.#understood, this.#said));
  }

  /** A choice that the user has made stays. @param {string[]} paths @param {string | null} paired */
  offer(paths, paired) {
    const value = this.#chosen ? this.labelsPath : (paired ?? "");
    const options = [...new Set([...paths, value])].filter(Boolean).map((path) => new Option(this.#nameOf(path), path));
    this.#chooser.replaceChildren(new Option("None", ""), ...options);
    this.#chooser.value = value;
  }

  /** @param {string} path */
  choose(path) {
    this.#chosen = false;
    this.offer(
      [...this.#chooser.options].map((option) => option.value),
      path,
    );
    this.#chosen = true;
  }

  /** @param {string} path */
  #nameOf(path) {
    const folder = this.path.slice(0, -this.#file.name.length);
    return path.startsWith(folder) ? path.slice(folder.length) : path;
  }

  async read() {
    const labels = /** @type {File} */ (this.labels);
    if (labels !== this.#read[0]) [this.#understood, this.#answer] = [null, null];
    const [body, choices] = [new FormData(), this.#choices];
    body.set("upload_name", this.#file.name);
    body.set("choices", choices);
    body.set("labels", labels, labels.name);
    try {
      this.#understood = await (await request("/api/imports", { method: "POST", body })).json();
      this.#error = "";
    } catch (error) {
      this.#error = /** @type {Error} */ (error).message;
    }
    this.#read = [labels, choices];
  }

  show() {
    const understood = this.labels && this.labels === this.#read[0] ? this.#understood : null;
    const state = JSON.stringify([this.labelsPath, understood, this.problem, this.#answer, [...this.#said.people]]);
    if (state === this.#shown || (understood && this.unread)) return;
    this.#shown = state;
    const answer = (/** @type {boolean} */ yes) => {
      this.#answer = yes;
      this.#said.changed();
    };
    const tiers = understood && this.#answer !== false ? readings(understood, this.#said) : null;
    if (tiers) Object.assign(tiers, { open: this.unfolded, ontoggle: () => (this.unfolded = tiers.open) });
    const advice = this.#error && !understood ? " Choose other labels or none, or it is left out." : "";
    refill(this.#report, [
      this.problem ? line(this.problem + advice, "problem") : this.unread ? line("Reading the labels…", "muted") : "",
      understood?.question ? question(understood.question, this.path, this.#answer, answer) : "",
      tiers ?? "",
    ]);
  }

  /** The form that imports it. @param {FormData} forAll */
  order(forAll) {
    const form = new FormData();
    for (const name of ["signer", "hand", "words"]) form.set(name, forAll.get(name) ?? "");
    form.set("title", this.#title.value);
    form.set("once", `${this.path.includes("/")}`);
    if (this.labels && this.#understood && this.#answer !== false) {
      const named = this.#understood.tiers.map((tier) => tier.participant);
      const people = Object.fromEntries([...this.#said.people].filter(([name, who]) => who && named.includes(name)));
      const { complete } = this.#said;
      form.set("choices", JSON.stringify({ ...JSON.parse(this.#choices), people, complete, force: !!this.#answer }));
      form.set("labels", this.labels, this.labels.name);
    }
    form.set("video", this.#file, this.#file.name);
    return form;
  }
}
