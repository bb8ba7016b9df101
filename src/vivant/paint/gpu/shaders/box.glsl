// For fragment shaders that fill one upright box.
#include "corners.glsl"
uniform vec4 box; // left, top, right and bottom

#ifdef VERTEX
void main() {
    put(mix(box.xy, box.zw, corner()));
}
#else
// This pixel's centre, from the box's top left.
vec2 here() {
    return gl_FragCoord.xy - box.xy;
}
#endif
