/** The programs of `context.js`. All take pixels with y down, and give premultiplied colour. */
import { COVER_VERTEX } from "./programs.js";

const PRELUDE = `#version 300 es
precision highp float;
precision highp sampler2DArray;
`;
const TO_CLIP = `
uniform vec2 canvas;
vec4 toClip(vec2 at) { return vec4((2. * at / canvas - 1.) * vec2(1, -1), 0, 1); }
`;

// A member is a parallelogram: `middle` plus or minus each of `axes`. It is grown by half a pixel,
// and `place` runs from -1 to 1 across its true extent. `cell` is its share of its layer,
// the layer and the level of detail. A rectangle has the layer -1 and a disc -2, which need none.
const MEMBER_VERTEX = `${PRELUDE}${TO_CLIP}
layout(location = 0) in vec4 axes;
layout(location = 1) in vec2 middle;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 cell;
out vec2 place;
flat out vec2 reach;
flat out vec4 ink, layer;
void main() {
  float area = abs(axes.x * axes.w - axes.y * axes.z);
  reach = area / vec2(length(axes.zw), length(axes.xy));
  place = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.) * (1. + .5 / reach);
  ink = vec4(color.rgb * color.a, color.a);
  layer = cell;
  gl_Position = toClip(middle + place.x * axes.xy + place.y * axes.zw);
}`;

/** @param {string} color */
const memberFragment = (color) => `${PRELUDE}
uniform sampler2DArray atlas;
in vec2 place;
flat in vec2 reach;
flat in vec4 ink, layer;
out vec4 color;
float inBox() {
  vec2 away = abs(place) * reach;
  vec2 share = max(min(away + .5, reach) - max(away - .5, -reach), 0.);
  return share.x * share.y;
}
float inDisc() {
  // One under a pixel wide is drawn a pixel wide, and as much fainter.
  vec2 radii = max(reach, .5), at = place * reach / radii;
  float far = max(length(at), 1e-6), slope = max(length(at / radii), 1e-9) / far;
  vec2 shrunk = reach / radii;
  return clamp(.5 + (1. - far) / slope, 0., 1.) * shrunk.x * shrunk.y;
}
vec4 sampled() { return textureLod(atlas, vec3((place * .5 + .5) * layer.xy, layer.z), layer.w); }
void main() { color = ink * ${color}; }`;

const MESH_VERTEX = `${PRELUDE}${TO_CLIP}
layout(location = 0) in vec4 corner;
out vec2 uv;
void main() { uv = corner.zw; gl_Position = toClip(corner.xy); }`;

const MESH_FRAGMENT = `${PRELUDE}
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv); }`;

const FLOATS_FRAGMENT = `${PRELUDE}
uniform highp sampler2D image;
out vec4 color;
void main() { color = texelFetch(image, ivec2(gl_FragCoord), 0); }`;

export const PROGRAMS = {
  paths: [
    MEMBER_VERTEX,
    memberFragment("(layer.z < -1.5 ? inDisc() : layer.z < 0. ? inBox() : sampled().r * inBox())"),
  ],
  sources: [MEMBER_VERTEX, memberFragment("sampled() * inBox()")],
  floats: [COVER_VERTEX, FLOATS_FRAGMENT],
  mesh: [MESH_VERTEX, MESH_FRAGMENT],
};
