"""A peer for the fish: one instanced OpenGL draw of tinted sprites, as PixiJS would make it."""

import moderngl
import numpy as np

import vivant as v
from bench.harness import FULL_HD
from vivant.paint.gpu.device import Device

_VERTEX = """#version 330
uniform vec2 frame; uniform vec4 extent;
in vec2 at; in float angle, scale, pose; in vec4 color;
out vec3 uv; flat out vec4 tint;
void main() {
    uv = vec3(gl_VertexID & 1, gl_VertexID >> 1, pose);
    tint = vec4(color.rgb, 1) * color.a;
    vec2 way = vec2(cos(angle), sin(angle)), corner = scale * mix(extent.xy, extent.zw, uv.xy);
    gl_Position = vec4((at + mat2(way, -way.y, way.x) * corner) / frame * 2 - 1, 0, 1);
}"""
_FRAGMENT = """#version 330
uniform sampler2DArray sprites;
in vec3 uv; flat in vec4 tint; out vec4 pixel;
void main() { pixel = tint * texture(sprites, uv).r; }"""


class Sprites:
    """The poses are drawn beforehand, at `largest` times their size, and no frame is read back."""

    def __init__(self, device: Device, poses: list[v.Path], largest: float) -> None:
        self.renderer, gl = device.renderer, device.gl
        bounds = np.array([pose.bounds for pose in poses]) * largest
        low, high = np.floor(bounds[:, :2].min(0)) - 1, np.ceil(bounds[:, 2:].max(0)) + 1
        size = tuple((high - low).astype(int).tolist())
        masks = [v.rasterize(v.shape(it).scale(largest).move(*-low), size) for it in poses]
        self._texture = gl.texture_array((*size, len(poses)), 1, np.array(masks)[..., 3].tobytes())
        self._texture.repeat_x = self._texture.repeat_y = False
        program = gl.program(vertex_shader=_VERTEX, fragment_shader=_FRAGMENT)
        program["frame"], program["extent"] = FULL_HD, (*low / largest, *high / largest)
        attributes = {"at": "2f", "angle": "f", "scale": "f", "pose": "f", "color": "4f"}
        self._gl, self._buffers = gl, [gl.buffer(reserve=4, dynamic=True) for _ in attributes]
        layout = zip(self._buffers, attributes.items(), strict=True)
        self._quads = gl.vertex_array(
            program, [(it, f"{kind}/i", name) for it, (name, kind) in layout]
        )
        self.target = gl.simple_framebuffer(FULL_HD)

    def draw(self, *columns: np.ndarray) -> None:
        for buffer, column in zip(self._buffers, columns, strict=True):
            buffer.orphan(4 * column.size)
            buffer.write(column.astype(np.float32))
        self.target.use()
        self.target.clear(1, 1, 1, 1)
        self._texture.use()
        self._gl.enable_only(moderngl.BLEND)
        self._gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._quads.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(columns[0]))
        self._gl.finish()
