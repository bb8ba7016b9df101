// A crowd of images, each averaged beforehand to about the size that it shows at.
#include "member.glsl"
BETWEEN vec4 part; // of the atlas: left, top, width and height

#ifdef VERTEX
uniform sampler2D boxes;

void main() {
    place_member();
    part = texelFetch(boxes, place_of(max(variant, 0)), 0);
}
#else
uniform sampler2D atlas;

const float TEXELS_A_TAP = 1.5, MOST_TAPS = 16.0;

void main() {
    vec2 place = here() / 2.0 + 0.5, footprint = footprint_of(mat2(to_pose)) / 2.0;
    // A sprite that is squeezed one way needs more taps that way.
    vec2 texels = min(footprint, 1.0) * part.zw;
    vec2 way = texels.x > texels.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    float taps = clamp(ceil(dot(texels, way) / TEXELS_A_TAP), 1.0, MOST_TAPS);
    vec2 start = max(place - footprint / 2.0, 0.0), end = min(place + footprint / 2.0, 1.0);
    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < taps; tap++) {
        vec2 along = mix(place, mix(start, end, tap / taps), way * float(taps > 1.0));
        sum += sample_part(atlas, part.xy, part.zw, along);
    }
    result = sum * ink * (in_unit_square(place, footprint) / taps);
}
#endif
