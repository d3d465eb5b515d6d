// The labeller: loads a session, wires its parts together, and keeps the page in step with them.

import { exportMenu } from "../common/export-menu.js";
import { confirmed, Editor, Hint } from "./editor.js";
import { Frames } from "./frames.js";
import { actionFor, keyList, keyTables } from "./keys.js";
import { Marks } from "./marks.js";
import { Picture } from "./picture.js";
import { Player } from "./player.js";
import { Saver } from "./saver.js";
import { Stills } from "./stills.js";
import { Timeline } from "./timeline.js";
import { say } from "../live/dom.js";
import { api, clock, find, request, sessionPath, toast } from "../common/api.js";

/** @import { Item } from "./editor.js" */

const id = new URLSearchParams(location.search).get("id") ?? "";
const path = sessionPath(id);
const PLACE_KEY = `signcam-place/${id}`;
const video = find("video", HTMLVideoElement);
const word = find("#word", HTMLInputElement);
const speed = find("#speed", HTMLSelectElement);
const marks = new Marks();
const saver = new Saver(id, marks);

/** @param {Item | null | undefined} item */
function kindOf(item) {
  if (!item) return { kind: "none", name: "Unreviewed" };
  if (confirmed(item))
    return item.spelling ? { kind: "spelling", name: "Fingerspelling" } : { kind: "other", name: "Not fingerspelling" };
  return {
    kind: "suggested",
    name: "confidence" in item ? `Suggested, ${Math.round(100 * item.confidence)}%` : "The model is unsure",
  };
}

function showSaving() {
  const { queue, trouble, stuck } = saver;
  const count = `${queue.length} ${queue.length === 1 ? "edit" : "edits"}`;
  say("saving", trouble ? "Not saved" : queue.length ? "Saving…" : "Saved");
  find("#saving").classList.toggle("problem", !!trouble);
  find("#trouble").hidden = !trouble;
  find("#keep-mine").hidden = trouble?.status !== 409;
  find("#drop-mine").hidden = !stuck;
  const edit = queue[0]?.add[0] ?? queue[0]?.remove[0];
  const place = edit ? clock("time" in edit ? edit.time : edit.start, 1) : "";
  const outlook = stuck
    ? `Your edit at ${place} is not saved.`
    : `This browser keeps your ${count} and will save when it can.`;
  say("trouble-text", trouble ? `${trouble.message} ${outlook}` : "");
}

/** @param {Editor} editor */
function showProgress({ frames, pending }) {
  const unreviewed = marks
    .unreviewed({ start: 0, end: frames.duration })
    .reduce((sum, gap) => sum + gap.end - gap.start, 0);
  const spelled = marks.spans.filter((span) => span.spelling).length;
  say(
    "progress",
    `${Math.floor(100.001 * (1 - unreviewed / frames.duration))}% labelled · ${spelled} spelled · ${pending.length} to review`,
  );
}

/** @param {Editor} editor */
function showPlace(editor) {
  const { frames, player, target } = editor;
  const here = editor.at(player.shown);
  say("time", clock(frames.edges[player.frame], 3));
  say("frame", `frame ${player.frame}`);
  say("play", player.playing ? "Pause" : "Play");
  say(
    "verdict",
    editor.markedFrom !== null
      ? "Marking: M ends it, X ends it as not"
      : (confirmed(here) && here.text) || kindOf(here).name,
  );
  find("#stage").dataset.kind = editor.markedFrom !== null ? "suggested" : kindOf(here).kind;
  find("#stage").dataset.frame = `${player.shown}`;
  find("#selection").dataset.kind = kindOf(target).kind;
  say("kind", target ? kindOf(target).name : "Nothing selected");
  const length = target ? frames.after(target.end) - frames.after(target.start) : 0;
  say(
    "range",
    target ? `${clock(target.start, 3)} – ${clock(target.end, 3)} · ${length} frames` : "N goes to the next suggestion",
  );
  word.disabled = !target;
  if (document.activeElement !== word) word.value = confirmed(target) ? target.text : "";
}

/** The word belongs to the span that was the target when typing began. @param {Editor} editor @param {() => void} repaint */
function wireWord(editor, repaint) {
  /** @type {{item: Item | null | undefined, text: string}} */
  let typing = { item: null, text: "" };
  word.onfocus = () => {
    typing = { item: editor.target, text: word.value };
    editor.select(editor.target ?? null);
  };
  word.onblur = () => {
    const text = word.value.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").trim();
    if (typing.item && word.value !== typing.text) editor.name(typing.item, text);
    typing.item = null;
    repaint();
  };
  word.onkeydown = (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    if (event.key === "Escape") word.value = typing.text;
    word.blur();
  };
  addEventListener("beforeunload", (event) => {
    word.blur();
    if (saver.trouble || saver.queue.length > 1) event.preventDefault(); // a single edit is on its way already
  });
}

