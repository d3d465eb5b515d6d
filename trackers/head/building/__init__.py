"""Builds the head model from the Pointing'04 pictures: `python -m signcam.trackers.head.building POSES_DIR`."""
