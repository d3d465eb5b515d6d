// The labeller: loads a session, wires its parts together, and keeps the page in step with them.

import { Cursor } from "./cursor.js";
import { editTier, editWords } from "./dialogs.js";
import { Editor } from "./editor.js";
import { Frames } from "./frames.js";
import { Heads } from "./heads.js";
import { keyList, wireKeyboard } from "./keyboard.js";
import { keyTables } from "./keys.js";
import { LaneList } from "./lane-list.js";
import { Lookout } from "./lookout.js";
import { Hint, Marks } from "./marks.js";
import { Overlays } from "./overlays.js";
import { PeoplePanel } from "./people-panel.js";
import { Picture } from "./picture.js";
import { Player } from "./player.js";
import { Review } from "./review.js";
import { Saver } from "./saver.js";
import { SelectionPanel } from "./selection-panel.js";
import { Sheet } from "./sheet.js";
import { Status } from "./status.js";
import { Stills } from "./stills.js";
import { Suggestions } from "./suggestions.js";
import { Timeline } from "./timeline.js";
import { wireTraining } from "./training.js";
import { Transport } from "./transport.js";
import { WordBox } from "./word-box.js";
import { say } from "../live/dom.js";
import { api, find, request, sessionPath, toast } from "../common/api.js";
import { exportMenu } from "../common/export-menu.js";

/** What every part may use. Whatever the user does goes through `run`.
 * @typedef {{path: string, cursor: Cursor, editor: Editor, review: Review, saver: Saver, lookout: Lookout,
 *   run: (action: () => unknown) => void, repaint: () => void}} Page */
/** @typedef {ReturnType<typeof partsOf>} Parts */

const id = new URLSearchParams(location.search).get("id") ?? "";
const path = sessionPath(id);
const PLACE_KEY = `signcam-place/${id}`;
const video = find("video", HTMLVideoElement);

async function open() {
  video.src = `${path}/video.mp4`;
  const marks = new Marks();
  const [saver, suggestions] = [new Saver(id, marks), new Suggestions(path, marks)];
  const asked = api("GET", `${path}/details`);
  const tracks = api("GET", `${path}/tracks`);
  tracks.then(
    ({ sound }) => (find("#mute").hidden = !sound),
    () => {},
  );
  suggestions.refresh();
  const [details, edges] = await Promise.all([
    asked,
    request(`${path}/edges`).then((reply) => reply.arrayBuffer()),
    saver.open(asked),
  ]);
  const frames = new Frames(edges);
  const start = frames.edges[0] && (await tracks).start;
  const player = new Player(video, frames, new Stills(path, frames.count), start);
  const cursor = new Cursor(frames, player, new Sheet(details, marks, suggestions));
  const lookout = new Lookout(video, player);
  /** @type {Page} */
  const page = {
    path,
    cursor,
    editor: new Editor(cursor, lookout),
    review: new Review(cursor),
    saver,
    lookout,
    run,
    repaint,
  };
  const parts = partsOf(page);
  const tables = keyTables(page, parts);
  const keys = () => (parts.heads.correcting ? tables.heads : tables.spans);
  let [painting, listed] = [false, {}];

  function repaint() {
    if (painting) return;
    painting = true;
    requestAnimationFrame(() => {
      if (listed !== keys()) find("#keys").replaceChildren(...keyList((listed = keys()), run));
      document.body.classList.toggle("correcting", parts.heads.correcting);
      const { lanes, people, selection, word, status, transport, timeline, picture } = parts;
      try {
        for (const part of [people, selection, word, status, transport, lanes, timeline, picture]) part.paint();
      } finally {
        painting = false;
      }
    });
  }

  /** @param {() => unknown} action */
  async function run(action) {
    try {
      parts.word.finish();
      repaint();
      await action();
    } catch (error) {
      toast(error instanceof Hint ? error.message : error);
    }
  }

  wireKeyboard(keys, run);
  wireHeader(page, parts);
  for (const source of [cursor, lookout]) source.addEventListener("change", repaint);
  suggestions.addEventListener("scores", repaint);
  addEventListener("beforeunload", (event) => {
    parts.word.finish();
    // A single edit is on its way already.
    if (saver.trouble || saver.refused.length || saver.queue.length > 1) event.preventDefault();
  });
  find("#stage").style.setProperty("--shape", `${details.width / details.height}`);
  find("main").hidden = false;
  keepPlace(page, parts);
}

/** @param {Page} page */
function partsOf(page) {
  const { cursor, saver, repaint } = page;
  const overlays = new Overlays(path, cursor.frames.count, repaint);
  const [heads, word] = [new Heads(page, overlays), new WordBox(page)];
  const lanes = new LaneList(page, () => editTier(page));
  saver.addEventListener("people", () => (overlays.forget(), cursor.sheet.suggestions.refresh()));
  api("GET", `${path}/words`).then(
    ({ words }) => (word.expected = words),
    () => {},
  );
  return {
    heads,
    word,
    lanes,
    timeline: new Timeline(page, lanes, () => word.type()),
    picture: new Picture(page, overlays, heads),
    people: new PeoplePanel(page),
    selection: new SelectionPanel(page),
    status: new Status(page),
    transport: new Transport(page),
  };
}

/** @param {Page} page @param {Parts} parts */
function wireHeader(page, parts) {
  const { cursor, review, saver, run } = page;
  const { details } = cursor.sheet;
  document.title = `${details.title} · signcam`;
  say("title", details.title);
  const session = {
    id,
    get own_tiers() {
      return cursor.sheet.tiers;
    },
  };
  const menu = exportMenu(session, () => (parts.word.finish(), saver.saveAll()));
  find("#tools").append(menu);
  find("#tools").hidden = false;
  review.onfinished = () => {
    toast(`Every moment of ${cursor.lane.tier} is reviewed.`);
    find("summary", HTMLElement, menu).focus();
    menu.open = true;
  };
  find("#expect").onclick = () => run(() => editWords(page, parts.word));
  const search = find("#find", HTMLInputElement);
  search.onkeydown = ({ key }) => {
    if (key === "Enter" && search.value) run(() => toast(review.find(search.value)));
    if (key === "Escape") search.blur();
  };
  wireTraining(page);
}

/** The next visit starts where this one ends. @param {Page} page @param {Parts} parts */
function keepPlace({ cursor }, { lanes }) {
  const { frame = 0, lane, showEmpty = null, muted = false } = JSON.parse(localStorage.getItem(PLACE_KEY) ?? "{}");
  [lanes.showEmpty, video.muted] = [showEmpty, muted];
  cursor.moveTo(lane ?? cursor.lane);
  cursor.player.seek(frame);
  cursor.sheet.dispatchEvent(new Event("change"));
  addEventListener("pagehide", () => {
    const place = { frame: cursor.player.frame, lane: cursor.lane, showEmpty: lanes.showEmpty, muted: video.muted };
    localStorage.setItem(PLACE_KEY, JSON.stringify(place));
  });
}

open().catch((error) => {
  find("#trouble").hidden = false;
  say("trouble-text", error.message);
});
