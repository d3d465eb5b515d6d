// Changes that every viewer shares: how they are sent, and a text field that holds one.

import { notify, withdraw } from "./notices.js";
import { api } from "../common/api.js";

/** @type {Promise<unknown>} */
let latest = Promise.resolve();

/**
 * The server's answer, or nothing after saying why not. Orders arrive in turn, so a title precedes its Record.
 * @param {string} path @param {object} [body] @returns {Promise<any>}
 */
export function order(path, body, method = "POST") {
  withdraw("passing");
  return (latest = latest
    .then(() => api(method, path, body))
    .catch((error) => notify(error.message))
    .finally(() => dispatchEvent(new Event("ordered"))));
}

/** It takes each new value from the server, focused or not, unless someone is in the middle of typing. */
export class SharedField {
  #value = "";
  #typing = false;

  /** @param {HTMLInputElement} input @param {(text: string) => Promise<unknown>} commit Gives nothing if refused. */
  constructor(input, commit) {
    this.input = input;
    input.oninput = () => (this.#typing = true);
    input.onblur = async () => {
      if (!this.#typing) return;
      this.#typing = false;
      if (!(await commit(input.value))) input.value = this.#value;
    };
    input.onkeydown = ({ key, isComposing }) => {
      if (isComposing) return;
      if (key === "Escape") [input.value, this.#typing] = [this.#value, false];
      if (key === "Escape" || key === "Enter") input.blur();
    };
  }

  /** @param {string} value */
  show(value) {
    if (value !== this.#value && !this.#typing) this.input.value = value;
    this.#value = value;
  }
}
