// Each file holds a vertex and a fragment shader. Every draw is of strips with four corners.
#ifdef VERTEX
uniform vec2 extent; // of the target, in pixels

// (0, 0), (1, 0), (0, 1) and then (1, 1).
vec2 corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}

void put(vec2 pixel) {
    gl_Position = vec4(2.0 * pixel / extent - 1.0, 0.0, 1.0);
}

void put_nowhere() {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
#else
layout(location = 0) out vec4 result;
#endif
