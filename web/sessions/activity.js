// Work under way and how it ended: the server's jobs and this page's uploads, with those that failed first.

import { api, find, labellerPath, make } from "../common/api.js";
import { action, arrange, button, line, refill } from "./dom.js";
import { describeTraining } from "./models.js";

/** @import { Trained } from "./models.js" */
/** @typedef {{session: string, notes: string[], skipped?: boolean}} Outcome */
/** `asks` is for an import that waits for the user. Only an upload has `dismiss`, and perhaps `retry`.
 * @typedef {{id: string, kind: string, title: string, progress: number | null, outcome: Outcome | Trained | null,
 *   error: string | null, asks?: "question" | "retry" | null, dismiss?: () => unknown, retry?: () => unknown}} Job */

/** @type {Record<string, string>} */
const DOING = {
  upload: "Uploading",
  import: "Importing",
  export: "Exporting",
  train: "Learning and testing",
};
const list = find("#jobs");
/** @type {Map<string, {element: HTMLElement, key: string}>} */
let rows = new Map();
/** @type {Job[]} */
let jobs = [];
/** @type {Job[]} */
let uploads = [];
/** @type {string | null} */
let model = null;

/** @param {Job} job */
const isRunning = (job) => !job.outcome && !job.error;

export const runningJobs = () => jobs.filter(isRunning).length;

/** Gives whether a job has ended, or the model has changed, since the last time. */
export async function refreshJobs() {
  const state = () => JSON.stringify([model, jobs.filter((job) => job.outcome).map((job) => job.id)]);
  const before = state();
  ({ jobs, model } = await api("GET", "/api/jobs"));
  show();
  return state() !== before;
}

/** @param {Job[]} waiting @param {Job} [started] The job that one of them has just become. */
export function showUploads(waiting, started) {
  uploads = waiting;
  if (started && !jobs.some(({ id }) => id === started.id)) jobs.push(started);
  show();
}

function show() {
  const all = [...jobs, ...uploads].sort((a, b) => Number(!!b.error) - Number(!!a.error));
  /** @type {HTMLElement[][]} */
  const [failed, news] = [[], []];
  const focused = list.contains(document.activeElement);
  rows = new Map(
    all.map((job) => {
      const { element, key } = rows.get(job.id) ?? {
        element: make("section", { className: `job ${job.kind}` }),
        key: "",
      };
      const now = JSON.stringify([job.error, !job.outcome, job.progress === null, job.kind === "train" && model]);
      if (now !== key) {
        refill(element, content(job));
        element.classList.toggle("brief", !job.error && !job.outcome?.notes.length);
        if (job.error) failed.push(element);
        else if (job.kind === "train" || job.kind === "export") news.push(element);
      }
      if (job.progress) element.querySelector("progress")?.setAttribute("value", `${job.progress}`);
      return [job.id, { element, key: now }];
    }),
  );
  arrange(
    list,
    [...rows.values()].map((row) => row.element),
  );
  find("#activity").hidden = !all.length;
  tally(all);
  if (focused && !list.contains(document.activeElement)) find(all.length ? "#fold" : "#choose").focus();
  const eyeCatcher = failed[0] ?? news.at(-1);
  if (failed.length) fold(false);
  eyeCatcher?.scrollIntoView({ block: eyeCatcher.offsetHeight > list.offsetHeight ? "start" : "nearest" });
}

/** @param {Job[]} all */
function tally(all) {
  const count = (/** @type {(job: Job) => unknown} */ test) => all.filter(test).length;
  const counts = {
    "to go": count(isRunning),
    done: count((job) => job.outcome),
    "to answer": count((job) => job.asks === "question"),
    failed: count((job) => job.error && job.asks !== "question"),
  };
  const text = Object.entries(counts)
    .flatMap(([name, number]) => (number ? `${number} ${name}` : []))
    .join(" · ");
  if (find("#tally").textContent !== text) find("#tally").textContent = text;
  find("#tally").className = counts.failed ? "problem" : counts["to answer"] ? "warning" : "";
  find("#clear").hidden = !counts.done;
  find("#train").ariaDisabled = `${all.some((job) => job.kind === "train" && isRunning(job))}`;
}

/** @param {Job} job */
function content(job) {
  const { lines, actions } = job.error
    ? failure(job, job.error)
    : job.outcome
      ? result(job, job.outcome)
      : progress(job);
  const end = button(isRunning(job) || job.asks ? "Cancel" : "Dismiss", () => dismiss(job));
  return [
    make("strong", { title: job.title }, job.title),
    ...lines,
    make("div", { className: "actions" }, ...actions, end),
  ];
}

/** @param {Job} job */
const dismiss = (job) => (job.dismiss ? job.dismiss() : api("DELETE", `/api/jobs/${job.id}`));

/** @param {Job} job */
function progress({ kind, progress: share }) {
  const waiting = kind === "upload" ? "Waiting to upload" : "Waiting its turn";
  const bar = share === null ? "" : make("progress", { ariaLabel: DOING[kind] });
  return { lines: [line(share === null ? waiting : DOING[kind], "muted"), bar], actions: [] };
}

/** @param {Job} job @param {string} error */
function failure({ id, asks, retry }, error) {
  const answer = (/** @type {boolean} */ labels) => () => api("POST", `/api/imports/${id}`, { labels });
  if (asks === "question")
    return {
      lines: [line(`${error} Are they for this video?`, "warning")],
      actions: [button("Yes, use them", answer(true)), button("No, import without", answer(false))],
    };
  const again = asks ? answer(true) : retry;
  return { lines: [line(error, "problem")], actions: again ? [button("Try again", again)] : [] };
}

/** @param {Job} job @param {Outcome | Trained} outcome */
function result({ id, kind }, outcome) {
  if ("model" in outcome) return describeTraining(outcome, model);
  const [done, name, href] =
    kind === "import"
      ? ["Imported.", "Label", labellerPath(outcome.session)]
      : ["Ready.", "Download", `/api/jobs/${id}/file`];
  return {
    lines: [outcome.skipped ? "" : line(done, "better"), ...outcome.notes.map((note) => line(note, "warning"))],
    actions: [make("a", { className: "button", href, ...(kind === "export" && { download: "" }) }, name)],
  };
}

/** @param {boolean} folded */
function fold(folded) {
  list.hidden = folded;
  find("#fold").ariaExpanded = `${!folded}`;
}

find("#fold").onclick = () => fold(!list.hidden);
find("#clear").onclick = action(async () => {
  for (const job of jobs.filter((each) => each.outcome)) await dismiss(job);
});
find("#train").onclick = action(() => api("POST", "/api/training").then(() => fold(false)));
