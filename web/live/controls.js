// The live page's switches, menus and keys, and the notices that they give rise to.

import { shareCamera } from "./camera.js";
import { element, say, showRecording } from "./dom.js";
import { labellerPath, make } from "../common/api.js";

const NOTICE_MS = 10000;
const LAYERS = ["head", "contour", "landmarks"];

const [source, hand, follow] = ["source", "hand", "follow"].map((id) => element(id, HTMLSelectElement));
const [record, share] = ["record", "share"].map((id) => element(id, HTMLButtonElement));
const notices = element("notices", HTMLElement);

export class Controls {
  /** @type {Map<string, HTMLElement>} */ #troubles = new Map();
  #recording = false;
  #sharing = false;
  #browserSource = "";
  // The camera starts unasked only for whoever opened the page on it or chose it, never because another viewer did.
  #mayShare = true;
  #wasSharing = false;
  #resuming = false;

  /** @param {import("./screen.js").Screen} screen */
  constructor(screen) {
    this.screen = screen;
    for (const layer of LAYERS) remember(`show-${layer}`, (on) => this.#showLayer(layer, on));
    remember("mirror", (on) => {
      screen.mirrored = element("frame", HTMLElement).classList.toggle("mirrored", on);
      screen.paintOverlay();
    });
    source.onfocus = () => this.listSources();
    source.onchange = async () => {
      const name = source.value;
      await post("/api/source", { name });
      if (name === this.#browserSource) this.#share();
    };
    hand.onchange = () => post("/api/hand", { hand: hand.value });
    follow.onchange = () => {
      if (follow.value) this.#follow(Number(follow.value), 0.35);
      follow.value = "";
    };
    screen.overlay.onclick = ({ offsetX, offsetY }) =>
      this.#follow(offsetX / screen.overlay.clientWidth, offsetY / screen.overlay.clientHeight);
    record.onclick = () => this.#toggleRecording();
    share.onclick = () => this.#share();
    document.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !/^\w$/.test(event.key)) return;
      event.preventDefault(); // a menu with the focus would take the letter as a choice, for every viewer
      const control = document.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`);
      if (control instanceof HTMLElement && !event.repeat) control.click();
    };
  }

  async listSources() {
    const { names = [], browser } = await fetch("/api/sources")
      .then((response) => response.json())
      .catch(() => ({}));
    this.#browserSource = browser;
    const listed = new Set([...source.options].map(({ value }) => value));
    for (const name of names) if (!listed.has(name)) source.add(new Option(name, name));
  }

  /** After a restart the menu may differ, and a camera that was being shared is wanted again. */
  reconnected() {
    this.#resuming ||= this.#wasSharing;
    this.#mayShare ||= this.#resuming;
    source.replaceChildren();
    this.listSources();
  }

  /** @param {any} status */
  show(status) {
    if (document.activeElement !== source) source.value = status.source.name;
    if (document.activeElement !== hand) hand.value = status.hand;
    this.#recording = record.classList.toggle("on", Boolean(status.recording));
    say("record-label", this.#recording ? "Stop" : "Record");
    showRecording(element("recording", HTMLElement), status.recording);
    document.title = this.#recording ? "● Recording · signcam" : "signcam";
    share.hidden = !status.source.wants_camera || this.#sharing;
    if (this.#mayShare && status.source.wants_camera) this.#share();
    // After a drop, the server holds the old connection's place for a while, so the wish to share outlasts that.
    this.#mayShare = this.#resuming &&= status.source.state === "waiting" && !status.source.wants_camera;
    this.#wasSharing = this.#sharing;
    for (const [text, notice] of this.#troubles) {
      if (status.troubles.includes(text)) continue;
      notice.remove();
      this.#troubles.delete(text);
    }
    for (const text of status.troubles) if (!this.#troubles.has(text)) this.#troubles.set(text, addNotice(text));
  }

  /** @param {string} layer @param {boolean} on */
  #showLayer(layer, on) {
    this.screen.hidden[on ? "delete" : "add"](layer);
    this.screen.paintOverlay();
  }

  /** @param {number} x @param {number} y Shares of the picture as it is shown. */
  async #follow(x, y) {
    const answer = await post("/api/follow", { x: this.screen.mirrored ? 1 - x : x, y });
    if (answer && !answer.found) flash("No face was found there.");
  }

  async #toggleRecording() {
    const answer = await post("/api/recording", { on: !this.#recording });
    if (!answer?.id) return;
    const link = make("a", { href: labellerPath(answer.id) }, "Label it");
    Object.assign(flash("The session is saved. "), { className: "good" }).append(link);
  }

  async #share() {
    if (this.#sharing) return;
    this.#sharing = true;
    await shareCamera().catch((error) => flash(error.message));
    this.#sharing = false;
  }
}

/** A checkbox that keeps its state between visits. @param {string} id @param {(on: boolean) => void} apply */
function remember(id, apply) {
  const box = element(id, HTMLInputElement);
  box.checked = (localStorage.getItem(id) ?? String(box.defaultChecked)) === "true";
  apply(box.checked);
  box.onchange = () => {
    localStorage.setItem(id, String(box.checked));
    apply(box.checked);
  };
}

/** The server's answer, or nothing after showing why not. @param {string} path @param {object} body */
async function post(path, body) {
  const answer = await fetch(path, { method: "POST", body: JSON.stringify(body) })
    .then((response) => response.json())
    .catch(() => ({ error: "signcam did not answer." }));
  return answer.error ? void flash(answer.error) : answer;
}

/** @param {string} text */
function addNotice(text) {
  return notices.appendChild(make("p", {}, text));
}

/** @param {string} text */
function flash(text) {
  const notice = addNotice(text);
  setTimeout(() => notice.remove(), NOTICE_MS);
  return notice;
}
