// Trains on the labels of every session without leaving this one. The new suggestions come by themselves.

import { percent } from "./wording.js";
import { say } from "../live/dom.js";
import { api, find } from "../common/api.js";

/** @import { Page } from "./main.js" */
/** @typedef {{model: string, adopted: boolean, notes: string[]}} Outcome */
/** @typedef {{id: string, kind: string, progress: number | null, outcome: Outcome | null, error: string | null}} Job */

const POLL_MS = 500;

/** @param {Page} page */
export function wireTraining({ saver, cursor, run }) {
  const [button, adopt] = [find("#train", HTMLButtonElement), find("#adopt", HTMLButtonElement)];
  const notice = find("#trained");

  async function train() {
    Object.assign(button, { disabled: true, textContent: "Training…" });
    notice.hidden = true;
    try {
      await saver.saveAll();
      const job = await ended((await api("POST", "/api/training")).id);
      if (job) tell(job);
    } finally {
      Object.assign(button, { disabled: false, textContent: "Train" });
      cursor.sheet.suggestions.refresh();
    }
  }

  /** Nothing, if it was cancelled. @param {string} id */
  async function ended(id) {
    for (;;) {
      /** @type {Job | undefined} */
      const job = (await api("GET", "/api/jobs")).jobs.find((/** @type {Job} */ each) => each.id === id);
      if (!job || job.outcome || job.error) return job;
      button.textContent = `Training ${percent(job.progress ?? 0)}`;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** @param {Job} job */
  function tell({ outcome, error }) {
    const use = outcome?.adopted ? "Your model is in use." : "What did worse, or could not be tested, is not in use.";
    say("trained-text", error ?? [use, ...(outcome?.notes ?? [])].join(" "));
    [notice.hidden, adopt.hidden] = [false, !outcome || outcome.adopted];
    adopt.onclick = () =>
      run(async () => {
        await api("POST", "/api/model/adopt", { model: outcome?.model });
        notice.hidden = true;
        cursor.sheet.suggestions.refresh();
      });
  }

  button.onclick = () => run(train);
  find("#trained .close").onclick = () => (notice.hidden = true);
}
