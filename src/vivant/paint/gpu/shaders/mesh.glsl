// A whole mesh, from the two passes of triangles.glsl.
#include "box.glsl"
#ifndef VERTEX
uniform sampler2D inks, shares, in_order;

// Triangles that cover more of a pixel than this between them must overlap.
const float FULL = 1.02;

void main() {
    ivec2 texel = ivec2(here());
    float share = texelFetch(shares, texel, 0).r;
    vec4 sum = texelFetch(inks, texel, 0);
    // Sums of 16-bit floats drift a little, and a solid mesh must stay solid.
    if (share > 2.0 - FULL) sum /= share;
    result = share > FULL ? texelFetch(in_order, texel, 0) : sum;
}
#endif
