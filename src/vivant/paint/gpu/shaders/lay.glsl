// Pixels under an affine transform, masked, faded and blended.
#include "box.glsl"
#ifndef VERTEX
#include "coverage.glsl"
uniform sampler2D source, beneath, mask;
uniform vec2 size;
uniform mat2 to_unit;
uniform vec2 origin;
uniform float alpha;
uniform int mode;
uniform bool is_masked;

const int NORMAL = 0, ADD = 1, MULTIPLY = 2, SCREEN = 3, OVERLAY = 4, DARKEN = 5, LIGHTEN = 6;

// The colour where both layers are, times both their alphas.
vec3 mixed(vec4 ink, vec4 ground) {
    vec3 above = ink.rgb * ground.a, below = ground.rgb * ink.a, product = ink.rgb * ground.rgb;
    if (mode == MULTIPLY) return product;
    if (mode == SCREEN) return above + below - product;
    if (mode == DARKEN) return min(above, below);
    if (mode == LIGHTEN) return max(above, below);
    if (mode == OVERLAY) {
        vec3 light = ink.a * ground.a - 2.0 * (ink.a - ink.rgb) * (ground.a - ground.rgb);
        return mix(2.0 * product, light, greaterThan(2.0 * ground.rgb, vec3(ground.a)));
    }
    return abs(above - below);
}

void main() {
    vec2 place = to_unit * here() + origin;
    float share = alpha * in_unit_square(place, max(footprint_of(to_unit), 1e-18));
    if (is_masked) share *= texelFetch(mask, ivec2(here()), 0).a;
    result = share * sample_part(source, vec2(0.0), size, place);
    if (mode == NORMAL) return;
    vec4 ground = texelFetch(beneath, ivec2(here()), 0);
    if (mode != ADD) {
        result.rgb = result.rgb * (1.0 - ground.a) + mixed(result, ground);
        ground *= 1.0 - result.a;
    }
    result += ground;
}
#endif
