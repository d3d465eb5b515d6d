"""What viewers get from the server, and what they can and cannot do to each other."""

import asyncio
import ipaddress
import re
import socket
from contextlib import AsyncExitStack, aclosing

import aiohttp
import av
import numpy as np
import psutil
import pytest
from aiortc import RTCConfiguration, RTCPeerConnection
from driving import live, wait_for
from watching import watching, watching_webrtc

import signcam
from signcam.media.decoding import Frame
from signcam.stream.live.pipeline import full_quality


@pytest.fixture(scope="module")
def server(small_clip, tmp_path_factory):
    with live(small_clip, "--max-viewers", 4, "--sessions", tmp_path_factory.mktemp("sessions")) as server:
        yield server
        assert "Traceback" not in server.log()


def picture_size(packet):
    [frame] = av.CodecContext.create("h264", "r").decode(av.Packet(packet[2]))
    return frame.width, frame.height


def test_nothing_is_encoded_for_nobody(server):
    wait_for(lambda: not server.status()["viewers"])
    server.wait_for_frames()
    before = server.status()["frames"]["encoded"]
    server.wait_for_frames()
    assert server.status()["frames"]["encoded"] == before


async def test_viewers_share_packets_and_start_on_a_keyframe(server):
    async with watching(server, "h264") as first:
        await first.until(lambda: len(first.packets) > 3)
        async with watching(server, "h264") as second:
            await second.until(lambda: len(second.packets) > 5 and second.results)
        await first.until(lambda: second.packets[5] in first.packets)
    assert picture_size(second.packets[0]) == (480, 270)
    assert {result["pts"] for result in second.results} & {pts for _, pts, _ in first.packets}


async def test_a_stalled_viewer_is_cut_back_alone(server):
    async with watching(server, "h264") as healthy, watching(server, "h264") as stalled:
        stalled.stalled = True
        await stalled.until(lambda: stalled.told.get("status", {}).get("thin"))
        sent, others = len(stalled.packets), len(healthy.packets)
        await healthy.until(lambda: len(healthy.packets) > others + 15)
        assert len(stalled.packets) == sent
        assert not healthy.told["status"]["thin"]
        stalled.stalled = False
        await stalled.until(lambda: len(stalled.packets) > sent)
        assert picture_size(stalled.packets[sent])


@pytest.mark.webrtc
async def test_webrtc_stays_on_loopback_names_its_frames_and_leaves_nothing(server):
    process = psutil.Process(server.process.pid)
    await asyncio.to_thread(wait_for, lambda: not server.status()["viewers"])
    tasks = server.status()["tasks"]
    async with watching_webrtc(server) as viewer:
        await viewer.until(lambda: len(viewer.frames) > 10 and len(viewer.results) > 10)
        assert "H264" in viewer.told["answer"]["sdp"] and "VP8" not in viewer.told["answer"]["sdp"]
        assert viewer.told["hello"]["ice"] == []
        levels = re.findall(r"profile-level-id=\w{4}(\w\w)", viewer.told["answer"]["sdp"])
        largest = full_quality().encode(Frame(np.zeros((2000, 2000, 3), np.uint8), 0)).data
        assert largest[:6] == b"\0\0\0\1\x67\x42" and min(int(level, 16) for level in levels) >= largest[7] > 40
        assert process.net_connections("udp")
        assert all(ipaddress.ip_address(each.laddr.ip).is_loopback for each in process.net_connections())
        origin = viewer.told["origin"]
        ticks = {origin["pts"] + (timestamp - origin["timestamp"]) % 2**32 for timestamp in viewer.frames}
        assert len(ticks & {result["pts"] for result in viewer.results}) >= 3
    await asyncio.to_thread(wait_for, lambda: not process.net_connections("udp") and server.status()["tasks"] <= tasks)


@pytest.mark.webrtc
async def test_a_picture_loss_report_brings_a_keyframe(server):
    async with watching(server, "h264") as witness, watching_webrtc(server) as viewer:
        await viewer.until(lambda: len(viewer.frames) > 20)
        witness.packets.clear()
        while len(witness.packets) < 30:
            await viewer.receiver._send_rtcp_pli(viewer.ssrc)
            await asyncio.sleep(0.05)
    seconds = (witness.packets[-1][1] - witness.packets[0][1]) / 90_000
    keyframes = sum(kind == 1 for kind, _, _ in witness.packets)
    assert seconds + 2 < keyframes <= 5 * seconds + 1  # more than one a second, yet not every frame


@pytest.mark.webrtc
@pytest.mark.parametrize(
    "message",
    [
        "not json",
        "[" * 50_000,
        "[]",
        '{"type": "watch", "route": ["webrtc"]}',
        '{"type": "watch", "route": "webrtc"}',
        '{"type": "report", "pts": NaN, "echo": 0}',
        '{"type": "offer", "sdp": 3}',
        '{"type": "offer", "sdp": "v=0"}',
        '{"type": "offer", "sdp": "m=video\\nm=application"}',
    ],
    ids=lambda message: message[:40],
)
async def test_a_malformed_message_gets_an_error_and_the_video_goes_on(server, message):
    async with watching(server, "h264") as viewer:
        await viewer.socket.send_str(message)
        assert (await viewer.until(lambda: viewer.told.get("error")))["error"].endswith(".")
        viewer.packets.clear()
        await viewer.until(lambda: viewer.packets)


@pytest.mark.webrtc
async def test_a_silent_stun_server_holds_up_no_video(small_clip):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with live(small_clip, "--ice-server", f"stun:127.0.0.1:{silent.getsockname()[1]}") as server:
            connection = RTCPeerConnection(RTCConfiguration(iceServers=[]))
            connection.addTransceiver("video", "recvonly")
            connection.createDataChannel("results")
            async with watching(server) as viewer:
                await viewer.send("offer", sdp=(await connection.createOffer()).sdp)
                await viewer.send("watch", route="h264")
                await viewer.until(lambda: viewer.packets)
                assert "answer" not in viewer.told and viewer.told["hello"]["ice"]
                silent.settimeout(5)
                assert silent.recv(100)
            await connection.close()


async def test_limits_are_refused_with_a_reason(server):
    async with (
        aiohttp.ClientSession(headers=server.headers) as session,
        session.ws_connect(f"{server.origin}/api/live") as connection,
    ):
        await connection.receive()
        await connection.send_str("x" * 70_000)
        assert (await connection.receive()).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    await asyncio.to_thread(wait_for, lambda: not server.status()["viewers"])
    async with AsyncExitStack() as stack:
        for _ in range(4):
            await stack.enter_async_context(watching(server))
        with pytest.raises(signcam.SigncamError, match="limit of 4 viewers"):
            await anext(signcam.subscribe(server.url))


@pytest.mark.parametrize("provisional", [False, True])
async def test_programs_subscribe_with_async_for(server, provisional):
    async with aclosing(signcam.subscribe(server.url, provisional)) as records:
        first, second = await anext(records), await anext(records)
    assert second["frame"] == first["frame"] + 1 and second["time"] > first["time"]
    assert -1 <= second["fingerspelling"]["score"] <= 1
    with pytest.raises(signcam.SigncamError, match="token"):
        await anext(signcam.subscribe(server.origin))