async function open() {
  video.src = `${path}/video.mp4`;
  const [session, packed] = await Promise.all([
    api("GET", path),
    request(`${path}/timeline`).then((reply) => reply.arrayBuffer()),
    saver.open(),
  ]);
  const frames = new Frames(packed);
  const player = new Player(video, frames, new Stills(path, frames.count));
  const suggestions = session.suggestions.map((/** @type {number[]} */ [start, end, confidence]) => ({
    start,
    end,
    confidence,
  }));
  const editor = new Editor(frames, player, marks, suggestions);
  const timeline = new Timeline(find("#timeline", HTMLCanvasElement), editor, repaint);
  const picture = new Picture(find("#overlay", HTMLCanvasElement), video, editor, path, session, repaint);
  const tables = keyTables(editor, timeline, picture, { typeWord, changeSpeed });
  const keys = () => (picture.correcting ? tables.heads : tables.spans);
  let [painting, listed] = [false, {}];

  function repaint() {
    if (painting) return;
    painting = true;
    requestAnimationFrame(() => {
      if (listed !== keys()) find("#keys").replaceChildren(...keyList((listed = keys()), run));
      document.body.classList.toggle("correcting", picture.correcting);
      showPlace(editor);
      timeline.paint();
      painting = false;
      picture.paint();
    });
  }

  /** @param {() => unknown} action */
  function run(action) {
    try {
      action();
    } catch (error) {
      toast(error instanceof Hint ? error.message : error);
    }
    repaint();
  }

  function typeWord() {
    if (!confirmed(editor.target)) editor.judge(true);
    showPlace(editor);
    word.focus();
    word.select();
  }

  /** @param {number} steps */
  function changeSpeed(steps) {
    speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + steps, speed.length - 1));
    video.playbackRate = video.defaultPlaybackRate = Number(speed.value);
  }

  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const control = target instanceof HTMLElement && target.matches("a, button, summary, input, select");
    if (
      target === word ||
      (control && (key === " " || key === "Enter" || (target === speed && key.startsWith("Arrow"))))
    )
      return;
    const action = actionFor(keys(), event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || !/^[ m]$|^Enter$/i.test(key)) run(action);
  });
  // After a click, the keys go back to the labeller.
  addEventListener("click", ({ detail }) => {
    const focused = document.activeElement;
    if (detail && focused instanceof HTMLElement && focused !== word && focused !== speed) focused.blur();
  });
  speed.onchange = () => (changeSpeed(0), speed.blur());
  find("#play").onclick = () => run(() => editor.togglePlay());
  find("#accept").onclick = () => run(() => editor.judge(true));
  find("#reject").onclick = () => run(() => editor.judge(false));
  const playOnJump = find("#play-on-jump", HTMLInputElement);
  (playOnJump.onchange = () => (editor.playOnJump = playOnJump.checked))();
  wireWord(editor, repaint);
  editor.addEventListener("change", repaint);
  marks.addEventListener("change", () => showProgress(editor));
  new ResizeObserver(repaint).observe(find("#overlay"));
  new ResizeObserver(repaint).observe(find("#timeline"));

  document.title = `${session.title} · signcam`;
  say("title", [session.title, session.signer].filter(Boolean).join(" · "));
  say("length", `/ ${clock(frames.duration)}`);
  find("#stage").style.setProperty("--shape", `${session.width / session.height}`);
  find("#saving").after(
    exportMenu(session, () => saver.flush().then(() => saver.trouble && Promise.reject(saver.trouble))),
  );
  find("main").hidden = false;
  player.seek(Number(localStorage.getItem(PLACE_KEY)) || 0);
  addEventListener("pagehide", () => localStorage.setItem(PLACE_KEY, `${player.frame}`));
  showProgress(editor);
  showSaving();
}

saver.addEventListener("change", showSaving);
find("#keep-mine").onclick = () => saver.resolve(true);
find("#drop-mine").onclick = () => saver.resolve(false);
video.onerror = () => {
  if (find("main").hidden) return;
  toast(new Error("The video could not be loaded. Labels are not affected."));
  setTimeout(() => video.load(), 3000); // the server may come back
};
open().catch((error) => {
  find("#trouble").hidden = false;
  say("trouble-text", error.message);
});
