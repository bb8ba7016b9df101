"""The parts of an SVG file that resvg draws."""
