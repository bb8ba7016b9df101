// A Gaussian blur along one axis.
#include "box.glsl"
#ifndef VERTEX
uniform sampler2D source;
uniform ivec2 way;
uniform float sigma;
uniform int reach; // in cells
uniform int detail; // the source's pixels in a cell

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = -reach; tap <= reach; tap++) {
        float weight = exp(-0.5 * float(tap * tap) / (sigma * sigma));
        ivec2 cell = ivec2(here()) + tap * way;
        total += weight * float(detail);
        if (cell != clamp(cell, ivec2(0), ivec2(box.zw) - 1)) continue;
        for (int part = 0; part < detail; part++) {
            sum += weight * texelFetch(source, cell + way * (cell * (detail - 1) + part), 0);
        }
    }
    result = sum / total;
}
#endif
