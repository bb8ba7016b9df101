"""The kernels that shade pixels, where Skia's own shaders are slow.

    composite  a layer over another: faded, clipped, blended or slid by part of a pixel
    gradient   linear and radial ramps, and flat colours, through a mask
    textured   images and sprites under any affine transform
    meshes     textured triangles
    blur       Gaussian blur
    residuals  faint paint, which rounding would lose
    levels     straight and premultiplied alpha, and the fading of kept paint

Each module imports Numba, so painters import it only when a picture needs it. No pixel depends
on the number of threads.
"""
