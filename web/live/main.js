// The live page: joins the link to the overlay, the strip and the panels.

import { element, say } from "./dom.js";
import { History } from "./history.js";
import { connectSwitches, listenToKeys } from "./keys.js";
import { Link } from "./link.js";
import { Meters } from "./meters.js";
import { notify, withdraw } from "./notices.js";
import { People } from "./people.js";
import { showPose } from "./pose.js";
import { Practice } from "./practice.js";
import { Recording } from "./recording.js";
import { Screen } from "./screen.js";
import { Source } from "./source.js";
import { Strip } from "./strip.js";
import { Transcript } from "./transcript.js";
import { PTS_PER_SECOND } from "./types.js";
import { Words } from "./words.js";

const HINT_AFTER_PTS = 2 * PTS_PER_SECOND;
const PANELS_EVERY_MS = 90;
const REFRESH_MS = 1000 / 60; // what is drawn now reaches the screen at its next refresh
const FROZEN_MS = 2500;

/** @typedef {import("./types.js").Result} Result */

history.replaceState(null, "", "/"); // a cookie now stands for the token, which need not show on a shared screen

const screen = new Screen(element("picture", HTMLCanvasElement), element("overlay", HTMLCanvasElement), onShown);
const strip = new Strip(element("strip", HTMLCanvasElement));
const [source, people, practice] = [new Source(), new People(screen), new Practice()];
const [recording, words] = [new Recording(() => source.sharing), new Words((list) => practice.offer(list))];
const [transcript, meters] = [new Transcript(), new Meters()];
const [stage, curtain, verdict, unlock] = ["stage", "curtain", "verdict", "unlock"].map((id) => element(id, HTMLElement));
const last = { headPts: NaN, handPts: NaN, frameAt: -Infinity, panelsAt: 0, trouble: "" };
/** @type {number[][]} */
let manifold = [];
let scores = new History();

connectSwitches(screen);
listenToKeys();
addEventListener("ordered", () => held.link.beat());

const held = Link.keep(element("video", HTMLVideoElement), {
  isPractising: () => practice.isOn && !document.hidden,
  onPicture: (picture) => screen.addPicture(picture),
  onTranscript: (news) => transcript.add(news),

  onHello(points) {
    [manifold, scores] = [points, new History()];
    last.headPts = last.handPts = NaN;
    screen.reset();
    people.clear();
    practice.restart();
    words.forget();
    source.reconnected();
  },

  onResult(result) {
    screen.addResult(result);
    scores.add(result);
    practice.add(result);
    if (result.pose || Number.isNaN(last.headPts)) last.headPts = result.pts;
    const othersAreHere = Object.keys(result.boxes).length > 1; // whoever watches another sign rests their hands
    if (result.hands || othersAreHere || Number.isNaN(last.handPts)) last.handPts = result.pts;
  },

  onStatus(status) {
    for (const part of [source, recording, people, words]) part.show(status);
    meters.show(status, held.link.route);
    strip.use(status.tiers);
    say("model", (element("model", HTMLElement).title = `Using ${status.model}`));
    showTroubles(status.troubles.filter((text) => text !== status.last_recording?.problem).join(" "));
    const { state, message, name } = status.source;
    if (state === "waiting") showCurtain(`${message} Still trying…`);
    else if (state !== "live") showCurtain(message || `Connecting to ${name}…`);
    else if (performance.now() - last.frameAt > FROZEN_MS) showCurtain("Waiting for the picture…");
  },

  async onLost(reason) {
    recording.lost();
    showTroubles("");
    if (unlock.hidden) showCurtain(`${reason || "signcam is not answering."} Still trying…`);
    const answer = await fetch("/api/status").catch(() => null);
    unlock.hidden = answer?.status !== 401;
    if (!unlock.hidden) showCurtain("signcam needs the token that it printed when it started.");
  },
});

/** @param {import("./screen.js").Picture} picture @param {Result | undefined} result */
function onShown({ pts, width, height }, result) {
  last.frameAt = performance.now();
  stage.style.setProperty("--aspect", String(width / height));
  curtain.hidden = true;
  const latency = last.frameAt + REFRESH_MS - held.link.capturedAt(pts);
  meters.addFrame(latency);
  if (last.frameAt - last.panelsAt > PANELS_EVERY_MS) showPanels(pts);
  if (result) people.showFaces(result);
  dispatchEvent(new CustomEvent("frameshown", { detail: { pts, latency, overlaid: Boolean(result), result } }));
}

/** @param {string} text */
function showTroubles(text) {
  if (text === last.trouble) return;
  last.trouble = text;
  if (text) notify(text, { topic: "trouble" });
  else withdraw("trouble");
}

/** @param {string} text */
function showCurtain(text) {
  curtain.hidden = false;
  say("curtain-text", text);
  say("hint", "");
  showVerdict(undefined);
}

/** @param {Result | undefined} result */
function showVerdict(result) {
  const spelling = verdict.classList.toggle("on", Boolean(result?.spelling));
  say("verdict-text", spelling ? "Fingerspelling" : result ? "Not fingerspelling" : "Waiting");
  say("marked", result?.marked.join(", ") ?? "");
}

/** They show the latest result, so that a frame without its own does not make them flicker. @param {number} pts */
function showPanels(pts) {
  const result = scores.latest && pts - scores.latest.pts < PTS_PER_SECOND ? scores.latest : undefined;
  last.panelsAt = last.frameAt;
  showPose(manifold, result, screen.mirrored);
  if (result && !practice.isOn) strip.paint(scores.of(result.person), pts);
  showVerdict(result);
  if (!result) return;
  say("strip-title", `Last 12 seconds${result.person ? ` · ${people.nameOf(result.person)}` : ""}`);
  say("hint", hint(pts));
}

/** @param {number} pts */
function hint(pts) {
  if (pts - last.headPts < HINT_AFTER_PTS) {
    return pts - last.handPts > HINT_AFTER_PTS ? "No hand in view. Sit back until your hands show." : "";
  }
  if (people.chosen) return `${people.nameOf(people.chosen)} is out of view. Choose Auto to follow whoever signs.`;
  if (people.areIgnored) return "No head in view, but for those who are ignored.";
  return "No head in view. Face the camera, with light on your face.";
}
