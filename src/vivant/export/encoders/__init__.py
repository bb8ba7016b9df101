"""One module for each format, and the pixel work that they share."""
