"""Paths, transforms, angles, noise and easing. Nothing here knows how it will be drawn."""
