"""The few parts of SciPy that scenes call for a frame. None is loaded unless a scene loaded it."""
