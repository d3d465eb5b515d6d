// The live page: joins the link to the overlay, the strip and the panels.

import { Controls } from "./controls.js";
import { element, say, showRecording } from "./dom.js";
import { Link, PTS_PER_SECOND } from "./link.js";
import { Meters } from "./meters.js";
import { paintPose } from "./pose.js";
import { Screen } from "./screen.js";
import { Strip } from "./strip.js";

const HINT_AFTER_PTS = PTS_PER_SECOND;
const PANELS_EVERY_MS = 60;
const REFRESH_MS = 1000 / 60; // what is drawn now reaches the screen at its next refresh
const FROZEN_MS = 2500;

history.replaceState(null, "", "/"); // a cookie now stands for the token, which need not show on a shared screen

const screen = new Screen(element("picture", HTMLCanvasElement), element("overlay", HTMLCanvasElement), onShown);
const strip = new Strip(element("strip", HTMLCanvasElement));
const controls = new Controls(screen);
const meters = new Meters();
const [stage, curtain, verdict] = ["stage", "curtain", "verdict"].map((id) => element(id, HTMLElement));
const last = { headPts: NaN, handPts: NaN, frameAt: -Infinity, panelsAt: 0 };
/** @type {number[][]} */
let manifold = [];
let locked = false;

const held = Link.keep(element("video", HTMLVideoElement), {
  onHello(points) {
    manifold = points;
    last.headPts = last.handPts = NaN;
    screen.reset();
    strip.clear();
    controls.reconnected();
  },

  onResult(result) {
    screen.addResult(result);
    strip.add(result.provisional, result.settled);
    if (result.head || Number.isNaN(last.headPts)) last.headPts = result.pts;
    if (result.hands || Number.isNaN(last.handPts)) last.handPts = result.pts;
  },

  onPicture: (picture) => screen.addPicture(picture),

  onStatus(status) {
    controls.show(status);
    meters.show(status, held.link.route);
    const { state, message, name } = status.source;
    if (state === "waiting") showCurtain(`${message} Still trying…`);
    else if (state !== "live") showCurtain(message || `Connecting to ${name}…`);
    else if (performance.now() - last.frameAt > FROZEN_MS) showCurtain("Waiting for the picture…");
  },

  async onLost(reason) {
    showRecording(element("recording", HTMLElement), null);
    if (!locked) showCurtain(`${reason || "signcam is not answering."} Still trying…`);
    locked = await fetch("/api/status").then(
      ({ status }) => status === 401,
      () => false,
    );
    if (locked) showCurtain("Open the address that signcam printed, with its token.");
  },
});

/** @param {import("./screen.js").Picture} picture @param {any} result */
function onShown({ pts, width, height }, result) {
  last.frameAt = performance.now();
  stage.style.setProperty("--aspect", String(width / height));
  curtain.hidden = true;
  const latency = last.frameAt + REFRESH_MS - held.link.capturedAt(pts);
  meters.addFrame(latency);
  if (last.frameAt - last.panelsAt > PANELS_EVERY_MS) showPanels(pts, result);
  dispatchEvent(new CustomEvent("frameshown", { detail: { pts, latency, overlaid: Boolean(result) } }));
}

/** @param {string} text */
function showCurtain(text) {
  curtain.hidden = false;
  say("curtain-text", text);
  say("hint", "");
  showVerdict(null);
}

/** @param {any} result */
function showVerdict(result) {
  const spelling = verdict.classList.toggle("on", Boolean(result?.provisional[3]));
  say("verdict-text", spelling ? "Fingerspelling" : result ? "Not fingerspelling" : "Waiting");
}

/** @param {number} pts @param {any} result */
function showPanels(pts, result) {
  last.panelsAt = last.frameAt;
  strip.paint(pts);
  showVerdict(result);
  paintPose(element("pose-map", HTMLCanvasElement), manifold, result, screen.mirrored);
  if (!result) return say("pose", "Waiting");
  const { head } = result;
  say(
    "pose",
    head
      ? `Yaw ${Math.round(head.yaw)}° · pitch ${Math.round(head.pitch)}° · ${Math.round(head.confidence * 100)}% sure`
      : "No head",
  );
  if (pts - last.headPts > HINT_AFTER_PTS)
    say("hint", "No head in view. Face the camera, with light on your face.");
  else if (pts - last.handPts > HINT_AFTER_PTS) say("hint", "No hand in view. Sit back until your hands show.");
  else say("hint", "");
}
