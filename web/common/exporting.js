// Makes an export and downloads it. One session's spans come at once; the rest is made by a job first.

import { api, make, request, sessionPath, toast } from "./api.js";

/** @typedef {{sessions: string[], format: string, suggested: boolean | null, tier: string}} Order */

const POLL_MS = 400;
const KEPT_MS = 60_000;

/** @param {Order} order @param {(share: number) => void} onProgress */
export async function exportSessions(order, onProgress) {
  const { sessions, format, suggested } = order;
  if (sessions.length === 1 && ["eaf", "csv", "vtt"].includes(format))
    return fetchFile(`${sessionPath(sessions[0])}/export.${format}?suggested=${suggested ?? ""}`);
  const { id } = await api("POST", "/api/exports", order);
  dispatchEvent(new Event("jobstarted"));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const { jobs } = await api("GET", "/api/jobs");
    const job = jobs.find((/** @type {{id: string}} */ each) => each.id === id);
    if (!job) return;
    if (job.error) throw new Error(job.error);
    if (job.outcome) {
      const [note, ...more] = job.outcome.notes;
      if (note) toast(new Error(note + (more.length ? ` The Sessions page has ${more.length} more.` : "")));
      return download(`/api/jobs/${id}/file`, "");
    }
    onProgress(job.progress ?? 0);
  }
}

/** Fetched first, as a link would hide why it was refused. @param {string} path */
async function fetchFile(path) {
  const response = await request(path);
  const name = response.headers.get("Content-Disposition")?.split("''")[1] ?? "";
  const address = URL.createObjectURL(await response.blob());
  download(address, decodeURIComponent(name));
  setTimeout(() => URL.revokeObjectURL(address), KEPT_MS);
}

/** @param {string} href @param {string} name */
const download = (href, name) => make("a", { href, download: name }).click();
