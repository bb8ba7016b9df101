"""The GPU painter, on OpenGL 3.3. It executes the display list of `paint/plan`.

headless  a context with no window, on a thread of its own, and frames read back from it
device    one context, which Skia and our shaders take turns on
targets   textures to paint on, pooled from frame to frame
frames    each on the backdrop that has not changed
executor  draws in order (batches makes crowds of some), and layers
shapes    paths, strokes and text, by Skia
images    pixels composited onto a target: images, layers, echoes and blurs
fields    a shader for each program of a field or a shade
meshes    textured triangles without seams
crowds    one instanced draw for many members (members) of paths (strips) or sprites (atlas)
"""

from vivant.paint.gpu.headless import GpuPainter

__all__ = ["GpuPainter"]
