"""The `.pose` files of the pose-format package, laid out as MediaPipe Holistic's are."""
