// Deleted sessions, which stay until they are restored or erased.

import { api, clock, encodeId, find, make } from "../common/api.js";
import { button, dated, refill, showDialog } from "./dom.js";

/** @import { Summary } from "./card.js" */

const dialog = find("#trash", HTMLDialogElement);
const opener = find("#open-trash");
let listed = "";

/** @param {string} id */
const trashPath = (id) => `/api/trash/${encodeId(id)}`;

/** @param {string} id */
export const restore = (id) => api("POST", `${trashPath(id)}/restore`);

export async function refreshTrash() {
  /** @type {Summary[]} */
  const sessions = await api("GET", "/api/trash?quick");
  opener.hidden = !sessions.length;
  opener.textContent = `Trash (${sessions.length})`;
  if (!sessions.length) dialog.close();
  if (listed !== (listed = sessions.map(({ id }) => id).join("/")))
    refill(find("ul", HTMLElement, dialog), sessions.map(row));
}

/** @param {Summary} session */
function row({ id, title, signer, created, duration }) {
  const about = make(
    "small",
    { className: "muted" },
    [signer, clock(duration), dated(created)].filter(Boolean).join(" · "),
  );
  const erase = () => confirm(`Erase “${title}” and its labels for good?`) && api("DELETE", trashPath(id));
  return make(
    "li",
    {},
    make("span", {}, title, about),
    button("Restore", () => restore(id)),
    button("Erase", erase),
  );
}

opener.onclick = () => showDialog(dialog);
