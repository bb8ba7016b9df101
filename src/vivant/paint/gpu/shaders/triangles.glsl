// A mesh's triangles: each by its share of every pixel, or plainly on the pixels that it holds.
#include "corners.glsl"
uniform bool by_share;
BETWEEN vec2 a, b, c, uv_at_a;
BETWEEN vec4 to_uv, uv_range, part;

#ifdef VERTEX
in vec4 first, second, third; // x, y, u and v
in vec4 place; // of its texture in the atlas: left, top, width and height

void main() {
    a = first.xy, b = second.xy, c = third.xy, uv_at_a = first.zw, part = place;
    mat2 sides = mat2(b - a, c - a);
    mat2 slopes = mat2(second.zw - first.zw, third.zw - first.zw) * inverse(sides);
    to_uv = vec4(slopes[0], slopes[1]);
    vec4 low = min(first, min(second, third)), high = max(first, max(second, third));
    uv_range = vec4(low.zw, high.zw);
    if (!(abs(determinant(sides)) > 1e-9)) put_nowhere();
    else if (by_share) put(mix(floor(low.xy), ceil(high.xy), corner()));
    else put(gl_VertexID == 0 ? a : gl_VertexID == 1 ? b : c);
}
#else
#include "coverage.glsl"
uniform sampler2D source;
uniform bool wraps;
layout(location = 1) out vec4 shares;

vec4 sample_at(vec2 uv) {
    return sample_part(source, part.xy, part.zw, uv);
}

vec4 sample_round(vec2 uv) {
    // Within half a texel of the join, the far side has a share.
    float past = fract(uv.x + 0.5 / part.z) * part.z;
    if (past >= 1.0) return sample_at(vec2(fract(uv.x), uv.y));
    return mix(sample_at(vec2(1.0, uv.y)), sample_at(vec2(0.0, uv.y)), past);
}

void main() {
    vec2 p = gl_FragCoord.xy;
    float share = 1.0;
    if (by_share) {
        share = abs(area_over(a - p, b - p) + area_over(b - p, c - p) + area_over(c - p, a - p));
        if (share < 1e-4) discard;
    }
    // A pixel's centre may lie far outside a thin triangle.
    vec2 uv = clamp(uv_at_a + mat2(to_uv) * (p - a), uv_range.xy, uv_range.zw);
    result = share * (wraps ? sample_round(uv) : sample_at(uv));
    shares = vec4(share);
}
#endif
