// Tells the user how things stand: what is saved, what the session lacks, how far they are, and what comes next.

import { FINGERSPELLING, isLabel } from "./mark-set.js";
import { counted, listOf, percent } from "./wording.js";
import { say } from "../live/dom.js";
import { clock, find } from "../common/api.js";

/** @import { Page } from "./main.js" */

export class Status {
  #page;
  #isStale = true;
  #tier = "";

  /** @param {Page} page */
  constructor(page) {
    const { saver, cursor, run } = (this.#page = page);
    cursor.sheet.addEventListener("change", () => ((this.#isStale = true), this.#showSaving()));
    saver.addEventListener("change", () => this.#showSaving());
    find("#keep-mine").onclick = () => run(() => saver.keepMine());
    find("#drop-mine").onclick = () => run(() => saver.drop(saver.due));
    find("#show-clash").onclick = () => run(() => this.#goToClash());
    find("#next-step").onclick = () => run(() => page.review.next());
    this.#showSaving();
  }

  paint() {
    const { lane } = this.#page.cursor;
    if (!this.#isStale && lane.tier === this.#tier) return;
    [this.#isStale, this.#tier] = [false, lane.tier];
    this.#showProgress();
    this.#showNotes();
  }

  #showSaving() {
    const { saver, cursor } = this.#page;
    const { queue, trouble, due, clash } = saver;
    const isUnsaved = !!trouble || due.length > 0;
    say("saving", isUnsaved ? "Not saved" : queue.length ? "Saving…" : "Saved");
    find("#saving").classList.toggle("problem", isUnsaved);
    find("#trouble").hidden = !isUnsaved;
    find("#keep-mine").hidden = find("#show-clash").hidden = find("#theirs-line").hidden = !clash;
    find("#drop-mine").hidden = find("#versions").hidden = !due.length;
    const waiting = `This browser keeps your ${counted(queue.length, "edit")} and will save when it can.`;
    say("trouble-text", due[0]?.reason.message ?? (trouble ? `${trouble.message} ${waiting}` : ""));
    say("mine", listOf(clash?.mine ?? due[0]?.edits[0].add ?? [], cursor.sheet));
    say("theirs", listOf(clash?.theirs ?? [], cursor.sheet));
  }

  #goToClash() {
    const { saver, cursor } = this.#page;
    const marks = [...(saver.clash?.mine ?? []), ...(saver.clash?.theirs ?? [])];
    if (marks.length)
      cursor.reveal({ add: marks.toSorted((a, b) => Number(isLabel(b)) - Number(isLabel(a))), remove: [] });
  }

  #showProgress() {
    const { review, cursor } = this.#page;
    const { share, spans, pending, leftS, isFinished } = review.tally();
    const found = cursor.lane.tier === FINGERSPELLING ? `${spans} spelled` : counted(spans, "span");
    const left = pending ? `${pending} to review` : leftS ? `${clock(Math.ceil(leftS))} to watch` : "finished";
    say("progress", `${leftS ? Math.min(Math.floor(100.001 * share), 99) : 100}% labelled · ${found} · ${left}`);
    say("next-name", pending ? "Next suggestion" : leftS ? "Watch what is left" : "Export");
    find("#next-step").classList.toggle("finished", isFinished);
  }

  #showNotes() {
    const { sheet, lane } = this.#page.cursor;
    const { version, progress, problem, people, tiers } = sheet.suggestions;
    const hasHands = [...people.values()].some((presence) => presence.hands_s > 0);
    const isUntrained = version && !tiers.includes(lane.tier) && !sheet.isLocked(lane.tier);
    const notes = [
      sheet.details.damage,
      problem,
      version &&
        !hasHands &&
        `No ${people.size ? "hands were" : "people or hands were"} found, so there is no fingerspelling to suggest.`,
    ];
    find("main").ariaBusy = `${!problem && (!version || progress !== null)}`;
    say("notes", notes.filter(Boolean).join(" "));
    const advice = isUntrained
      ? "For suggestions on this tier, mark examples (M) and stretches without any (G), then Train."
      : "";
    say("working", progress === null ? advice : `Working out the suggestions: ${percent(progress)}`);
  }
}
