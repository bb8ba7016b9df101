// A Gaussian blur along one axis.
#include "box.glsl"
#ifndef VERTEX
uniform sampler2D source;
uniform ivec2 way;
uniform float sigma;
uniform int reach;

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = -reach; tap <= reach; tap++) {
        float weight = exp(-0.5 * float(tap * tap) / (sigma * sigma));
        ivec2 texel = ivec2(here()) + tap * way;
        if (texel == clamp(texel, ivec2(0), ivec2(box.zw) - 1)) {
            sum += weight * texelFetch(source, texel, 0);
        }
        total += weight;
    }
    result = sum / total;
}
#endif
