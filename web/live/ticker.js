// A worker that ticks at a camera's pace. A hidden tab's own timers are slowed to one a second.

setInterval(() => postMessage(null), 1000 / 30);
