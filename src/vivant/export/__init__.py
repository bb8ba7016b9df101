"""From a scene to a file or a page."""
