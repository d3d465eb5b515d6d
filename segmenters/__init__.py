"""From hands to fingerspelling: contours, views, votes, smoothing and learning."""
