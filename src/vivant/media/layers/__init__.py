"""Layered images, as artwork."""
