// What the page calls spans and marks.

import { isLabel } from "./mark-set.js";
import { isSuggestion } from "./suggestions.js";
import { clock } from "../common/api.js";

/** @import { Item } from "./cursor.js" */
/** @import { Mark } from "./mark-set.js" */
/** @import { Sheet } from "./sheet.js" */
/** @import { Range } from "./spans.js" */
/** @import { Suggestion } from "./suggestions.js" */

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Range} range */
export const timesOf = ({ start, end }) => `${clock(start, 3)} – ${clock(end, 3)}`;

/** @param {Suggestion} span @param {Sheet} sheet */
export const isUnsure = ({ reading }, sheet) => !!reading?.word && reading.confidence < sheet.details.sure;

/** @param {Suggestion} span @param {Sheet} sheet */
export const captionOf = (span, sheet) =>
  span.reading?.word ? span.reading.word + (isUnsure(span, sheet) ? "?" : "") : percent(span.confidence);

/** `kind` sets its look, `name` says what it is, and `word` is what it holds.
 * @param {Item | null | undefined} item @param {Sheet} sheet */
export function describe(item, sheet) {
  if (!item) return { kind: "none", name: "Unreviewed", word: "" };
  if (isLabel(item)) {
    const [kind, name] = item.present ? ["present", "Confirmed"] : ["absent", `Not ${item.tier}`];
    return { kind, name, word: item.text };
  }
  if (!isSuggestion(item)) {
    return { kind: "none", name: item.why === "unsure" ? "The model is unsure" : "Unreviewed stretch", word: "" };
  }
  const [{ reading }, unsure] = [item, isUnsure(item, sheet)];
  const word = reading?.word ? ` · ${unsure ? "unsure word" : "word"}, ${percent(reading.confidence)}` : "";
  const name = `Suggested, ${percent(item.confidence)}${word}`;
  return { kind: unsure ? "unsure" : "suggested", name, word: reading?.word ?? "" };
}

/** One side of a clash, in a line. @param {Mark[]} marks @param {Sheet} sheet */
export function listOf(marks, sheet, most = 4) {
  const lines = marks.slice(0, most).map((mark) => {
    if (isLabel(mark)) {
      const word = mark.text && `“${mark.text.slice(0, 40)}” `;
      return `${word}${mark.present ? "" : "not "}${sheet.nameOf(mark)} at ${timesOf(mark)}`;
    }
    if ("box" in mark) return `a head box at ${clock(mark.time, 3)}, from x ${mark.box[0]}, y ${mark.box[1]}`;
    if ("tier" in mark) return `the tier “${mark.tier}”`;
    return `person ${mark.person}: ${mark.name || "no name"}, hand ${mark.hand}${mark.ignored ? ", ignored" : ""}`;
  });
  return [...lines, ...(marks.length > most ? [`${marks.length - most} more`] : [])].join("; ") || "nothing";
}
