// Where a member of a crowd lies. Its pose's box spans -1..1 both ways.
#include "corners.glsl"
#include "tables.glsl"
#include "coverage.glsl"
BETWEEN vec2 centre;
BETWEEN vec4 to_pose, ink;

#ifdef VERTEX
uniform mat2 linear;
uniform int variants_each;
uniform sampler2D frames; // each pose's centre and half size
in vec2 at, scale;
in float angle;
in int variant;
in uvec4 color;

// Some GPUs' own sines would move the far end of a long line by half a pixel.
mat2 turned(float by) {
    float h = by / 4.0, hh = h * h;
    float sine = h * (1.0 - hh / 6.0 * (1.0 - hh / 20.0 * (1.0 - hh / 42.0 * (1.0 - hh / 72.0))));
    float cosine = sqrt(1.0 - sine * sine);
    mat2 quarter = mat2(cosine, sine, -sine, cosine), twice = quarter * quarter;
    return twice * twice;
}

// Covers every pixel that the pose's box touches, and gives the matrix from that box to pixels.
mat2 place_member() {
    vec4 frame = texelFetch(frames, place_of(max(variant, 0) / variants_each), 0);
    mat2 turn = linear * turned(angle);
    mat2 to_pixels = mat2(turn[0] * (scale.x * frame.z), turn[1] * (scale.y * frame.w));
    mat2 back = inverse(to_pixels);
    centre = at + turn * (scale * frame.xy);
    to_pose = vec4(back[0], back[1]);
    ink = vec4(vec3(color.rgb) / 65535.0, 1.0) * (float(color.a) / 65535.0);
    vec2 margin = 0.5 * (abs(back[0]) + abs(back[1]));
    if (variant < 0 || color.a == 0u || !(abs(determinant(to_pixels)) > 1e-9)) put_nowhere();
    else put(centre + to_pixels * ((2.0 * corner() - 1.0) * (1.0 + margin)));
    return to_pixels;
}
#else
vec2 here() {
    return mat2(to_pose) * (gl_FragCoord.xy - centre);
}
#endif
