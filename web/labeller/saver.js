// Sends each edit to the server, in order. Until the server has it, an edit is also kept in this browser.

import { api, Refusal, sessionPath } from "../common/api.js";

/** @import { Change, Mark, Marks } from "./marks.js" */
/** @typedef {Change & {id: string, seen: Mark[], force?: boolean}} Edit */

const RETRY_MS = 1500;

export class Saver extends EventTarget {
  /** @type {Edit[]} */ queue = [];
  /** Why the first edit in the queue is not saved. @type {Refusal | null} */
  trouble = null;
  #marks;
  #path;
  #prefix;
  #revision = -1;
  #made = 0;
  #stale = false;
  /** @type {Promise<void> | null} */ #sending = null;

  /** @param {string} id @param {Marks} marks */
  constructor(id, marks) {
    super();
    this.#marks = marks;
    this.#path = sessionPath(id);
    this.#prefix = `signcam-edit/${id}/`;
    marks.onedit = (change, seen) => this.#add(change, seen);
    addEventListener("focus", () => this.#catchUp());
  }

  /** Retrying cannot save the first edit: the person must choose. */
  get stuck() {
    return [400, 409, 413].includes(this.trouble?.status ?? 0);
  }

  /** Load the labels, and take up any edits that an earlier visit left unsaved. */
  async open() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    this.queue = keys.sort().flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]"));
    await this.#reload();
    this.flush();
  }

  /** Resolves once nothing more can be sent for now. */
  flush() {
    return (this.#sending ??= this.#send().finally(() => (this.#sending = null)));
  }

  /** @param {boolean} keepMine */
  resolve(keepMine) {
    if (keepMine) this.queue[0].force = true;
    else this.#drop();
    [this.trouble, this.#stale] = [null, true];
    return this.flush();
  }

  /** @param {Change} change @param {Mark[]} seen */
  #add(change, seen) {
    // Sorts by time, then by the order in this tab.
    const id = `${Date.now()}-${`${this.#made++}`.padStart(6, "0")}-${Math.random().toString(36).slice(2)}`;
    const edit = { ...change, id, seen };
    this.queue.push(edit);
    try {
      localStorage.setItem(this.#prefix + id, JSON.stringify(edit));
    } catch {
      // Storage is full. The queue still holds the edit, and the page warns before it closes.
    }
    this.dispatchEvent(new Event("change"));
    if (!this.trouble) this.flush();
  }

  async #send() {
    try {
      while ((this.queue.length || this.#stale) && !this.stuck) {
        if (!this.queue.length) {
          await this.#reload();
          continue;
        }
        const { revision } = await api("POST", `${this.#path}/edits`, this.queue[0]);
        this.#stale ||= revision !== this.#revision + 1;
        [this.#revision, this.trouble] = [revision, null];
        this.#drop();
      }
    } catch (error) {
      this.trouble = error instanceof Refusal ? error : new Refusal("The answer was cut short.", 0);
      if (!this.queue.length) this.trouble = null;
      if (this.queue.length && !this.stuck) setTimeout(() => this.flush(), RETRY_MS);
    }
    this.dispatchEvent(new Event("change"));
  }

  #drop() {
    localStorage.removeItem(this.#prefix + this.queue.shift()?.id);
  }

  #catchUp() {
    this.#stale = true;
    this.flush();
  }

  async #reload() {
    const saved = await api("GET", `${this.#path}/labels`);
    this.#marks.load(
      saved,
      this.queue.filter((edit) => !saved.applied.includes(edit.id)),
    );
    [this.#revision, this.#stale] = [saved.revision, false];
  }
}
