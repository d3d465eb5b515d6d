// Notices float over the page. Each topic has one at most, so they neither pile up nor move anything.

import { element } from "./dom.js";
import { make } from "../common/api.js";

const PASSING_MS = 8000;

/** @typedef {"passing" | "recording" | "trouble"} Topic */
/** @type {Map<Topic, HTMLElement>} */
const shown = new Map();

/**
 * A passing notice goes by itself, though not from under the pointer or the focus. Others stay until they are closed.
 * @param {string} text @param {{topic?: Topic, good?: boolean, link?: HTMLAnchorElement}} [options]
 */
export function notify(text, { topic = "passing", good = false, link } = {}) {
  const close = make("button", { ariaLabel: "Close this notice", onclick: () => notice.remove() }, "✕");
  const notice = make("div", { className: good ? "notice good" : "notice" }, make("span", {}, text), link ?? "", close);
  withdraw(topic);
  shown.set(topic, element("notices", HTMLElement).appendChild(notice));
  const expire = () => (notice.matches(":hover, :focus-within") ? setTimeout(expire, PASSING_MS) : notice.remove());
  if (topic === "passing") setTimeout(expire, PASSING_MS);
}

/** @param {Topic} topic */
export function withdraw(topic) {
  shown.get(topic)?.remove();
}
