// A session's Export menu. Spans download at once; boxes and video are made by a job first.

import { api, make, request, sessionPath, toast } from "./api.js";

const FORMATS = {
  eaf: "ELAN",
  csv: "CSV",
  vtt: "WebVTT captions",
  txt: "Head boxes (MOT)",
  mp4: "Video with overlays",
};

/**
 * @param {{id: string}} session
 * @param {() => Promise<unknown>} [before] Runs first; it rejects to call the export off.
 */
export function exportMenu({ id }, before) {
  const summary = make("summary", { className: "button" }, "Export");
  const items = Object.entries(FORMATS).map(([format, name]) => {
    const item = make("button", { value: format }, name, make("span", { className: "muted" }, `.${format}`));
    item.onclick = () =>
      start(format)
        .catch(toast)
        .finally(() => (summary.textContent = "Export"));
    return item;
  });
  const video = make("a", { href: `${sessionPath(id)}/video.mp4`, download: "" }, "Clean video");
  video.append(make("span", { className: "muted" }, ".mp4"));
  const menu = make("details", { className: "menu" }, summary, make("div", { className: "panel" }, ...items, video));

  /** @param {string} format */
  async function start(format) {
    await before?.();
    if (format !== "txt" && format !== "mp4") {
      const path = `${sessionPath(id)}/export.${format}`;
      await request(path, { method: "HEAD" });
      return download(path);
    }
    const started = await api("POST", "/api/exports", { session: id, format });
    dispatchEvent(new Event("jobstarted"));
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 500));
      const { jobs } = await api("GET", "/api/jobs");
      const job = jobs.find((/** @type {{id: string}} */ each) => each.id === started.id);
      if (!job) return;
      if (job.error) throw new Error(job.error);
      if (job.outcome) return download(`/api/jobs/${job.id}/file`);
      summary.textContent = `Export ${Math.round(100 * job.progress)}%`;
    }
  }
  return menu;
}

/** @param {string} href */
const download = (href) => make("a", { href, download: "" }).click();

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (target !== menu.firstElementChild) menu.removeAttribute("open");
  }
});
