// Shows the server's long work (training, importing, exporting) and which model is live.

import { api, find, labellerPath, make, toast } from "../common/api.js";

/** @typedef {{session?: string, model?: string, adopted?: boolean, notes?: string[], rows?: [string, number, number][]}} Outcome */
/** @typedef {{id: string, kind: string, title: string, progress: number | null, outcome: Outcome | null, error: string | null}} Job */

const POLL_MS = 500;
/** A row is rebuilt only when more than its progress has changed. @type {Map<string, HTMLElement>} */
let rows = new Map();
let timer = 0;

async function refresh() {
  /** @type {{jobs: Job[], model: string | null}} */
  const { jobs, model } = await api("GET", "/api/jobs");
  const running = jobs.filter((job) => !job.outcome && !job.error);
  const keys = jobs.map(
    (job) => `${job.id} ${running.includes(job)} ${job.progress === null} ${job.outcome?.model === model}`,
  );
  if (keys.join() !== [...rows.keys()].join()) {
    rows = new Map(keys.map((key, index) => [key, rows.get(key) ?? row(jobs[index], model)]));
    find("#jobs").replaceChildren(...[...rows.values()].reverse());
    dispatchEvent(new Event("jobended"));
  }
  jobs.forEach(
    (job, index) =>
      job.progress && rows.get(keys[index])?.querySelector("progress")?.setAttribute("value", `${job.progress}`),
  );
  const trained = model?.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d).*/, "$1-$2-$3 at $4:$5");
  find("#model").textContent = model ? `Your model, trained ${trained}, is in use.` : "The shipped model is in use.";
  find("#restore").hidden = !model;
  find("#train", HTMLButtonElement).disabled = running.some((job) => job.kind === "train");
  clearTimeout(timer);
  if (running.length) timer = setTimeout(() => refresh().catch(toast), POLL_MS);
}

/** @param {string} method @param {string} path @param {object} [body] */
const act = (method, path, body) => () => api(method, path, body).then(refresh).catch(toast);

/** @param {Job} job @param {string | null} model */
function row({ id, kind, title, progress, outcome, error }, model) {
  const actions = make("div", { className: "actions" });
  const element = make("section", { className: `job panel ${kind}` }, make("strong", { title }, title));
  if (error) element.append(make("p", { className: "problem" }, error));
  else if (!outcome)
    element.append(progress === null ? make("p", { className: "muted" }, "Waiting its turn") : make("progress", {}));
  if (outcome?.rows?.length) element.append(comparison(outcome.rows));
  element.append(...(outcome?.notes ?? []).map((note) => make("p", {}, note)));
  if (outcome?.model) {
    const live = outcome.model === model;
    element.append(make("p", { className: live ? "better" : "muted" }, live ? "It is in use." : "It is not in use."));
    const adopt = act("POST", "/api/model/adopt", { model: outcome.model });
    if (!live) actions.append(make("button", { onclick: adopt }, outcome.adopted ? "Use it" : "Use it anyway"));
  }
  if (outcome?.session && kind === "import")
    actions.append(make("a", { className: "button", href: labellerPath(outcome.session) }, "Label"));
  if (outcome && kind === "export")
    actions.append(make("a", { className: "button", href: `/api/jobs/${id}/file` }, "Download"));
  actions.append(
    make("button", { onclick: act("DELETE", `/api/jobs/${id}`) }, outcome || error ? "Dismiss" : "Cancel"),
  );
  element.append(actions);
  return element;
}

/** @param {[string, number, number][]} figures */
function comparison(figures) {
  const heading = make("tr", {}, ...["Held out", "Before", "After"].map((name) => make("th", {}, name)));
  const lines = figures.map(([name, before, after]) => {
    const [old, now] = [before.toFixed(3), after.toFixed(3)];
    const className = now > old ? "better" : now < old ? "problem" : "";
    return make("tr", {}, make("td", {}, name), make("td", {}, old), make("td", { className }, now));
  });
  return make("table", {}, heading, ...lines);
}

find("#train").onclick = act("POST", "/api/training");
find("#restore").onclick = act("POST", "/api/model/restore");
for (const event of ["pageshow", "focus", "jobstarted"]) addEventListener(event, () => refresh().catch(toast));
