// A crowd of paths. Each pixel is shaded by the area of it that the pose's outline holds.
//
// Mostly the pixel is taken to be turned with the pose, so that it needs the edges of a strip or
// two. Where that would show, or save nothing, it is the true pixel and reads every edge.
#include "member.glsl"
BETWEEN vec4 to_pixel;
BETWEEN ivec2 strips; // the first, and how many
BETWEEN float half_width; // of the pixel, in the pose's box

#ifdef VERTEX
uniform isampler2D outlines;

// Half the size, in pixels, under which a member could slip between turned pixels.
const float SPECK = 1.5;
// The cosine between a member's axes from which no upright box is like a pixel.
const float SHEARED = 0.3;

void main() {
    mat2 to_pixels = place_member();
    strips = texelFetch(outlines, place_of(max(variant, 0)), 0).xy;
    vec2 size = vec2(length(to_pixels[0]), length(to_pixels[1]));
    bool is_sheared = abs(dot(to_pixels[0], to_pixels[1])) > SHEARED * size.x * size.y;
    if (strips.y == 1 || max(size.x, size.y) < SPECK || is_sheared) {
        to_pixel = vec4(to_pixels[0], to_pixels[1]);
        half_width = 1e30;
    } else {
        vec2 footprint = footprint_of(mat2(to_pose));
        to_pixel = vec4(1.0 / footprint.x, 0.0, 0.0, 1.0 / footprint.y);
        half_width = footprint.x / 2.0;
    }
}
#else
uniform isampler2D starts;
uniform sampler2D pieces;

void main() {
    vec2 place = here();
    vec2 sides = (place.x + vec2(-half_width, half_width) + 1.0) * (float(strips.y) / 2.0);
    ivec2 under = strips.x + ivec2(clamp(sides, 0.0, float(strips.y - 1)));
    int end = texelFetch(starts, place_of(under.y + 1), 0).r;
    mat2 to = mat2(to_pixel);
    float share = 0.0;
    for (int n = texelFetch(starts, place_of(under.x), 0).r; n < end; n++) {
        vec4 piece = texelFetch(pieces, place_of(n), 0);
        share += area_over(to * (piece.xy - place), to * (piece.zw - place));
    }
    share = min(abs(share), 1.0);
    if (share < 1.0 / 1024.0) discard;
    result = share * ink;
}
#endif
