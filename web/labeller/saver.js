// Sends each edit to the server, in order. Until the server has it, an edit is also kept in this browser.

import { Clash, withDependants } from "./clash.js";
import { FINGERSPELLING } from "./mark-set.js";
import { counted } from "./wording.js";
import { api, Refusal, sessionPath, toast } from "../common/api.js";

/** @import { Edit, Marks } from "./marks.js" */
/** @typedef {{edits: Edit[], reason: Refusal}} Refused */

const RETRY_MS = 1500;
const CONFLICT = 409;
const FINAL = [400, CONFLICT, 413]; // sending the edit again would not help

/** Its events are "change", and "people" once the server knows of a change to someone's entry. */
export class Saver extends EventTarget {
  /** @type {Edit[]} */ queue = [];
  /** Why the queue is waiting. @type {Refusal | null} */
  trouble = null;
  /** Edits that wait for the user's word. The rest go on being saved. @type {Refused[]} */
  refused = [];
  #marks;
  #path;
  #prefix;
  #revision = -1;
  #stale = false;
  /** @type {Promise<void> | null} */ #sending = null;

  /** @param {string} id @param {Marks} marks */
  constructor(id, marks) {
    super();
    this.#marks = marks;
    this.#path = sessionPath(id);
    this.#prefix = `signcam-edit/${id}/`; // the Sessions page counts these keys
    marks.onedit = (edit) => this.#add(edit);
    addEventListener("focus", () => this.#catchUp());
  }

  /** The refusals to settle next: one, or all the conflicts together. */
  get due() {
    const other = this.refused.find(({ reason }) => reason.status !== CONFLICT);
    return other ? [other] : this.refused;
  }

  get clash() {
    const edits = this.due.flatMap((each) => each.edits);
    return this.due[0]?.reason.status === CONFLICT ? new Clash(edits, this.#marks) : null;
  }

  /** Load the marks, and take up any edits that an earlier visit left unsaved.
   * @param {Promise<{person: number}>} details */
  async open(details) {
    const [saved, { person }] = await Promise.all([api("GET", `${this.#path}/marks`), details]);
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    const revive = (/** @type {string} */ _, /** @type {any} */ value) => withLane(value, person);
    this.queue = keys.sort().flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]", revive));
    this.#load(saved);
    const left = this.queue.filter((edit) => !saved.applied.includes(edit.id)).length;
    if (left) toast(`Saving ${counted(left, "edit")} that a closed tab left in this browser.`);
    this.flush();
  }

  /** Resolves once nothing more can be sent for now. */
  flush() {
    return (this.#sending ??= this.#send().finally(() => (this.#sending = null)));
  }

  /** Rejects unless every edit is saved. */
  async saveAll() {
    await this.flush();
    const reason = this.trouble ?? this.refused[0]?.reason;
    if (reason) throw reason;
  }

  keepMine() {
    const { due, clash } = this;
    clash?.keepMine();
    this.drop(due);
  }

  /** @param {Refused[]} dropped */
  drop(dropped) {
    this.refused = this.refused.filter((each) => !dropped.includes(each));
    for (const { id } of dropped.flatMap((each) => each.edits)) localStorage.removeItem(this.#prefix + id);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Edit} edit */
  #add(edit) {
    this.queue.push(edit);
    try {
      localStorage.setItem(this.#prefix + edit.id, JSON.stringify(edit));
    } catch {
      // Storage is full. The queue still holds the edit, and the page warns before it closes.
    }
    this.dispatchEvent(new Event("change"));
    if (!this.trouble) this.flush();
  }

  async #send() {
    try {
      while (this.queue.length || this.#stale) {
        if (this.queue.length) await this.#sendFirst();
        else this.#load(await api("GET", `${this.#path}/marks`));
        this.trouble = null;
      }
    } catch (error) {
      if (this.queue.length) {
        this.trouble = error instanceof Refusal ? error : new Refusal("The answer was cut short.", 0);
        setTimeout(() => this.flush(), RETRY_MS);
      }
    }
    this.dispatchEvent(new Event("change"));
  }

  async #sendFirst() {
    const [edit] = this.queue;
    try {
      const { revision } = await api("POST", `${this.#path}/edits`, edit);
      this.#stale ||= revision !== this.#revision + 1;
      this.#revision = revision;
    } catch (reason) {
      if (!(reason instanceof Refusal && FINAL.includes(reason.status))) throw reason;
      return this.#setAside(reason, await api("GET", `${this.#path}/marks`));
    }
    this.queue.shift();
    localStorage.removeItem(this.#prefix + edit.id);
    if ([...edit.remove, ...edit.add].some((mark) => "name" in mark)) this.dispatchEvent(new Event("people"));
  }

  /** @param {Refusal} reason @param {any} saved */
  #setAside(reason, saved) {
    const edits = withDependants(this.queue);
    this.queue = this.queue.filter((edit) => !edits.includes(edit));
    this.refused.push({ edits, reason });
    this.#marks.forget(edits);
    this.#load(saved);
    if (this.clash?.isSettled) this.drop(this.due);
  }

  #catchUp() {
    this.#stale = true;
    this.flush();
  }

  /** @param {{marks: any[], applied: string[], revision: number}} saved */
  #load({ marks, applied, revision }) {
    const unsaved = this.queue.filter((edit) => !applied.includes(edit.id));
    const people = JSON.stringify(this.#marks.people);
    [this.#revision, this.#stale] = [revision, false];
    this.#marks.load(marks, unsaved);
    if (JSON.stringify(this.#marks.people) !== people) this.dispatchEvent(new Event("people"));
  }
}

/** Format 1's marks, which a browser may still hold, name no tier or person.
 * @param {any} value @param {number} person */
function withLane(value, person) {
  if (value?.box) return { person, ...value };
  if (value?.spelling === undefined) return value;
  return {
    start: value.start,
    end: value.end,
    present: value.spelling,
    text: value.text,
    tier: FINGERSPELLING,
    person,
  };
}
