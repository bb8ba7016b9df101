"""The shape kernel: a long run of different shapes, strokes and small layers, in one pass.

    commands  the run as a table of numbers
    edges     each command's outline as edges in pixels, and its box
    strokes     the outline of a stroke
    bands     each thread takes a band of rows and runs the commands that reach it, in order
    blurring    the blur of a small layer

A layer lives only in the band that is being painted, so it never leaves the cache.
"""
