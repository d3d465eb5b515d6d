// What the pages share: calls to the server, and small helpers for their elements.

export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 if the server did not answer */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {number} status @param {string} body */
export function refusalFrom(status, body) {
  if (status === 0) return new Refusal("signcam is not answering.", 0);
  if (status === 401) return new Refusal("signcam has restarted; open the address that it printed.", status);
  try {
    return new Refusal(JSON.parse(body).error, status);
  } catch {
    return new Refusal(`The server answered with error ${status}.`, status);
  }
}

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch(path, { cache: "no-store", ...options }).catch(() => null);
  if (response?.ok) return response;
  throw refusalFrom(response?.status ?? 0, (await response?.text()) ?? "");
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const signal = AbortSignal.timeout(60_000);
  const text = body && JSON.stringify(body);
  const keepalive = !!text && text.length < 10_000; // so that a closing tab still delivers it; browsers cap the size
  return (await request(path, { method, headers, signal, keepalive, body: text })).json();
}

/** A folder whose name is not UTF-8 has no address, but must not stop a page. @param {string} id */
export const encodeId = (id) => encodeURIComponent(id.replace(/\p{Cs}/gu, "?"));

/** @param {string} id */
export const sessionPath = (id) => `/api/sessions/${encodeId(id)}`;

/** @param {string} id */
export const labellerPath = (id) => `/web/label.html?id=${encodeId(id)}`;

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector @param {new () => T} [type] @param {ParentNode} [parent]
 */
export function find(selector, type, parent = document) {
  const found = parent.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Like 1:02:03.250, without the hours when there are none. @param {number} seconds */
export function clock(seconds, decimals = 0) {
  const rounded = Number(seconds.toFixed(decimals));
  const minutes = Math.floor(rounded / 60);
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return minutes < 60
    ? `${minutes}:${rest}`
    : `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}:${rest}`;
}

let toastTimer = 0;

/** A passing message. @param {unknown} message @param {HTMLElement} [action] */
export function toast(message, action) {
  const element = find("#toast");
  element.replaceChildren(message instanceof Error ? message.message : `${message}`, action ?? "");
  element.classList.toggle("problem", message instanceof Error);
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), action || message instanceof Error ? 10_000 : 3500);
}
