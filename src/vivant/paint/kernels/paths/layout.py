"""How outlines are stored."""

# A pose's edges are stored in packs: all the x0 of a pack, then y0, x1 and y1.
PACK = 8
# A pose is flattened anew each time its size on screen doubles, up to millions of pixels.
LEVELS = 24
