"""How a head has moved since a keyframe: Lucas-Kanade optical flow at a few points, fitted by one rigid motion.

The points have depth, so their parallax gives the turn. Those under a hand no longer match the keyframe and drop out.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.filters import crop
from signcam.trackers.head.geometry import square
from signcam.trackers.head.mesh import Mesh

PIXELS, WINDOW = 48, (7, 7)
SPAN = 1.4  # head sizes
STRAY_PIXELS = 0.3
MAX_SPIN_RAD, MAX_ZOOM = 0.3, 0.15
LEAST_SHARE, LEAST_FLAT_SHARE, PLAIN_SHARE = 0.22, 0.55, 0.7
NOISE_LEVELS, UNLIKE = 3, 0.2  # a point's patch may differ by these grey levels, and this share of the face's contrast
STIFFNESS = 600
# Points of the mesh that signing moves least: forehead, nose, eye corners and cheekbones.
FIRM_POINTS = [10, 151, 9, 8, 168, 6, 197, 5, 4, 1, 2, 164, 33, 133, 362, 263, 108, 337, 54, 284, 162, 389]
FIRM_POINTS += [98, 327, 129, 358, 50, 280, 117, 346, 116, 345, 123, 352, 205, 425]
_GRID = np.array([(x, y, 0) for x in np.linspace(-0.36, 0.36, 5) for y in np.linspace(-0.36, 0.36, 6)])
_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02
_RIDGE = np.diag([1e-6, 1e-6, 1, 1, 1, 1])


@dataclass(frozen=True, eq=False)
class Motion:
    """`spin_rad` is a rotation vector. `share` is how many of the points agree, and `travel` is in head sizes."""

    head: Box
    spin_rad: Array
    share: float
    travel: float

    @cached_property
    def turn_degrees(self) -> float:
        return math.degrees(math.hypot(*self.spin_rad.tolist()))


class Keyframe:
    """Without a mesh the head is taken as flat, and only its turn in the picture's plane is seen."""

    def __init__(self, image: Array, head: Box, mesh: Mesh | None) -> None:
        self.flat, self._head, self._window = mesh is None, head, square(head, SPAN)
        self._grey = _grey(image, self._window)
        self._zoom = PIXELS / self._window.width
        if mesh:  # from the middle of the head, which lies behind the face
            points = mesh.points[FIRM_POINTS]
            points = points - (*head.centre, points[:, 2].mean() + 0.35 * head.width)
        else:
            points = _GRID * (head.width, head.height, 0)
        x, y, z = (points * self._zoom).T
        self._points = np.stack([x, y], axis=1).astype(np.float32) + (PIXELS - 1) / 2
        # How each point moves with a shift right and down, a growth, and a spin about each axis.
        one, zero = np.ones_like(x), np.zeros_like(x)
        self._slopes = (
            np.array([[one, zero, x, zero, z, -y], [zero, one, y, -z, zero, x]]).transpose(2, 0, 1).reshape(-1, 6)
        )
        columns, rows = self._points.round().clip(0, PIXELS - 1).astype(int).T
        corners = cv2.cornerMinEigenVal(self._grey, WINDOW[0])[rows, columns].clip(0)
        self._weights = corners / (corners + 0.5 * corners.mean() + 1e-9)
        self._weight = float(self._weights.sum()) + 1e-9
        self._unlike = NOISE_LEVELS + UNLIKE * float(self._grey[rows, columns].std())
        self._change = np.zeros(6)

    def motion(self, image: Array) -> Motion | None:
        """None when too few points agree, or the head has moved too far for this keyframe."""
        shift = self._change[:2]
        right, down = (shift / self._zoom).tolist()
        grey = _grey(image, self._window._replace(x=self._window.x + right, y=self._window.y + down))
        expected = (self._points + (self._slopes @ self._change).reshape(-1, 2) - shift).astype(np.float32)
        # A pyramid reaches further, but lets a passing hand drag every point along. So it is only the second try.
        change, share = self._fit(grey, expected, levels=0)
        if share < PLAIN_SHARE:
            change, share = max((change, share), self._fit(grey, expected, levels=2), key=lambda fit: fit[1])
        self._change = change
        right, down, growth, *spin = self._change.tolist()
        held = share > (LEAST_FLAT_SHARE if self.flat else LEAST_SHARE)
        if not (held and abs(growth) < MAX_ZOOM and math.hypot(*spin) < MAX_SPIN_RAD):
            return None
        x, y, width, height = self._head
        centre = x + width / 2 + right / self._zoom, y + height / 2 + down / self._zoom
        head = Box.around(centre, width * (1 + growth), height * (1 + growth))
        return Motion(head, self._change[3:], share, math.hypot(right, down) * SPAN / PIXELS)

    def _fit(self, grey: Array, expected: Array, levels: int) -> tuple[Array, float]:
        """Least squares, reweighted against the points that stray. Few points move the answer little."""
        found, matched, errors = cv2.calcOpticalFlowPyrLK(
            self._grey,
            grey,
            self._points,
            expected.copy(),
            None,
            None,
            WINDOW,
            levels,
            _STOP,
            cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        lost = matched.ravel() == 0
        found[lost], errors[lost] = expected[lost], 255
        moves = (found - expected).reshape(-1, 1)
        weights = prior = self._weights / (1 + (errors.ravel() / self._unlike) ** 6)
        stiffness = _RIDGE * (1 + STIFFNESS * (1 - prior.sum() / self._weight) ** 2)
        for stray in 2 * STRAY_PIXELS, STRAY_PIXELS:
            weighted = self._slopes.T * weights.repeat(2)
            step = cv2.solve(weighted @ self._slopes + stiffness, weighted @ moves)[1]
            squares = (self._slopes @ step - moves).ravel() ** 2
            misses = squares[::2] + squares[1::2]
            weights = prior / (1 + misses / stray**2)
        return self._change + step.ravel(), float(prior @ (misses < (3 * STRAY_PIXELS) ** 2) / self._weight)


def _grey(image: Array, window: Box) -> Array:
    return cv2.cvtColor(crop(image, window, PIXELS), cv2.COLOR_BGR2GRAY)
