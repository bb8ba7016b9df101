"""The inner loops of tracks."""
