"""A discriminative correlation filter with a limited support, as in background-aware correlation filters (BACF).

It is a ridge regression from dense maps to "the head is here", solved for every shift at once in the Fourier domain.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.filters import crop, dense_maps
from signcam.trackers.head.geometry import change_between, gain, grown

CELLS = 32
MIDDLE = CELLS // 2
COLOUR_BINS = 4096
STIFFNESS = 0.1
OWN_COLOURS_S, OTHER_COLOURS_S = 1.5, 0.3
_MAP_OF_CHANNEL = [0, 1, 2, 3, 8, 9, 4, 5, 6, 7, 8, 10]  # the vertical view's six, then the horizontal view's
_LIKELIHOOD = 10  # the second copy of the brightness gives way to the colour likelihood
_FROM_CENTRE = np.arange(CELLS) - (CELLS - 1) / 2
SHIFTS = np.hypot(*np.mgrid[-MIDDLE:MIDDLE, -MIDDLE:MIDDLE]).astype(np.float32)


@dataclass(frozen=True)
class Layout:
    """The box spans `box_cells` of the 32 cells, and the filter `filter_cells`; the rest teaches it the background."""

    box_cells: float
    filter_cells: float
    cell_pixels: int
    views: int
    colour_weight: float
    memory_s: float


@dataclass(frozen=True, eq=False)
class Sighting:
    """`responses[view, row, column]` is about 1 if the box has moved by that many cells from the middle."""

    covered: Box
    maps: Array
    colours: Array
    spectrum: Array
    responses: Array


class Fourier:
    """Real 2-D transforms between a spectrum and some weighted cells. At this size, matrices beat an FFT."""

    def __init__(self, weights: Array) -> None:
        cells = np.flatnonzero(weights)
        basis = (np.eye(CELLS) * weights)[cells]
        self._down = np.ascontiguousarray(np.fft.fft(basis).T, np.complex64)
        self._across = np.fft.rfft(basis).astype(np.complex64).view(np.float32)
        self._undo_down = np.fft.ifft(np.eye(CELLS))[cells].astype(np.complex64)
        self._undo_across = np.ascontiguousarray(np.fft.irfft(np.eye(CELLS + 2).view(complex))[:, cells], np.float32)

    def forward(self, maps: Array) -> Array:
        return self._down @ (maps @ self._across).view(np.complex64)

    def inverse(self, spectrum: Array) -> Array:
        return (self._undo_down @ spectrum).view(np.float32) @ self._undo_across


@cache
def _central(cells: float) -> Fourier:
    return Fourier((cells / 2 + 0.5 - np.abs(_FROM_CENTRE)).clip(0, 1))


_TAPERED = Fourier(np.hanning(CELLS + 2)[1:-1] ** 0.7)
_PEAK = np.fft.rfft2(np.fft.ifftshift(np.exp(-(SHIFTS**2) / (2 * 0.9**2)))).astype(np.complex64)
_TURNS = (2j * np.pi * np.fft.fftfreq(CELLS)).astype(np.complex64)
_TO_MIDDLE = np.outer(np.exp(_TURNS * MIDDLE), np.exp(_TURNS[: MIDDLE + 1] * MIDDLE))


class CorrelationFilter:
    """One regression for each view. The training set is a fading mean of past frames, so it never grows."""

    def __init__(self, layout: Layout, image: Array, box: Box) -> None:
        self._layout = layout
        self._histograms = np.zeros((2, COLOUR_BINS), np.float32)
        self._filter = self._reader = np.zeros((layout.views, 1, 1, 1), np.complex64)
        colours = np.float32(layout.colour_weight)
        self._weights = np.array([1, 1, 1, 1, 1, colours, 1, 1, 1, 1, colours / 2, colours], np.float32)[:, None, None]
        self._histograms = self._count_colours(self.look(image, box).colours, 0, 0)
        self._training = self.look(image, box).spectrum
        self._solve(rounds=8)

    def look(self, image: Array, box: Box) -> Sighting:
        covered = grown(box, CELLS / self._layout.box_cells)
        patch = crop(image, covered, CELLS * self._layout.cell_pixels)
        maps = dense_maps(patch, CELLS)
        colours = (cv2.resize(patch, (CELLS, CELLS)) // 16) @ np.array([256, 16, 1])
        own, other = self._histograms.take(colours, axis=1)
        channels = maps[_MAP_OF_CHANNEL]
        channels[_LIKELIHOOD] = own / (own + other + 1e-3)
        channels -= channels.mean(axis=(1, 2), keepdims=True)
        spectrum = _TAPERED.forward(channels * self._weights).reshape(self._layout.views, -1, CELLS, MIDDLE + 1)
        responses = _central(CELLS).inverse((self._reader * spectrum).sum(axis=1))
        return Sighting(covered, maps, colours, spectrum, responses)

    def learn(self, sighting: Sighting, box: Box, step_s: float) -> None:
        """Learn that the target was at `box`. Shifting the spectrum saves a second look at the picture."""
        right, down = (CELLS * float(shift) for shift in change_between(sighting.covered, box)[:2])
        if max(abs(right), abs(down)) > MIDDLE - 2:
            return
        across = np.exp(np.abs(_TURNS[: MIDDLE + 1]) * np.complex64(1j * right))
        centred = sighting.spectrum * (np.exp(_TURNS * down)[:, None] * across)
        self._training = self._training + gain(step_s, self._layout.memory_s) * (centred - self._training)
        rates = np.array([[gain(step_s, OWN_COLOURS_S)], [gain(step_s, OTHER_COLOURS_S)]], np.float32)
        self._histograms += rates * (self._count_colours(sighting.colours, right, down) - self._histograms)
        self._solve(rounds=1)

    def _count_colours(self, colours: Array, right: float, down: float) -> Array:
        """The colours inside the box, and those around it."""
        reach = np.maximum(np.abs(_FROM_CENTRE - right), np.abs(_FROM_CENTRE - down)[:, None]) / self._layout.box_cells
        parts = colours[reach < 0.4], colours[(reach > 0.6) & (reach < 1.3)]
        return np.array([np.bincount(part, minlength=COLOUR_BINS) / max(len(part), 1) for part in parts], np.float32)

    def _solve(self, rounds: int) -> None:
        """ADMM from the last answer: fit each frequency (Sherman-Morrison), then cut the filter back to its cells."""
        training, conjugate, support = self._training, self._training.conj(), _central(self._layout.filter_cells)
        energy = (training * conjugate).real.sum(axis=1, keepdims=True)
        inverse = 1 / (energy + STIFFNESS * energy.mean() + 1e-6)
        cut, slack = self._filter, np.complex64(0)
        for _ in range(rounds):
            start = cut - slack
            fitted = start + training * ((_PEAK - (conjugate * start).sum(axis=1, keepdims=True)) * inverse) + slack
            cut = support.forward(support.inverse(fitted))
            slack = fitted - cut
        self._filter, reader = cut, cut.conj() * _TO_MIDDLE
        heights = _central(CELLS).inverse((reader * training).sum(axis=1))[:, MIDDLE, MIDDLE]
        self._reader = reader * (1 / np.maximum(heights, 0.05))[:, None, None, None]


def vertex(before: float, at: float, after: float) -> float:
    """Where the parabola through three evenly spaced values peaks, from -1 to 1."""
    bend = before + after - 2 * at
    if bend > -1e-9:
        return 0.5 * ((after > before) - (after < before))
    return min(max((before - after) / (2 * bend), -1), 1)
