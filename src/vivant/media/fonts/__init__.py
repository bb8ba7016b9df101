"""Fonts, and text as placed outlines."""
