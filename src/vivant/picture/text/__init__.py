"""Text as placed glyphs and outlines, from whatever shapes its lines. This runs in a page too."""
