"""PDF, through Skia."""
