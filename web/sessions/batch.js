// The one dialog for a batch of videos. Nothing is imported until their labels have been read and shown.

import { api, find, make } from "../common/api.js";
import { arrange, counted, offerWordsFile, refill, showDialog } from "./dom.js";
import { enqueue, sendAll } from "./uploads.js";
import { Video } from "./video.js";

/** @import { Said } from "./understood.js" */

const FEW_VIDEOS = 3;
const FEW_LABELS = 30;
const FEW_STRAYS = 3;
const dialog = find("#import", HTMLDialogElement);
const form = find("form", HTMLFormElement, dialog);
const start = find("#start", HTMLButtonElement);
/** By path. @type {Map<string, File>} */
const files = new Map();
/** @type {Map<string, Video>} */
let videos = new Map();
/** @type {string[]} */
let labels = [];
/** @type {Said} */
const said = { ways: new Map(), people: new Map(), conventions: [], complete: false, changed: update };
let reading = false;

/** @param {string} name */
const field = (name) => find(`#for-all [name=${name}]`, HTMLInputElement);

/** Begins a batch, or adds to the one that is open. @param {[string, File][]} added */
export async function addFiles(added) {
  if (new Map(added).size < added.length)
    throw new Error("Some of those files share a name; drop their folders instead.");
  const all = new Map([...(dialog.open ? files : []), ...added]);
  /** @type {{videos: [string, string | null][], labels: string[], most_bytes: number}} */
  const found = await api("POST", "/api/imports/pairs", { paths: [...all.keys()] });
  if (!found.videos.length && !found.labels.length) throw new Error("There are no videos in that.");
  const fresh = !dialog.open;
  if (fresh) {
    form.reset();
    for (const each of [files, videos, said.ways, said.people]) each.clear();
  }
  for (const [path, file] of all) files.set(path, file);
  labels = found.labels;
  const paired = new Set(found.videos.map(([, label]) => label));
  const spare = labels.filter((label) => !paired.has(label)).slice(0, FEW_LABELS);
  videos = new Map(
    found.videos.map(([path, label]) => {
      const video = videos.get(path) ?? new Video(path, files, said, found.most_bytes, () => leaveOut(path));
      video.offer(labels.length <= FEW_LABELS ? labels : [...(label ? [label] : []), ...spare], label);
      video.unfolded ??= found.videos.length <= FEW_VIDEOS;
      return [path, video];
    }),
  );
  update();
  if (fresh) showDialog(dialog);
}

/** @param {string} path */
function leaveOut(path) {
  videos.delete(path);
  files.delete(path);
  update();
  find("#add").focus();
}

function update() {
  said.conventions = field("conventions")
    .value.split(",")
    .map((each) => each.trim())
    .filter(Boolean);
  said.complete = field("complete").checked;
  const all = [...videos.values()];
  arrange(
    find("#videos"),
    all.map((video) => video.element),
  );
  for (const video of all) video.show();
  for (const each of form.querySelectorAll(".for-labels"))
    each.toggleAttribute("hidden", !all.some((video) => video.labels));
  showStrays(all);
  const [ready, unread] = [all.filter((video) => !video.problem).length, all.some((video) => video.unread)];
  find("#import-heading").textContent = all.length ? `Import ${counted(all.length, "video")}` : "Import";
  start.textContent = unread
    ? "Reading the labels…"
    : ready < all.length
      ? `Import ${ready} of ${all.length}`
      : "Import";
  start.ariaDisabled = `${unread || !ready}`;
  if (unread && !reading) readNext();
}

async function readNext() {
  reading = true;
  await [...videos.values()].find((video) => video.unread)?.read();
  reading = false;
  if (dialog.open) update();
}

/** Label files that go with no video. One table may cover them all. @param {Video[]} all */
function showStrays(all) {
  const used = new Set(all.map((video) => video.labelsPath));
  const strays = labels.filter((label) => !used.has(label));
  const bare = all.filter((video) => !video.labels);
  const lines = strays.slice(0, FEW_STRAYS).map((path) => {
    const use = make("button", { type: "button" }, "Use it for all without labels");
    use.onclick = () => {
      for (const video of bare) video.choose(path);
      update();
    };
    const text = all.length ? `${path} goes with no video, so it is not used. ` : `Add the video that ${path} is for.`;
    return make("p", { className: "warning" }, text, bare.length > 1 ? use : "");
  });
  const more = strays.length - FEW_STRAYS;
  refill(find("#strays"), [
    ...lines,
    more > 0 ? make("p", { className: "warning" }, `${counted(more, "more label file")} likewise.`) : "",
  ]);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  update();
  if (start.ariaDisabled === "true") return;
  const fields = new FormData(form);
  for (const video of videos.values())
    enqueue(video.path, video.problem ? `Not imported. ${video.problem}` : video.order(fields));
  dialog.close();
  sendAll();
});
field("conventions").onchange = field("complete").onchange = update;
offerWordsFile(form);
