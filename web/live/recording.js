// The Record button, the recording's title and signer, and the truth about how each recording ended.

import { element, say, showRecording } from "./dom.js";
import { notify, withdraw } from "./notices.js";
import { SharedField, order } from "./orders.js";
import { api, labellerPath, make } from "../common/api.js";

// The button rests after it has changed, so that a second click, or one meant for its old label, does not undo that.
const REST_MS = 700;
const LEAVING = "This page is the camera, so the recording will have a gap while you are away. Leave anyway?";

const button = element("record", HTMLButtonElement);

export class Recording {
  /** @type {import("./types.js").Status["recording"]} */ #running = null;
  /** The last ending that was told, or undefined before the first status. @type {number | undefined} */ #told;
  /** A session that was being recorded when the server was lost. @type {string | null} */ #unknown = null;
  #restTimer = 0;
  #fields = /** @type {const} */ (["title", "signer"]).map((key) => {
    const commit = (/** @type {string} */ text) => order("/api/recording/details", { [key]: text });
    return { key, field: new SharedField(element(key, HTMLInputElement), commit) };
  });

  /** @param {() => boolean} isCamera Whether the pictures come from this page. */
  constructor(isCamera) {
    const isNeeded = () => Boolean(this.#running) && isCamera();
    let warned = false;
    button.onclick = () => this.#toggle();
    addEventListener("beforeunload", (event) => isNeeded() && !warned && event.preventDefault());
    document.addEventListener("click", (event) => {
      const link = /** @type {Element} */ (event.target).closest("a");
      if (!link) return;
      const stopsWhenHidden = matchMedia("(pointer: coarse)").matches; // as a phone's camera does
      link.target = isNeeded() && !stopsWhenHidden ? "_blank" : "";
      if (isNeeded() && stopsWhenHidden && !(warned = confirm(LEAVING))) event.preventDefault();
    });
  }

  /** @param {import("./types.js").Status} status */
  show({ recording, last_recording: last, details }) {
    for (const { key, field } of this.#fields) field.show(details[key]);
    if (recording && !this.#running) withdraw("recording");
    if (this.#told !== undefined && Boolean(recording) !== Boolean(this.#running)) this.#rest();
    if (last && this.#told !== undefined && last.number > this.#told) {
      const text = last.problem || "The session is saved.";
      notify(text, { topic: "recording", good: !last.problem, link: last.id ? labelLink(last.id) : undefined });
    }
    if (this.#unknown && this.#unknown !== recording?.id) tellWhatBecameOf(this.#unknown);
    [this.#told, this.#unknown] = [last?.number ?? 0, null];
    this.#showRunning(recording);
  }

  /** The server has gone, or cannot be reached. */
  lost() {
    if (this.#running?.id) {
      this.#unknown = this.#running.id;
      const text = "signcam stopped answering during the recording. What it had recorded is kept.";
      notify(text, { topic: "recording", link: labelLink(this.#unknown) });
    }
    this.#told = undefined;
    this.#showRunning(null);
  }

  /** @param {import("./types.js").Status["recording"]} recording */
  #showRunning(recording) {
    this.#running = recording;
    button.classList.toggle("on", Boolean(recording));
    say("record-label", recording ? "Stop" : "Record");
    showRecording(element("recording", HTMLElement), recording);
    const title = `${!recording ? "" : recording.waiting ? "No picture to record · " : "● Recording · "}signcam`;
    if (document.title !== title) document.title = title;
  }

  #toggle() {
    if (button.ariaDisabled === "true") return;
    this.#rest();
    order("/api/recording", { on: !this.#running });
  }

  #rest() {
    button.ariaDisabled = "true";
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => (button.ariaDisabled = "false"), REST_MS);
  }
}

/** @param {string} id */
function labelLink(id) {
  return make("a", { href: labellerPath(id) }, "Label it");
}

/** @param {string} id */
async function tellWhatBecameOf(id) {
  const sessions = await api("GET", "/api/sessions").catch(() => null);
  if (!sessions) return;
  const session = sessions.find((/** @type {{id: string}} */ each) => each.id === id);
  if (!session) return notify("The recording ended, and is not among these sessions.", { topic: "recording" });
  const text = `The recording ended, and the session is saved. ${session.damage}`;
  notify(text, { topic: "recording", good: !session.damage, link: labelLink(id) });
}
