// The Source menu, and this device's camera when that is the source.

import { shareCamera } from "./camera.js";
import { element } from "./dom.js";
import { Menu } from "./menu.js";
import { notify } from "./notices.js";
import { order } from "./orders.js";
import { api } from "../common/api.js";

const share = element("share", HTMLButtonElement);

export class Source {
  /** Whether this page is sending its camera. */
  sharing = false;
  #menu = new Menu(element("source", HTMLButtonElement), (name) => this.#switchTo(name));
  #browserSource = "";
  // The camera starts unasked only for whoever opened the page on it or chose it, never because another viewer did.
  #mayShare = true;
  #wasSharing = false;
  #resuming = false;

  constructor() {
    this.#menu.button.onfocus = () => this.#list();
    share.onclick = () => this.#share();
  }

  /** After a restart the menu may differ, and a camera that was being shared is wanted again. */
  reconnected() {
    this.#resuming ||= this.#wasSharing;
    this.#mayShare ||= this.#resuming;
    this.#list();
  }

  /** @param {import("./types.js").Status} status */
  show({ source }) {
    this.#menu.show(source.name);
    share.hidden = !source.wants_camera || this.sharing;
    if (this.#mayShare && source.wants_camera) this.#share();
    // After a drop, the server holds the old connection's place for a while, so the wish to share outlasts that.
    this.#mayShare = this.#resuming &&= source.state === "waiting" && !source.wants_camera;
    this.#wasSharing = this.sharing;
  }

  async #list() {
    const sources = await api("GET", "/api/sources").catch(() => null);
    if (!sources) return;
    this.#browserSource = sources.browser;
    this.#menu.offer(sources.names.map((/** @type {string} */ name) => [name, name]));
  }

  /** Choosing the source that is playing would only make signcam forget its people. @param {string} name */
  async #switchTo(name) {
    if (name === this.#menu.value && element("curtain", HTMLElement).hidden) return;
    if ((await order("/api/source", { name })) && name === this.#browserSource) this.#share();
  }

  async #share() {
    if (this.sharing) return;
    this.sharing = true;
    await shareCamera().catch((error) => notify(error.message));
    this.sharing = false;
  }
}
