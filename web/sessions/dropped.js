// Takes the files that are dropped anywhere on the page or chosen, with all that is in and below a folder.

import { find } from "../common/api.js";
import { addFiles } from "./batch.js";
import { complain } from "./dom.js";

const hint = find("#drop");
/** A drag enters the next element before it leaves the last. */
let depth = 0;

/** @param {FileSystemEntry} entry @returns {AsyncGenerator<[string, File]>} */
async function* filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    yield [entry.fullPath.replace(/^\//, ""), file];
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const read = () =>
    /** @type {Promise<FileSystemEntry[]>} */ (new Promise((resolve, reject) => reader.readEntries(resolve, reject)));
  for (let some; (some = await read()).length;)
    for (const inner of some) if (!inner.name.startsWith(".")) yield* filesIn(inner);
}

/** @param {DataTransfer} transfer */
async function take(transfer) {
  // The items are gone once the event has been handled.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {[string, File][]} */
  const files = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) for await (const found of filesIn(entry)) files.push(found);
    else if (file) files.push([file.name, file]);
  }
  await addFiles(files);
}

/** Unless both entering and moving are cancelled, the browser opens the file itself. @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  depth = event.type === "drop" ? 0 : Math.max(depth + ({ dragenter: 1, dragleave: -1 }[event.type] ?? 0), 0);
  hint.hidden = !depth;
  if (event.type === "drop") take(event.dataTransfer).catch(complain);
}

for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"]))
  addEventListener(type, onDrag);
for (const [opener, selector] of [
  ["#choose", "#files"],
  ["#add", "#files"],
  ["#choose-folder", "#folder"],
]) {
  const chooser = find(selector, HTMLInputElement);
  find(opener).onclick = () => chooser.click();
  chooser.onchange = () => {
    addFiles([...(chooser.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file])).catch(complain);
    chooser.value = "";
  };
}
