"""From a picture to a flat display list, which painters execute.

planner        a frame's list, and how much of it is an unchanged backdrop
display_list   draws and layers, with transforms composed in 64 bits; opacity folding
lowering       any effect in terms of the few that every painter has
reach          bounds of ink; boxes has them in whole pixels
blur_grid      the coarse grid that a wide blur is worked on
shape_batches  long runs of circles, rectangles and lines as crowds
draw_batches   long runs of paths, letters or small images, for painters that have font outlines
weights        the memory that a picture holds

All but `draw_batches` also runs in a page, and needs NumPy alone.
"""
