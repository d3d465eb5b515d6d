// Sends this device's camera to the server as JPEG pictures, skipping frames when the network is slow.

import { READS_TRACKS, socketAt, trackFrames } from "./dom.js";

const MAX_UNANSWERED = 3;
const WISHES = {
  video: { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 }, facingMode: "user" },
};
/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "The browser was not allowed to use the camera. Allow it in the address bar, then try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "The camera is busy. Close the program that is using it, then try again.",
};

/** Resolves when the server or the camera ends it; rejects with a sentence for the user. */
export async function shareCamera() {
  if (!navigator.mediaDevices)
    throw new Error("Browsers offer a camera only over HTTPS or on localhost; start signcam with --cert.");
  const stream = await navigator.mediaDevices.getUserMedia(WISHES).catch((error) => {
    throw new Error(REFUSALS[error.name] ?? `The camera could not be opened: ${error.message}`);
  });
  const [track] = stream.getVideoTracks();
  const socket = socketAt("/api/camera");
  const canvas = new OffscreenCanvas(1, 1);
  let unanswered = 0;
  let sending = Promise.resolve();
  socket.onmessage = () => unanswered--;
  track.onended = () => socket.close();

  /** @type {PictureTaker} */
  const send = (image, width, height, seconds) => {
    if (socket.readyState !== WebSocket.OPEN || unanswered >= MAX_UNANSWERED) return;
    unanswered++;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false })?.drawImage(image, 0, 0, width, height);
    const jpeg = canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
    sending = sending.then(() => jpeg).then((blob) => socket.send(new Blob([Float64Array.of(seconds), blob])));
  };
  (READS_TRACKS ? readTrack : readVideo)(track, send).catch(() => socket.close());
  const { reason } = await new Promise((resolve) => (socket.onclose = resolve));
  track.stop();
  if (reason) throw new Error(reason);
}

/** @typedef {(image: CanvasImageSource, width: number, height: number, seconds: number) => void} PictureTaker */

/** @param {MediaStreamTrack} track @param {PictureTaker} take */
async function readTrack(track, take) {
  for await (const frame of trackFrames(track)) {
    take(frame, frame.displayWidth, frame.displayHeight, frame.timestamp / 1e6);
    frame.close();
  }
}

/** @param {MediaStreamTrack} track @param {PictureTaker} take */
async function readVideo(track, take) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  video.srcObject = new MediaStream([track]);
  await video.play();
  const next = () =>
    video.requestVideoFrameCallback(() => {
      if (!document.hidden) send();
      next();
    });
  const send = () => take(video, video.videoWidth, video.videoHeight, performance.now() / 1000);
  next();
  // A hidden tab is not told of new frames, and yet a recording must not stop while someone looks at another.
  const ticker = new Worker("/web/live/ticker.js");
  ticker.onmessage = () => (track.readyState === "live" ? document.hidden && send() : ticker.terminate());
}
