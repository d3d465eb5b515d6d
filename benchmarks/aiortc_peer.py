"""The usual aiortc server, as a peer: a MediaRelay, and so an encoder for each viewer. It analyses nothing."""

import asyncio
import sys

from aiohttp import web
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from aiortc.contrib.media import MediaBlackhole, MediaPlayer, MediaRelay


async def main(clip):
    relay, player, drain = MediaRelay(), MediaPlayer(clip, loop=True), MediaBlackhole()
    drain.addTrack(relay.subscribe(player.video))
    await drain.start()

    async def view(request):
        socket, connection = web.WebSocketResponse(), RTCPeerConnection(RTCConfiguration(iceServers=[]))
        await socket.prepare(request)
        connection.addTrack(relay.subscribe(player.video, buffered=False))
        connection.createDataChannel("results", negotiated=True, id=0)
        async for message in socket:
            if message.json()["type"] == "offer":
                await connection.setRemoteDescription(RTCSessionDescription(message.json()["sdp"], "offer"))
                await connection.setLocalDescription(await connection.createAnswer())
                await socket.send_json({"type": "answer", "sdp": connection.localDescription.sdp})
        await connection.close()
        return socket

    app = web.Application()
    app.router.add_get("/api/live", view)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}/?token=none", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
