"""Viewers of a live server that are not browsers: one over WebRTC, one over the WebSocket."""

import asyncio
import json
import struct
import zlib
from contextlib import asynccontextmanager

import aiohttp
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription


class Watcher:
    """Keeps what the server sends. It reports what it has seen, as the page does, unless `stalled`."""

    def __init__(self, socket):
        self.socket, self.stalled, self.seen = socket, False, 0
        self.told, self.packets, self.results = {}, [], []

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def until(self, condition, seconds=20):
        async with asyncio.timeout(seconds):
            while not (value := condition()):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        return value

    async def listen(self):
        async for message in self.socket:
            if message.type is aiohttp.WSMsgType.TEXT:
                self.told[message.json()["type"]] = message.json()
                continue
            kind, pts = struct.unpack_from("<Bd", message.data)
            if kind == 0:
                self.take_result(message.data[9:])
            else:
                self.packets.append((kind, pts, message.data[9:]))
                self.seen = pts

    async def report(self):
        while not self.socket.closed:
            await self.send("report", pts=0 if self.stalled else self.seen, echo=0)
            await asyncio.sleep(0.25)

    def take_result(self, data):
        self.results.append(json.loads(zlib.decompress(data)))


@asynccontextmanager
async def watching(server, route=None):
    async with (
        aiohttp.ClientSession(headers=server.headers) as session,
        session.ws_connect(f"{server.origin}/api/live") as socket,
    ):
        watcher = Watcher(socket)
        tasks = [asyncio.create_task(watcher.listen()), asyncio.create_task(watcher.report())]
        if route:
            await watcher.send("watch", route=route)
        try:
            yield watcher
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


def count_frames(receiver, on_frame):
    """Take a receiver's RTP packets before its decoder, so that many viewers fit beside the server."""

    async def take(packet, **_):
        if packet.marker:
            on_frame(packet.timestamp, packet.ssrc)

    receiver._handle_rtp_packet = take


@asynccontextmanager
async def watching_webrtc(server):
    """A watcher whose `frames` holds the RTP timestamp of each frame received."""
    connection = RTCPeerConnection(RTCConfiguration(iceServers=[]))
    async with watching(server) as watcher:

        def on_frame(timestamp, ssrc):
            watcher.frames.append(timestamp)
            watcher.ssrc = ssrc
            if origin := watcher.told.get("origin"):
                watcher.seen = origin["pts"] + (timestamp - origin["timestamp"]) % 2**32

        watcher.frames, watcher.connection = [], connection
        watcher.receiver = connection.addTransceiver("video", "recvonly").receiver
        count_frames(watcher.receiver, on_frame)
        channel = connection.createDataChannel("results", negotiated=True, id=0, ordered=False)
        channel.on("message", watcher.take_result)
        try:
            await connection.setLocalDescription(await connection.createOffer())
            await watcher.send("offer", sdp=connection.localDescription.sdp)
            answer = await watcher.until(lambda: watcher.told.get("answer"))
            await connection.setRemoteDescription(RTCSessionDescription(answer["sdp"], "answer"))
            await watcher.until(lambda: channel.readyState == "open")
            await watcher.send("watch", route="webrtc")
            yield watcher
        finally:
            await connection.close()


# Run in the live page: notes each shown frame, and keeps the page's RTCPeerConnection within reach.
PROBE = """
window.shown = [];
addEventListener("frameshown", ({ detail: { result, ...frame } }) => {
  shown.push({ ...frame, at: performance.now() });
  window.result = result ?? window.result;
});
if (window.RTCPeerConnection) {
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(...parts) { super(...parts); window.connection = this; }
  };
}
"""
# Where the painted head box and the first white pixel of the picture's top row are, in the picture's pixels.
LOOK = """
() => {
  const [picture, overlay] = ["picture", "overlay"].map((id) => document.getElementById(id));
  const read = (canvas, y, rows) => canvas.getContext("2d").getImageData(0, y, canvas.width, rows).data;
  const paint = read(overlay, 0, overlay.height), row = read(picture, 4, 1), scale = picture.width / overlay.width;
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1], marker = 0;
  for (let index = 0; index < paint.length; index += 4) {
    if (paint[index + 3] < 60 || Math.abs(paint[index] - 0x4c) > 8 || Math.abs(paint[index + 2] - 0xf0) > 8) continue;
    const x = (index / 4) % overlay.width, y = Math.floor(index / 4 / overlay.width);
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  while (marker < picture.width && row[4 * marker + 1] < 128) marker++;
  return { box: right < 0 ? null : [left, top, right, bottom].map((value) => value * scale), marker };
}
"""


def open_page(page, server, script=""):
    page.add_init_script(script + PROBE)
    page.goto(server.url)
    wait_for_shown(page, 3)


def choose(page, menu, text):
    page.locator(menu).click()
    page.get_by_role("menuitemradio", name=text).click()


def wait_for_shown(page, count=10):
    """Until so many more frames have been shown with their overlays."""
    page.evaluate("shown.length = 0")
    page.wait_for_function(f"() => shown.filter(({{ overlaid }}) => overlaid).length >= {count}", timeout=40_000)


def looking_at_frames(count):
    """A script that gives what LOOK sees on each of the next frames that have a head."""
    return f"""() => new Promise((resolve) => {{
      const looks = [], watch = new AbortController();
      addEventListener("frameshown", () => {{
        const look = ({LOOK})();
        if (!look.box || looks.push(look) < {count}) return;
        watch.abort();
        resolve(looks);
      }}, {{ signal: watch.signal }});
    }})"""


def look_at_frames(page, count):
    return page.evaluate(looking_at_frames(count))
