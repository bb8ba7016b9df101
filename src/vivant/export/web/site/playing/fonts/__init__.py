"""Shaping without HarfBuzz, from the tables that `contents/fonts` bakes. This runs in a page."""
