"""From a folder of videos to a folder of results."""
