// The signed area between an edge and the top of the pixel that is centred on the origin.
// Summed round an outline, it is the share of that pixel which lies inside.
float area_over(vec2 from, vec2 to) {
    vec2 x = clamp(vec2(from.x, to.x), -0.5, 0.5);
    if (x.x == x.y) return 0.0;
    vec2 y = from.y + 0.5 + (x - from.x) / (to.x - from.x) * (to.y - from.y);
    float low = min(y.x, y.y), high = max(y.x, y.y);
    vec2 within = clamp(vec2(low, high), 0.0, 1.0);
    float area = (within.y - within.x) * (within.y + within.x) / 2.0;
    area += max(high, 1.0) - max(low, 1.0);
    return (x.y - x.x) * (high - low > 1e-6 ? area / (high - low) : within.x);
}

// How far each of two coordinates moves across a pixel, given the matrix from pixels to them.
vec2 footprint_of(mat2 from_pixels) {
    return sqrt(from_pixels[0] * from_pixels[0] + from_pixels[1] * from_pixels[1]);
}

// The share of a box, `footprint` large and centred on `place`, that lies in the unit square.
float in_unit_square(vec2 place, vec2 footprint) {
    vec2 past_start = clamp(place / footprint + 0.5, 0.0, 1.0);
    vec2 before_end = clamp((1.0 - place) / footprint + 0.5, 0.0, 1.0);
    vec2 share = max(past_start + before_end - 1.0, 0.0);
    return share.x * share.y;
}

// Bilinear, with clamped edges, in the part of a texture that has this corner and size.
vec4 sample_part(sampler2D source, vec2 start, vec2 size, vec2 place) {
    vec2 texel = start + clamp(place * size, vec2(0.5), size - 0.5);
    return textureLod(source, texel / vec2(textureSize(source, 0)), 0.0);
}
