// Brings in dropped or chosen files. A label file goes with the video of the same name, or with the only video.

import { ask, find, make, refusalFrom, request, toast } from "../common/api.js";

const LABELS = /\.(eaf|csv|tsv|txt|vtt|srt)$/i;
const MAX_BYTES = 16 * 2 ** 30;
const chooser = find("#files", HTMLInputElement);
const dialog = find("#import", HTMLDialogElement);
let uploads = 0;

/** @param {File} file */
const stem = (file) => file.name.replace(/\.[^.]*$/, "");

/** @param {File[]} files */
async function importFiles(files) {
  const labels = files.filter((file) => LABELS.test(file.name));
  const videos = files.filter((file) => !labels.includes(file));
  const paired = videos.map((video) =>
    files.length === 2 ? labels[0] : labels.find((file) => stem(file) === stem(video)),
  );
  const stray = labels.find((file) => !paired.includes(file));
  if (stray)
    throw new Error(
      `Drop ${stray.name} together with its video, and give the two the same name if there are more files.`,
    );
  for (const [index, video] of videos.entries()) {
    if (video.size > MAX_BYTES) throw new Error(`${video.name} is over 16 GB; bring it in with signcam import.`);
    const form = await describe(video, paired[index]);
    if (form) upload(form, video).catch(toast);
  }
}

/** The labels are checked first, so that a question about tiers does not wait for a long upload.
 * @param {File} video @param {File | undefined} labels */
async function describe(video, labels) {
  let tiers = null;
  if (labels) {
    const body = new FormData();
    body.set("upload_name", video.name);
    body.set("labels", labels);
    ({ tiers } = await (await request("/api/imports", { method: "POST", body })).json());
  }
  const options = Object.entries(tiers ?? {}).map(([value, count]) => make("option", { value }, `${value} (${count})`));
  const tier = find("[name=tier]", HTMLSelectElement, dialog);
  tier.replaceChildren(make("option", { value: "" }, "Choose…"), ...options);
  tier.disabled = find("#tier").hidden = !tiers;
  for (const box of dialog.querySelectorAll("label.check")) {
    box.toggleAttribute("hidden", !labels);
    find("input", HTMLInputElement, box).checked = false;
  }
  find("p", HTMLElement, dialog).textContent = labels ? `${video.name}, with labels from ${labels.name}` : video.name;
  const form = await ask(dialog, { title: stem(video).slice(0, 200) });
  if (labels) form?.set("labels", labels);
  return form;
}

/** @param {FormData} form @param {File} video */
async function upload(form, video) {
  form.set("video", video);
  const sending = new XMLHttpRequest(); // fetch does not report an upload's progress
  const bar = make("progress", { value: 0 });
  const cancel = make("button", { onclick: () => sending.abort() }, "Cancel");
  const row = make("section", { className: "job panel" }, make("strong", {}, `Uploading ${video.name}`), bar, cancel);
  find("#jobs").after(row);
  sending.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  sending.open("POST", "/api/imports");
  sending.send(form);
  uploads++;
  const aborted = await new Promise((resolve) => {
    sending.onabort = () => resolve(true);
    sending.onloadend = () => resolve(false);
  });
  uploads--;
  row.remove();
  if (!aborted && sending.status !== 202) throw refusalFrom(sending.status, sending.responseText);
  dispatchEvent(new Event("jobstarted"));
}

find("#choose").onclick = () => chooser.click();
chooser.onchange = () => {
  importFiles([...(chooser.files ?? [])]).catch(toast);
  chooser.value = "";
};
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", !!event.dataTransfer?.types.includes("Files"));
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (!dialog.open) importFiles([...(event.dataTransfer?.files ?? [])]).catch(toast);
});
addEventListener("beforeunload", (event) => uploads && event.preventDefault());
