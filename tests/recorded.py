"""Quick sessions from the real encoder and recorder. Each picture spells out its own frame number in stripes."""

import cv2
import numpy as np

from signcam.analysis.people import Presence
from signcam.analysis.results import Result
from signcam.core.values import Box, Head
from signcam.media.decoding import Frame
from signcam.media.encoding import H264Encoder
from signcam.segmenters.model import Model
from signcam.segmenters.values import Span
from signcam.sessions.recorder import Recorder
from signcam.sessions.suggestions import Suggestions, cache_path, rounded

BITS = 16
SIZE = (320, 180)
HEAD = Box(120, 20, 60, 70)


def numbered_picture(number, size=SIZE):
    stripes = np.array([[255 * (number >> bit & 1) for bit in range(BITS)]], np.uint8)
    return cv2.cvtColor(cv2.resize(stripes, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR)


def number_in(image):
    row = image[image.shape[0] * 3 // 4]
    return sum(int(row[round((bit + 0.5) * len(row) / BITS)].mean() > 127) << bit for bit in range(BITS))


def number_on_screen(page):
    """From a screenshot, so it is what a person sees."""
    shot = page.screenshot(clip=page.locator("video").bounding_box(), type="jpeg")
    return number_in(cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR))


def uneven_times(count, seed=0):
    """Rates from 8 to 120 frames a second, and now and then a pause."""
    random = np.random.default_rng(seed)
    steps = random.choice([1 / 120, 1 / 60, 1 / 30, 1 / 24, 1 / 8, 0.7], count - 1, p=[0.1, 0.2, 0.4, 0.2, 0.08, 0.02])
    return [0.0, *np.cumsum(steps).tolist()]


def result_at(time):
    return Result(time, Head(HEAD, 0, 0, 0.9), (), None, 1)


def feed(recorder, times, start=1000.0):
    encoder = H264Encoder(max(SIZE), crf=23, bits_per_pixel=4)
    for number, time in enumerate(times):
        packet = encoder.encode(Frame(numbered_picture(number), start + time))
        recorder.add_packet(packet.data, packet.time, packet.keyframe)
        recorder.add_result(result_at(packet.time))


def record(store, seconds=2, scores=(), times=None, **details):
    """A finished session, at 25 frames a second unless `times` says otherwise.

    `scores` holds (start, end, score) for the stretches whose fingerspelling score is not -0.9.
    """
    recorder = Recorder(store, SIZE, **details)
    feed(recorder, [frame / 25 for frame in range(round(seconds * 25))] if times is None else times)
    recorder.close()
    if scores:
        suggest(recorder.session, [Span(start, end, (1 + score) / 2) for start, end, score in scores])
    return recorder.session


def suggest(session, spans, model=None):
    """Nobody signs in these pictures, so the shipped model's answer is put into the session's cache.

    A span whose confidence is under a half is a near miss: it shows only in the scores.
    """
    timeline, model = session.timeline(), model or Model.load()
    tiers = tuple(dict.fromkeys([*model.tiers, *(span.tier for span in spans)]))
    people = {1, *(span.person for span in spans)}
    frames = np.arange(len(timeline.times))[:, None]
    scores = {person: np.hstack([frames, np.tile([-0.9, -0.9, 0], (len(frames), len(tiers)))]) for person in people}
    for span in spans:
        rows, column, score = (
            timeline.frames_between(span.start, span.end),
            3 * tiers.index(span.tier),
            2 * span.confidence - 1,
        )
        scores[span.person][rows, column + 1 : column + 4] = score, score, score > 0
    end = float(timeline.edges[-1])
    presence = {person: Presence(0, end, end, portrait=(0, HEAD)) for person in people}
    found = [rounded(span) for span in spans if span.confidence > 0.5]
    Suggestions(tiers, found, presence, scores).save(cache_path(session, model))
