"""Fields and shades, each by a shader that is compiled once for its program."""

from functools import partial
from typing import Any

import numpy as np

from vivant.paint.glsl import ARRAY_WIDTH, fragment_shader, place_numbers
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.library import moderngl
from vivant.paint.gpu.targets import RenderTarget
from vivant.picture.fields.program import Placement, Program
from vivant.picture.nodes import Field

# What a step of a program takes in a driver, roughly.
_STEP_BYTES = 1024
_CLEAR = np.zeros((1, 1, 4), dtype=np.uint8)


def paint_field(
    device: Device,
    target: RenderTarget,
    field: Field,
    placement: Placement,
    alpha: float,
    under: RenderTarget | None,
) -> None:
    draw = device.keep(field.program, partial(_compiled, device, field.program))
    box, shader = placement.box, draw.program
    # A driver drops the uniforms that a shader does not use, and the unused end of an array.
    rows = np.reshape(place_numbers(field, placement, alpha), (-1, 4)).tolist()
    place: Any = shader["place"]
    uniforms: dict[str, object] = {
        "box": box,
        "view": (1, 1, -box[0], -box[1]),
        "place": [tuple(row) for row in rows[: place.array_length]],
    }
    # With nothing to shade, the shader weighs any texture by 0.
    uniforms["under"] = under.texture if under else device.texture(_CLEAR)
    for slot, array in enumerate(field.arrays):
        uniforms[f"array{slot}"] = device.keep(array, partial(_uploaded, device, array))
    device.set_uniform_block(field.inputs + bytes(16))
    used = {name: value for name, value in uniforms.items() if shader.get(name, None) is not None}
    device.run(draw, target.framebuffer, box, used)


def _compiled(device: Device, program: Program) -> tuple[moderngl.VertexArray, int]:
    shader = device.program("box", fragment_shader(program))
    return device.gl.vertex_array(shader, []), _STEP_BYTES * len(program.steps)


def _uploaded(device: Device, array: bytes) -> tuple[moderngl.Texture, int]:
    width = min(len(array) // 4, ARRAY_WIDTH)
    padded = array + bytes(-len(array) % (4 * width))
    size = width, len(padded) // (4 * width)
    return device.gl.texture(size, 1, padded, dtype="f4"), 2 * len(padded)
