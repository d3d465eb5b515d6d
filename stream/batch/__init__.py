"""Many video files through the Analyzer, on this machine or on Dask."""
