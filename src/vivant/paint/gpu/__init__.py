"""The GPU painter, on OpenGL 3.3. It paints the same flat list of marks as the CPU painter.

headless  a context with no window, on a thread of its own, and frames read back from it
device    one context, which Skia and our shaders take turns on
sheets    textures to paint on, used again from frame to frame
frames    each from the first mark that changed since the last
layers    marks in order (runs makes crowds of some), and groups with a sheet of their own
shapes    paths, strokes and text, by Skia
images    pixels laid on a sheet: images, layers, echoes and blurs
meshes    textured triangles without seams
crowds    one instanced draw for many members (members) of paths (strips) or sprites (atlas)
"""

from vivant.paint.gpu.headless import GpuPainter

__all__ = ["GpuPainter"]
