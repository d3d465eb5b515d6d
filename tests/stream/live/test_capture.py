"""Sources that are silent, slow or dead."""

import asyncio
import time
from contextlib import asynccontextmanager

import numpy as np
import pytest

from signcam.media.clock import Clock
from signcam.media.decoding import Frame
from signcam.stream.live import capture
from signcam.stream.live.capture import Capture


class Camera:
    """Sends so many pictures on each connection, and then nothing."""

    name = "It"

    def __init__(self, pictures, gap_s, on_a_network):
        self.pictures, self.gap_s, self.worth_waiting_for, self.stops = pictures, gap_s, on_a_network, []

    def frames(self, stop):
        self.stops.append(stop)
        for _ in range(self.pictures):
            yield Frame(np.zeros((2, 2, 3), np.uint8), time.monotonic())
            stop.wait(self.gap_s)
        stop.wait()


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(capture, "SILENCE_S", 0.1)
    monkeypatch.setattr(capture, "FIRST_PICTURE_S", 0.1)


@asynccontextmanager
async def reading(camera):
    """Yields the capture, and a queue of its frames with None for each interruption."""
    events = asyncio.Queue()
    reader = Capture(camera, Clock(), np.copy, events.put_nowait, lambda: events.put_nowait(None))
    try:
        async with asyncio.timeout(20):
            yield reader, events
    finally:
        await reader.stop()


async def test_a_source_that_never_sends_does_not_stay_connecting():
    async with reading(Camera(0, 0, on_a_network=False)) as (reader, _):
        await reader.answered.wait()
        assert (reader.state, reader.message) == ("waiting", "It has sent no picture yet.")


@pytest.mark.parametrize("on_a_network", [False, True])
async def test_a_source_that_goes_quiet_is_not_called_live_and_a_dead_connection_is_replaced(on_a_network):
    camera = Camera(8, 0, on_a_network)
    async with reading(camera) as (reader, events):
        while await events.get():
            pass
        if on_a_network:
            assert await events.get() and camera.stops[0].is_set()
        else:
            assert (reader.state, reader.message) == ("waiting", "It has stopped sending pictures.")
            assert not camera.stops[0].is_set()


async def test_a_slow_source_stays_live_once_its_rate_is_known():
    camera = Camera(100, 0.3, on_a_network=True)
    async with reading(camera) as (_, events):
        seen = [await events.get() for _ in range(9)]
    assert all(seen[2:]) and len(camera.stops) == 1
