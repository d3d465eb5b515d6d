// What the dialogs share.

import { find } from "../common/api.js";

/** A name as the server keeps it. @param {string} text */
export const oneLine = (text) => text.replace(/[\s\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]+/gu, " ").trim();

/** It stays open, with the reason, if `submit` rejects.
 * @param {HTMLDialogElement} dialog @param {(button: HTMLButtonElement) => Promise<void>} submit */
export function show(dialog, submit) {
  const problem = find(".problem", HTMLElement, dialog);
  let isBusy = false;
  problem.textContent = "";
  find("form", HTMLFormElement, dialog).onsubmit = async (event) => {
    const button = /** @type {HTMLButtonElement} */ (event.submitter);
    if (!button.value) return;
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await submit(button).then(
      () => dialog.close(),
      (error) => (problem.textContent = error.message),
    );
    isBusy = false;
  };
  dialog.showModal();
}
