// On the pages that show no live video, says in the header that recording is on.

import { showRecording } from "../live/dom.js";

const badge = Object.assign(document.createElement("p"), { className: "recording-badge", hidden: true });
document.querySelector(".bar nav")?.after(badge);

async function refresh() {
  const status = await fetch("/api/status")
    .then((response) => response.json())
    .catch(() => ({}));
  if (badge.hidden === !!status.recording) dispatchEvent(new Event("recordingchange"));
  showRecording(badge, status.recording);
  setTimeout(refresh, 1000);
}

refresh();
