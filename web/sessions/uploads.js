// Sends videos to the server, one at a time. Each ends as a job there, or stays listed here with the reason.

import { refusalFrom } from "../common/api.js";
import { runningJobs, showUploads } from "./activity.js";

/** @import { Job } from "./activity.js" */
/** @typedef {Job & {form: FormData | null, sending?: XMLHttpRequest}} Upload */

const MOST_WAITING = 100; // on the server, which keeps a copy of each
const RECHECK_MS = 1000;
/** @type {Upload[]} */
let uploads = [];
let [made, busy] = [0, false];

/** @param {string} title @param {FormData | string} order A form, or the reason why the video is left out. */
export function enqueue(title, order) {
  const [form, error] = typeof order === "string" ? [null, order] : [order, null];
  /** @type {Upload} */
  const upload = { id: `upload-${made++}`, kind: "upload", title, progress: null, outcome: null, error, form };
  upload.dismiss = () => {
    upload.sending?.abort();
    forget(upload);
  };
  if (form)
    upload.retry = () => {
      for (const each of uploads) if (each.form && each.error === upload.error && each !== upload) each.error = null;
      upload.error = null;
      sendAll();
    };
  uploads.push(upload);
}

export async function sendAll() {
  showUploads(uploads);
  if (busy) return;
  busy = true;
  for (let next; (next = uploads.find((upload) => !upload.error));) {
    if (runningJobs() < MOST_WAITING) await send(next);
    else await new Promise((resolve) => setTimeout(resolve, RECHECK_MS));
  }
  busy = false;
}

/** @param {Upload} upload */
async function send(upload) {
  const sending = (upload.sending = new XMLHttpRequest()); // fetch does not report an upload's progress
  sending.upload.onprogress = ({ loaded, total }) => {
    upload.progress = loaded / total;
    showUploads(uploads);
  };
  sending.open("POST", "/api/imports");
  sending.send(upload.form);
  await new Promise((resolve) => (sending.onloadend = resolve));
  if (sending.status === 202) {
    forget(upload, JSON.parse(sending.responseText));
    dispatchEvent(new Event("jobstarted"));
  } else {
    [upload.progress, upload.error] = [
      null,
      `Not uploaded. ${refusalFrom(sending.status, sending.responseText).message}`,
    ];
    showUploads(uploads);
  }
}

/** @param {Upload} upload @param {Job} [job] */
function forget(upload, job) {
  uploads = uploads.filter((each) => each !== upload);
  showUploads(uploads, job);
}

addEventListener("beforeunload", (event) => busy && event.preventDefault());
