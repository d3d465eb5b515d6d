// Keeps the page up to date with the server, and says so when that is away.

import { find, Refusal } from "../common/api.js";
import { refreshJobs, runningJobs } from "./activity.js";
import "./dropped.js";
import { refreshLibrary } from "./library.js";
import { refreshModels } from "./models.js";
import { refreshTrash } from "./trash.js";

const BUSY_MS = 500;
const IDLE_MS = 2000;
const away = find("#away");
/** Whether the lists may be out of date; the jobs are asked for in any case. */
let stale = true;
let [asking, again, timer] = [false, false, 0];

async function refreshLists() {
  stale = false;
  const [changing] = await Promise.all([refreshLibrary(), refreshTrash(), refreshModels()]);
  stale ||= changing;
}

/** One at a time, so that an older answer never follows a newer. */
async function refresh() {
  again = asking;
  if (asking) return;
  asking = true;
  clearTimeout(timer);
  const answers = await Promise.allSettled([stale && refreshLists(), refreshJobs().then((news) => news && catchUp())]);
  const error = answers.find((answer) => answer.status === "rejected")?.reason;
  const waiting = runningJobs() ? " Its imports go on when it starts again; exports and training do not." : "";
  away.hidden = !error;
  if (error)
    [stale, away.textContent] = [true, error.message + (error instanceof Refusal && !error.status ? waiting : "")];
  asking = false;
  timer = setTimeout(refresh, again ? 0 : runningJobs() && !error ? BUSY_MS : IDLE_MS);
}

function catchUp() {
  stale = true;
  refresh();
}

for (const event of ["changed", "focus", "recordingchange"]) addEventListener(event, catchUp);
addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("storage", () => (stale = true));
addEventListener("jobstarted", refresh);
document.body.inert = false; // until now, a click would have been lost
refresh();
