"""Recordings on disk, their labels, and the formats that carry them to other programs."""
