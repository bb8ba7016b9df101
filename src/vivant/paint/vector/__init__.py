"""What the SVG and PDF painters share."""
