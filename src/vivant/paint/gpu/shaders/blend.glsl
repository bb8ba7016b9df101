// The blend functions of W3C's Compositing and Blending, numbered as in picture/effects.py.
const int NORMAL = 0, ADD = 1, MULTIPLY = 2, SCREEN = 3, OVERLAY = 4, DARKEN = 5, LIGHTEN = 6,
    DIFFERENCE = 7, COLOR_DODGE = 8, COLOR_BURN = 9, HARD_LIGHT = 10, SOFT_LIGHT = 11,
    EXCLUSION = 12, HUE = 13, SATURATION = 14, COLOR = 15;
// A divisor is held above this, which gives each formula's limit where it would be 0.
const float TINY = 1e-6;

vec3 straight(vec4 pixel) {
    return min(pixel.rgb / max(pixel.a, TINY), 1.0);
}

float lowest(vec3 c) { return min(c.r, min(c.g, c.b)); }
float highest(vec3 c) { return max(c.r, max(c.g, c.b)); }
float luminosity(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }

vec3 with_luminosity(vec3 c, vec3 from) {
    float level = luminosity(from);
    c -= luminosity(c);
    float room = min(level / max(-lowest(c), TINY), (1.0 - level) / max(highest(c), TINY));
    return level + c * min(room, 1.0);
}

vec3 with_saturation(vec3 c, vec3 from) {
    return (c - lowest(c)) * (highest(from) - lowest(from)) / max(highest(c) - lowest(c), TINY);
}

vec3 hard_light(vec3 old, vec3 new) {
    return mix(2.0 * old * new, 1.0 - 2.0 * (1.0 - old) * (1.0 - new), greaterThan(new, vec3(0.5)));
}

vec3 soft_light(vec3 old, vec3 new) {
    vec3 dark = ((16.0 * old - 12.0) * old + 4.0) * old;
    vec3 rise = mix(dark, sqrt(old), greaterThan(old, vec3(0.25))) - old;
    return old + (2.0 * new - 1.0) * mix(old * (1.0 - old), rise, greaterThan(new, vec3(0.5)));
}

// Of two straight colours.
vec3 blended(int mode, vec3 old, vec3 new) {
    if (mode == MULTIPLY) return old * new;
    if (mode == SCREEN) return old + new - old * new;
    if (mode == OVERLAY) return hard_light(new, old);
    if (mode == DARKEN) return min(old, new);
    if (mode == LIGHTEN) return max(old, new);
    if (mode == DIFFERENCE) return abs(old - new);
    if (mode == COLOR_DODGE) return min(old / max(1.0 - new, TINY), 1.0);
    // Rounding must not take white for less, where a source of 0 would burn it to black.
    if (mode == COLOR_BURN) return 1.0 - clamp((1.0 - old - TINY) / max(new, TINY), 0.0, 1.0);
    if (mode == HARD_LIGHT) return hard_light(old, new);
    if (mode == SOFT_LIGHT) return soft_light(old, new);
    if (mode == EXCLUSION) return old + new - 2.0 * old * new;
    if (mode == HUE) return with_luminosity(with_saturation(new, old), old);
    if (mode == SATURATION) return with_luminosity(with_saturation(old, new), old);
    return mode == COLOR ? with_luminosity(new, old) : with_luminosity(old, new);
}
