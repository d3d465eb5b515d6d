"""Recordings on disk, their labels, and the formats that carry them to other programs."""

import signcam.media  # noqa: F401  (it must be the first to load PyAV)
