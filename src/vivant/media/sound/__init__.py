"""Sound files: their samples, and their levels."""
