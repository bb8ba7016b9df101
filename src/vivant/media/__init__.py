"""Readers of files: images, SVG and fonts."""
