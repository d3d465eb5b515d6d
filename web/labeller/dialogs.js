// The dialogs for a tier and for the words to expect.

import { oneLine, show } from "./form.js";
import { Hint } from "./marks.js";
import { counted } from "./wording.js";
import { api, find, toast } from "../common/api.js";

/** @import { Page } from "./main.js" */
/** @import { WordBox } from "./word-box.js" */

/** @param {Page} page */
export function addTier(page) {
  const { cursor } = page;
  askTier(page, "", async (tier) => {
    if (cursor.sheet.tiers.includes(tier)) throw new Error(`There is a tier called “${tier}” already.`);
    await confirmed(page, () => cursor.sheet.marks.edit([], [{ tier, locked: false }]));
    cursor.moveTo({ ...cursor.lane, tier });
    toast("Mark a few examples with M, confirm stretches without any with G, then press Train.");
  });
}

/** Rename or remove the cursor's tier, with everyone's labels on it. @param {Page} page */
export function editTier(page) {
  const { cursor } = page;
  const { sheet, lane } = cursor;
  const { marks } = sheet;
  sheet.needUnlocked(lane.tier);
  const index = marks.tiers.findIndex((entry) => entry.tier === lane.tier);
  if (index < 0) throw new Hint(`“${lane.tier}” comes with the model, so it keeps its name.`);
  askTier(page, lane.tier, async (tier, isRemoving) => {
    const entries = marks.tiers.slice(index); // those after it are added again, to keep their order
    const labels = marks.lanes.filter(([first]) => first.tier === lane.tier).flat();
    if (isRemoving) {
      marks.edit([...entries, ...labels], entries.slice(1));
      return toast(`“${lane.tier}” is removed, with its ${counted(labels.length, "label")}. Ctrl+Z brings it back.`);
    }
    if (tier === lane.tier) return;
    if (sheet.tiers.includes(tier) && !sheet.entryFor(tier).length)
      throw new Error(`There is a tier called “${tier}” already.`);
    const renamed = [{ tier, locked: false }, ...entries.slice(1), ...labels.map((label) => ({ ...label, tier }))];
    await confirmed(page, () => marks.edit([...entries, ...labels], renamed)).catch((error) => {
      cursor.moveTo(lane);
      throw error;
    });
    cursor.moveTo({ ...lane, tier });
  });
}

/** @param {Page} page @param {WordBox} wordBox */
export async function editWords({ path, cursor }, wordBox) {
  const dialog = find("#words-dialog", HTMLDialogElement);
  const [text, file] = [find("textarea", HTMLTextAreaElement, dialog), find("[type=file]", HTMLInputElement, dialog)];
  [text.value, file.value] = [(await api("GET", `${path}/words`)).words.join("\n"), ""];
  file.onchange = async () => {
    try {
      text.value = new TextDecoder("utf-8", { fatal: true }).decode(await file.files?.[0].arrayBuffer());
      find(".problem", HTMLElement, dialog).textContent = "";
    } catch {
      find(".problem", HTMLElement, dialog).textContent =
        "That file is not UTF-8 text; save it again with the encoding UTF-8.";
    }
  };
  show(dialog, async () => {
    await api("PATCH", path, { words: text.value });
    wordBox.expected = (await api("GET", `${path}/words`)).words;
    toast(`The suggestions are being read again, with ${counted(wordBox.expected.length, "word")} to expect.`);
    cursor.sheet.suggestions.refresh();
  });
}

/** @param {Page} page @param {string} tier Empty for a new one.
 * @param {(name: string, isRemoving: boolean) => Promise<void>} submit */
function askTier({ cursor }, tier, submit) {
  const dialog = find("#tier-dialog", HTMLDialogElement);
  const [name, remove] = [find("input", HTMLInputElement, dialog), find("[value=remove]", HTMLButtonElement, dialog)];
  find("h2", HTMLElement, dialog).textContent = tier ? "Rename the tier" : "Add a tier";
  const count = cursor.sheet.marks.lanes.filter(([first]) => first.tier === tier).flat().length;
  Object.assign(remove, { hidden: !tier, textContent: `Remove it, with ${counted(count, "label")}` });
  name.value = tier;
  show(dialog, (button) => submit(oneLine(name.value), button === remove));
  name.select();
}

/** Make an edit that only the server can judge, and take it back if that refuses.
 * @param {Page} page @param {() => void} edit */
async function confirmed({ saver }, edit) {
  const before = saver.refused.length;
  edit();
  await saver.flush();
  const refused = saver.refused[before];
  if (!refused) return;
  saver.drop([refused]);
  throw refused.reason;
}
