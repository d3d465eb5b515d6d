"""The one way to run a job on a whole file."""
