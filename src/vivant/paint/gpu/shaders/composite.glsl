// Pixels under an affine transform, recoloured, masked, faded and blended.
#include "box.glsl"
#ifndef VERTEX
#include "coverage.glsl"
#include "blend.glsl"
uniform sampler2D source, beneath, first_mask, second_mask;
uniform vec2 size;
uniform bool is_smooth;
uniform mat2 to_unit;
uniform vec2 origin;
uniform float alpha;
uniform vec3 color;
uniform bool replaces_color;
uniform int mode, mask_count;

const int REPLACE = -1;

void main() {
    vec2 place = to_unit * here() + origin;
    float share = alpha * in_unit_square(place, max(footprint_of(to_unit), 1e-18));
    if (mask_count > 0) share *= texelFetch(first_mask, ivec2(here()), 0).a;
    if (mask_count > 1) share *= texelFetch(second_mask, ivec2(here()), 0).a;
    if (!is_smooth) place = (floor(place * size) + 0.5) / size;
    result = share * sample_part(source, vec2(0.0), size, place);
    result.rgb = color * (replaces_color ? result.aaa : result.rgb);
    if (mode == NORMAL) return;
    vec4 backdrop = texelFetch(beneath, ivec2(here()), 0);
    if (mode == REPLACE) {
        backdrop *= 1.0 - share;
    } else if (mode != ADD) {
        vec3 both = blended(mode, straight(backdrop), straight(result));
        result.rgb = mix(result.rgb, result.a * both, backdrop.a);
        backdrop *= 1.0 - result.a;
    }
    result += backdrop;
}
#endif
