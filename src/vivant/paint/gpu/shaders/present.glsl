// A render target on a window, whose rows count from the bottom.
#include "box.glsl"
#ifndef VERTEX
uniform sampler2D source;

void main() {
    result = vec4(texelFetch(source, ivec2(here().x, box.w - here().y), 0).rgb, 1.0);
}
#endif
