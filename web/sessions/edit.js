// Changes a session's title, signer, dominant hand and words to expect.

import { api, find, sessionPath } from "../common/api.js";
import { complain, offerWordsFile, showDialog } from "./dom.js";

/** @import { Summary } from "./card.js" */

const dialog = find("#edit", HTMLDialogElement);
const form = find("form", HTMLFormElement, dialog);

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** Only what the user changes is sent, so the rest may have been changed elsewhere. @param {Summary} session */
export async function edit({ id, title, signer, hand, recording }) {
  const { words } = await api("GET", `${sessionPath(id)}/words`);
  const before = Object.entries({ title, signer, hand, words: words.join("\n") });
  for (const [name, value] of before) field(name).value = value;
  field("hand").disabled = recording;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const changed = before.filter(([name, value]) => field(name).value !== value);
    try {
      await api("PATCH", sessionPath(id), Object.fromEntries(changed.map(([name]) => [name, field(name).value])));
      dialog.close();
      dispatchEvent(new Event("changed"));
    } catch (error) {
      complain(error);
    }
  };
  showDialog(dialog);
  field("title").select();
}

offerWordsFile(form);
