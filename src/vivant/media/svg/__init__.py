"""Reading SVG files: the document, its values, its paints and the walk that draws it."""
