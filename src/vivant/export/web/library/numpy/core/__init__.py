"""The names of the `numpy` module itself."""
