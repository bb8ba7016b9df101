"""Pictures: immutable values that say what to draw, and nothing of how."""
