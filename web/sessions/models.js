// Which model is in use, the choice of another, and what a training came to.

import { api, find, make } from "../common/api.js";
import { action, button, dated, line, refill, showDialog } from "./dom.js";

/** @typedef {{name: string, tiers: string[], trained?: string, file?: string, problem?: string}} Model */
/** @typedef {{tier: string, rows: [string, number, number][], new: boolean, passed: boolean, verdict: string}} Tested */
/** @typedef {{model: string, adopted: boolean, in_use: string | null, tiers: Tested[], notes: string[]}} Trained */

const dialog = find("#models", HTMLDialogElement);
let listed = "";

/** @param {string} model */
const adopt = (model) => api("POST", "/api/model/adopt", { model });

export async function refreshModels() {
  /** @type {{models: Model[], in_use: string, restorable: boolean}} */
  const state = await api("GET", "/api/models");
  if (listed === (listed = JSON.stringify(state))) return;
  const { models, in_use: inUse, restorable } = state;
  const model = models.find(({ name }) => name === inUse) ?? { name: inUse, tiers: [] };
  find("#model").replaceChildren(`In use: ${titleOf(model)}`, model.problem ? line(model.problem, "problem") : "");
  const restore = find("#restore");
  if (!restorable && restore === document.activeElement) find("#train").focus();
  restore.hidden = !restorable;
  restore.onclick = action(() => api("POST", "/api/model/restore", { leaving: inUse }));
  find("#choose-model").hidden = models.length < 2;
  refill(
    find("ul", HTMLElement, dialog),
    models.map((each) => row(each, each === model)),
  );
}

/** @param {Model} model */
function titleOf({ name, trained, file }) {
  if (file) return `${file.split(/[\\/]/).at(-1)}, which signcam was started with`;
  return name === "shipped" ? "the shipped model" : `your model of ${dated(trained)}`;
}

/** @param {Model} model @param {boolean} inUse */
function row(model, inUse) {
  const { name, file, tiers, problem } = model;
  const title = titleOf(model).replace(/^(the|your) /, (word) => word[0].toUpperCase() + word.slice(1));
  const about =
    problem ?? [`Trained on ${tiers.join(", ")}`, file ?? (name === "shipped" ? "" : name)].filter(Boolean).join(" · ");
  const text = make("span", {}, title, make("small", { className: problem ? "problem" : "muted" }, about));
  const choice = inUse
    ? make("strong", { className: "better" }, "In use")
    : problem
      ? ""
      : button("Use", () => adopt(name));
  return make("li", {}, text, choice);
}

/** @param {Trained} outcome @param {string | null} inUse */
export function describeTraining({ model, adopted, in_use: partly, tiers, notes }, inUse) {
  const [all, some] = [inUse === model, inUse !== null && inUse === partly];
  const passed = tiers.filter((each) => each.passed).map((each) => each.tier);
  const state = all ? "It is in use." : some ? `It is in use for ${passed.join(", ")} alone.` : "It is not in use.";
  const name = adopted ? "Use it" : some ? "Use all of it anyway" : "Use it anyway";
  return {
    lines: [
      line(state, all || some ? "better" : "warning"),
      ...tiers.flatMap((each) => [each.rows.length ? figures(each) : "", line(each.verdict, "muted")]),
      ...notes.filter((note) => !tiers.some((each) => each.verdict === note)).map((note) => line(note, "warning")),
    ],
    actions: all ? [] : [button(name, () => adopt(model))],
  };
}

/** A tier that nothing suggested has no figures before. @param {Tested} tested */
function figures({ tier, rows, new: isNew }) {
  const heading = make("tr", {}, ...[tier, "Before", "After"].map((name) => make("th", {}, name)));
  const lines = rows.map(([name, ...values]) => {
    const [before, after] = values.map((value) => value.toFixed(3));
    const gain = isNew ? 0 : (Number(after) - Number(before)) * (/error/i.test(name) ? -1 : 1);
    const className = gain > 0 ? "better" : gain < 0 ? "problem" : "";
    return make("tr", {}, make("td", {}, name), make("td", {}, isNew ? "–" : before), make("td", { className }, after));
  });
  return make("table", {}, heading, ...lines);
}

find("#choose-model").onclick = () => showDialog(dialog);
