"""Where a scene runs live: the window, the studio and the notebook."""
